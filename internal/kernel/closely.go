package kernel

import "math"

// TinyProduct is the least product whose rounding error cannot underflow.
const TinyProduct = 0x1p-900

// AbsorbClosely adds product + rest, and charges only for the errors that occur. So a sum
// that fits two words keeps a Bound of zero, and its ties can be settled.
func (t *Triple) AbsorbClosely(product, rest float64) {
	hi, err := TwoSum(t.Hi, product)
	small, first := TwoSum(err, rest)
	lo, second := TwoSum(t.Lo, small)
	t.Hi, t.Lo, t.Bound = hi, lo, t.Bound+2*(math.Abs(first)+math.Abs(second))
}

// Product returns x·y, with a Bound of zero unless it may have underflowed.
func Product(x, y float64) (t Triple) {
	t.Hi, t.Lo = TwoProd(x, y)
	if math.Abs(t.Hi) < TinyProduct {
		t.Bound = underflowCover(x, y)
	}
	return t
}

// AddProductClosely is a slower AddProduct, which leaves a Bound of zero if it loses nothing.
func (t *Triple) AddProductClosely(x, y float64) {
	product := Product(x, y)
	t.AbsorbClosely(product.Hi, product.Lo)
	t.Bound += product.Bound
}

// Negated returns −t.
func (t Triple) Negated() Triple { return Triple{-t.Hi, -t.Lo, t.Bound} }

// Times returns factor·t.
func (t Triple) Times(factor float64) Triple {
	if factor == -1 {
		return t.Negated()
	}
	return t.times(factor)
}

// Sqrt returns the square root of a sum. It is not finite where the sum is tiny or poorly known.
func (t Triple) Sqrt() Triple {
	hi, lo := TwoSum(t.Hi, t.Lo)
	if !(hi >= 0x1p-800 && t.Bound <= 0x1p-20*hi) {
		return Triple{Hi: math.NaN()}
	}
	root := math.Sqrt(hi)
	return Triple{root, (math.FMA(-root, root, hi) + lo) / (2 * root), t.Bound/root + float64(0x1p-99*root)}
}

// Round returns RN of a sum, if its whole interval rounds to one T. It settles a tie if Bound is zero.
func Round[T Real](t Triple) (rounded T, ok bool) {
	if !isSingle[T]() {
		if t.Bound == 0 {
			sum := t.Hi + (t.Lo + 0)
			return T(sum), sum-sum == 0
		}
		sum, ok := t.round()
		return T(sum), ok
	}
	sum, err := TwoSum(t.Hi, t.Lo+0)
	width := t.Bound + 2*math.Abs(err)
	if width != 0 {
		width += additionSlack * math.Abs(sum)
	}
	above, below := float32(sum+width), float32(sum-width)
	return T(above), above == below && math.Float32bits(above) == math.Float32bits(below)
}
