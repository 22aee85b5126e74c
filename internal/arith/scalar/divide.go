package scalar

import (
	"math"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Divide returns the canonical x / y. A y with no imaginary part divides each part of x.
// Otherwise (a + bi) / (c + di) is (ac + bd)/(cc + dd) + (bc − ad)/(cc + dd)·i, where each product
// and sum rounds to 53 bits with no limit on its exponent, and each quotient to float64, then to T.
func Divide[T view.Number](x, y T) T {
	a, b := Parts(x)
	c, d := Parts(y)
	var re, im float64
	switch {
	case !IsComplex[T]():
		return Canonical(x / y)
	case d == 0:
		re, im = a/c, b/c // For one division of float32s, rounding twice is rounding once.
	case IsSingle[T]() || (moderate(a) && moderate(b) && moderate(c) && moderate(d)):
		norm := float64(c*c) + float64(d*d)
		re, im = (float64(a*c)+float64(b*d))/norm, (float64(b*c)-float64(a*d))/norm
	default:
		norm := sumOfProducts(c, c, d, d)
		re, im = sumOfProducts(a, c, b, d).over(norm), sumOfProducts(b, c, -a, d).over(norm)
	}
	return From[T](kernel.Canonical(re), kernel.Canonical(im))
}

// moderate numbers have products, and sums of those, that neither overflow nor underflow.
func moderate(x float64) bool {
	size := math.Abs(x)
	return size <= 0x1p480 && (size >= 0x1p-480 || size == 0)
}

// unbounded is fraction·2^exponent.
type unbounded struct {
	fraction float64
	exponent int
}

func productOf(x, y float64) unbounded {
	const belowAll = -1 << 20
	xFraction, xExponent := math.Frexp(x)
	yFraction, yExponent := math.Frexp(y)
	if x == 0 || y == 0 {
		xExponent = belowAll
	}
	return unbounded{float64(xFraction * yFraction), xExponent + yExponent}
}

// sumOfProducts returns a·b + c·d. A term that underflows in lining them up is too small to move the other.
func sumOfProducts(a, b, c, d float64) unbounded {
	p, q := productOf(a, b), productOf(c, d)
	top := max(p.exponent, q.exponent)
	return unbounded{math.Ldexp(p.fraction, p.exponent-top) + math.Ldexp(q.fraction, q.exponent-top), top}
}

// over shares the exponent between both operands, so that only the division rounds.
func (x unbounded) over(y unbounded) float64 {
	const farthest = 1400 // Beyond it the quotient is 0 or ∞ already.
	exponent := max(-farthest, min(x.exponent-y.exponent, farthest))
	return math.Ldexp(x.fraction, exponent/2) / math.Ldexp(y.fraction, exponent/2-exponent)
}
