package lu

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu/crout"
)

// FactorInCache is Factor without an engine, if package crout has a faster LU for a matrix of this
// type and size. It reports whether it did, and adds its exact entries to tiers.
func FactorInCache[T view.Number](o *engine.Options, tiers *engine.Tiers, a view.View[T], pivots []int) (zeroPivot int, done bool) {
	options := o.Direct()
	if !crout.Fits[T](options, a.Rows, a.Cols) || (options.Exact && !o.AllowsSmall()) {
		return -1, false
	}
	zeroPivot, later, done := crout.Factor(options, a, pivots)
	if options.Exact && done {
		tiers.AddCounts(a.Rows*a.Cols, later)
	}
	return zeroPivot, done
}
