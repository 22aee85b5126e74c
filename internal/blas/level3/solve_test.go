package level3_test

import (
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/lapack"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestTrsmFollowsTheFormula(t *testing.T) {
	eachTrial(t, triangularShapes, checkTrsm[float32])
	eachTrial(t, triangularShapes, checkTrsm[float64])
	eachTrial(t, triangularShapes, checkTrsm[complex64])
	eachTrial(t, triangularShapes, checkTrsm[complex128])
}

func (c *trial[T]) substitute(t view.View[T], upper, unit bool, alpha T, b view.View[T]) view.View[T] {
	if upper {
		return oracle.Trsm(c.arith, t.ReverseRows().ReverseCols(), unit, alpha, b.ReverseRows()).ReverseRows()
	}
	return oracle.Trsm(c.arith, t, unit, alpha, b)
}

func checkTrsm[T view.Number](c *trial[T]) {
	a, left, upper := c.triangle()
	right, want := c.draw(c.m, c.n), view.New[T](c.m, c.n)
	b := c.store(c.sided(right))
	err := cblas.Trsm(c.o, c.layout, c.side, c.uplo, c.tA, c.diag, b.Rows, b.Cols, c.alpha, a.data, a.ld, b.data, b.ld)
	if c.alpha != 0 {
		want = c.substitute(left, upper, c.diag == gonum.Unit, c.alpha, right)
	}
	c.check("trsm", err, b, c.sided(want))
}

func TestGetrfFollowsTheFormula(t *testing.T) {
	large := [][3]int{{40, 35}, {9, 70}}
	eachTrial(t, large, checkGetrf[float32])
	eachTrial(t, append(large, [3]int{67, 70}), checkGetrf[float64])
	eachTrial(t, large, checkGetrf[complex64])
	eachTrial(t, large, checkGetrf[complex128])
}

func (c *trial[T]) checkFactors(routine string, start view.View[T], a stored[T], pivots []int, info int, err error) (lu view.View[T]) {
	lu, wantPivots := oracle.Getrf(c.arith, start)
	c.check(routine, err, a, lu)
	wantInfo := 0
	for k := len(wantPivots) - 1; k >= 0; k-- {
		if lu.At(k, k) == 0 {
			wantInfo = k + 1
		}
	}
	if !slices.Equal(pivots, wantPivots) || info != wantInfo {
		c.t.Fatalf("%s gave pivots %v and info %d, want %v and %d", routine, pivots, info, wantPivots, wantInfo)
	}
	return lu
}

func checkGetrf[T view.Number](c *trial[T]) {
	start, pivots := c.draw(c.m, c.n), make([]int, min(c.m, c.n))
	a := c.store(start)
	info, err := lapack.Getrf(c.o, c.layout, c.m, c.n, a.data, a.ld, pivots)
	c.checkFactors("getrf", start, a, pivots, info, err)
}

func TestGesvAndGetrsFollowTheFormula(t *testing.T) {
	large := [][3]int{{5, 50}}
	eachTrial(t, large, checkSolve[float32])
	eachTrial(t, large, checkSolve[float64])
	eachTrial(t, large, checkSolve[complex64])
	eachTrial(t, large, checkSolve[complex128])
}

func checkSolve[T view.Number](c *trial[T]) {
	start, right, pivots := c.draw(c.m, c.m), c.draw(c.m, c.n), make([]int, c.m)
	a, b := c.store(start), c.store(right)
	info, err := lapack.Gesv(c.o, c.layout, c.m, c.n, a.data, a.ld, pivots, b.data, b.ld)
	lu := c.checkFactors("gesv", start, a, pivots, info, err)
	want := oracle.Getrs(c.arith, lu, pivots, right)
	if info == 0 {
		c.check("gesv", err, b, want)
	} else {
		c.check("singular gesv", err, b, right)
	}

	b = c.store(right)
	err = lapack.Getrs(c.o, c.layout, c.tA, c.m, c.n, a.data, a.ld, pivots, b.data, b.ld)
	if c.tA != gonum.NoTrans {
		want = oracle.Clone(c.substitute(op(c.tA, lu), true, true, 1, c.substitute(op(c.tA, lu), false, false, 1, right)))
		for k, pivot := range slices.Backward(pivots) {
			kept := row(want, k)
			copy(want.Row(k), want.Row(pivot))
			copy(want.Row(pivot), kept)
		}
	}
	c.check("getrs", err, b, want)
}
