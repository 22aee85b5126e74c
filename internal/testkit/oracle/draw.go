package oracle

import (
	"math"

	"github.com/idem/idem/internal/base/view"
)

// FamiliesOf lists the families that are hard in T.
func FamiliesOf[T view.Number]() []Family {
	if IsSingle[T]() {
		return SingleFamilies
	}
	return Families
}

// Draw returns a family's dense row-major matrix for a seed, in any number type.
func Draw[T view.Number](f Family, seed uint64, rows, cols int) view.View[T] {
	re, im := f.Matrix(seed, rows, cols), f.Matrix(^seed, rows, cols)
	return Build(rows, cols, func(i, j int) T { return From[T](re.At(i, j), im.At(i, j)) })
}

// Hermitian returns a family's matrix with its lower triangle mirrored. Each diagonal entry is
// weight times the sum of the magnitudes in its row, so a weight of 1 or more makes it positive definite.
func Hermitian[T view.Number](f Family, seed uint64, n int, weight float64) view.View[T] {
	drawn := Draw[T](f, seed, n, n)
	a := Build(n, n, func(i, j int) T {
		if i < j {
			return Conj(drawn.At(j, i))
		}
		return drawn.At(i, j)
	})
	for i := range n {
		sum := 0.0
		for _, x := range a.Row(i) {
			re, im := Parts(x)
			sum += math.Abs(re) + math.Abs(im)
		}
		a.Set(i, i, From[T](weight*sum, 0))
	}
	return a
}

// Scalars returns values for α and β: those with rules of their own, ordinary ones, and one that is infinite.
func Scalars[T view.Number]() []T {
	scalars := []T{0, 1, -1, From[T](0.7, 0), From[T](-1.3, 0.9), From[T](3, -2), From[T](math.Inf(1), 0)}
	if IsComplex[T]() {
		scalars = append(scalars, From[T](0, 1))
	}
	return scalars
}
