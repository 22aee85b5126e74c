package solve

import (
	"math"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/lu"
)

// factors is the outcome of one method.
type factors struct {
	method method
	// err says why there are no factors.
	err error
	// typed is nil if there are none, or if they were of no use and have been dropped.
	typed        anyFactors
	storage      *storage
	norm, growth float64 // ‖Â‖₁, and that of the pivots
	inverse      certify.Inverse
	proof        *proof // of proving factors
}

// bounded reports whether the probes passed.
func (f *factors) bounded() bool { return f.err == nil && !math.IsInf(f.inverse.Bound, 1) }

// shortcoming says why a solve went on from f.
func (f *factors) shortcoming() string {
	switch {
	case f.err != nil:
		return "a pivot failed"
	case !f.bounded() && f.method.proving:
		return "there was no proof"
	case !f.bounded():
		return "the probes' residuals did not shrink"
	}
	return "refinement was too slow"
}

// realLU returns factors that are known to be a float64 LU.
func (f *factors) realLU() *lu.Factors[float64] {
	typed, _ := f.typed.(factorsOf[float64])
	found, _ := typed.Factors.(*lu.Factors[float64])
	return found
}

// anyFactors is [linalg.Factors] of any type, for whole vectors of float64 parts.
type anyFactors interface {
	Solver(e *engine.Float64, arithmetic arith.Arithmetic, g dist.Grid) certify.Solver
	Determinant() linalg.Determinant
}

type factorsOf[T view.Number] struct {
	linalg.Factors[T]
	block int
}

// factorAs factors a copy of the matrix in T.
func factorAs[T view.Number](w *worker, f *factors) {
	var copied dist.Matrix[T]
	copied, f.norm = certify.Copy[T](w.Checker, !f.method.unscaled, &f.storage.Buffer)
	e, release := engine.Like[T](w.e, f.method.arithmetic)
	defer release()
	found, err := linalg.FactorizerOf[T](w.system.algorithm)(e, copied)
	if err != nil {
		f.err = err
		return
	}
	f.typed = factorsOf[T]{found, copied.Rows.Block}
	f.growth = found.Growth(e) / w.Largest(!f.method.unscaled)
}

// Solver implements anyFactors.
func (f factorsOf[T]) Solver(e *engine.Float64, arithmetic arith.Arithmetic, g dist.Grid) certify.Solver {
	return func(vectors [][]float64) {
		typed, release := engine.Like[T](e, arithmetic)
		defer release()
		x := dist.New[T](g, len(vectors[0])/scalar.Width[T](), len(vectors), f.block)
		columns := make([][]T, len(vectors))
		for k, v := range vectors {
			columns[k] = fromParts[T](v)
		}
		dist.SetColumns(x, 0, columns)
		f.Solve(typed, x)
		for k, column := range dist.Columns(x, x.Cols.All()) {
			copyParts(vectors[k], column)
		}
	}
}

// fromParts rounds the parts of some entries to T.
func fromParts[T view.Number](parts []float64) []T {
	entries := make([]T, len(parts)/scalar.Width[T]())
	if !scalar.IsSingle[T]() {
		copy(scalar.Reals[float64](entries), parts)
		return entries
	}
	narrow := scalar.Reals[float32](entries)
	for i, part := range parts {
		narrow[i] = float32(part)
	}
	return entries
}

func copyParts[T view.Number](parts []float64, entries []T) {
	if !scalar.IsSingle[T]() {
		copy(parts, scalar.Reals[float64](entries))
		return
	}
	for i, part := range scalar.Reals[float32](entries) {
		parts[i] = float64(part)
	}
}
