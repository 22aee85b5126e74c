package cblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level3"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// operand checks the stride of a matrix, and returns it as the rows×cols matrix that t makes of it.
func operand[T view.Number](c *checker, ldName string, l Layout, t Transpose, data []T, rows, cols, ld int) (o level3.Operand[T]) {
	if t == gonum.NoTrans {
		c.stride(ldName, l, rows, cols, ld)
	} else {
		c.stride(ldName, l, cols, rows, ld)
	}
	o.Data, o.Rows, o.Cols, o.Conjugate = data, rows, cols, t == gonum.ConjTrans && scalar.IsComplex[T]()
	o.RowStride, o.ColStride = strides((l == ColMajor) == (t == gonum.NoTrans), ld)
	return o
}

// plain is operand for a matrix that is not transposed.
func plain[T view.Number](c *checker, ldName string, l Layout, data []T, rows, cols, ld int) (v view.View[T]) {
	c.stride(ldName, l, rows, cols, ld)
	v.Data, v.Rows, v.Cols = data, rows, cols
	v.RowStride, v.ColStride = strides(l == ColMajor, ld)
	return v
}

// orderOn returns the order of a square matrix on one side of an m×n one.
func orderOn(s Side, m, n int) int {
	if s == gonum.Left {
		return m
	}
	return n
}

// Gemm sets the m×n matrix c to alpha·op(a)·op(b) + beta·c, with k terms in each sum.
func Gemm[T view.Number](o *engine.Options, layout Layout, tA, tB Transpose, m, n, k int,
	alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int,
) error {
	var check checker
	check.layout(layout)
	check.transpose("transa", tA)
	check.transpose("transb", tB)
	check.size("m", m)
	check.size("n", n)
	check.size("k", k)
	left := operand(&check, "lda", layout, tA, a, m, k, lda)
	right := operand(&check, "ldb", layout, tB, b, k, n, ldb)
	result := plain(&check, "ldc", layout, c, m, n, ldc)
	if result.Empty() {
		return check.err()
	}
	holds(&check, "a", left.View)
	holds(&check, "b", right.View)
	holds(&check, "c", result)
	if err := check.err(); err != nil {
		return err
	}
	level3.Gemm(o, alpha, left, right, beta, result)
	return nil
}

