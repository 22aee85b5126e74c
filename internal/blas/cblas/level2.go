package cblas

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level2"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// The Hermitian routines are the symmetric ones for a real T: Hemv is symv, Hpr2 is spr2, and so on.

// Gemv sets y to alpha·op(a)·x + beta·y, for an m×n matrix a.
func Gemv[T view.Number](o *engine.Options, layout Layout, tA Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	var p level2Call[T]
	p.layout(layout)
	p.transpose("trans", tA)
	p.general(layout, m, n, a, lda)
	p.stride("lda", layout, m, n, lda)
	p.apply(tA)
	return p.multiply(o, alpha, x, incX, beta, y, incY)
}

// Gbmv is Gemv for a band of kL diagonals below the main one and kU above.
func Gbmv[T view.Number](o *engine.Options, layout Layout, tA Transpose, m, n, kL, kU int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	var p level2Call[T]
	p.layout(layout)
	p.transpose("trans", tA)
	p.size("m", m)
	p.size("n", n)
	p.size("kl", kL)
	p.size("ku", kU)
	p.band(layout, m, n, kL, kU, a, lda)
	p.apply(tA)
	return p.multiply(o, alpha, x, incX, beta, y, incY)
}

// Hemv sets y to alpha·a·x + beta·y, for a Hermitian matrix of which one triangle is read.
func Hemv[T view.Number](o *engine.Options, layout Layout, ul Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	var p level2Call[T]
	p.hermitian(layout, ul)
	p.fullTriangle(layout, ul, n, a, lda)
	p.stride("lda", layout, n, n, lda)
	return p.multiply(o, alpha, x, incX, beta, y, incY)
}

// Hbmv is Hemv for a band of k diagonals on each side.
func Hbmv[T view.Number](o *engine.Options, layout Layout, ul Uplo, n, k int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	var p level2Call[T]
	p.hermitian(layout, ul)
	p.bandTriangle(layout, ul, n, k, a, lda)
	return p.multiply(o, alpha, x, incX, beta, y, incY)
}

// Hpmv is Hemv for a packed triangle.
func Hpmv[T view.Number](o *engine.Options, layout Layout, ul Uplo, n int, alpha T, ap, x []T, incX int, beta T, y []T, incY int) error {
	var p level2Call[T]
	p.hermitian(layout, ul)
	p.packedTriangle(layout, ul, n, ap)
	return p.multiply(o, alpha, x, incX, beta, y, incY)
}

// Trmv sets x to op(a)·x, for a triangle a.
func Trmv[T view.Number](o *engine.Options, layout Layout, ul Uplo, tA Transpose, d Diag, n int, a []T, lda int, x []T, incX int) error {
	var p level2Call[T]
	p.triangular(layout, ul, tA, d)
	p.fullTriangle(layout, ul, n, a, lda)
	p.stride("lda", layout, n, n, lda)
	return p.overwrite(o, false, tA, x, incX)
}

// Tbmv is Trmv for a band of k diagonals beside the main one.
func Tbmv[T view.Number](o *engine.Options, layout Layout, ul Uplo, tA Transpose, d Diag, n, k int, a []T, lda int, x []T, incX int) error {
	var p level2Call[T]
	p.triangular(layout, ul, tA, d)
	p.bandTriangle(layout, ul, n, k, a, lda)
	return p.overwrite(o, false, tA, x, incX)
}

// Tpmv is Trmv for a packed triangle.
func Tpmv[T view.Number](o *engine.Options, layout Layout, ul Uplo, tA Transpose, d Diag, n int, ap, x []T, incX int) error {
	var p level2Call[T]
	p.triangular(layout, ul, tA, d)
	p.packedTriangle(layout, ul, n, ap)
	return p.overwrite(o, false, tA, x, incX)
}

