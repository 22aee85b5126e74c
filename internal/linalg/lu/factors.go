package lu

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
)

// Algorithm is LU for the driver of a solve. Its matrices have contiguous rows.
var Algorithm = &linalg.Algorithm{
	Float32: factorize[float32], Float64: factorize[float64], Complex64: factorize[complex64], Complex128: factorize[complex128],
}

// Factors holds the results of [Factor] for a square matrix. It implements [linalg.Factors].
type Factors[T view.Number] struct {
	LU     dist.Matrix[T]
	Pivots []int
}

func factorize[T view.Number](e engine.Engine[T], a dist.Matrix[T]) (linalg.Factors[T], error) {
	pivots, zeroPivot := Factor(e, a)
	return FactorsOf(a, pivots, zeroPivot)
}

// FactorsOf returns the results of [Factor] as a [linalg.Factorizer] does.
func FactorsOf[T view.Number](a dist.Matrix[T], pivots []int, zeroPivot int) (linalg.Factors[T], error) {
	if zeroPivot >= 0 {
		return nil, &linalg.ZeroPivotError{Column: zeroPivot}
	}
	return &Factors[T]{a, pivots}, nil
}

// Solve implements [linalg.Factors].
func (f *Factors[T]) Solve(e engine.Engine[T], b dist.Matrix[T]) {
	Solve(e, f.LU.On(b.Grid), f.Pivots, b)
}

// Determinant implements [linalg.Factors].
func (f *Factors[T]) Determinant() linalg.Determinant { return Determinant(f.LU, f.Pivots) }

// Determinant returns that of the square matrix which was factored.
func Determinant[T view.Number](lu dist.Matrix[T], pivots []int) linalg.Determinant {
	swaps := 0
	for k, pivot := range pivots {
		if pivot != k {
			swaps++
		}
	}
	factors := dist.Diagonal(lu)
	if swaps%2 == 1 {
		factors = append(factors, -1)
	}
	return linalg.Product(factors)
}

// Growth implements [linalg.Factors].
func (f *Factors[T]) Growth(e engine.Engine[T]) float64 {
	kernels, largest := e.Options().Kernels, 0.0
	for i := range f.LU.Local.Rows {
		upper := f.LU.Local.Row(i)[f.LU.Cols.Local(f.LU.Rows.Global(i)):]
		if scalar.IsSingle[T]() {
			largest = max(largest, kernels.MaxAbsSingle(scalar.Reals[float32](upper)))
		} else {
			largest = max(largest, kernels.MaxAbs(scalar.Reals[float64](upper)))
		}
	}
	return collective.Max(f.LU.Grid.All, largest)
}
