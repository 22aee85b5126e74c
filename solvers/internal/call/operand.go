package call

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// Matrix is an operand.
type Matrix = dist.Matrix[float64]

// ErrShape matches errors about sizes that are empty or do not fit together.
var ErrShape = errors.New("shapes do not fit")

// storageOf returns m's own storage if it is a dense matrix or vector, or the transpose of one.
func storageOf(m mat.Matrix) (v view.View[float64], ok bool) {
	rows, cols := m.Dims()
	switch m := m.(type) {
	case mat.Untransposer:
		v, ok = storageOf(m.Untranspose())
		return v.T(), ok
	case mat.RawMatrixer:
		return view.RowMajor(m.RawMatrix().Data, rows, cols, m.RawMatrix().Stride), true
	case *mat.VecDense:
		return view.RowMajor(m.RawVector().Data, rows, cols, m.RawVector().Inc), true
	}
	return v, false
}

// Operand returns m on a grid of one rank, in its own storage where possible.
func Operand(name string, m mat.Matrix) (Matrix, error) {
	if m == nil || m == (*mat.Dense)(nil) || m == (*mat.VecDense)(nil) {
		return Matrix{}, fmt.Errorf("%w: %s is nil", ErrShape, name)
	}
	rows, cols := m.Dims()
	if rows == 0 || cols == 0 {
		return Matrix{}, fmt.Errorf("%w: %s is empty", ErrShape, name)
	}
	v, ok := storageOf(m)
	if !ok {
		if err := Reserve(rows, cols); err != nil {
			return Matrix{}, err
		}
		v, _ = storageOf(mat.DenseCopyOf(m))
	}
	return dist.Over(dist.Alone(), rows, cols, dist.DefaultBlock(rows, 1), v), nil
}

// ShapeOf returns the size of m, for a message.
func ShapeOf(m Matrix) string { return fmt.Sprintf("%d×%d", m.Rows.Len, m.Cols.Len) }

// Reserve refuses new storage that would not fit, since a failed allocation ends the program.
func Reserve(rows, cols int) error {
	const worthChecking = 64 << 20
	bytes := 8 * float64(rows) * float64(cols)
	if bytes < worthChecking {
		return nil
	}
	return host.Check(fmt.Sprintf("a %d×%d matrix", rows, cols), bytes)
}

// CopyOf returns a copy of m with contiguous rows.
func CopyOf(e *engine.Float64, m Matrix) Matrix {
	c := m.Like()
	e.Copy(c.Local, m.Local)
	return c
}