// Trsv sets x to op(a)⁻¹·x, for a triangle a.
func Trsv[T view.Number](o *engine.Options, layout Layout, ul Uplo, tA Transpose, d Diag, n int, a []T, lda int, x []T, incX int) error {
	var p level2Call[T]
	p.triangular(layout, ul, tA, d)
	p.fullTriangle(layout, ul, n, a, lda)
	p.stride("lda", layout, n, n, lda)
	return p.overwrite(o, true, tA, x, incX)
}

// Tbsv is Trsv for a band of k diagonals beside the main one.
func Tbsv[T view.Number](o *engine.Options, layout Layout, ul Uplo, tA Transpose, d Diag, n, k int, a []T, lda int, x []T, incX int) error {
	var p level2Call[T]
	p.triangular(layout, ul, tA, d)
	p.bandTriangle(layout, ul, n, k, a, lda)
	return p.overwrite(o, true, tA, x, incX)
}

// Tpsv is Trsv for a packed triangle.
func Tpsv[T view.Number](o *engine.Options, layout Layout, ul Uplo, tA Transpose, d Diag, n int, ap, x []T, incX int) error {
	var p level2Call[T]
	p.triangular(layout, ul, tA, d)
	p.packedTriangle(layout, ul, n, ap)
	return p.overwrite(o, true, tA, x, incX)
}

// Ger sets the m×n matrix a to alpha·x·yᵀ + a. It is geru for a complex T.
func Ger[T view.Number](o *engine.Options, layout Layout, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error {
	return ger(o, layout, m, n, alpha, x, incX, y, incY, a, lda, false)
}

// Gerc is Ger with y conjugated.
func Gerc[T view.Number](o *engine.Options, layout Layout, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error {
	return ger(o, layout, m, n, alpha, x, incX, y, incY, a, lda, true)
}

func ger[T view.Number](o *engine.Options, layout Layout, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int, conj bool) error {
	var p level2Call[T]
	p.layout(layout)
	p.general(layout, m, n, a, lda)
	p.increments(incX, incY)
	p.stride("lda", layout, m, n, lda)
	if p.vectors(m, x, incX, n, y, incY) {
		level2.Rank1(o, alpha, &p.x, &p.y, conj, &p.a)
	}
	return p.err()
}

// Her sets one triangle of a to alpha·x·xᴴ + a.
func Her[T view.Number, R kernel.Real](o *engine.Options, layout Layout, ul Uplo, n int, alpha R, x []T, incX int, a []T, lda int) error {
	var p level2Call[T]
	p.hermitian(layout, ul)
	p.fullTriangle(layout, ul, n, a, lda)
	p.increments(incX, incX)
	p.stride("lda", layout, n, n, lda)
	return p.rank1(o, n, fromReal[T](alpha), x, incX)
}

// Hpr is Her for a packed triangle.
func Hpr[T view.Number, R kernel.Real](o *engine.Options, layout Layout, ul Uplo, n int, alpha R, x []T, incX int, ap []T) error {
	var p level2Call[T]
	p.hermitian(layout, ul)
	p.packedTriangle(layout, ul, n, ap)
	p.increments(incX, incX)
	return p.rank1(o, n, fromReal[T](alpha), x, incX)
}

// Her2 sets one triangle of a to alpha·x·yᴴ + conj(alpha)·y·xᴴ + a.
func Her2[T view.Number](o *engine.Options, layout Layout, ul Uplo, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error {
	var p level2Call[T]
	p.hermitian(layout, ul)
	p.fullTriangle(layout, ul, n, a, lda)
	p.increments(incX, incY)
	p.stride("lda", layout, n, n, lda)
	return p.rank2(o, n, alpha, x, incX, y, incY)
}

// Hpr2 is Her2 for a packed triangle.
func Hpr2[T view.Number](o *engine.Options, layout Layout, ul Uplo, n int, alpha T, x []T, incX int, y []T, incY int, ap []T) error {
	var p level2Call[T]
	p.hermitian(layout, ul)
	p.packedTriangle(layout, ul, n, ap)
	p.increments(incX, incY)
	return p.rank2(o, n, alpha, x, incX, y, incY)
}
