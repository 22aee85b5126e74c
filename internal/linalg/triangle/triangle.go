// Package triangle solves with a triangle of a distributed matrix, in either arithmetic. Its functions are collective.
package triangle

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// Solve overwrites b, whose local rows or columns are contiguous, with t⁻¹·b.
func Solve[T view.Number](e engine.Engine[T], t dist.Matrix[T], shape Shape, b dist.Matrix[T]) {
	SolveScaled(e, t, shape, 1, b)
}

// SolveScaled is Solve for alpha·b, where alpha is not 0.
func SolveScaled[T view.Number](e engine.Engine[T], t dist.Matrix[T], shape Shape, alpha T, b dist.Matrix[T]) {
	view.Pick[solver[T]](solvers).Scaled(e, t, shape, alpha, b)
}

// solver keeps the algorithm behind an interface, so that it is compiled here and not in each caller.
type solver[T view.Number] interface {
	Scaled(e engine.Engine[T], t dist.Matrix[T], shape Shape, alpha T, b dist.Matrix[T])
}

type solverOf[T view.Number] struct{}

var solvers = view.ByType{solverOf[float32]{}, solverOf[float64]{}, solverOf[complex64]{}, solverOf[complex128]{}}
