// Package sums holds sums of products in the four types: unrounded with an error bound, or exact.
package sums

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Sum is an unrounded sum of products, each part with an error bound. The zero value is 0.
type Sum[T view.Number] struct{ Re, Im kernel.Triple }

// AddProduct adds x·y.
func (s *Sum[T]) AddProduct(x, y T) {
	xRe, xIm := scalar.Parts(x)
	yRe, yIm := scalar.Parts(y)
	s.Re.AddProductClosely(xRe, yRe)
	if scalar.IsComplex[T]() {
		s.Re.AddProductClosely(-xIm, yIm)
		s.Im.AddProductClosely(xRe, yIm)
		s.Im.AddProductClosely(xIm, yRe)
	}
}

// Merge adds the parts of another sum.
func (s *Sum[T]) Merge(re, im kernel.Triple) {
	s.Re.Merge(re)
	s.Im.Merge(im)
}

// Certify returns RN(alpha·s + beta·c), unless the bounds leave doubt. If beta is 0, c is ignored.
func (s *Sum[T]) Certify(alpha, beta, c T) (rounded T, ok bool) {
	total := *s
	if alpha != 1 {
		re, im := scalar.Parts(alpha)
		total.Re = s.Re.Times(re)
		if scalar.IsComplex[T]() {
			total.Im = s.Im.Times(re)
		}
		if im != 0 {
			total.Re.Merge(s.Im.Times(-im))
			total.Im.Merge(s.Re.Times(im))
		}
	}
	if beta != 0 {
		total.AddProduct(beta, c)
	}
	return Round[T](total.Re, total.Im)
}

// Round returns RN of a sum, given by its parts, unless the bounds leave doubt. A real T ignores im.
func Round[T view.Number](re, im kernel.Triple) (rounded T, ok bool) {
	roundedRe, ok := RoundPart[T](re)
	if !ok || !scalar.IsComplex[T]() {
		return scalar.From[T](roundedRe, 0), ok
	}
	roundedIm, ok := RoundPart[T](im)
	return scalar.From[T](roundedRe, roundedIm), ok
}

// CertifyScaled is Certify for the sum times unit, a power of two. If need be it takes the corners of the interval through
// superaccumulators, and so minds neither overflow nor underflow, nor scalars that are not finite.
func (s *Sum[T]) CertifyScaled(unit float64, alpha, beta, c T) (rounded T, ok bool) {
	if all := s.Re.Hi + s.Re.Lo + s.Re.Bound + s.Im.Hi + s.Im.Lo + s.Im.Bound; all-all != 0 {
		return 0, false
	}
	if unit < 1 && !scalar.IsSingle[T]() {
		raised, certain := s.Certify(alpha, beta, scalar.Scale(scalar.From[T](1/unit, 0), c))
		re, im := scalar.Parts(raised)
		if certain && lowersSafely(re, unit) && lowersSafely(im, unit) {
			return scalar.From[T](re*unit, im*unit), true
		}
	}
	corner := func(reSide, imSide float64) T {
		sum := NewExact[T]()
		for _, word := range [...][2]float64{{s.Re.Hi, s.Im.Hi}, {s.Re.Lo, s.Im.Lo}, {reSide * s.Re.Bound, imSide * s.Im.Bound}} {
			sum.re.AddProduct(unit, word[0])
			sum.im.AddProduct(unit, word[1])
		}
		return sum.Finish(alpha, beta, c)
	}
	rounded = corner(1, 1)
	ok = sameBits(rounded, corner(-1, -1))
	if !scalar.IsReal(alpha) {
		ok = ok && sameBits(rounded, corner(1, -1)) && sameBits(rounded, corner(-1, 1))
	}
	return rounded, ok
}

// lowersSafely reports whether x·unit is finite, and not midway between two subnormals, where rounding twice could err.
func lowersSafely(x, unit float64) bool { return 2*math.Abs(x-float64(x*unit)/unit) < 0x1p-1074/unit }

// sameBits reports whether two numbers are equal, the signs of their zeros too. No NaN is.
func sameBits[T view.Number](x, y T) bool {
	xRe, xIm := scalar.Parts(x)
	yRe, yIm := scalar.Parts(y)
	return x == y && math.Signbit(xRe) == math.Signbit(yRe) && math.Signbit(xIm) == math.Signbit(yIm)
}

// RoundPart rounds to the type of T's parts.
func RoundPart[T view.Number](t kernel.Triple) (rounded float64, ok bool) {
	if scalar.IsSingle[T]() {
		single, ok := kernel.Round[float32](t)
		return float64(single), ok
	}
	return kernel.Round[float64](t)
}