// Symm sets the m×n matrix c to alpha·a·b + beta·c, or on the right side to
// alpha·b·a + beta·c, for a symmetric a of which one triangle is read.
func Symm[T view.Number](o *engine.Options, layout Layout, s Side, ul Uplo, m, n int,
	alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int,
) error {
	return symm(o, false, layout, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Hemm is Symm for a Hermitian a, whose diagonal is taken to be real.
func Hemm[T view.Number](o *engine.Options, layout Layout, s Side, ul Uplo, m, n int,
	alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int,
) error {
	return symm(o, scalar.IsComplex[T](), layout, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func symm[T view.Number](o *engine.Options, hermitian bool, layout Layout, s Side, ul Uplo, m, n int,
	alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int,
) error {
	var check checker
	check.layout(layout)
	check.side(s)
	check.uplo(ul)
	check.size("m", m)
	check.size("n", n)
	order := orderOn(s, m, n)
	left := level3.Triangle[T]{Operand: operand(&check, "lda", layout, gonum.NoTrans, a, order, order, lda), Upper: ul == gonum.Upper}
	right, result := plain(&check, "ldb", layout, b, m, n, ldb), plain(&check, "ldc", layout, c, m, n, ldc)
	if result.Empty() {
		return check.err()
	}
	holds(&check, "a", left.View)
	holds(&check, "b", right)
	holds(&check, "c", result)
	if err := check.err(); err != nil {
		return err
	}
	if s == gonum.Right {
		left, right, result = left.T(), right.T(), result.T()
	}
	level3.Symm(o, hermitian, alpha, left, right, beta, result)
	return nil
}

// Syrk sets one triangle of the n×n matrix c to alpha·op(a)·op(a)ᵀ + beta·c, with k terms in each sum.
func Syrk[T view.Number](o *engine.Options, layout Layout, ul Uplo, t Transpose, n, k int,
	alpha T, a []T, lda int, beta T, c []T, ldc int,
) error {
	return rankUpdate(o, rankKind{}, layout, ul, t, n, k, alpha, a, lda, a, lda, beta, c, ldc)
}

// Herk is Syrk with the conjugate transpose. The diagonal of c is taken to be real.
func Herk[T view.Number, R kernel.Real](o *engine.Options, layout Layout, ul Uplo, t Transpose, n, k int,
	alpha R, a []T, lda int, beta R, c []T, ldc int,
) error {
	kind := rankKind{hermitian: scalar.IsComplex[T]()}
	return rankUpdate(o, kind, layout, ul, t, n, k, scalar.From[T](float64(alpha), 0), a, lda, a, lda, scalar.From[T](float64(beta), 0), c, ldc)
}

// Syr2k sets one triangle of the n×n matrix c to alpha·op(a)·op(b)ᵀ + alpha·op(b)·op(a)ᵀ + beta·c.
func Syr2k[T view.Number](o *engine.Options, layout Layout, ul Uplo, t Transpose, n, k int,
	alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int,
) error {
	return rankUpdate(o, rankKind{twice: true}, layout, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Her2k is Syr2k with conjugate transposes, and the second alpha conjugated. The diagonal of c is taken to be real.
func Her2k[T view.Number, R kernel.Real](o *engine.Options, layout Layout, ul Uplo, t Transpose, n, k int,
	alpha T, a []T, lda int, b []T, ldb int, beta R, c []T, ldc int,
) error {
	kind := rankKind{twice: true, hermitian: scalar.IsComplex[T]()}
	return rankUpdate(o, kind, layout, ul, t, n, k, alpha, a, lda, b, ldb, scalar.From[T](float64(beta), 0), c, ldc)
}

// rankKind tells the four rank updates apart. Those with one product pass a as b.
type rankKind struct{ twice, hermitian bool }

func rankUpdate[T view.Number](o *engine.Options, kind rankKind, layout Layout, ul Uplo, t Transpose, n, k int,
	alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int,
) error {
	var check checker
	check.layout(layout)
	check.uplo(ul)
	check.transpose("trans", t)
	check.need(!scalar.IsComplex[T]() || t == gonum.NoTrans || (t == gonum.ConjTrans) == kind.hermitian, "trans", BadFlag)
	check.size("n", n)
	check.size("k", k)
	first, second := operand(&check, "lda", layout, t, a, n, k, lda), operand(&check, "ldb", layout, t, b, n, k, ldb)
	result := level3.Symmetric[T]{View: plain(&check, "ldc", layout, c, n, n, ldc), Upper: ul == gonum.Upper, Hermitian: kind.hermitian}
	holds(&check, "a", first.View)
	holds(&check, "b", second.View)
	holds(&check, "c", result.View)
	if err := check.err(); err != nil {
		return err
	}
	if kind.twice {
		level3.Syr2k(o, alpha, first, second, beta, result)
	} else {
		level3.Syrk(o, alpha, first, beta, result)
	}
	return nil
}

// Trmm sets the m×n matrix b to alpha·op(a)·b, or on the right side to alpha·b·op(a), for a triangular a.
func Trmm[T view.Number](o *engine.Options, layout Layout, s Side, ul Uplo, tA Transpose, d Diag, m, n int,
	alpha T, a []T, lda int, b []T, ldb int,
) error {
	t, x, err := triangleOnLeft(layout, s, ul, tA, d, m, n, a, lda, b, ldb)
	if err == nil {
		level3.Trmm(o, alpha, t, x)
	}
	return err
}

// Trsm overwrites the m×n matrix b with the x for which op(a)·x, or on the right side
// x·op(a), is alpha·b, for a triangular a.
func Trsm[T view.Number](o *engine.Options, layout Layout, s Side, ul Uplo, tA Transpose, d Diag, m, n int,
	alpha T, a []T, lda int, b []T, ldb int,
) error {
	t, x, err := triangleOnLeft(layout, s, ul, tA, d, m, n, a, lda, b, ldb)
	if err == nil {
		level3.Trsm(o, alpha, t, x)
	}
	return err
}

// triangleOnLeft checks the arguments of Trmm and Trsm, and transposes a call on the right side.
func triangleOnLeft[T view.Number](layout Layout, s Side, ul Uplo, tA Transpose, d Diag, m, n int,
	a []T, lda int, b []T, ldb int,
) (t level3.Triangle[T], x view.View[T], err error) {
	var check checker
	check.layout(layout)
	check.side(s)
	check.uplo(ul)
	check.transpose("transa", tA)
	check.diag(d)
	check.size("m", m)
	check.size("n", n)
	order := orderOn(s, m, n)
	t.Operand = operand(&check, "lda", layout, tA, a, order, order, lda)
	t.Upper, t.Unit = (ul == gonum.Upper) == (tA == gonum.NoTrans), d == gonum.Unit
	x = plain(&check, "ldb", layout, b, m, n, ldb)
	if !x.Empty() {
		holds(&check, "a", t.View)
		holds(&check, "b", x)
	}
	if s == gonum.Right {
		t, x = t.T(), x.T()
	}
	return t, x, check.err()
}
