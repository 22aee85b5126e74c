package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
)

// SubstituteThin implements Engine.
func (e *Float64) SubstituteThin(x, triangle matrix, unit bool) bool {
	return e.Arithmetic() == arith.Ordered && e.core.SubstituteThin(x, triangle, unit)
}

// SubstituteThin implements Engine. Rows this short would each cost more to dispatch than to compute.
func (e *core[T]) SubstituteThin(x, triangle view.View[T], unit bool) bool {
	if x.Cols > thinCols {
		return false
	}
	for j := range x.Cols {
		e.basics.SubstituteColumn(x.ColRange(j, j+1), triangle, unit, e.factors.Slice(x.Rows))
	}
	e.Progress(x.Cols * x.Rows * (x.Rows - 1) / 2)
	return true
}
