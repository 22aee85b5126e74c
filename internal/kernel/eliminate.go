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
	// An FMA rounds once too, but may give a zero the wrong sign.
	if terms <= 1 {
		rounded = v
		if terms == 1 {
			rounded = math.FMA(-float64At(x, 0), float64At(y, 0), v)
		}
		if math.Abs(rounded) > 0 {
			return rounded, true
		}
	}
	// This is Triple.AddProduct, with the charges of all the terms added at once.
	var lo, sizes, cover float64
	hi := v
	for p := range terms {
		a, b := -float64At(x, p*xStep), float64At(y, p*yStep)
		product, rest := TwoProd(a, b)
		next, err := TwoSum(hi, product)
		small := err + rest
		hi, lo = next, lo+small
		sizes += math.Abs(small) + math.Abs(lo)
		if a != 0 && b != 0 {
			cover = underflowSlack
		}
	}
	rounded, ok = Triple{hi, lo, additionSlack*sizes + cover}.round()
	if ok {
		return rounded, true
	}
	// Where terms cancel, their errors lead.
	sum := Triple{Hi: v}
	for p := range terms {
		product, rest := TwoProd(-float64At(x, p*xStep), float64At(y, p*yStep))
		sum.Merge(Triple{Hi: product})
		sum.Merge(Triple{Hi: rest})
	}
	sum.Bound += cover
	return sum.round()
}
