package cblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/blas/level3"
	"github.com/idem/idem/internal/engine"
)

// Axpby sets y to alpha·x + beta·y.
func Axpby[T view.Number](o *engine.Options, n int, alpha T, x []T, incX int, beta T, y []T, incY int) error {
	var u, v level1.Vector[T]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err == nil {
		level1.Axpby(o.Kernels, alpha, &u, beta, &v)
	}
	return err
}

// Gemmtr is Gemm for one triangle of the n×n matrix c. The other entries are neither read nor written.
func Gemmtr[T view.Number](o *engine.Options, layout Layout, ul Uplo, tA, tB Transpose, n, k int,
	alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int,
) error {
	var check checker
	check.layout(layout)
	check.uplo(ul)
	check.transpose("transa", tA)
	check.transpose("transb", tB)
	check.size("n", n)
	check.size("k", k)
	left := operand(&check, "lda", layout, tA, a, n, k, lda)
	right := operand(&check, "ldb", layout, tB, b, k, n, ldb)
	result := plain(&check, "ldc", layout, c, n, n, ldc)
	holds(&check, "a", left.View)
	holds(&check, "b", right.View)
	holds(&check, "c", result)
	err := check.err()
	if err == nil {
		level3.Gemmtr(o, alpha, left, right, beta, level3.Symmetric[T]{View: result, Upper: ul == gonum.Upper})
	}
	return err
}
