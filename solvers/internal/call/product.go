package call

import (
	"errors"
	"fmt"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level3"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// Factors returns a and b as operands, if they can be multiplied.
func Factors(a, b mat.Matrix) (left, right Matrix, err error) {
	left, errA := Operand("A", a)
	right, errB := Operand("B", b)
	err = errors.Join(errA, errB)
	if err == nil && left.Cols.Len != right.Rows.Len {
		err = fmt.Errorf("%w: A is %s and B is %s", ErrShape, ShapeOf(left), ShapeOf(right))
	}
	return left, right, err
}

// ProductOperands returns the operands of a·b + beta·c. It sizes an empty c if beta is 0.
func ProductOperands(a, b mat.Matrix, beta float64, c *mat.Dense) (left, right, result Matrix, err error) {
	left, right, err = Factors(a, b)
	if err != nil {
		return left, right, result, err
	}
	if c != nil && c.IsEmpty() && beta == 0 {
		err = Reserve(left.Rows.Len, right.Cols.Len)
		if err != nil {
			return left, right, result, err
		}
		c.ReuseAs(left.Rows.Len, right.Cols.Len)
	}
	result, err = Operand("C", c)
	return left, right, result, err
}

// Multiply sets c, which may overlap a or b, to alpha·a·b + beta·c.
func Multiply(e *engine.Float64, alpha float64, a, b Matrix, beta float64, c Matrix) error {
	if a.Cols.Len != b.Rows.Len || c.Rows.Len != a.Rows.Len || c.Cols.Len != b.Cols.Len {
		return fmt.Errorf("%w: A is %s, B is %s and C is %s", ErrShape, ShapeOf(a), ShapeOf(b), ShapeOf(c))
	}
	a, b = apartFrom(e, a, c), apartFrom(e, b, c)
	type operand = level3.Operand[float64]
	if o := e.Options(); c.Grid.All.Size() > 1 || !level3.SmallGemm(&o, alpha, operand{View: a.Local}, operand{View: b.Local}, beta, c.Local) {
		dist.Multiply(e, alpha, a, b, beta, c)
	}
	return nil
}

// apartFrom returns m, or a copy if it may share entries with the result.
func apartFrom(e *engine.Float64, m, result Matrix) Matrix {
	if m.Local.Empty() || result.Local.Empty() {
		return m
	}
	first, last := addresses(m.Local)
	if resultFirst, resultLast := addresses(result.Local); last < resultFirst || resultLast < first {
		return m
	}
	return CopyOf(e, m)
}

func addresses(v view.View[float64]) (first, last uintptr) {
	return uintptr(unsafe.Pointer(&v.Data[v.Offset])), uintptr(unsafe.Pointer(&v.Data[v.Index(v.Rows-1, v.Cols-1)]))
}
