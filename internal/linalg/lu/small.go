package lu

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu/crout"
)

// FactorInCache is Factor without an engine, if package crout has a faster LU for a matrix of this
// type and size. It reports whether it did, and adds its exact entries to tiers.
func FactorInCache[T view.Number](o *engine.Options, tiers *engine.Tiers, a view.View[T], pivots []int) (zeroPivot int, done bool) {
	ordered := o.Arithmetic == arith.Ordered
	switch {
	case !crout.Fits(a.Rows, a.Cols) || scalar.IsComplex[T]():
		return -1, false
	case ordered && scalar.IsSingle[T]():
		return crout.Ordered(&o.Kernels.Single, scalar.RealMatrix[float32](a), pivots), true
	case ordered:
		return crout.Ordered(&o.Kernels.Basics, scalar.RealMatrix[float64](a), pivots), true
	case scalar.IsSingle[T]() || o.Method != engine.Auto:
		return -1, false
	}
	zeroPivot, later := crout.Exact(o.Kernels, scalar.RealMatrix[float64](a), pivots)
	tiers.Add(engine.Tiers{
		Certified: int64(a.Rows*a.Cols - later.ThreeWord - later.Superaccumulator),
		ThreeWord: int64(later.ThreeWord), Superaccumulator: int64(later.Superaccumulator),
	})
	return zeroPivot, true
}
