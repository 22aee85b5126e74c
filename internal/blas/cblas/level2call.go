package cblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/blas/level2"
	"github.com/idem/idem/internal/engine"
)

// level2Call checks the arguments of a level 2 routine while it builds the matrix from them.
// A column-major matrix is stored as its transpose is by rows, in band and packed form too.
type level2Call[T view.Number] struct {
	checker
	a level2.Matrix[T]
	// short names the matrix's slice if that is too short. It counts only if all else is well and there is work.
	short string
}

func (p *level2Call[T]) store(l Layout, s level2.Storage[T], name string, fits bool) {
	p.a.Storage, p.a.Transposed = s, l == ColMajor
	if !fits {
		p.short = name
	}
}

func (p *level2Call[T]) hermitian(l Layout, ul Uplo) {
	p.layout(l)
	p.uplo(ul)
	p.a.Structure = level2.Hermitian
}

func (p *level2Call[T]) triangular(l Layout, ul Uplo, tA Transpose, d Diag) {
	p.layout(l)
	p.uplo(ul)
	p.transpose("trans", tA)
	if p.diag(d); d == gonum.Unit {
		p.a.Structure = level2.UnitTriangle
	}
}

// general and fullTriangle leave the check of lda to the caller, since its turn varies.
func (p *level2Call[T]) general(l Layout, m, n int, a []T, lda int) {
	p.size("m", m)
	p.size("n", n)
	if l == ColMajor {
		m, n = n, m
	}
	p.store(l, level2.Full(a, m, n, lda), "a", reaches(a, m-1, lda, n))
}

func (p *level2Call[T]) fullTriangle(l Layout, ul Uplo, n int, a []T, lda int) {
	p.size("n", n)
	p.store(l, level2.Full(a, n, n, lda).Triangle(storesUpper(l, ul)), "a", reaches(a, n-1, lda, n))
}

func (p *level2Call[T]) packedTriangle(l Layout, ul Uplo, n int, ap []T) {
	p.size("n", n)
	p.store(l, level2.Packed(ap, n, storesUpper(l, ul)), "ap", reaches(ap, (n-1)/2, n, n+(1-n%2)*n/2))
}

func storesUpper(l Layout, ul Uplo) bool { return (ul == gonum.Upper) == (l == RowMajor) }

func (p *level2Call[T]) band(l Layout, m, n, kL, kU int, a []T, lda int) {
	p.need(lda > kL && lda-kL > kU, "lda", SmallStride)
	if l == ColMajor {
		m, n, kL, kU = n, m, kU, kL
	}
	p.store(l, level2.Band(a, m, n, kL, kU, lda), "a", reaches(a, min(m, n+min(kL, m))-1, lda, kL+kU+1))
}

func (p *level2Call[T]) bandTriangle(l Layout, ul Uplo, n, k int, a []T, lda int) {
	p.size("n", n)
	p.size("k", k)
	if ul == gonum.Upper {
		p.band(l, n, n, 0, k, a, lda)
	} else {
		p.band(l, n, n, k, 0, a, lda)
	}
}

// apply turns the matrix into op(a).
func (p *level2Call[T]) apply(tA Transpose) {
	p.a.Transposed, p.a.Conjugated = p.a.Transposed != (tA != gonum.NoTrans), tA == gonum.ConjTrans
}

func (p *level2Call[T]) increments(incX, incY int) {
	p.need(incX != 0, "incx", Zero)
	p.need(incY != 0, "incy", Zero)
}

// vectors ends the checks, and reports whether there is work to do.
func (p *level2Call[T]) vectors(m int, x []T, incX, n int, y []T, incY int) (u, v level1.Vector[T], ok bool) {
	if m <= 0 || n <= 0 {
		return u, v, false
	}
	p.need(p.short == "", p.short, Short)
	u, v = strided(&p.checker, "x", m, x, incX), strided(&p.checker, "y", n, y, incY)
	return u, v, p.first.Name == ""
}

func (p *level2Call[T]) multiply(o *engine.Options, alpha T, x []T, incX int, beta T, y []T, incY int) error {
	p.increments(incX, incY)
	rows, cols := p.a.Shape()
	if u, v, ok := p.vectors(cols, x, incX, rows, y, incY); ok {
		level2.Multiply(o, alpha, &p.a, &u, beta, &v)
	}
	return p.err()
}

// overwrite multiplies x by op(a), or solves with it.
func (p *level2Call[T]) overwrite(o *engine.Options, solve bool, tA Transpose, x []T, incX int) error {
	p.apply(tA)
	p.increments(incX, incX)
	n, _ := p.a.Shape()
	if v, _, ok := p.vectors(n, x, incX, n, x, incX); ok && solve {
		level2.Solve(o.Kernels, &p.a, &v)
	} else if ok {
		level2.MultiplyInPlace(o, &p.a, &v)
	}
	return p.err()
}

func (p *level2Call[T]) rank1(o *engine.Options, n int, alpha T, x []T, incX int) error {
	if v, _, ok := p.vectors(n, x, incX, n, x, incX); ok {
		level2.Rank1(o, alpha, &v, &v, true, &p.a)
	}
	return p.err()
}

func (p *level2Call[T]) rank2(o *engine.Options, n int, alpha T, x []T, incX int, y []T, incY int) error {
	if u, v, ok := p.vectors(n, x, incX, n, y, incY); ok {
		level2.Rank2(o, alpha, &u, &v, &p.a)
	}
	return p.err()
}
