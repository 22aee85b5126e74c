package level1

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// Axpy sets y to RN(alpha·x + y). If alpha is 0 it touches nothing.
func Axpy[T view.Number](set *kernel.Set, alpha T, x, y *Vector[T]) {
	switch {
	case alpha == 0:
	case x.contiguous() && y.contiguous():
		AddMultiple(set, y.storage(), alpha, x.storage())
	default:
		inPieces(x, y, writesY, func(x, y []T) { AddMultiple(set, y, alpha, x) })
	}
}

// AddMultiple sets y to RN(alpha·x + y).
func AddMultiple[T view.Number](set *kernel.Set, y []T, alpha T, x []T) {
	switch re, im := scalar.Parts(alpha); {
	case im != 0:
		f := Formula[T]{Count: 1, AddsOld: true}
		f.Multiples[0].Alpha, f.Multiples[0].Vector = alpha, x
		f.Apply(set, y)
	case scalar.IsSingle[T]():
		vector.Axpy(set, scalar.Reals[float32](y), scalar.Reals[float32](x), float32(re))
	default:
		vector.Axpy(set, scalar.Reals[float64](y), scalar.Reals[float64](x), re)
	}
}

// Axpby sets y to RN(alpha·x + beta·y). A vector whose factor is 0 is not read, and if beta is then 1, y is left as it is.
func Axpby[T view.Number](set *kernel.Set, alpha T, x *Vector[T], beta T, y *Vector[T]) {
	switch {
	case beta == 1:
		Axpy(set, alpha, x, y)
	case alpha == 0:
		inPieces(y, y, writesY, func(_, y []T) { setMultiple(set, y, beta, y) })
	case beta == 0:
		inPieces(x, y, writesY, func(x, y []T) { setMultiple(set, y, alpha, x) })
	default:
		inPieces(x, y, writesY, func(x, y []T) {
			f := pair(alpha, x, beta, y)
			if scalar.IsReal(alpha) {
				f = pair(beta, y, alpha, x) // A kernel takes a complex factor first.
			}
			f.Apply(set, y)
		})
	}
}

func pair[T view.Number](a T, x []T, b T, y []T) Formula[T] {
	return Formula[T]{Multiples: [2]Multiple[T]{{Alpha: a, Vector: x}, {Alpha: b, Vector: y}}, Count: 2}
}

// setMultiple sets y to RN(alpha·x), which is +0 if alpha is 0.
func setMultiple[T view.Number](set *kernel.Set, y []T, alpha T, x []T) {
	if alpha == 0 {
		clear(y)
		return
	}
	f := Formula[T]{Count: 1}
	f.Multiples[0].Alpha, f.Multiples[0].Vector = alpha, x
	f.Apply(set, y)
}

// Scal multiplies x by alpha: each part by one IEEE multiplication if alpha is real, even if
// it is 0, and otherwise as RN(alpha·x). The stride must not be zero.
func Scal[T view.Number](set *kernel.Set, alpha T, x *Vector[T]) {
	if x.contiguous() {
		scale(set, alpha, x.storage())
	} else {
		eachPiece(x, writesX, func(x []T) { scale(set, alpha, x) })
	}
}

func scale[T view.Number](set *kernel.Set, alpha T, x []T) {
	switch re, im := scalar.Parts(alpha); {
	case im != 0:
		setMultiple(set, x, alpha, x)
	case scalar.IsSingle[T]():
		vector.Scale(set, scalar.Reals[float32](x), float32(re))
	default:
		vector.Scale(set, scalar.Reals[float64](x), re)
	}
}

// Transform sets x to RN(h[0]·x + h[1]·y) and y to RN(h[2]·x + h[3]·y), both from the old values. R is the type of T's parts.
func Transform[T view.Number, R kernel.Real](set *kernel.Set, x, y *Vector[T], h [4]R) {
	inPieces(x, y, writesX|writesY, func(x, y []T) {
		xParts, yParts := scalar.Reals[R](x), scalar.Reals[R](y)
		if done, _ := vector.Rotate(set, xParts, yParts, &h, false, nil); done < len(xParts) {
			transformWithGaps(set, xParts[done:], yParts[done:], &h)
		}
	})
}

func transformWithGaps[R kernel.Real](set *kernel.Set, x, y []R, h *[4]R) {
	const mostCopied = 1024
	var copied Scratch
	var gaps, again [mostGaps]vector.Gap
	tiny := startsTiny(x)
	for room := fewGaps; len(x) > 0; room = min(2*room, mostGaps) {
		done, count := vector.Rotate(set, x[:min(len(x), mostCopied)], y, h, tiny, gaps[:room])
		if count > 0 {
			old := Take[R](&copied, done)
			copy(old, x)
			copy(again[:count], gaps[:])
			first, second := pair(h[0], old, h[1], y), pair(h[2], old, h[3], y)
			first.tiny, second.tiny = tiny, tiny
			fill[R](set, &first, x[:done], gaps[:count])
			fill[R](set, &second, y[:done], again[:count])
			tiny = first.tiny
		}
		x, y = x[done:], y[done:]
	}
	copied.Release()
}
