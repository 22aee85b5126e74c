package kernel

import "math"

// Magnification is a power of two by which both factors of each product are multiplied, where
// products are so small that underflow would spoil a sum or its bound.
const Magnification = 0x1p450

// Reduce returns RN(x / Magnification²) for every x that rounds to the given float. It fails
// where that lies midway between two subnormal results, the one case in which rounding twice can err.
func Reduce(rounded float64) (reduced float64, ok bool) {
	const square = Magnification * Magnification
	reduced = float64(rounded * (1 / square))
	return reduced, math.Abs(rounded-float64(reduced*square)) != 0x1p-1074*square/2
}
