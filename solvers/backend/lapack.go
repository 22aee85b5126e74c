package backend

import (
	"math"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/condition"
)

// factorizations is gonum's LAPACK with the LU and Cholesky routines replaced.
type factorizations struct {
	gonum.Implementation
	o *engine.Options
}

func (f factorizations) Dgetrf(m, n int, a []float64, lda int, ipiv []int) (ok bool) {
	info, err := typed.Float64.Getrf(f.o, cblas.RowMajor, m, n, a, lda, ipiv)
	mustLAPACK(err)
	return info == 0
}

// Dgetf2 is Dgetrf, whose bits depend on no block size.
func (f factorizations) Dgetf2(m, n int, a []float64, lda int, ipiv []int) (ok bool) {
	return f.Dgetrf(m, n, a, lda, ipiv)
}

func (f factorizations) Dgetrs(trans gonumblas.Transpose, n, nrhs int, a []float64, lda int, ipiv []int, b []float64, ldb int) {
	mustLAPACK(typed.Float64.Getrs(f.o, cblas.RowMajor, trans, n, nrhs, a, lda, ipiv, b, ldb))
}

func (f factorizations) Dgesv(n, nrhs int, a []float64, lda int, ipiv []int, b []float64, ldb int) (ok bool) {
	info, err := typed.Float64.Gesv(f.o, cblas.RowMajor, n, nrhs, a, lda, ipiv, b, ldb)
	mustLAPACK(err)
	return info == 0
}

func (f factorizations) Dpotrf(ul gonumblas.Uplo, n int, a []float64, lda int) (ok bool) {
	info, err := typed.Float64.Potrf(f.o, cblas.RowMajor, ul, n, a, lda)
	mustLAPACK(err)
	return info == 0
}

// Dpotf2 is Dpotrf.
func (f factorizations) Dpotf2(ul gonumblas.Uplo, n int, a []float64, lda int) (ok bool) {
	return f.Dpotrf(ul, n, a, lda)
}

func (f factorizations) Dpotrs(ul gonumblas.Uplo, n, nrhs int, a []float64, lda int, b []float64, ldb int) {
	mustLAPACK(typed.Float64.Potrs(f.o, cblas.RowMajor, ul, n, nrhs, a, lda, b, ldb))
}

// Dgetri is Dgetrs on the identity, in workspace of its own.
func (f factorizations) Dgetri(n int, a []float64, lda int, ipiv []int, work []float64, lwork int) (ok bool) {
	need(lwork == -1 || lwork >= max(1, n), "insufficient declared workspace length")
	need(len(work) >= max(1, lwork), "insufficient length of work")
	work[0] = float64(max(1, n))
	if lwork == -1 {
		return true
	}
	lu := square(n, a, lda)
	for i := range n {
		if lu.At(i, i) == 0 {
			return false
		}
	}
	inverse := view.New[float64](n, n)
	for i := range n {
		inverse.Set(i, i, 1)
	}
	f.Dgetrs(gonumblas.NoTrans, n, n, a, lda, ipiv, inverse.Data, max(1, inverse.RowStride))
	for i := range n {
		copy(lu.Row(i), inverse.Row(i))
	}
	return true
}

// Dgecon has the estimator of idem's own solves. gonum's walks down columns, and would take as long as the LU.
func (f factorizations) Dgecon(norm lapack.MatrixNorm, n int, a []float64, lda int, anorm float64, _ []float64, _ []int) float64 {
	need(norm == lapack.MaxColumnSum || norm == lapack.MaxRowSum, "bad Norm")
	need(!(anorm < 0), "anorm < 0")
	lu := square(n, a, lda)
	switch {
	case n == 0:
		return 1
	case math.IsNaN(anorm):
		return anorm
	case anorm == 0 || math.IsInf(anorm, 1):
		return 0
	}
	e := engine.NewFloat64(*f.o)
	defer e.Close()
	return 1 / condition.Estimate(e, dist.Over(dist.Alone(), n, n, dist.DefaultBlock(n, 1), lu), anorm, norm == lapack.MaxRowSum)
}

func need(ok bool, complaint string) {
	if !ok {
		panic("lapack: " + complaint)
	}
}

// square checks the arguments that give an n×n matrix.
func square(n int, a []float64, lda int) view.View[float64] {
	need(n >= 0, "n < 0")
	need(lda >= max(1, n), "bad leading dimension of A")
	need(n == 0 || len(a) >= (n-1)*lda+n, "insufficient length of a")
	return view.RowMajor(a, n, n, lda)
}
