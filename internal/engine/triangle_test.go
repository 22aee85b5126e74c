package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestMultiplyTriangleIsHalfOfMultiply(t *testing.T) {
	t.Run("float64", testTriangle[float64])
	eachOtherType(t, testTriangle[float32], testTriangle[complex64], testTriangle[complex128])
}

// testTriangle has sizes of several strips and slices, and one that is probed and so reaches the higher tiers.
func testTriangle[T view.Number](t *testing.T) {
	r, sets := rand.New(rand.NewPCG(7, 7)), oracle.Sets(t)
	for f, family := range oracle.FamiliesOf[T]() {
		checkTriangle[T](t, r, drawn(r, sets), family, 1+f, 1+r.IntN(9))
		checkTriangle[T](t, r, drawn(r, sets), family, 53, 5)
	}
	fastest := sets[len(sets)-1]
	checkTriangle[T](t, r, fastest, oracle.Normal, 27, 400)
	checkTriangle[T](t, r, fastest, oracle.Normal, 500, 2)
	if !oracle.IsComplex[T]() {
		checkTriangle[T](t, r, fastest, oracle.Graded, 200, 110)
	}
}

func checkTriangle[T view.Number](t *testing.T, r *rand.Rand, set *kernel.Set, family oracle.Family, n, k int) {
	a, b, c := oracle.Draw[T](family, r.Uint64(), n, k), oracle.Draw[T](family, r.Uint64(), k, n), oracle.Draw[T](family, r.Uint64(), n, n)
	alpha, beta := drawn(r, oracle.Scalars[T]()[1:6]), drawn(r, oracle.Scalars[T]()[:6])
	for _, arith := range arithmetics {
		e, whole := engine.New[T](engine.Options{Arithmetic: arith, Threads: 1 + r.IntN(3), Kernels: set}), oracle.Clone(c)
		e.Multiply(alpha, a, b, beta, whole)
		for _, upper := range []bool{false, true} {
			halfOf := func(m view.View[T]) view.View[T] {
				return oracle.Build(n, n, func(i, j int) T {
					if i == j || (i < j) == upper {
						return m.At(i, j)
					}
					return oracle.Padding[T]()
				})
			}
			got := oracle.Place(drawn(r, oracle.Layouts[:2]), halfOf(c))
			done := e.MultiplyTriangle(upper, alpha, a, b, beta, got)
			if err := oracle.DiffPlaced(got, halfOf(whole)); err != nil || !done {
				t.Fatalf("%s, %v, %s, n %d, k %d, upper %v, alpha %v, beta %v: done %v, %v", family.Name, arith, set.Name, n, k, upper, alpha, beta, done, err)
			}
		}
		e.Close()
	}
}
