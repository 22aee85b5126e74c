package solvers

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/solvers/internal/call"
)

// SolveComplex is [Solve] for a complex system. Each real and imaginary part of x is rounded once.
func SolveComplex(ctx context.Context, a, b mat.CMatrix, options ...Option) (x *mat.CDense, report Report, err error) {
	left, errA := complexOperand("A", a)
	right, errB := complexOperand("B", b)
	if err := cmp.Or(errB, errA); err != nil {
		return nil, Report{}, err
	}
	solution, report, err := solveOnce(ctx, left, right, options)
	return asCDense(solution), report, err
}

// ComplexFactors is [Factors] for a complex matrix.
type ComplexFactors struct{ factored factored }

// FactorComplex is [Factor] for a complex matrix.
func FactorComplex(ctx context.Context, a mat.CMatrix, options ...Option) (*ComplexFactors, error) {
	left, err := complexOperand("A", a)
	if err != nil {
		return nil, err
	}
	f, err := factorAlone(ctx, left, solve.ManySides, true, options)
	if err != nil {
		return nil, err
	}
	return &ComplexFactors{f}, nil
}

// Solve is like [Factors.Solve].
func (f *ComplexFactors) Solve(ctx context.Context, b mat.CMatrix, options ...Option) (x *mat.CDense, report Report, err error) {
	if f == nil || f.factored.system == nil {
		return nil, Report{}, errNoFactors
	}
	right, err := complexOperand("B", b)
	if err != nil {
		return nil, Report{}, err
	}
	solution, report, err := solveAlone(ctx, f.factored, right, options)
	return asCDense(solution), report, err
}

// complexOperand returns m in its own storage if it is a CDense, and otherwise a copy.
func complexOperand(name string, m mat.CMatrix) (v view.View[complex128], err error) {
	if m == nil || m == (*mat.CDense)(nil) {
		return v, fmt.Errorf("%w: %s is nil", ErrShape, name)
	}
	rows, cols := m.Dims()
	if rows == 0 || cols == 0 {
		return v, fmt.Errorf("%w: %s is empty", ErrShape, name)
	}
	if dense, ok := m.(*mat.CDense); ok {
		return view.RowMajor(dense.RawCMatrix().Data, rows, cols, dense.RawCMatrix().Stride), nil
	}
	if err := call.Reserve(rows, 2*cols); err != nil {
		return v, err
	}
	v = view.New[complex128](rows, cols)
	for i := range rows {
		for j := range cols {
			v.Set(i, j, m.At(i, j))
		}
	}
	return v, nil
}

// asCDense is like asDense.
func asCDense(v view.View[complex128]) *mat.CDense {
	if v.Empty() {
		return nil
	}
	return mat.NewCDense(v.Rows, v.RowStride, v.Data).Slice(0, v.Rows, 0, v.Cols).(*mat.CDense)
}

// DistributedComplex is [Distributed] for a complex matrix.
type DistributedComplex struct{ part[complex128] }

// NewComplexMatrix is like [Grid.NewMatrix].
func (g *Grid) NewComplexMatrix(rows, cols int) (*DistributedComplex, error) {
	p, err := newPart[complex128](g, rows, cols)
	if err != nil {
		return nil, err
	}
	return &DistributedComplex{p}, nil
}

// Dims is like [Distributed.Dims].
func (d *DistributedComplex) Dims() (rows, cols int) { return d.m.Rows.Len, d.m.Cols.Len }

// Local is like [Distributed.Local].
func (d *DistributedComplex) Local() *mat.CDense { return asCDense(d.m.Local) }

// Global is like [Distributed.Global].
func (d *DistributedComplex) Global(i, j int) (row, col int) {
	return d.m.Rows.Global(i), d.m.Cols.Global(j)
}

// Fill is like [Distributed.Fill].
func (d *DistributedComplex) Fill(entry func(row, col int) complex128) { d.fill(entry) }

func (d *DistributedComplex) operand() part[complex128] {
	if d == nil {
		return part[complex128]{}
	}
	return d.part
}

// SolveComplex is like the function [SolveComplex], and gives the same bits.
func (g *Grid) SolveComplex(ctx context.Context, a, b *DistributedComplex, options ...Option) (x *DistributedComplex, report Report, err error) {
	f, err := factorOn(ctx, g, a.operand(), b.operand().m.Cols.Len, options)
	if err != nil {
		return nil, Report{}, err
	}
	defer f.system.Close()
	return (&DistributedComplexFactors{g, f}).Solve(ctx, b)
}

// DistributedComplexFactors is [DistributedFactors] for a complex matrix.
type DistributedComplexFactors struct {
	grid     *Grid
	factored factored
}

// FactorComplex is like [Grid.Factor].
func (g *Grid) FactorComplex(ctx context.Context, a *DistributedComplex, options ...Option) (*DistributedComplexFactors, error) {
	f, err := factorOn(ctx, g, a.operand(), solve.ManySides, options)
	if err != nil {
		return nil, err
	}
	return &DistributedComplexFactors{g, f}, nil
}

// Solve is like [Factors.Solve].
func (f *DistributedComplexFactors) Solve(ctx context.Context, b *DistributedComplex, options ...Option) (x *DistributedComplex, report Report, err error) {
	if f == nil || f.factored.system == nil {
		return nil, Report{}, errNoFactors
	}
	solution, report, err := solveOn(ctx, f.grid, f.factored, b.operand(), options)
	if solution.grid == nil {
		return nil, Report{}, err
	}
	return &DistributedComplex{solution}, report, err
}
