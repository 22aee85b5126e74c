package level2

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// windowParts is how many real sums are open at once. They fit the second cache.
const windowParts = 4096

// Multiply sets y to RN(alpha·a·x + beta·y). Neither vector is empty, and they do not overlap.
func Multiply[T view.Number](o *engine.Options, alpha T, a *Matrix[T], x level1.Vector[T], beta T, y level1.Vector[T]) {
	reached := 0 // Later rows lie outside the band.
	switch {
	case alpha == 0:
	case a.Transposed:
		_, reached = a.span(a.lines - 1)
	default:
		_, reached = a.crossing(a.length - 1)
	}
	if reached < y.Len {
		scaleOnly(o.Kernels, beta, y.Range(reached, y.Len))
	}
	if reached == 0 {
		return
	}
	var room level1.Scratch
	if threads := a.threads(o); threads > 1 {
		multiplyOnThreads(o.Kernels, threads, alpha, *a, x.Gather(&room), beta, y.Range(0, reached))
	} else {
		multiplyRange(o.Kernels, alpha, a, x.Gather(&room), beta, y, 0, reached)
	}
	room.Release()
}

// scaleOnly finishes entries that have no product term.
func scaleOnly[T view.Number](set *kernel.Set, beta T, y level1.Vector[T]) {
	if beta == 1 {
		return
	}
	var room level1.Scratch
	entries := y.Gather(&room)
	if re, im := scalar.Parts(beta); beta == 0 || im != 0 {
		level1.Scal(set, beta, level1.Dense(entries))
	} else {
		// Unlike Scal's multiplication, this makes an exact zero +0.
		var old level1.Scratch
		values := level1.Take[T](&old, len(entries))
		copy(values, entries)
		clear(entries)
		level1.AddRealMultiple(set, entries, re, values)
		old.Release()
	}
	y.Scatter(entries)
	room.Release()
}

func multiplyOnThreads[T view.Number](set *kernel.Set, threads int, alpha T, a Matrix[T], x []T, beta T, y level1.Vector[T]) {
	a.share(threads, y.Len, func(from, to int) { multiplyRange(set, alpha, &a, x, beta, y, from, to) })
}

func multiplyRange[T view.Number](set *kernel.Set, alpha T, a *Matrix[T], x []T, beta T, y level1.Vector[T], from, to int) {
	var s rowSums[T]
	s.start(set, a, x)
	if s.addsDiagonal = a.Structure != General; s.addsDiagonal {
		s.dropDiagonal()
	}
	for step := windowParts / scalar.Width[T](); from < to; from += step {
		end := min(from+step, to)
		if s.across {
			top, _ := s.crossing(from)
			_, bottom := s.crossing(end - 1)
			s.openWindow(from, end)
			s.addAcross(top, bottom, from, end)
		}
		for i := from; i < end; i++ {
			entry := y.At(i)
			*entry = s.finish(i, alpha, beta, *entry)
		}
	}
	s.release()
}

// MultiplyInPlace sets x, which is not empty, to RN(a·x).
func MultiplyInPlace[T view.Number](o *engine.Options, a *Matrix[T], x level1.Vector[T]) {
	var room level1.Scratch
	old := level1.Dense(level1.Take[T](&room, x.Len))
	level1.Copy(x, old)
	Multiply(o, 1, a, old, 0, x)
	room.Release()
}
