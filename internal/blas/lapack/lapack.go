// Package lapack gives the factorizations of package linalg the standard arguments of LAPACK, as
// package cblas does for the BLAS. Pivots count from 0.
package lapack

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
)

func badLayout(layout cblas.Layout) bool { return layout != cblas.RowMajor && layout != cblas.ColMajor }

// matrix returns the view of an argument, and whether its leading dimension is large enough.
func matrix[T view.Number](layout cblas.Layout, data []T, rows, cols, ld int) (v view.View[T], wide bool) {
	v.Data, v.Rows, v.Cols = data, rows, cols
	if layout == cblas.ColMajor {
		v.RowStride, v.ColStride = 1, ld
		return v, ld >= max(1, rows)
	}
	v.RowStride, v.ColStride = ld, 1
	return v, ld >= max(1, cols)
}

// overruns reports whether a view leaves its slice.
func overruns[T view.Number](v *view.View[T]) bool {
	return !v.Empty() && uint(v.Index(v.Rows-1, v.Cols-1)) >= uint(len(v.Data))
}

// open returns an engine for about rows·cols·terms multiply-adds. The caller closes it.
func open[T view.Number](o engine.Options, rows, cols, terms int) engine.Engine[T] {
	const threadWork = 1 << 17 // the fewest that repay waking threads
	if o.Threads < 1 || float64(rows)*float64(cols)*float64(terms) < threadWork {
		o.Threads = 1
	}
	return engine.New[T](o)
}
