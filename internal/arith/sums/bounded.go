// Package sums holds sums of products in the four types: unrounded with an error bound, or exact.
package sums

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Sum is an unrounded sum of products, each part with an error bound. The zero value is 0.
type Sum[T view.Number] struct{ Re, Im kernel.Triple }

// AddProduct adds x·y.
func (s *Sum[T]) AddProduct(x, y T) {
	xRe, xIm := scalar.Parts(x)
	yRe, yIm := scalar.Parts(y)
	s.Re.AddProductClosely(xRe, yRe)
	if scalar.IsComplex[T]() {
		s.Re.AddProductClosely(-xIm, yIm)
		s.Im.AddProductClosely(xRe, yIm)
		s.Im.AddProductClosely(xIm, yRe)
	}
}

// AddDot adds Σ x·y, with x conjugated if conj.
func (s *Sum[T]) AddDot(set *kernel.Set, x, y []T, conj bool, ahead kernel.Leads) {
	even, odd := RunDot(set, x, y, false, ahead)
	if !scalar.IsComplex[T]() {
		even.Merge(odd)
		s.Re.Merge(even)
		return
	}
	reIm, imRe := RunDot(set, x, y, true, ahead)
	s.AddParts(even, odd, reIm, imRe, conj)
}

// RunDot sums the products of the parts of x and y at even and at odd places. Crossed, it swaps each pair of y.
func RunDot[T view.Number](set *kernel.Set, x, y []T, crossed bool, ahead kernel.Leads) (even, odd kernel.Triple) {
	if scalar.IsSingle[T]() {
		return kernel.RunDot(set, scalar.Reals[float32](x), scalar.Reals[float32](y), crossed, ahead)
	}
	return kernel.RunDot(set, scalar.Reals[float64](x), scalar.Reals[float64](y), crossed, ahead)
}

// AddParts adds a complex Σ x·y, with x conjugated if conj, given the sums of the products of its parts.
func (s *Sum[T]) AddParts(reRe, imIm, reIm, imRe kernel.Triple, conj bool) {
	if conj {
		imRe = imRe.Negated()
	} else {
		imIm = imIm.Negated()
	}
	reRe.Merge(imIm)
	reIm.Merge(imRe)
	s.Re.Merge(reRe)
	s.Im.Merge(reIm)
}

// Certify returns RN(alpha·s + beta·c), unless the bounds leave doubt. If beta is 0, c is ignored.
func (s *Sum[T]) Certify(alpha, beta, c T) (rounded T, ok bool) {
	total := *s
	if alpha != 1 {
		re, im := scalar.Parts(alpha)
		total.Re = s.Re.Times(re)
		if scalar.IsComplex[T]() {
			total.Im = s.Im.Times(re)
		}
		if im != 0 {
			total.Re.Merge(s.Im.Times(-im))
			total.Im.Merge(s.Re.Times(im))
		}
	}
	if beta != 0 {
		total.AddProduct(beta, c)
	}
	re, ok := RoundPart[T](total.Re)
	if !ok || !scalar.IsComplex[T]() {
		return scalar.From[T](re, 0), ok
	}
	im, ok := RoundPart[T](total.Im)
	return scalar.From[T](re, im), ok
}

// RoundPart rounds to the type of T's parts.
func RoundPart[T view.Number](t kernel.Triple) (rounded float64, ok bool) {
	if scalar.IsSingle[T]() {
		single, ok := kernel.Round[float32](t)
		return float64(single), ok
	}
	return kernel.Round[float64](t)
}
