package linalg

import (
	"math"
	"math/big"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// A Determinant is Sign·e^Log, a form that cannot overflow. Sign has modulus 1, or is 0 beside a Log of −∞.
type Determinant struct {
	Log  float64
	Sign complex128
}

// productBits is the precision of each step towards a Determinant. They are all in
// package big, since math.Log differs from one CPU to another.
const productBits = 256

// Product returns the product of some numbers, such as the diagonal of a triangular matrix.
func Product[T view.Number](factors []T) Determinant {
	p := newProduct()
	for _, x := range factors {
		p.multiply(scalar.Parts(x))
	}
	return p.determinant()
}

// product is (re + i·im)·2^exponent, times the factors that have no logarithm.
type product struct {
	re, im   *big.Float
	exponent int64
	// irregular is the sum of the logarithms of the factors that are 0, infinite or NaN.
	irregular float64
}

func newProduct() *product { return &product{re: wide().SetInt64(1), im: wide()} }

func wide() *big.Float { return new(big.Float).SetPrec(productBits) }

func (p *product) multiply(re, im float64) {
	switch size := max(math.Abs(re), math.Abs(im)); {
	case size == 0:
		p.irregular += math.Inf(-1)
		return
	case math.IsNaN(size):
		p.irregular = size
		return
	case math.IsInf(size, 1):
		p.irregular += size
		re, im = direction(re), direction(im)
	}
	x, y := big.NewFloat(re), big.NewFloat(im)
	p.re, p.im = wide().Sub(wide().Mul(p.re, x), wide().Mul(p.im, y)), wide().Add(wide().Mul(p.re, y), wide().Mul(p.im, x))
	shift := wide().Add(wide().Abs(p.re), wide().Abs(p.im)).MantExp(nil)
	p.re.SetMantExp(p.re, -shift)
	p.im.SetMantExp(p.im, -shift)
	p.exponent += int64(shift)
}

// direction returns the sign of an infinity, and 0 for a finite number.
func direction(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(1, x)
	}
	return 0
}

func (p *product) determinant() Determinant {
	switch {
	case math.IsNaN(p.irregular):
		return Determinant{kernel.NaN(), complex(kernel.NaN(), 0)}
	case p.irregular < 0:
		return Determinant{Log: p.irregular}
	}
	modulus := wide().Abs(p.re)
	if p.im.Sign() != 0 {
		modulus.Sqrt(wide().Add(wide().Mul(p.re, p.re), wide().Mul(p.im, p.im)))
	}
	sign := complex(rounded(wide().Quo(p.re, modulus)), rounded(wide().Quo(p.im, modulus)))
	return Determinant{p.irregular + rounded(logarithm(modulus, p.exponent)), sign}
}

// rounded returns the nearest float64, and +0 for a zero of either sign.
func rounded(x *big.Float) float64 {
	if x.Sign() == 0 {
		return 0
	}
	nearest, _ := x.Float64()
	return nearest
}

// logarithm returns ln(x·2^exponent). The mantissa goes into [3/4, 3/2), so that nothing cancels near 1.
func logarithm(x *big.Float, exponent int64) *big.Float {
	mantissa := wide()
	exponent += int64(x.MantExp(mantissa))
	if mantissa.Cmp(big.NewFloat(0.75)) < 0 {
		mantissa.SetMantExp(mantissa, 1)
		exponent--
	}
	octaves := wide().Mul(wide().SetInt64(exponent), logBySeries(big.NewFloat(2)))
	return octaves.Add(octaves, logBySeries(mantissa))
}

// logBySeries sums 2·artanh(z) for z = (x − 1)/(x + 1). For x in [1/2, 2], each term gains over three bits.
func logBySeries(x *big.Float) *big.Float {
	one := big.NewFloat(1)
	z := wide().Quo(wide().Sub(x, one), wide().Add(x, one))
	sum, power, square := wide(), wide().Add(z, z), wide().Mul(z, z)
	for k := range int64(productBits / 3) {
		sum.Add(sum, wide().Quo(power, wide().SetInt64(2*k+1)))
		power.Mul(power, square)
	}
	return sum
}
