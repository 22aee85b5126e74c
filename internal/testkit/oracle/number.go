package oracle

import (
	"math"
	"math/big"

	"github.com/idem/idem/internal/base/view"
)

// Parts returns the parts of x. A real number's imaginary part is 0.
func Parts[T view.Number](x T) (re, im float64) {
	switch x := any(x).(type) {
	case float32:
		return float64(x), 0
	case float64:
		return x, 0
	case complex64:
		return float64(real(x)), float64(imag(x))
	}
	return real(any(x).(complex128)), imag(any(x).(complex128))
}

// From rounds parts to a T. A real T ignores im.
func From[T view.Number](re, im float64) (x T) {
	switch p := any(&x).(type) {
	case *float32:
		*p = float32(re)
	case *float64:
		*p = re
	case *complex64:
		*p = complex(float32(re), float32(im))
	case *complex128:
		*p = complex(re, im)
	}
	return x
}

// IsComplex reports whether T has an imaginary part.
func IsComplex[T view.Number]() bool { return From[T](0, 1) != 0 }

// IsSingle reports whether T's parts are float32s.
func IsSingle[T view.Number]() bool { return From[T](0x1p-200, 0) == 0 }

// Conj returns the complex conjugate.
func Conj[T view.Number](x T) T {
	re, im := Parts(x)
	return From[T](re, -im)
}

func result[T view.Number](re, im float64) T { return From[T](canonical(re), canonical(im)) }

// RoundTo returns RN of a sum in the type of T's parts.
func RoundTo[T view.Number](s *Sum) float64 {
	if !IsSingle[T]() || !s.Finite() || s.Value().Sign() == 0 {
		return s.Round()
	}
	rounded, _ := s.Value().Float32()
	return float64(rounded)
}

// fmaIn returns the IEEE fused multiply-add of T's parts, with s as its workspace.
func fmaIn[T view.Number](s *Sum, x, y, z float64) float64 {
	if x == 0 || y == 0 {
		return canonical(float64(x*y) + z)
	}
	s.Reset()
	s.AddProduct(x, y)
	s.AddProduct(z, 1)
	return RoundTo[T](s)
}

// Step returns t + a·b as one step of an ordered chain.
func Step[T view.Number](a, b, t T) T { return step(new(Sum), a, b, t) }

func step[T view.Number](s *Sum, a, b, t T) T {
	aRe, aIm := Parts(a)
	bRe, bIm := Parts(b)
	re, im := Parts(t)
	re = fmaIn[T](s, aRe, bRe, re)
	if IsComplex[T]() {
		re = fmaIn[T](s, -aIm, bIm, re)
		im = fmaIn[T](s, aRe, bIm, im)
		im = fmaIn[T](s, aIm, bRe, im)
	}
	return From[T](re, im)
}

// Scale returns the rounded product of ordered arithmetic, for α or β as the factor.
func Scale[T view.Number](factor, x T) T {
	if re, im := Parts(factor); im == 0 {
		xRe, xIm := Parts(x)
		return result[T](re*xRe, re*xIm) // A product of float32s is exact in float64.
	}
	minusZero := math.Copysign(0, -1)
	return Step(factor, x, From[T](minusZero, minusZero))
}

// Magnitude returns the rounded |re| + |im|, by which pivots are chosen.
func Magnitude[T view.Number](x T) float64 {
	re, im := Parts(x)
	if im == 0 {
		return canonical(math.Abs(re))
	}
	return fmaIn[T](new(Sum), math.Abs(re), 1, math.Abs(im))
}

// Divide returns x / y.
func Divide[T view.Number](x, y T) T {
	a, b := Parts(x)
	c, d := Parts(y)
	if d == 0 {
		return result[T](a/c, b/c) // For one division of float32s, rounding twice is rounding once.
	}
	if !Finite(a, b, c, d) {
		// Each part has a term that is not finite, beside which only signs and zeros matter.
		a, b, c, d = signOf(a), signOf(b), signOf(c), signOf(d)
		return result[T]((a*c+b*d)/(c*c+d*d), (b*c-a*d)/(c*c+d*d))
	}
	pair := func(w, x, y, z float64) *big.Float {
		times := func(x, y float64) *big.Float { return new(big.Float).Mul(big.NewFloat(x), big.NewFloat(y)) }
		return new(big.Float).Add(times(w, x), times(y, z)) // all at the 53 bits of NewFloat
	}
	overNorm := func(numerator *big.Float) float64 {
		// A quotient of 53-bit numbers is never within 2^-200 of a tie without being one.
		quotient, _ := new(big.Float).SetPrec(256).Quo(numerator, pair(c, c, d, d)).Float64()
		return quotient
	}
	return result[T](overNorm(pair(a, c, b, d)), overNorm(pair(b, c, -a, d)))
}

func signOf(x float64) float64 {
	if x == 0 || !Finite(x) {
		return x
	}
	return math.Copysign(1, x)
}

// Total is an exact sum of products in any number type. The zero value is 0. It must not be copied.
type Total[T view.Number] struct{ Re, Im Sum }

// AddProduct adds x·y, all four of whose real products are terms.
func (t *Total[T]) AddProduct(x, y T) {
	xRe, xIm := Parts(x)
	yRe, yIm := Parts(y)
	t.Re.AddProduct(xRe, yRe)
	if IsComplex[T]() {
		t.Re.AddProduct(-xIm, yIm)
		t.Im.AddProduct(xRe, yIm)
		t.Im.AddProduct(xIm, yRe)
	}
}

// AddScaled adds factor·x, for α or β as the factor: an imaginary part of zero makes no terms.
func (t *Total[T]) AddScaled(factor, x T) {
	re, im := Parts(factor)
	if im != 0 {
		t.AddProduct(factor, x)
		return
	}
	xRe, xIm := Parts(x)
	t.Re.AddProduct(re, xRe)
	t.Im.AddProduct(re, xIm)
}

// Scale multiplies the finished sum by alpha, under AddScaled's rule.
func (t *Total[T]) Scale(alpha T) {
	re, im := Parts(alpha)
	var fromIm, fromRe Sum
	if im != 0 {
		fromIm.Add(&t.Im)
		fromIm.Scale(-im)
		fromRe.Add(&t.Re)
		fromRe.Scale(im)
	}
	t.Re.Scale(re)
	t.Re.Add(&fromIm)
	t.Im.Scale(re)
	t.Im.Add(&fromRe)
}

// Round rounds each part once.
func (t *Total[T]) Round() T { return From[T](RoundTo[T](&t.Re), RoundTo[T](&t.Im)) }
