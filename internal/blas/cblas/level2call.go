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
	x, y  level1.Vector[T]
}

func (p *level2Call[T]) stored(l Layout, name string, fits bool) {
	p.a.Transposed = l == ColMajor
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
	p.diag(d)
	if d == gonum.Unit {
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
	p.a.SetFull(a, m, n, lda)
	p.stored(l, "a", reaches(a, m-1, lda, n))
}

func (p *level2Call[T]) fullTriangle(l Layout, ul Uplo, n int, a []T, lda int) {
	p.size("n", n)
	p.a.SetFull(a, n, n, lda)
	p.a.KeepTriangle(storesUpper(l, ul))
	p.stored(l, "a", reaches(a, n-1, lda, n))
}

func (p *level2Call[T]) packedTriangle(l Layout, ul Uplo, n int, ap []T) {
	p.size("n", n)
	p.a.SetPacked(ap, n, storesUpper(l, ul))
	p.stored(l, "ap", reaches(ap, (n-1)/2, n, n+(1-n%2)*n/2))
}

func storesUpper(l Layout, ul Uplo) bool { return (ul == gonum.Upper) == (l == RowMajor) }

func (p *level2Call[T]) band(l Layout, m, n, kL, kU int, a []T, lda int) {
	p.need(lda > kL && lda-kL > kU, "lda", SmallStride)
	if l == ColMajor {
		m, n, kL, kU = n, m, kU, kL
	}
	p.a.SetBand(a, m, n, kL, kU, lda)
	p.stored(l, "a", reaches(a, min(m, n+min(kL, m))-1, lda, kL+kU+1))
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
func (p *level2Call[T]) vectors(m int, x []T, incX, n int, y []T, incY int) bool {
	if m <= 0 || n <= 0 {
		return false
	}
	p.need(p.short == "", p.short, Short)
	p.need(place(&p.x, m, x, incX), "x", Short)
	p.need(place(&p.y, n, y, incY), "y", Short)
	return p.first.Name == ""
}

func (p *level2Call[T]) multiply(o *engine.Options, alpha T, x []T, incX int, beta T, y []T, incY int) error {
	p.increments(incX, incY)
	rows, cols := p.a.Shape()
	if !p.vectors(cols, x, incX, rows, y, incY) {
		return p.err()
	}
	level2.Multiply(o, alpha, &p.a, &p.x, beta, &p.y)
	return nil
}

// overwrite multiplies x by op(a), or solves with it.
func (p *level2Call[T]) overwrite(o *engine.Options, solve bool, tA Transpose, x []T, incX int) error {
	p.apply(tA)
	p.increments(incX, incX)
	n, _ := p.a.Shape()
	switch {
	case !p.vectors(n, x, incX, n, x, incX):
		return p.err()
	case solve:
		level2.Solve(o.Kernels, &p.a, &p.x)
	default:
		level2.MultiplyInPlace(o, &p.a, &p.x)
	}
	return nil
}

func (p *level2Call[T]) rank1(o *engine.Options, n int, alpha T, x []T, incX int) error {
	if p.vectors(n, x, incX, n, x, incX) {
		level2.Rank1(o, alpha, &p.x, &p.x, true, &p.a)
	}
	return p.err()
}

func (p *level2Call[T]) rank2(o *engine.Options, n int, alpha T, x []T, incX int, y []T, incY int) error {
	if p.vectors(n, x, incX, n, y, incY) {
		level2.Rank2(o, alpha, &p.x, &p.y, &p.a)
	}
	return p.err()
}
