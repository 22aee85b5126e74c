package kernel

import (
	"math"
	"unsafe"
)

// Real lists the element types that have kernels.
type Real interface{ float32 | float64 }

func isSingle[T Real]() bool { return unsafe.Sizeof(T(0)) == 4 }

// lanes returns the number of elements in a vector of the line kernels.
func lanes[T Real]() int { return 32 / int(unsafe.Sizeof(T(0))) }

// NaN returns the one float64 NaN that results may hold.
func NaN() float64 { return math.Float64frombits(0x7FF8 << 48) }

// Canonical returns x, or for any NaN the one that results may hold.
func Canonical[T Real](x T) T {
	switch {
	case x == x:
		return x
	case isSingle[T]():
		return T(math.Float32frombits(0x7FC00000))
	}
	return T(NaN())
}

// MagnitudeBits returns the bits of |x|, which order as magnitudes do, with NaNs above them.
func MagnitudeBits[T Real](x T) uint64 {
	if isSingle[T]() {
		return uint64(math.Float32bits(float32(x)) &^ (1 << 31))
	}
	return math.Float64bits(float64(x)) & Absolute
}

// FMASingle returns x·y + z, rounded once. It first rounds to odd in float64, where the product
// is exact. A number so rounded lies on no tie of float32 unless the exact sum does.
func FMASingle(x, y, z float32) float32 {
	sum, err := TwoSum(float64(x)*float64(y), float64(z))
	bits := math.Float64bits(sum)
	if math.Abs(err) > 0 { // err is NaN if sum is not finite.
		towardZero := (bits ^ math.Float64bits(err)) >> 63
		bits = (bits - towardZero) | 1
	}
	return float32(math.Float64frombits(bits))
}

// Sign returns ±size for a finite x that is not zero, and else x.
func Sign(x, size float64) float64 {
	if x != 0 && x-x == 0 {
		return math.Copysign(size, x)
	}
	return x
}
