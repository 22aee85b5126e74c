package solvers

import (
	"context"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
)

// LogDet returns the logarithm of the magnitude of the matrix's determinant, and its sign. They are the same on every
// machine. They come from the factors of the matrix itself, in the arithmetic given to [Factor]. The first call
// makes those, unless Factor was given both [PositiveDefinite] and an [Arithmetic].
func (f *Factors) LogDet(ctx context.Context) (logDet, sign float64, err error) {
	if f == nil {
		return 0, 0, errNoFactors
	}
	d, err := determinantAlone(ctx, f.factored)
	return d.Log, real(d.Sign), err
}

// LogDet is like [Factors.LogDet]. The sign has modulus 1.
func (f *ComplexFactors) LogDet(ctx context.Context) (logDet float64, sign complex128, err error) {
	if f == nil {
		return 0, 0, errNoFactors
	}
	d, err := determinantAlone(ctx, f.factored)
	return d.Log, d.Sign, err
}

// LogDet is like [Factors.LogDet].
func (f *DistributedFactors) LogDet(ctx context.Context) (logDet, sign float64, err error) {
	if f == nil {
		return 0, 0, errNoFactors
	}
	d, err := determinantOn(ctx, f.grid, f.factored)
	return d.Log, real(d.Sign), err
}

// LogDet is like [ComplexFactors.LogDet].
func (f *DistributedComplexFactors) LogDet(ctx context.Context) (logDet float64, sign complex128, err error) {
	if f == nil {
		return 0, 0, errNoFactors
	}
	d, err := determinantOn(ctx, f.grid, f.factored)
	return d.Log, d.Sign, err
}

func determinantAlone(ctx context.Context, f factored) (linalg.Determinant, error) {
	return determinantOn(ctx, &Grid{grid: dist.Alone()}, f)
}

func determinantOn(ctx context.Context, g *Grid, f factored) (d linalg.Determinant, err error) {
	if f.system == nil {
		return d, errNoFactors
	}
	err = g.run(ctx, f.options, nil, func(e *engine.Float64, _ settings) (err error) {
		d, err = f.system.Determinant(e, g.grid)
		return exported(err)
	})
	return d, err
}
