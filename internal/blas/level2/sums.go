package level2

import (
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/kernel"
)

// rowSums finds the entries of a·x on one thread. The terms of entry i lie along line i of the storage,
// or across the lines at place i, or both. Those across are summed beforehand, for a window of entries.
type rowSums[T view.Number] struct {
	Matrix[T]
	set                   *kernel.Set
	x                     []T
	along, across         bool
	conjAlong, conjAcross bool
	addsDiagonal          bool // which the storage then lacks
	ahead                 int  // the bytes from a line to the one worth prefetching

	first int // the window's first entry
	// window has a line of Triples for each part of x, and in it one for each part of the lines' entries.
	window  [2]kernel.Matrix
	room    level1.Scratch
	columns columnCache[T]
}

func (s *rowSums[T]) start(set *kernel.Set, a *Matrix[T], x []T) {
	s.Matrix, s.set, s.x = *a, set, x
	s.along, s.across, s.conjAlong, s.conjAcross = !a.Transposed, a.Transposed, a.Conjugated, a.Conjugated
	s.ahead = kernel.Ahead
	// Whole lines ahead, so that the gaps between lines are not fetched.
	if line := a.stride * int(unsafe.Sizeof(T(0))); a.curve == 0 && line > 0 {
		s.ahead = (kernel.Ahead + line - 1) / line * line
	}
	if a.Structure == Hermitian {
		s.along, s.across, s.conjAlong, s.conjAcross = true, true, a.Transposed, !a.Transposed
	}
}

func (s *rowSums[T]) release() {
	s.room.Release()
	s.columns.room.Release()
}

// openWindow clears the sums across for entries from to to−1.
func (s *rowSums[T]) openWindow(from, to int) {
	width := scalar.Width[T]()
	cols := width * (to - from)
	stride := (cols+7)&^7 | 8 // an odd number of cache lines
	words := level1.Take[float64](&s.room, width*kernel.TripleWords*stride)
	clear(words)
	for part := range width {
		s.window[part] = view.RowMajor(words[part*kernel.TripleWords*stride:], kernel.TripleWords, cols, stride)
	}
	s.first = from
}

// addAcross adds the terms that lines top to bottom−1 have for entries left to right−1 of the window.
func (s *rowSums[T]) addAcross(top, bottom, left, right int) {
	for ; top < bottom; top += kernel.RunTerms {
		end := min(top+kernel.RunTerms, bottom)
		from, _ := s.span(end - 1)
		_, to := s.span(top)
		if from, to = max(from, left), min(to, right); from >= to {
			from, to = right, right
		}
		s.addBlock(top, end, from, to)
		if from == left && to == right {
			continue
		}
		for i := top; i < end; i++ {
			start, stop := s.span(i)
			s.addBlock(i, i+1, max(start, left), min(stop, from))
			s.addBlock(i, i+1, to, min(stop, right))
		}
	}
}

// addBlock is addAcross for a few lines that have all those places.
func (s *rowSums[T]) addBlock(top, bottom, left, right int) {
	switch {
	case left >= right:
	case scalar.IsSingle[T]():
		addBlock[float32](s, top, bottom, left, right)
	default:
		addBlock[float64](s, top, bottom, left, right)
	}
}

func addBlock[R kernel.Real, T view.Number](s *rowSums[T], top, bottom, left, right int) {
	var lines [kernel.RunTerms][]R
	var factors [2][kernel.RunTerms]float64
	count, width := bottom-top, scalar.Width[T]()
	for p := range count {
		lines[p] = scalar.Reals[R](s.line(top+p, left, right))
		factors[0][p], factors[1][p] = scalar.Parts(s.x[top+p])
	}
	for part := range width {
		kernel.RunLine(s.set, &s.window[part], width*(left-s.first), factors[part][:count], lines[:count])
	}
}

// finish returns RN(alpha·(a·x)[i] + beta·c). If beta is 0, c is ignored.
func (s *rowSums[T]) finish(i int, alpha, beta, c T) T {
	var sum sums.Sum[T]
	if j := i - s.first; s.across && scalar.IsComplex[T]() {
		byRe, byIm := &s.window[0], &s.window[1]
		sum.AddParts(kernel.TripleAt(byRe, 2*j), kernel.TripleAt(byIm, 2*j+1),
			kernel.TripleAt(byIm, 2*j), kernel.TripleAt(byRe, 2*j+1), s.conjAcross)
	} else if s.across {
		sum.Re = kernel.TripleAt(&s.window[0], j)
	}
	if s.along {
		from, to := s.span(i)
		sum.AddDot(s.set, s.line(i, from, to), s.x[from:to], s.conjAlong, kernel.Leads{X: s.ahead})
	}
	if s.addsDiagonal {
		sum.AddProduct(s.diagonal(i), s.x[i])
	}
	if rounded, ok := sum.Certify(alpha, beta, c); ok {
		return rounded
	}
	return s.finishExactly(i, alpha, beta, c)
}

func (s *rowSums[T]) finishExactly(i int, alpha, beta, c T) T {
	sum := sums.NewExact[T]()
	if s.across {
		from, to := s.crossing(i)
		sum.AddDot(s.columns.get(&s.Storage, i), s.x[from:to], s.conjAcross)
	}
	if s.along {
		from, to := s.span(i)
		sum.AddDot(s.line(i, from, to), s.x[from:to], s.conjAlong)
	}
	if s.addsDiagonal {
		sum.AddProduct(s.diagonal(i), s.x[i])
	}
	sum.Scale(alpha)
	if beta != 0 {
		sum.AddScaled(beta, c)
	}
	return sum.Round()
}

// columnCache copies the entries that the lines have at one place. Where such requests
// come close together, it takes the neighbours too, since they share cache lines.
type columnCache[T view.Number] struct {
	left, right int // the places held
	top, height int // the lines that cross any of them
	entries     []T
	room        level1.Scratch
}

func (c *columnCache[T]) get(s *Storage[T], j int) []T {
	const neighbours = 8
	if j < c.left || j >= c.right {
		if c.right > 0 && j >= c.left-neighbours/2 && j < c.right+neighbours/2 {
			c.fill(s, j-j%neighbours, min(j-j%neighbours+neighbours, s.length))
		} else {
			c.fill(s, j, j+1)
		}
	}
	from, to := s.crossing(j)
	return c.entries[(j-c.left)*c.height:][from-c.top : to-c.top]
}

func (c *columnCache[T]) fill(s *Storage[T], left, right int) {
	top, _ := s.crossing(left)
	_, bottom := s.crossing(right - 1)
	height := (bottom - top) | 8 // Powers of two would make the copies collide in the cache.
	entries := level1.Take[T](&c.room, height*(right-left))
	for i := top; i < bottom; i++ {
		from, to := s.span(i)
		from = max(from, left)
		for p, entry := range s.line(i, from, min(to, right)) {
			entries[(from+p-left)*height+i-top] = entry
		}
	}
	c.left, c.right, c.top, c.height, c.entries = left, right, top, height, entries
}
