// Package lu factors a matrix into P·A = L·U with partial pivoting, in either arithmetic and on any
// grid, and solves with the factors. Its functions are collective.
package lu

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// Factor overwrites a, whose local rows or columns are contiguous, with L and U. Every rank
// learns that step k swapped row k with row pivots[k], and the first column whose
// pivot is zero, or −1.
func Factor[T view.Number](e engine.Engine[T], a dist.Matrix[T]) (pivots []int, zeroPivot int) {
	pivots = make([]int, min(a.Rows.Len, a.Cols.Len))
	return pivots, FactorColumns(e, a, pivots, dist.Span{To: len(pivots)})
}

// FactorColumns takes some steps of Factor, after those before them, and sets their pivots.
// What it leaves in a depends on no layout, so the next call may have another.
func FactorColumns[T view.Number](e engine.Engine[T], a dist.Matrix[T], pivots []int, columns dist.Span) (zeroPivot int) {
	return view.Pick[algorithm[T]](algorithms).FactorColumns(e, a, pivots, columns)
}

// Solve overwrites b with the solution for the results of Factor.
func Solve[T view.Number](e engine.Engine[T], lu dist.Matrix[T], pivots []int, b dist.Matrix[T]) {
	view.Pick[algorithm[T]](algorithms).Solve(e, lu, pivots, b)
}

// SolveTransposed is Solve for Aᵀ, or for Aᴴ if conjugate. b lies on the transpose of the factors' grid.
func SolveTransposed[T view.Number](e engine.Engine[T], lu dist.Matrix[T], pivots []int, conjugate bool, b dist.Matrix[T]) {
	view.Pick[algorithm[T]](algorithms).SolveTransposed(e, lu, pivots, conjugate, b)
}

type algorithm[T view.Number] interface {
	FactorColumns(e engine.Engine[T], a dist.Matrix[T], pivots []int, columns dist.Span) (zeroPivot int)
	Solve(e engine.Engine[T], lu dist.Matrix[T], pivots []int, b dist.Matrix[T])
	SolveTransposed(e engine.Engine[T], lu dist.Matrix[T], pivots []int, conjugate bool, b dist.Matrix[T])
}

type algorithmOf[T view.Number] struct{}

var algorithms = view.ByType{algorithmOf[float32]{}, algorithmOf[float64]{}, algorithmOf[complex64]{}, algorithmOf[complex128]{}}
