package level3_test

import (
	"math"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestGemmFollowsTheFormula(t *testing.T) {
	large := [][3]int{{70, 9, 5}, {3, 75, 9}}
	eachTrial(t, large, checkGemm[float32])
	eachTrial(t, large, checkGemm[float64])
	eachTrial(t, large, checkGemm[complex64])
	eachTrial(t, large, checkGemm[complex128])
}

func checkGemm[T view.Number](c *trial[T]) {
	left, right, start := c.draw(c.m, c.k), c.draw(c.k, c.n), c.draw(c.m, c.n)
	a, b, result := c.store(op(c.tA, left)), c.store(op(c.tB, right)), c.store(start)
	err := cblas.Gemm(c.o, c.layout, c.tA, c.tB, c.m, c.n, c.k, c.alpha, a.data, a.ld, b.data, b.ld, c.beta, result.data, result.ld)
	c.check("gemm", err, result, oracle.Gemm(c.arith, c.alpha, left, right, c.beta, start))
}

func TestSymmAndHemmFollowTheFormula(t *testing.T) {
	large := [][3]int{{41, 3}, {2, 70}}
	eachTrial(t, large, checkSymm[float32])
	eachTrial(t, large, checkSymm[float64])
	eachTrial(t, large, checkSymm[complex64])
	eachTrial(t, large, checkSymm[complex128])
}

func checkSymm[T view.Number](c *trial[T]) {
	name, routine, mirror := "symm", cblas.Symm[T], gonum.Trans
	if c.IntN(2) == 0 {
		name, routine, mirror = "hemm", cblas.Hemm[T], gonum.ConjTrans
	}
	half := masked(c.draw(c.m, c.m), c.inTriangle)
	other := op(mirror, half)
	whole := oracle.Build(c.m, c.m, func(i, j int) T {
		switch {
		case i == j && name == "hemm":
			return realPart(half.At(i, i))
		case c.inTriangle(i, j):
			return half.At(i, j)
		}
		return other.At(i, j)
	})
	right, start := c.draw(c.m, c.n), c.draw(c.m, c.n)
	a, b, result := c.store(half), c.store(c.sided(right)), c.store(c.sided(start))
	err := routine(c.o, c.layout, c.side, c.uplo, b.Rows, b.Cols, c.alpha, a.data, a.ld, b.data, b.ld, c.beta, result.data, result.ld)
	c.check(name, err, result, c.sided(oracle.Gemm(c.arith, c.alpha, c.sided(whole), right, c.beta, start)))
}

func TestRankUpdatesFollowTheFormula(t *testing.T) {
	large := [][3]int{{0, 101, 1}, {0, 25, 3}, {0, 50, 2}}
	eachTrial(t, large, checkRankUpdate[float32])
	eachTrial(t, large, checkRankUpdate[float64])
	eachTrial(t, large, checkRankUpdate[complex64])
	eachTrial(t, large, checkRankUpdate[complex128])
}

func checkRankUpdate[T view.Number](c *trial[T]) {
	name, transposed := pick(c.Rand, "syrk", "herk", "syr2k", "her2k"), gonum.Trans
	left, right, start := c.draw(c.n, c.k), c.draw(c.n, c.k), masked(c.draw(c.n, c.n), c.inTriangle)
	c.o.Method = pick(c.Rand, engine.Auto, engine.Auto, engine.Superaccumulator) // which the engines leave to whole products
	hermitian, twice := name[0] == 'h', name[3] == '2'
	if hermitian {
		transposed, c.beta = gonum.ConjTrans, realPart(c.beta)
	}
	if !twice {
		right = left
	}
	if name == "herk" {
		c.alpha = realPart(c.alpha)
	}
	c.tA = pick(c.Rand, gonum.NoTrans, transposed)
	a, b, result := c.store(op(c.tA, left)), c.store(op(c.tA, right)), c.store(start)
	err := c.updateRank(name, a, b, result)

	leftBar, rightBar, secondAlpha := op(transposed, left).T(), op(transposed, right).T(), c.alpha
	if hermitian {
		secondAlpha = oracle.Conj(c.alpha)
	}
	c.check(name, err, result, oracle.Build(c.n, c.n, func(i, j int) T {
		x := start.At(i, j)
		switch {
		case !c.inTriangle(i, j) || (c.beta == 1 && (c.alpha == 0 || c.k == 0)):
			return x
		case !twice:
			x = oracle.Entry(c.arith, c.alpha, row(left, i), row(leftBar, j), c.beta, x)
		case c.arith == oracle.Ordered:
			x = oracle.Entry(c.arith, c.alpha, row(left, i), row(rightBar, j), c.beta, x)
			x = oracle.Entry(c.arith, secondAlpha, row(right, i), row(leftBar, j), 1, x)
		case secondAlpha == c.alpha || c.k == 0:
			x = oracle.Entry(c.arith, c.alpha, slices.Concat(row(left, i), row(right, i)), slices.Concat(row(rightBar, j), row(leftBar, j)), c.beta, x)
		default:
			x = exactHer2k(c.alpha, row(left, i), row(rightBar, j), row(right, i), row(leftBar, j), c.beta, x)
		}
		if hermitian && i == j {
			return realPart(x)
		}
		return x
	}))
}

func (c *trial[T]) updateRank(name string, a, b, result stored[T]) error {
	alpha, _ := oracle.Parts(c.alpha)
	beta, _ := oracle.Parts(c.beta)
	switch name {
	case "syrk":
		return cblas.Syrk(c.o, c.layout, c.uplo, c.tA, c.n, c.k, c.alpha, a.data, a.ld, c.beta, result.data, result.ld)
	case "herk":
		return cblas.Herk(c.o, c.layout, c.uplo, c.tA, c.n, c.k, alpha, a.data, a.ld, beta, result.data, result.ld)
	case "syr2k":
		return cblas.Syr2k(c.o, c.layout, c.uplo, c.tA, c.n, c.k, c.alpha, a.data, a.ld, b.data, b.ld, c.beta, result.data, result.ld)
	}
	return cblas.Her2k(c.o, c.layout, c.uplo, c.tA, c.n, c.k, c.alpha, a.data, a.ld, b.data, b.ld, beta, result.data, result.ld)
}

// exactHer2k returns RN(α·Σ w·x + ᾱ·Σ y·z + β·c).
func exactHer2k[T view.Number](alpha T, w, x, y, z []T, beta, c T) T {
	var first, second oracle.Total[T]
	for p := range w {
		first.AddProduct(w[p], x[p])
		second.AddProduct(y[p], z[p])
	}
	first.Scale(alpha)
	second.Scale(oracle.Conj(alpha))
	first.Re.Add(&second.Re)
	first.Im.Add(&second.Im)
	if beta != 0 {
		first.AddScaled(beta, c)
	}
	return first.Round()
}

// triangle draws the argument of trmm and trsm. It also returns the matrix that stands on the left
// once a call on the right is transposed, and whether that is upper triangular.
func (c *trial[T]) triangle() (a stored[T], left view.View[T], upper bool) {
	half := masked(c.draw(c.m, c.m), func(i, j int) bool { return c.inTriangle(i, j) && (i != j || c.diag == gonum.NonUnit) })
	return c.store(half), oracle.Clone(c.sided(op(c.tA, half))), (c.uplo == gonum.Upper) == ((c.tA == gonum.NoTrans) == (c.side == gonum.Left))
}

var triangularShapes = [][3]int{{70, 2}, {35, 49}}

func TestTrmmFollowsTheFormula(t *testing.T) {
	eachTrial(t, triangularShapes, checkTrmm[float32])
	eachTrial(t, append(triangularShapes, [3]int{250, 1}, [3]int{9, 250}), checkTrmm[float64])
	eachTrial(t, triangularShapes, checkTrmm[complex64])
	eachTrial(t, triangularShapes, checkTrmm[complex128])
}

func checkTrmm[T view.Number](c *trial[T]) {
	a, left, upper := c.triangle()
	right := c.draw(c.m, c.n)
	b := c.store(c.sided(right))
	err := cblas.Trmm(c.o, c.layout, c.side, c.uplo, c.tA, c.diag, b.Rows, b.Cols, c.alpha, a.data, a.ld, b.data, b.ld)
	c.check("trmm", err, b, c.sided(oracle.Build(c.m, c.n, func(i, j int) T {
		x, y := row(left, i), row(right.T(), j)
		if c.diag == gonum.Unit {
			x[i] = 1
		}
		if upper {
			return oracle.Entry(c.arith, c.alpha, x[i:], y[i:], 0, 0)
		}
		return oracle.Entry(c.arith, c.alpha, x[:i+1], y[:i+1], 0, 0)
	})))
}

// Zeros in place of the absent entries would make the first column NaN, and in ordered the second +0.
func TestTrmmTakesNoAbsentTerm(t *testing.T) {
	const n, tiny = 100, 0x1p-600
	for seed := range uint64(2) {
		c := newTrial[float64](t, seed, [3]int{n, 2})
		a, b := c.store(oracle.Filled(n, n, -tiny)), c.store(oracle.Filled(n, 2, tiny))
		b.Set(n-1, 0, math.Inf(1))
		want := oracle.Filled(n, 2, math.Copysign(0, -1))
		want.Set(n-1, 0, math.Inf(-1))
		c.check("trmm", cblas.Trmm(c.o, c.layout, gonum.Left, gonum.Lower, gonum.NoTrans, gonum.NonUnit, n, 2, 1, a.data, a.ld, b.data, b.ld), b, want)
	}
}

// An infinite α multiplies each of the two sums, whose signs differ here.
func TestHer2kScalesEachSumByAnInfiniteAlpha(t *testing.T) {
	inf, a, b := math.Inf(1), []complex128{1, 1}, []complex128{2 + 3i, -1 + 5i}
	for _, set := range oracle.Sets(t) {
		for _, alpha := range []complex128{complex(inf, 1), complex(1, inf)} {
			c := make([]complex128, 4)
			err := cblas.Her2k(&engine.Options{Kernels: set}, cblas.RowMajor, gonum.Upper, gonum.NoTrans, 2, 1, alpha, a, 1, b, 1, 0.0, c, 2)
			want := exactHer2k(alpha, a[:1], []complex128{oracle.Conj(b[1])}, b[:1], a[1:], 0, 0)
			if err != nil || !oracle.Same(c[1], want) {
				t.Errorf("%s, α %v: got %v and %v, want %v", set.Name, alpha, c[1], err, want)
			}
		}
	}
}
