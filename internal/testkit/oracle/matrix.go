package oracle

import (
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
)

// Build returns a dense row-major matrix, calling entry in row order.
func Build[T view.Number](rows, cols int, entry func(i, j int) T) view.View[T] {
	m := view.Dense(make([]T, rows*cols), rows, cols)
	for i := range rows {
		for j := range cols {
			m.Set(i, j, entry(i, j))
		}
	}
	return m
}

// Clone returns a dense row-major copy.
func Clone[T view.Number](m view.View[T]) view.View[T] { return Build(m.Rows, m.Cols, m.At) }

// Filled returns a matrix whose entries are all x.
func Filled(rows, cols int, x float64) Matrix {
	return Build(rows, cols, func(int, int) float64 { return x })
}

// Same reports whether two numbers have the same bits.
func Same[T view.Number](x, y T) bool { return bitsOf(x) == bitsOf(y) }

func bitsOf[T view.Number](x T) (bits [2]uint64) {
	*(*T)(unsafe.Pointer(&bits)) = x
	return bits
}

// Diff returns nil if two matrices have the same shape and bits, or else the first difference.
func Diff[T view.Number](got, want view.View[T]) error {
	if got.Rows != want.Rows || got.Cols != want.Cols {
		return fmt.Errorf("got a %d×%d matrix, want %d×%d", got.Rows, got.Cols, want.Rows, want.Cols)
	}
	for i := range got.Rows {
		for j := range got.Cols {
			if x, y := got.At(i, j), want.At(i, j); !Same(x, y) {
				return fmt.Errorf("entry (%d, %d) is %x (bits %#x), want %x (bits %#x)",
					i, j, x, bitsOf(x), y, bitsOf(y))
			}
		}
	}
	return nil
}
