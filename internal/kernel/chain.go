package kernel

import (
	"math"

	"github.com/idem/idem/internal/base/view"
)

// Canonicalize applies Canonical to each entry.
func (s *Basics[T]) Canonicalize(x []T) {
	done := 0
	if s.takesSIMD(len(x)) {
		done = canonicalizeVector(&x[0], len(x))
	}
	for j := done; j < len(x); j++ {
		x[j] = Canonical(x[j])
	}
}

// Divide replaces each entry by its canonical IEEE quotient.
func (s *Basics[T]) Divide(x []T, divisor T) {
	done := 0
	if s.takesSIMD(len(x)) {
		done = divideVector(&x[0], len(x), divisor)
	}
	for j := done; j < len(x); j++ {
		x[j] = Canonical(x[j] / divisor)
	}
}

// ChainLine sets c[j] = fma(x[p], b[p, j], c[j]) for p ascending. b has contiguous rows.
func (s *Basics[T]) ChainLine(c, x []T, b view.View[T]) {
	done := 0
	if s.takesSIMD(len(c)) {
		done = chainLineVector(&c[0], len(c), &x[0], len(x), &b.Row(0)[0], b.RowStride)
	}
	for j := done; j < len(c); j++ {
		c[j] = chain(c[j], x, b.Data, b.Index(0, j), b.RowStride)
	}
}

// ChainColumn sets c[i, 0] = fma(a[i, p], x[p], c[i, 0]) for p ascending.
func (s *Basics[T]) ChainColumn(c, a view.View[T], x []T) {
	var sums [8]T
	i := 0
	for ; s.simd && i+len(sums) <= a.Rows; i += len(sums) {
		for r := range sums {
			sums[r] = c.At(i+r, 0)
		}
		chainRowsVector(&sums, &a.Data[a.Index(i, 0)], a.RowStride, a.ColStride, &x[0], len(x))
		for r, sum := range sums {
			c.Set(i+r, 0, sum)
		}
	}
	for ; i < a.Rows; i++ {
		c.Set(i, 0, chain(c.At(i, 0), x, a.Data, a.Index(i, 0), a.ColStride))
	}
}

func chain[T Real](sum T, x, y []T, at, stride int) T {
	for _, factor := range x {
		if isSingle[T]() {
			sum = T(FMASingle(float32(factor), float32(y[at]), float32(sum)))
		} else {
			sum = T(math.FMA(float64(factor), float64(y[at]), float64(sum)))
		}
		at += stride
	}
	return sum
}
