// Package scalar holds the formulas of docs/arithmetic.md that act on single numbers,
// for all four number types. Complex arithmetic is spelled out in real parts, since
// the compiler's own differs from machine to machine.
package scalar

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// IsSingle reports whether T's parts are float32s. It folds to a constant, as IsComplex does.
func IsSingle[T view.Number]() bool { return T(1<<24+1) == T(1<<24) }

// IsComplex reports whether T has an imaginary part.
func IsComplex[T view.Number]() bool {
	return unsafe.Sizeof(T(0)) == 16 || (unsafe.Sizeof(T(0)) == 8 && T(1<<24+1) == T(1<<24))
}

// Width returns the number of T's parts, 1 or 2.
func Width[T view.Number]() int {
	if IsComplex[T]() {
		return 2
	}
	return 1
}

// Parts returns the parts of x. A real number's imaginary part is 0.
func Parts[T view.Number](x T) (re, im float64) {
	switch p := unsafe.Pointer(&x); {
	case unsafe.Sizeof(x) == 4:
		return float64(*(*float32)(p)), 0
	case unsafe.Sizeof(x) == 16:
		return real(*(*complex128)(p)), imag(*(*complex128)(p))
	case T(1<<24+1) == T(1<<24):
		return float64(real(*(*complex64)(p))), float64(imag(*(*complex64)(p)))
	default:
		return *(*float64)(p), 0
	}
}

// From rounds parts to a T. A real T ignores im.
func From[T view.Number](re, im float64) (x T) {
	switch p := unsafe.Pointer(&x); {
	case unsafe.Sizeof(x) == 4:
		*(*float32)(p) = float32(re)
	case unsafe.Sizeof(x) == 16:
		*(*complex128)(p) = complex(re, im)
	case T(1<<24+1) == T(1<<24):
		*(*complex64)(p) = complex(float32(re), float32(im))
	default:
		*(*float64)(p) = re
	}
	return x
}

// Reals returns the storage of x as its parts, whose type R must be.
func Reals[R kernel.Real, T view.Number](x []T) []R {
	return unsafe.Slice((*R)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*int(unsafe.Sizeof(T(0))/unsafe.Sizeof(R(0))))
}

// RealMatrix returns the storage of m as its parts, whose type R must be. A complex m must have contiguous rows.
func RealMatrix[R kernel.Real, T view.Number](m view.View[T]) view.View[R] {
	parts := view.View[R]{Data: Reals[R](m.Data), Offset: m.Offset, Rows: m.Rows, Cols: m.Cols, RowStride: m.RowStride, ColStride: m.ColStride}
	if IsComplex[T]() {
		parts.Offset, parts.Cols, parts.RowStride, parts.ColStride = 2*m.Offset, 2*m.Cols, 2*m.RowStride, 1
	}
	return parts
}

// Conj returns the complex conjugate, which flips the sign of a zero too.
func Conj[T view.Number](x T) T {
	if !IsComplex[T]() {
		return x
	}
	re, im := Parts(x)
	return From[T](re, -im)
}

// ConjugateIf returns x or its conjugate.
func ConjugateIf[T view.Number](conj bool, x T) T {
	if conj {
		return Conj(x)
	}
	return x
}

// IsReal reports whether the imaginary part of x is zero.
func IsReal[T view.Number](x T) bool {
	_, im := Parts(x)
	return im == 0
}

// RealPart returns x with +0 as its imaginary part.
func RealPart[T view.Number](x T) T {
	re, _ := Parts(x)
	return From[T](re, 0)
}

// Canonical replaces each part that is a NaN by the one that results may hold.
func Canonical[T view.Number](x T) T {
	if x == x {
		return x
	}
	re, im := Parts(x)
	return From[T](kernel.Canonical(re), kernel.Canonical(im))
}

// Magnitude returns |re| + |im|, rounded to the type of the parts. It orders pivots.
func Magnitude[T view.Number](x T) float64 {
	re, im := Parts(x)
	sum := math.Abs(re) + math.Abs(im)
	if IsSingle[T]() {
		sum = float64(float32(sum)) // For one addition, rounding twice is rounding once.
	}
	return kernel.Canonical(sum)
}

// fma is the fused multiply-add of T's parts.
func fma[T view.Number](x, y, z float64) float64 {
	if IsSingle[T]() {
		return float64(kernel.FMASingle(float32(x), float32(y), float32(z)))
	}
	return math.FMA(x, y, z)
}

// Step returns t + a·b as one step of an ordered chain. It leaves NaNs as they come.
func Step[T view.Number](a, b, t T) T {
	aRe, aIm := Parts(a)
	bRe, bIm := Parts(b)
	re, im := Parts(t)
	if !IsComplex[T]() {
		return From[T](fma[T](aRe, bRe, re), 0)
	}
	return From[T](fma[T](-aIm, bIm, fma[T](aRe, bRe, re)), fma[T](aIm, bRe, fma[T](aRe, bIm, im)))
}

// Scale returns the rounded product of ordered arithmetic, for α or β as the factor. It leaves
// NaNs as they come. A factor with no imaginary part multiplies each part of x on its own.
func Scale[T view.Number](factor, x T) T {
	fRe, fIm := Parts(factor)
	re, im := Parts(x)
	if fIm == 0 {
		return From[T](float64(fRe*re), float64(fRe*im))
	}
	return From[T](fma[T](-fIm, im, float64(fRe*re)), fma[T](fIm, re, float64(fRe*im)))
}

// Signs replaces each finite part of x that is not zero by ±1. Sums of their products are infinite or NaN just as the true ones are.
func Signs[T view.Number](x T) T {
	re, im := Parts(x)
	return From[T](kernel.Sign(re, 1), kernel.Sign(im, 1))
}
