package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/linalg/lu/crout"
)

// FactorSmall implements Engine.
func (e *Float64) FactorSmall(a matrix, pivots []int) (zeroPivot int, done bool) {
	switch {
	case !crout.Fits(a.Rows, a.Cols) || (e.Arithmetic() == arith.Exact && e.options.Method != Auto):
		return -1, false
	case e.Arithmetic() == arith.Ordered:
		return crout.Ordered(e.basics, a, pivots), true
	}
	zeroPivot, later := crout.Exact(e.Kernels(), a, pivots)
	e.tiers.Add(Tiers{
		Certified: int64(a.Rows*a.Cols - later.ThreeWord - later.Superaccumulator),
		ThreeWord: int64(later.ThreeWord), Superaccumulator: int64(later.Superaccumulator),
	})
	return zeroPivot, true
}

// FactorSmall implements Engine.
func (e *byParts[T, R]) FactorSmall(a view.View[T], pivots []int) (zeroPivot int, done bool) {
	if !crout.Fits(a.Rows, a.Cols) || e.Arithmetic() == arith.Exact || scalar.IsComplex[T]() {
		return -1, false
	}
	return crout.Ordered(e.basics, scalar.RealMatrix[R](a), pivots), true
}
