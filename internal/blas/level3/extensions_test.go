package level3_test

import (
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestGemmtrIsATriangleOfGemm(t *testing.T) {
	large := [][3]int{{0, 101, 1}, {0, 25, 3}}
	eachTrial(t, large, checkGemmtr[float32])
	eachTrial(t, large, checkGemmtr[float64])
	eachTrial(t, large, checkGemmtr[complex64])
	eachTrial(t, large, checkGemmtr[complex128])
}

func checkGemmtr[T view.Number](c *trial[T]) {
	left, right, start := c.draw(c.n, c.k), c.draw(c.k, c.n), c.draw(c.n, c.n)
	a, b, result := c.store(op(c.tA, left)), c.store(op(c.tB, right)), c.store(masked(start, c.inTriangle))
	err := cblas.Gemmtr(c.o, c.layout, c.uplo, c.tA, c.tB, c.n, c.k, c.alpha, a.data, a.ld, b.data, b.ld, c.beta, result.data, result.ld)
	c.check("gemmtr", err, result, masked(oracle.Gemm(c.arith, c.alpha, left, right, c.beta, start), c.inTriangle))
}

func TestAxpbyFollowsTheFormula(t *testing.T) {
	large := [][3]int{{300}}
	eachTrial(t, large, checkAxpby[float32])
	eachTrial(t, large, checkAxpby[float64])
	eachTrial(t, large, checkAxpby[complex64])
	eachTrial(t, large, checkAxpby[complex128])
}

func checkAxpby[T view.Number](c *trial[T]) {
	column, start := c.draw(c.m, 1), c.draw(c.m, 1)
	x, y := c.store(column), c.store(start)
	err := cblas.Axpby(c.o, c.m, c.alpha, x.data, x.RowStride, c.beta, y.data, y.RowStride)
	c.check("axpby", err, y, oracle.Build(c.m, 1, func(i, _ int) T {
		if c.alpha == 0 && c.beta == 1 {
			return start.At(i, 0)
		}
		var sum oracle.Total[T]
		if c.alpha != 0 {
			sum.AddScaled(c.alpha, column.At(i, 0))
		}
		if c.beta != 0 {
			sum.AddScaled(c.beta, start.At(i, 0))
		}
		return sum.Round()
	}))
}
