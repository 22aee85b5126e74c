package kernel

import (
	"math"
	"unsafe"
)

// These compute v ⊖ Σ x·y for one float64, which on a few terms takes less time than a vector kernel needs to start.
// The factors lie xStep and yStep bytes apart, and nothing checks their addresses.

func float64At(first unsafe.Pointer, offset int) float64 {
	return *(*float64)(unsafe.Add(first, offset))
}

// EliminateOrdered returns the canonical end of the chain.
func EliminateOrdered(v float64, x, y unsafe.Pointer, xStep, yStep, terms int) float64 {
	for p := range terms {
		v = math.FMA(-float64At(x, p*xStep), float64At(y, p*yStep), v)
	}
	if v != v {
		return NaN()
	}
	return v
}

// EliminateExactly returns the rounded result, if a Triple certifies it.
func EliminateExactly(v float64, x, y unsafe.Pointer, xStep, yStep, terms int) (rounded float64, ok bool) {
	// This is Triple.AddProduct, with the charges of all the terms added at once.
	var lo, sizes, cover float64
	for p := range terms {
		a, b := -float64At(x, p*xStep), float64At(y, p*yStep)
		product, rest := TwoProd(a, b)
		hi, err := TwoSum(v, product)
		small := err + rest
		v, lo = hi, lo+small
		sizes += math.Abs(small) + math.Abs(lo)
		if a != 0 && b != 0 {
			cover = underflowSlack
		}
	}
	return Triple{v, lo, additionSlack*sizes + cover}.round()
}
