package cblas_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// BenchmarkVectors times levels 1 and 2 on n² entries: a tiny size, one that stays in the cache, and one that does not.
func BenchmarkVectors(b *testing.B) {
	benchmarkVectors[float64, float64](b)
	benchmarkVectors[float32, float32](b)
	benchmarkVectors[complex128, float64](b)
}

func benchmarkVectors[T view.Number, R kernel.Real](b *testing.B) {
	const row = cblas.RowMajor
	o, turn, random := fastestOptions(), oracle.From[T](0.6, 0.8), rand.New(rand.NewPCG(1, 2))
	draw := func(n int) []T {
		x := make([]T, n)
		for i := range x {
			x[i] = oracle.From[T](random.NormFloat64(), random.NormFloat64())
		}
		return x
	}
	for _, n := range []int{8, 192, 2048} {
		b.Run(fmt.Sprintf("%T/%d", T(0), n), func(b *testing.B) {
			a, x, y := draw(n*n), draw(n), draw(n)
			half := n * n / 2
			for i := range n {
				a[i*n+i] = oracle.From[T](float64(n), 0)
			}
			solve := func(trans cblas.Transpose) {
				copy(y, x)
				_ = cblas.Trsv(o, row, gonum.Lower, trans, gonum.NonUnit, n, a, n, y, 1)
			}
			for _, c := range []struct {
				name string
				call func()
			}{
				{"gemv-N", func() { _ = cblas.Gemv(o, row, gonum.NoTrans, n, n, turn, a, n, x, 1, 0.5, y, 1) }},
				{"gemv-T", func() { _ = cblas.Gemv(o, row, gonum.Trans, n, n, turn, a, n, x, 1, 0.5, y, 1) }},
				{"hemv", func() { _ = cblas.Hemv(o, row, gonum.Lower, n, turn, a, n, x, 1, 0.5, y, 1) }},
				{"trsv-N", func() { solve(gonum.NoTrans) }},
				{"trsv-T", func() { solve(gonum.Trans) }},
				{"ger", func() { _ = cblas.Ger(o, row, n, n, turn, x, 1, x, 1, a, n) }},
				{"dot", func() { _, _ = cblas.Dot(o, half, a, 1, a[half:], 1) }},
				{"nrm2", func() { _, _ = cblas.Nrm2[T, R](o, n*n, a, 1) }},
				{"asum", func() { _, _ = cblas.Asum[T, R](o, n*n, a, 1) }},
				{"iamax", func() { _, _ = cblas.Iamax(o, n*n, a, 1) }},
				{"axpy", func() { _ = cblas.Axpy(o, half, turn, a, 1, a[half:], 1) }},
				{"scal", func() { _ = cblas.Scal(o, n*n, -1, a, 1) }},
				{"rot", func() { _ = cblas.Rot[T, R](o, half, a, 1, a[half:], 1, 0.6, 0.8) }},
			} {
				b.Run(c.name, func(b *testing.B) {
					for b.Loop() {
						c.call()
					}
				})
			}
		})
	}
}
