package engine

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
)

// CopyConjugate sets dst, whose rows or columns are contiguous, to the conjugate of src.
func CopyConjugate[T view.Number](e Engine[T], dst, src view.View[T]) {
	e.Copy(dst, src)
	for line := range dst.Lines() {
		for p, x := range line {
			line[p] = scalar.Conj(x)
		}
	}
}

// Scale sets c to beta·c, as a product with no terms does.
func Scale[T view.Number](e Engine[T], beta T, c view.View[T]) {
	if !c.ContiguousRows() {
		c = c.T()
	}
	e.Multiply(0, view.View[T]{Rows: c.Rows}, view.View[T]{Cols: c.Cols}, beta, c)
}
