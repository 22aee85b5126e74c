package certify

import (
	"math"
	"slices"

	"github.com/idem/idem/accum"
)

const (
	unitRoundoff = 0x1p-53
	// slack covers the roundings in a norm of up to 2^30 parts, and in a few operations on it.
	slack = 1 + 0x1p-20
	// belowAll is an exponent below that of any quotient of two float64s.
	belowAll = -4096
)

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// exponent returns ⌊log₂|x|⌋ for a finite x, or belowAll for 0.
func exponent(x float64) int { return max(math.Ilogb(x), belowAll) }

func isNormalExponent(k int) bool { return uint(k+1022) <= 2045 }

// powerOfTwo needs a normal exponent.
func powerOfTwo(k int) float64 { return math.Float64frombits(uint64(k+1023) << 52) }

// ldexp is a faster math.Ldexp.
func ldexp(x float64, k int) float64 {
	if isNormalExponent(k) {
		return float64(x * powerOfTwo(k))
	}
	return math.Ldexp(x, k)
}

// scaleEach multiplies each x[i] by 2^(sign·exponents[i] + offset).
func scaleEach(x []float64, exponents []int, sign, offset int) {
	for i, k := range exponents {
		x[i] = ldexp(x[i], sign*k+offset)
	}
}

// NormInf returns the largest magnitude, or NaN if there is one.
func NormInf(x []float64) float64 {
	var largest uint64
	for _, part := range x {
		largest = max(largest, math.Float64bits(math.Abs(part)))
	}
	return math.Float64frombits(largest)
}

// norm2 returns the 2-norm to within slack, but for squares that underflow.
func norm2(x []float64) float64 {
	var squares float64
	for _, part := range x {
		squares += float64(part * part)
	}
	return math.Sqrt(squares)
}

// addScaled adds x·2^k to a sum, and reports whether it could. It leaves out a term below
// 2^-1900, and takes one above 2^2000 as infinite.
func addScaled(sum *accum.Accumulator, x float64, k int) (exact bool) {
	if isNormalExponent(k) {
		sum.AddProduct(x, powerOfTwo(k))
		return true
	}
	fraction, own := math.Frexp(x)
	k += own
	switch {
	case x == 0:
	case k > 2000 || !isFinite(x):
		sum.Add(x * math.Inf(1))
	case k < -1900:
		return false
	default:
		sum.AddProduct(ldexp(fraction, k/2), powerOfTwo(k-k/2))
	}
	return true
}

// rescale multiplies a sum by 2^k. A sum that cannot hold the result becomes NaN.
func rescale(sum *accum.Accumulator, k int) {
	for k != 0 {
		step := max(-1000, min(k, 1000))
		if sum.Scale(powerOfTwo(step)) != nil {
			sum.Add(math.NaN())
		}
		k -= step
	}
}

// roundScaled returns sum·2^k to within a unit roundoff, or 2^-1074. It may change the sum.
func roundScaled(sum *accum.Accumulator, k int) float64 {
	x := sum.Float64()
	if math.Abs(x) >= 0x1p-1021 && isFinite(x) {
		return ldexp(x, k)
	}
	rescale(sum, k)
	return sum.Float64()
}

// CloneAll returns copies of some vectors.
func CloneAll(vectors [][]float64) [][]float64 {
	clones := make([][]float64, len(vectors))
	for k, v := range vectors {
		clones[k] = slices.Clone(v)
	}
	return clones
}

// Pick returns the vectors at some places.
func Pick(vectors [][]float64, places []int) [][]float64 {
	picked := make([][]float64, len(places))
	for k, place := range places {
		picked[k] = vectors[place]
	}
	return picked
}
