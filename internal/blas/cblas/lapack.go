package cblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level3"
	"github.com/idem/idem/internal/engine"
)

// BadPivot is the fault of an ipiv that no factorization of the matrix can have left.
const BadPivot Fault = "names a row outside the matrix"

// Getrf overwrites the m×n matrix a with L and U. Step k swaps row k with row ipiv[k],
// counting from 0. As in LAPACK, info is 0, or else the first zero pivot counting from 1.
func Getrf[T view.Number](o *engine.Options, layout Layout, m, n int, a []T, lda int, ipiv []int) (info int, err error) {
	var check checker
	check.layout(layout)
	check.size("m", m)
	check.size("n", n)
	lu := plain(&check, "lda", layout, a, m, n, lda)
	holds(&check, "a", lu)
	check.need(len(ipiv) >= min(m, n), "ipiv", Short)
	if err := check.err(); err != nil {
		return 0, err
	}
	return level3.Getrf(o, lu, ipiv) + 1, nil
}

// Getrs overwrites the n×nrhs matrix b with the x for which op(a)·x = b, given the results of Getrf.
func Getrs[T view.Number](o *engine.Options, layout Layout, t Transpose, n, nrhs int, a []T, lda int, ipiv []int, b []T, ldb int) error {
	var check checker
	check.layout(layout)
	check.transpose("trans", t)
	lu, x := system(&check, layout, n, nrhs, a, lda, ipiv, b, ldb)
	for k := 0; check.first.Name == "" && nrhs > 0 && k < n; k++ {
		check.need(uint(ipiv[k]) < uint(n), "ipiv", BadPivot)
	}
	if err := check.err(); err != nil {
		return err
	}
	level3.Getrs(o, level3.Operand[T]{View: lu, Conjugate: t == gonum.ConjTrans && scalar.IsComplex[T]()}, t != gonum.NoTrans, ipiv, x)
	return nil
}

// Gesv is Getrf and then, unless a pivot is zero, Getrs. It does not refine.
func Gesv[T view.Number](o *engine.Options, layout Layout, n, nrhs int, a []T, lda int, ipiv []int, b []T, ldb int) (info int, err error) {
	var check checker
	check.layout(layout)
	lu, x := system(&check, layout, n, nrhs, a, lda, ipiv, b, ldb)
	if err := check.err(); err != nil {
		return 0, err
	}
	if info = level3.Getrf(o, lu, ipiv) + 1; info == 0 {
		level3.Getrs(o, level3.Operand[T]{View: lu}, false, ipiv, x)
	}
	return info, nil
}

// system checks the arguments that Getrs and Gesv share.
func system[T view.Number](check *checker, layout Layout, n, nrhs int, a []T, lda int, ipiv []int, b []T, ldb int) (lu, x view.View[T]) {
	check.size("n", n)
	check.size("nrhs", nrhs)
	lu, x = plain(check, "lda", layout, a, n, n, lda), plain(check, "ldb", layout, b, n, nrhs, ldb)
	holds(check, "a", lu)
	holds(check, "b", x)
	check.need(len(ipiv) >= n, "ipiv", Short)
	return lu, x
}
