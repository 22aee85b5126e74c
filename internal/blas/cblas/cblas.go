// Package cblas gives the BLAS its standard arguments:
// flags, sizes, slices and strides. Each routine is generic in its number type, and
// checks its arguments in the order of the reference BLAS before it touches any entry.
// The gonum back end, the C symbols and the batches all stand on it.
package cblas

import (
	"fmt"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
)

// Layout tells whether rows or columns are contiguous. It changes no bit of a result.
type Layout int

// The layouts have the values of the C interface.
const (
	RowMajor Layout = 101
	ColMajor Layout = 102
)

// The other flags are gonum's, whose values are Fortran's letters.
type (
	// Transpose is 'N', 'T' or 'C'.
	Transpose = gonum.Transpose
	// Uplo is 'U' or 'L'.
	Uplo = gonum.Uplo
	// Diag is 'N' or 'U'.
	Diag = gonum.Diag
	// Side is 'L' or 'R'.
	Side = gonum.Side
)

// An ArgumentError names the first bad argument of a call.
type ArgumentError struct {
	// Name is the parameter's in the reference BLAS, in lower case: "transa", "m", "lda", "incx", "a".
	Name  string
	Fault Fault
}

// A Fault is what is wrong with an argument.
type Fault string

// The faults.
const (
	BadFlag     Fault = "is not one of the flag's values"
	Negative    Fault = "is negative"
	Zero        Fault = "is zero"
	SmallStride Fault = "is less than the length of a line"
	Short       Fault = "is too short"
)

func (e ArgumentError) Error() string { return fmt.Sprintf("%s %s", e.Name, e.Fault) }

// checker keeps the first fault among a call's arguments.
type checker struct{ first ArgumentError }

func (c *checker) need(ok bool, name string, fault Fault) {
	if !ok && c.first.Name == "" {
		c.first = ArgumentError{name, fault}
	}
}

func (c *checker) err() error {
	switch {
	case c.first.Name == "":
		return nil
	// A batch checks each group by a call with no storage. As constants, these need no allocation.
	case c.first == ArgumentError{"a", Short}:
		return ArgumentError{"a", Short}
	case c.first == ArgumentError{"x", Short}:
		return ArgumentError{"x", Short}
	}
	return c.first
}

func (c *checker) layout(l Layout) { c.need(l == RowMajor || l == ColMajor, "layout", BadFlag) }

func (c *checker) transpose(name string, t Transpose) {
	c.need(t == gonum.NoTrans || t == gonum.Trans || t == gonum.ConjTrans, name, BadFlag)
}

func (c *checker) uplo(u Uplo) { c.need(u == gonum.Upper || u == gonum.Lower, "uplo", BadFlag) }

func (c *checker) diag(d Diag) { c.need(d == gonum.NonUnit || d == gonum.Unit, "diag", BadFlag) }

func (c *checker) side(s Side) { c.need(s == gonum.Left || s == gonum.Right, "side", BadFlag) }

func (c *checker) size(name string, n int) { c.need(n >= 0, name, Negative) }

// stride checks the leading dimension of a matrix that is stored as rows×cols.
func (c *checker) stride(name string, l Layout, rows, cols, ld int) {
	if l == ColMajor {
		cols = rows
	}
	c.need(ld >= max(1, cols), name, SmallStride)
}

// strides lets a view be built in place. Copying one costs a small call more than all its checks.
func strides(byColumns bool, ld int) (rowStride, colStride int) {
	if byColumns {
		return 1, ld
	}
	return ld, 1
}

// holds checks that a view lies within its slice.
func holds[T view.Number](c *checker, name string, v view.View[T]) {
	c.need(v.Empty() || uint(v.Index(v.Rows-1, v.Cols-1)) < uint(len(v.Data)), name, Short)
}
