package solvers

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/solvers/internal/call"
)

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
