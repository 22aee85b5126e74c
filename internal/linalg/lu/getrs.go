package lu

import (
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/triangle"
)

// Solve implements algorithm.
func (algorithmOf[T]) Solve(e engine.Engine[T], factors dist.Matrix[T], pivots []int, b dist.Matrix[T]) {
	new(dist.Swapper[T]).SwapAll(e, b, pivots)
	triangle.Solve(e, factors, triangle.Shape{Unit: true}, b)
	triangle.Solve(e, factors, triangle.Shape{Upper: true}, b)
}

// SolveTransposed implements algorithm.
func (algorithmOf[T]) SolveTransposed(e engine.Engine[T], factors dist.Matrix[T], pivots []int, conjugate bool, b dist.Matrix[T]) {
	triangle.Solve(e, factors.T(), triangle.Shape{Conjugate: conjugate}, b)
	triangle.Solve(e, factors.T(), triangle.Shape{Upper: true, Unit: true, Conjugate: conjugate}, b)
	new(dist.Swapper[T]).UndoAll(e, b, pivots)
}
