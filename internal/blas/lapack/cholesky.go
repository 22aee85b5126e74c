package lapack

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/level3"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/cholesky"
)

// Potrf overwrites one triangle of a with its Cholesky factor. As in LAPACK, info is 0, or else
// the first column whose pivot is not positive, counting from 1.
func Potrf[T view.Number](o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, a []T, lda int) (info int, err error) {
	return Posv(o, layout, ul, n, 0, a, lda, nil, max(n, 1))
}

// Potrs overwrites the n×nrhs matrix b with the solution, given the result of Potrf.
func Potrs[T view.Number](o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n, nrhs int, a []T, lda int, b []T, ldb int) error {
	lower, x, err := definiteSystem(layout, ul, n, nrhs, a, lda, b, ldb)
	if err == nil {
		solveDefinite(o, ul, lower, x)
	}
	return err
}

// Posv is Potrf and then, if every pivot is positive, Potrs. It does not refine.
func Posv[T view.Number](o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n, nrhs int, a []T, lda int, b []T, ldb int) (info int, err error) {
	lower, x, err := definiteSystem(layout, ul, n, nrhs, a, lda, b, ldb)
	if err != nil {
		return 0, err
	}
	info = factorLower(o, lower)
	if info == 0 {
		solveDefinite(o, ul, lower, x)
	}
	return info, nil
}

// definiteSystem is system, with a viewed so that its triangle is the lower one.
func definiteSystem[T view.Number](layout cblas.Layout, ul cblas.Uplo, n, nrhs int, a []T, lda int, b []T, ldb int) (lower, right view.View[T], err error) {
	if !badLayout(layout) && ul != gonum.Lower && ul != gonum.Upper {
		return lower, right, cblas.ArgumentError{Name: "uplo", Fault: cblas.BadFlag}
	}
	lower, right, err = system(layout, n, nrhs, a, lda, b, ldb)
	if ul == gonum.Upper {
		lower = lower.T()
	}
	return lower, right, err
}

// factorLower returns LAPACK's info.
func factorLower[T view.Number](o *engine.Options, a view.View[T]) (info int) {
	n := a.Rows
	if o.AllowsSmall() && cholesky.IsSmall[T](o.Direct(), n) {
		stack, done := kernel.StackOf(a, 0), true
		cholesky.FactorSmall(o.Direct(), &stack, 1, func(int) { done = false })
		if done {
			return 0
		}
	}
	if n == 0 {
		return 0
	}
	e := open[T](*o, n, n, n/6)
	defer e.Close()
	return 1 + cholesky.Factor(e, dist.Over(dist.Alone(), n, n, cholesky.DefaultBlock(n, 1), a), false)
}

// solveDefinite takes the factor as definiteSystem views it. That of an upper triangle is the conjugate of L.
func solveDefinite[T view.Number](o *engine.Options, ul cblas.Uplo, lower, b view.View[T]) {
	l := level3.Triangle[T]{Operand: level3.Operand[T]{View: lower, Conjugate: scalar.IsComplex[T]() && ul == gonum.Upper}}
	level3.Trsm(o, 1, l, b)
	l.Conjugate = scalar.IsComplex[T]() && ul == gonum.Lower
	level3.Trsm(o, 1, l.T(), b)
}
