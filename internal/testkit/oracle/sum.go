// Package oracle serves tests. It evaluates the formulas of docs/arithmetic.md
// with math/big, sharing no arithmetic with the solvers, and supplies hard
// inputs, padded layouts and bitwise comparisons.
package oracle

import (
	"math"
	"math/big"
)

// precision exceeds the width of every value that the tests build.
const precision = 1 << 14

// NaNBits is the one NaN that results may hold.
const NaNBits = 0x7FF8000000000000

// Big returns x, not a NaN, with a precision at which arithmetic on it is exact.
func Big(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// Product returns the exact product of finite factors.
func Product(factors ...float64) *big.Float {
	product := Big(1)
	for _, x := range factors {
		product.Mul(product, big.NewFloat(x))
	}
	return product
}

// Finite reports whether no value is infinite or NaN.
func Finite(values ...float64) bool {
	for _, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return true
}

func canonical(x float64) float64 {
	if math.IsNaN(x) {
		return math.Float64frombits(NaNBits)
	}
	return x
}

// Sum is an exact sum of products. The zero value is 0. It must not be copied.
type Sum struct {
	totals        [2]big.Float // each addition writes the other one, which saves an allocation
	current       int
	special       float64 // the IEEE sum of the terms that are not finite
	x, y, product big.Float
}

// Value returns the sum of the finite terms.
func (s *Sum) Value() *big.Float { return &s.totals[s.current] }

// Finite reports whether every term was finite.
func (s *Sum) Finite() bool { return s.special == 0 }

// Reset sets the sum to 0.
func (s *Sum) Reset() {
	s.Value().SetInt64(0)
	s.special = 0
}

// AddProduct adds x·y.
func (s *Sum) AddProduct(x, y float64) {
	switch {
	case !Finite(x, y):
		s.special += x * y
	case x != 0 && y != 0:
		s.product.SetPrec(precision).Mul(s.x.SetFloat64(x), s.y.SetFloat64(y))
		s.totals[1-s.current].SetPrec(precision).Add(s.Value(), &s.product)
		s.current = 1 - s.current
	}
}

// AddDot adds each x[p]·y[p].
func (s *Sum) AddDot(x, y []float64) {
	for p, factor := range x {
		s.AddProduct(factor, y[p])
	}
}

// Add adds another sum.
func (s *Sum) Add(other *Sum) {
	s.special += other.special
	s.totals[1-s.current].SetPrec(precision).Add(s.Value(), other.Value())
	s.current = 1 - s.current
}

// Scale multiplies the sum by alpha.
func (s *Sum) Scale(alpha float64) {
	switch {
	case !s.Finite():
		s.special *= alpha
	case !Finite(alpha):
		s.special = alpha * float64(s.Value().Sign())
	default:
		s.Value().SetPrec(precision).Mul(s.Value(), s.x.SetFloat64(alpha))
	}
}

// Round returns RN of the sum.
func (s *Sum) Round() float64 {
	if !s.Finite() {
		return canonical(s.special)
	}
	if s.Value().Sign() == 0 {
		return 0
	}
	rounded, _ := s.Value().Float64()
	return rounded
}

// Dot returns RN(Σ x·y).
func Dot(x, y []float64) float64 {
	var sum Sum
	sum.AddDot(x, y)
	return sum.Round()
}
