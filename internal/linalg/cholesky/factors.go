package cholesky

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/triangle"
)

// Algorithm is Cholesky's factorization for the driver of a solve. It reads the lower triangle.
var Algorithm = &linalg.Algorithm{
	Hermitian: true,
	Float32:   factorize[float32], Float64: factorize[float64], Complex64: factorize[complex64], Complex128: factorize[complex128],
}

// Factors holds the result of [Factor] for a lower triangle. It implements [linalg.Factors].
type Factors[T view.Number] struct{ L dist.Matrix[T] }

func factorize[T view.Number](e engine.Engine[T], a dist.Matrix[T]) (linalg.Factors[T], error) {
	return FactorsOf(a, Factor(e, a, false))
}

// FactorsOf returns the results of [Factor] as a [linalg.Factorizer] does.
func FactorsOf[T view.Number](a dist.Matrix[T], failed int) (linalg.Factors[T], error) {
	if failed >= 0 {
		return nil, &NotPositiveError{Column: failed}
	}
	return &Factors[T]{a}, nil
}

// Solve implements [linalg.Factors].
func (f *Factors[T]) Solve(e engine.Engine[T], b dist.Matrix[T]) { Solve(e, f.L.On(b.Grid), false, b) }

// Determinant implements [linalg.Factors].
func (f *Factors[T]) Determinant() linalg.Determinant { return Determinant(f.L) }

// Growth implements [linalg.Factors]. The entries of a positive definite matrix cannot grow, so the largest pivot stands for all.
func (f *Factors[T]) Growth(engine.Engine[T]) (largest float64) {
	for _, entry := range dist.Diagonal(f.L) {
		root, _ := scalar.Parts(entry)
		largest = max(largest, root*root)
	}
	return largest
}

// Solve implements algorithm.
func (algorithmOf[T]) Solve(e engine.Engine[T], factor dist.Matrix[T], upper bool, b dist.Matrix[T]) {
	if upper {
		solveAdjoint(e, factor, upper, b)
	}
	triangle.Solve(e, factor, triangle.Shape{Upper: upper}, b)
	if !upper {
		solveAdjoint(e, factor, upper, b)
	}
}

// solveAdjoint solves with the factor's conjugate transpose, which lies on the transposed grid. So b goes there and back.
func solveAdjoint[T view.Number](e engine.Engine[T], factor dist.Matrix[T], upper bool, b dist.Matrix[T]) {
	shape := triangle.Shape{Upper: !upper, Conjugate: scalar.IsComplex[T]()}
	if b.Grid.All.Size() == 1 {
		triangle.Solve(e, factor.T(), shape, b)
		return
	}
	moved := dist.New[T](b.Grid.T(), b.Rows.Len, b.Cols.Len, b.Rows.Block)
	dist.Transpose(e, moved, b.T())
	triangle.Solve(e, factor.T(), shape, moved)
	dist.Transpose(e, b, moved.T())
}
