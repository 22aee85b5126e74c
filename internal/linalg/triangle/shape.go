package triangle

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
)

// Shape says which part of a square matrix to solve with.
type Shape struct {
	Upper bool
	// Unit takes the diagonal to be ones.
	Unit bool
	// Conjugate takes the conjugate of each entry.
	Conjugate bool
}

// split returns the places of a step's own rows, and of the others, among those from the step on.
func (shape Shape) split(held, rows int) (own, others dist.Span) {
	if shape.Upper {
		return dist.Span{From: rows - held, To: rows}, dist.Span{To: rows - held}
	}
	return dist.Span{To: held}, dist.Span{From: held, To: rows}
}

// around returns the indices below n that are solved for before a step, and those from it on.
func (shape Shape) around(step dist.Span, n int) (known, active dist.Span) {
	if shape.Upper {
		return dist.Span{From: step.To, To: n}, dist.Span{To: step.To}
	}
	return dist.Span{To: step.From}, dist.Span{From: step.From, To: n}
}

// inOrder returns the rows of m in the order in which they are solved for.
func inOrder[T view.Number](shape Shape, m view.View[T]) view.View[T] {
	if shape.Upper {
		return m.ReverseRows()
	}
	return m
}

// asLower returns a diagonal block with both rows and columns in that order.
func asLower[T view.Number](shape Shape, block view.View[T]) view.View[T] {
	return inOrder(shape, inOrder(shape, block).T()).T()
}
