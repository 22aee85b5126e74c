package oracle

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/idem/idem/internal/base/view"
)

// Steered is Want = RN(Alpha·A·B + Beta·C), with equal columns. The last terms of each row steer
// its real part to a rounding boundary, or to within 2^-20 to 2^-130 ulps of one.
type Steered[T view.Number] struct {
	A, B, C, Want view.View[T]
	Alpha, Beta   T
}

// Steering is how many terms do that.
const Steering = 5

// Steer draws such a product, whose factors are normal numbers times the scales.
func Steer[T view.Number](r *rand.Rand, rows, cols, terms int, alpha, beta, scaleA, scaleB float64) Steered[T] {
	draw := func(rows, cols int, scale float64) view.View[T] {
		return Build(rows, cols, func(int, int) T { return From[T](scale*r.NormFloat64(), scale*r.NormFloat64()) })
	}
	s := Steered[T]{A: draw(rows, terms, scaleA), Alpha: From[T](alpha, 0), Beta: From[T](beta, 0)}
	y, c, want := draw(1, terms, scaleB).Data, draw(rows, 1, scaleA*scaleB).Data, make([]T, rows)
	for p := terms - Steering; p < terms; p++ {
		y[p] = From[T](scaleB, 0)
	}
	for i := range rows {
		x := s.A.Row(i)
		clear(x[terms-Steering:])
		gap := boundaryNear(r, Entry(Exact, s.Alpha, x, y, s.Beta, c[i]))
		gap.Sub(gap, realPartOf(alpha, x, y, beta, c[i]))
		gap.Quo(gap, Product(alpha, scaleB))
		for p := terms - Steering; p < terms; p++ {
			word, _ := gap.Float64()
			x[p] = From[T](word, 0)
			word, _ = Parts(x[p])
			gap.Sub(gap, Big(word))
		}
		want[i] = Entry(Exact, s.Alpha, x, y, s.Beta, c[i])
	}
	repeated := func(column []T) view.View[T] {
		return Build(len(column), cols, func(i, _ int) T { return column[i] })
	}
	s.B, s.C, s.Want = repeated(y), repeated(c), repeated(want)
	return s
}

func boundaryNear[T view.Number](r *rand.Rand, x T) *big.Float {
	re, _ := Parts(x)
	ulp, nearest := math.Nextafter(re, math.Inf(1))-re, 130
	if IsSingle[T]() {
		ulp, nearest = float64(math.Nextafter32(float32(re), math.MaxFloat32))-re, 70
	}
	side := []float64{-1, -1, 0, 1, 1}[r.IntN(5)]
	boundary := Product(ulp, 0.5)
	boundary.Add(boundary, Product(ulp, side, math.Ldexp(1, -20-r.IntN(nearest-20))))
	return boundary.Add(boundary, Big(re))
}

func realPartOf[T view.Number](alpha float64, x, y []T, beta float64, c T) *big.Float {
	re, _ := Parts(c)
	total := Product(beta, re)
	for p := range x {
		xRe, xIm := Parts(x[p])
		yRe, yIm := Parts(y[p])
		total.Add(total, Product(alpha, xRe, yRe))
		total.Sub(total, Product(alpha, xIm, yIm))
	}
	return total
}
