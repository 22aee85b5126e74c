package solvers

import (
	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
)

// asDense returns a matrix from dist.New, or nil if it is empty, which gonum does not allow.
func asDense(v view.View[float64]) *mat.Dense {
	if v.Empty() {
		return nil
	}
	return mat.NewDense(v.Rows, v.RowStride, v.Data).Slice(0, v.Rows, 0, v.Cols).(*mat.Dense)
}
