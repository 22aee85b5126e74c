package vector

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/kernel"
)

// precision is the kind of a kernel that computes in R.
func precision[R kernel.Real]() int {
	if isSingle[R]() {
		return 1
	}
	return 0
}

// Axpy sets each y[j] to RN(alpha·x[j] + y[j]).
func Axpy[R kernel.Real](set *kernel.Set, y, x []R, alpha R) {
	x = x[:len(y)]
	done := 0
	switch {
	case set.HasAVX512():
		done = axpyAVX512(precision[R](), address(y), address(x), len(y), unsafe.Pointer(&alpha))
	case set.HasAVX2():
		done = axpyAVX2(precision[R](), address(y), address(x), len(y), unsafe.Pointer(&alpha))
	}
	for j := done; j < len(y); j++ {
		y[j] = MultiplyAdd(alpha, x[j], y[j])
	}
}

// MultiplyAdd returns RN(alpha·x + y).
func MultiplyAdd[R kernel.Real](alpha, x, y R) R {
	// Adding +0 first makes an exact zero +0, and changes nothing else.
	if isSingle[R]() {
		return kernel.Canonical(R(kernel.FMASingle(float32(alpha), float32(x), float32(y+0))))
	}
	return kernel.Canonical(R(math.FMA(float64(alpha), float64(x), float64(y+0))))
}

// Scale replaces each entry by its canonical IEEE product with alpha.
func Scale[R kernel.Real](set *kernel.Set, y []R, alpha R) {
	done := 0
	switch {
	case set.HasAVX512():
		done = scaleAVX512(precision[R](), address(y), len(y), unsafe.Pointer(&alpha))
	case set.HasAVX2():
		done = scaleAVX2(precision[R](), address(y), len(y), unsafe.Pointer(&alpha))
	}
	for j := done; j < len(y); j++ {
		y[j] = kernel.Canonical(alpha * y[j])
	}
}

// Largest returns the index and the magnitude of the first NaN among numbers of so many parts, or else of the first
// largest RN(|re| + |im|). The index is −1 if that does not exceed toBeat.
func Largest[R kernel.Real](set *kernel.Set, x []R, parts int, toBeat float64) (index int, magnitude float64) {
	if set.HasAVX2() && len(x)*int(unsafe.Sizeof(R(0))) >= 32 {
		index, magnitude = largestAVX2(precision[R]()+2*(parts-1), address(x), len(x), toBeat)
		return index >> (parts - 1), magnitude
	}
	for p := 0; p < len(x) && magnitude == magnitude; p += parts {
		size := R(math.Abs(float64(x[p])))
		if parts == 2 {
			size += R(math.Abs(float64(x[p+1])))
		}
		if !(float64(size) <= magnitude) {
			index, magnitude = p>>(parts-1), float64(size)
		}
	}
	if magnitude <= toBeat || len(x) == 0 {
		return -1, magnitude
	}
	return index, magnitude
}

// MaxAbs returns the largest magnitude in x, or a NaN if it has one.
func MaxAbs[R kernel.Real](set *kernel.Set, x []R) float64 {
	_, magnitude := Largest(set, x, 1, math.Inf(1))
	return magnitude
}
