package engine

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
)

// exactEngine is an Engine whose exact products run as real ones in float64.
type exactEngine[T view.Number] interface {
	Engine[T]
	Doubles() *doubleEngine
	InFloat64(a, b view.View[T]) *product[float64]
}

// Doubles implements exactEngine.
func (e *doubleEngine) Doubles() *doubleEngine { return e }

// InFloat64 implements exactEngine.
func (e *doubleEngine) InFloat64(a, b matrix) *product[float64] {
	return &product[float64]{a: a, b: b, inPlace: inPlace(e.Kernels(), a, b)}
}

// multiplyExactly does a product with terms, or one half of it, by a route other than slices. c has contiguous rows.
func multiplyExactly[T view.Number](e exactEngine[T], r route, h half, alpha T, a, b view.View[T], beta T, c view.View[T]) {
	o, _ := directOptions(e)
	switch {
	case r.tier == NoWords:
		multiplyByDots(e, alpha, a, b, beta, c)
	case r.inPlace() && suitsDirect(e, a, b):
		multiplyDirectly(e, direct.Product[T]{A: a, B: b, C: c, Alpha: alpha, Beta: beta, Half: h.direct()}, nil)
	case h.parts == 0 && prefersTranspose(o, r, a, b, c):
		viaCopy(e.Copy, c.T(), func(c view.View[T]) { multiplyOn(e, r, h, alpha, b.T(), a.T(), beta, c) })
	default:
		multiplyOn(e, r, h, alpha, a, b, beta, c)
	}
}

// prefersTranspose reports whether a product with few columns, which would leave most of a tile idle, is faster transposed.
func prefersTranspose[T view.Number](o direct.Options, r route, a, b, c view.View[T]) bool {
	switch thin := o.Limits().ThinSide; {
	case !isThin(o.Limits(), c.Rows, c.Cols):
		return false
	case r.inPlace():
		return direct.PrefersTranspose(o, &a, &b, &c)
	default:
		return scalar.Width[T]()*c.Cols <= thin && c.Rows > 4*thin
	}
}

func multiplyOn[T view.Number](e exactEngine[T], r route, h half, alpha T, a, b view.View[T], beta T, c view.View[T]) {
	p := e.InFloat64(a, b)
	p.half, p.begin, p.end = h, clearSums, finisher(e, r.tier, alpha, a, b, beta, c)
	if !r.inPlace() {
		p.inPlace = nil
	}
	e.Doubles().addToWords(r.tier, matrix{}, p)
}
