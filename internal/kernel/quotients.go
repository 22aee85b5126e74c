package kernel

import (
	"math"
	"unsafe"
)

// DivideComplex is scalar.Divide by re + im·i, with an im that is not 0, for a prefix of the complex numbers whose
// parts alternate in x. It returns the parts done. It stops where a product might overflow or underflow.
func DivideComplex[T Real](s *Set, x []T, re, im float64) (done int) {
	isModerate := func(y float64) bool { return y == 0 || (math.Abs(y) >= 0x1p-480 && math.Abs(y) <= 0x1p480) }
	if !s.vector || len(x) < lanes[float64]() || !isModerate(re) || !isModerate(im) {
		return 0
	}
	norm := float64(re*re) + float64(im*im)
	if isSingle[T]() {
		return divideComplexSingleAVX2((*float32)(unsafe.Pointer(&x[0])), len(x), re, im, norm)
	}
	return divideComplexAVX2((*float64)(unsafe.Pointer(&x[0])), len(x), re, im, norm)
}
