package lapack

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/level3"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
)

// BadPivot is the fault of an ipiv that no factorization of the matrix can have left.
const BadPivot cblas.Fault = "names a row outside the matrix"

// Getrf overwrites the m×n matrix a with L and U. Step k swaps row k with row ipiv[k],
// counting from 0. As in LAPACK, info is 0, or else the first zero pivot counting from 1.
func Getrf[T view.Number](o *engine.Options, layout cblas.Layout, m, n int, a []T, lda int, ipiv []int) (info int, err error) {
	factors, wide := matrix(layout, a, m, n, lda)
	switch {
	case badLayout(layout):
		return 0, cblas.ArgumentError{Name: "layout", Fault: cblas.BadFlag}
	case m < 0:
		return 0, cblas.ArgumentError{Name: "m", Fault: cblas.Negative}
	case n < 0:
		return 0, cblas.ArgumentError{Name: "n", Fault: cblas.Negative}
	case !wide:
		return 0, cblas.ArgumentError{Name: "lda", Fault: cblas.SmallStride}
	case overruns(&factors):
		return 0, cblas.ArgumentError{Name: "a", Fault: cblas.Short}
	case len(ipiv) < min(m, n):
		return 0, cblas.ArgumentError{Name: "ipiv", Fault: cblas.Short}
	}
	return factor(o, factors, ipiv), nil
}

// Getrs overwrites the n×nrhs matrix b with the x for which op(a)·x = b, given the results of Getrf.
func Getrs[T view.Number](o *engine.Options, layout cblas.Layout, t cblas.Transpose, n, nrhs int, a []T, lda int, ipiv []int, b []T, ldb int) error {
	if !badLayout(layout) && t != gonum.NoTrans && t != gonum.Trans && t != gonum.ConjTrans {
		return cblas.ArgumentError{Name: "trans", Fault: cblas.BadFlag}
	}
	factors, x, err := system(layout, n, nrhs, a, lda, b, ldb)
	if err != nil {
		return err
	}
	if len(ipiv) < n {
		return cblas.ArgumentError{Name: "ipiv", Fault: cblas.Short}
	}
	for _, row := range ipiv[:n] {
		if nrhs > 0 && uint(row) >= uint(n) {
			return cblas.ArgumentError{Name: "ipiv", Fault: BadPivot}
		}
	}
	solve(o, t, factors, ipiv[:n], x)
	return nil
}

// Gesv is Getrf and then, unless a pivot is zero, Getrs. It does not refine.
func Gesv[T view.Number](o *engine.Options, layout cblas.Layout, n, nrhs int, a []T, lda int, ipiv []int, b []T, ldb int) (info int, err error) {
	factors, x, err := system(layout, n, nrhs, a, lda, b, ldb)
	if err != nil {
		return 0, err
	}
	if len(ipiv) < n {
		return 0, cblas.ArgumentError{Name: "ipiv", Fault: cblas.Short}
	}
	info = factor(o, factors, ipiv)
	if info == 0 {
		solve(o, gonum.NoTrans, factors, ipiv[:n], x)
	}
	return info, nil
}

// system checks the matrices of a solve.
func system[T view.Number](layout cblas.Layout, n, nrhs int, a []T, lda int, b []T, ldb int) (left, right view.View[T], err error) {
	left, wideA := matrix(layout, a, n, n, lda)
	right, wideB := matrix(layout, b, n, nrhs, ldb)
	switch {
	case badLayout(layout):
		err = cblas.ArgumentError{Name: "layout", Fault: cblas.BadFlag}
	case n < 0:
		err = cblas.ArgumentError{Name: "n", Fault: cblas.Negative}
	case nrhs < 0:
		err = cblas.ArgumentError{Name: "nrhs", Fault: cblas.Negative}
	case !wideA:
		err = cblas.ArgumentError{Name: "lda", Fault: cblas.SmallStride}
	case !wideB:
		err = cblas.ArgumentError{Name: "ldb", Fault: cblas.SmallStride}
	case overruns(&left):
		err = cblas.ArgumentError{Name: "a", Fault: cblas.Short}
	case overruns(&right):
		err = cblas.ArgumentError{Name: "b", Fault: cblas.Short}
	}
	return left, right, err
}

// factor returns LAPACK's info.
func factor[T view.Number](o *engine.Options, a view.View[T], pivots []int) (info int) {
	if a.Empty() {
		return 0
	}
	if o.AllowsSmall() {
		zeroPivot, done := lu.FactorInCache(o, new(engine.Tiers), a, pivots)
		if done {
			return zeroPivot + 1
		}
	}
	e := open[T](*o, a.Rows, a.Cols, min(a.Rows, a.Cols)/3)
	defer e.Close()
	grid := dist.Alone()
	block := lu.Block(e, grid, max(a.Rows, a.Cols))
	found, zeroPivot := lu.Factor(e, dist.Over(grid, a.Rows, a.Cols, block, a))
	copy(pivots, found)
	return zeroPivot + 1
}

func solve[T view.Number](o *engine.Options, t cblas.Transpose, factors view.View[T], pivots []int, b view.View[T]) {
	conjugate := t == gonum.ConjTrans && scalar.IsComplex[T]()
	if b.Empty() || level3.SmallGetrs(o, level3.Operand[T]{View: factors, Conjugate: conjugate}, t != gonum.NoTrans, pivots, b) {
		return
	}
	e := open[T](*o, b.Rows, b.Cols, b.Rows)
	defer e.Close()

	const fewColumns = 48 // The kernels for few columns want contiguous rows.
	x := b
	if !b.ContiguousRows() && b.Cols < fewColumns {
		x = view.New[T](b.Rows, b.Cols)
		e.Copy(x, b)
		defer e.Copy(b, x)
	}
	grid, block := dist.Alone(), dist.DefaultBlock(max(b.Rows, b.Cols), 1)
	left, right := dist.Over(grid, b.Rows, b.Rows, block, factors), dist.Over(grid, b.Rows, b.Cols, block, x)
	if t == gonum.NoTrans {
		lu.Solve(e, left, pivots, right)
	} else {
		lu.SolveTransposed(e, left, pivots, conjugate, right)
	}
}
