package level1

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Axpby sets y to RN(alpha·x + beta·y). A term whose factor is 0 is absent, and its vector is not read.
func Axpby[T view.Number](set *kernel.Set, alpha T, x Vector[T], beta T, y Vector[T]) {
	if alpha == 0 && beta == 1 {
		return
	}
	if alpha == 0 {
		alpha, x, beta = beta, y, 0
	}
	inPieces(x, y, writesY, func(x, y []T) {
		switch {
		case alpha == 0:
			clear(y)
		case beta == 0:
			Combine(set, y, nil, []Multiple[T]{multipleOf(alpha, x)}, func(j int) T { return exactPair(alpha, x[j], 0, 0) })
		default:
			combinePair(set, y, alpha, x, beta, y)
		}
	})
}
