package solvers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/solvers/internal/call"
)

// Solve returns the x for which a·x = b, by LU with partial pivoting and refinement
// on exact residuals. b may have any number of columns.
//
// With [ErrNotConverged] or [ErrIllConditioned] it still returns x and the report,
// but x is not to be trusted. With any other error x is nil.
func Solve(ctx context.Context, a, b mat.Matrix, options ...Option) (x *mat.Dense, report Report, err error) {
	right, err := call.Operand("B", b)
	if err != nil {
		return nil, Report{}, err
	}
	f, err := factorWith(ctx, a, options, func(e *engine.Float64, left matrix) (matrix, error) {
		if err := checkRightSide(left.Rows.Len, right); err != nil || left.Local.ContiguousRows() {
			return left, err
		}
		return reservedCopy(e, left)
	})
	if err != nil {
		return nil, Report{}, err
	}
	return f.solve(ctx, right, nil)
}

// Factors is a factored matrix, from which any number of goroutines may solve at once.
type Factors struct {
	system       refine.Solver
	order, block int
	options      []Option
}

var errNoFactors = errors.New("the factors are not from a successful Factor")

// Factor factors a square matrix, and keeps a copy of it for refinement. A solve
// with the result gives the same bits as [Solve].
func Factor(ctx context.Context, a mat.Matrix, options ...Option) (*Factors, error) {
	return factorWith(ctx, a, options, reservedCopy)
}

func reservedCopy(e *engine.Float64, m matrix) (matrix, error) {
	if err := call.Reserve(m.Local.Rows, m.Local.Cols); err != nil {
		return m, err
	}
	return call.CopyOf(e, m), nil
}

func factorWith(ctx context.Context, a mat.Matrix, options []Option, prepare func(*engine.Float64, matrix) (matrix, error)) (*Factors, error) {
	left, err := call.Operand("A", a)
	if err != nil {
		return nil, err
	}
	f := &Factors{order: left.Rows.Len, options: slices.Clone(options)}
	err = run(ctx, options, func(e *engine.Float64, s settings) (err error) {
		if left, err = prepare(e, left); err == nil {
			if f.block = left.Rows.Block; s.precision == Double {
				f.block = lu.Block(e, left.Grid, f.order)
			}
			f.system, err = factor(e, s, f.inBlocks(left))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// inBlocks gives an operand the block size of the factors. On one rank that moves no entry.
func (f *Factors) inBlocks(m matrix) matrix {
	return dist.Over(m.Grid, m.Rows.Len, m.Cols.Len, f.block, m.Local)
}

// Solve is like the function [Solve]. Its options follow those given to [Factor].
func (f *Factors) Solve(ctx context.Context, b mat.Matrix, options ...Option) (x *mat.Dense, report Report, err error) {
	if f == nil || f.system == nil {
		return nil, Report{}, errNoFactors
	}
	right, err := call.Operand("B", b)
	if err == nil {
		err = checkRightSide(f.order, right)
	}
	if err != nil {
		return nil, Report{}, err
	}
	return f.solve(ctx, right, options)
}

func (f *Factors) solve(ctx context.Context, b matrix, options []Option) (*mat.Dense, Report, error) {
	var x matrix
	var report Report
	err := run(ctx, slices.Concat(f.options, options), func(e *engine.Float64, s settings) (err error) {
		x, report, err = solve(e, s, f.system, f.inBlocks(byRows(e, b)))
		return err
	})
	if !hasSolution(err) {
		return nil, Report{}, err
	}
	return asDense(x.Local), report, err
}

// Multiply sets c to alpha·a·b + beta·c. If beta is 0 it does not read c, which may
// then be an empty Dense, and is sized to fit. c may share storage with a or b.
// After the context's error, c holds unspecified values.
func Multiply(ctx context.Context, alpha float64, a, b mat.Matrix, beta float64, c *mat.Dense, options ...Option) error {
	left, right, result, err := call.ProductOperands(a, b, beta, c)
	if err != nil {
		return err
	}
	return run(ctx, options, func(e *engine.Float64, _ settings) error { return call.Multiply(e, alpha, left, right, beta, result) })
}

// Dot returns the dot product of two vectors, rounded once.
func Dot(ctx context.Context, x, y mat.Vector, options ...Option) (dot float64, err error) {
	left, errX := call.Operand("x", x)
	right, errY := call.Operand("y", y)
	if err := errors.Join(errX, errY); err != nil {
		return 0, err
	}
	if x.Len() != y.Len() {
		return 0, fmt.Errorf("%w: x has %d entries and y has %d", ErrShape, x.Len(), y.Len())
	}
	err = run(ctx, options, func(e *engine.Float64, _ settings) error {
		dot = dist.Dot(e, left.Grid.All, entriesOf(e, left), entriesOf(e, right))
		return nil
	})
	return dot, err
}

// entriesOf returns a row or a column as a slice.
func entriesOf(e *engine.Float64, vector matrix) []float64 {
	row := vector.Local
	if row.Rows > 1 {
		row = row.T()
	}
	if row.ContiguousRows() {
		return row.Row(0)
	}
	gathered := view.New[float64](1, row.Cols)
	e.Copy(gathered, row)
	return gathered.Row(0)
}
