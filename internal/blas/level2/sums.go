package level2

import (
	"sync"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// workspace is what one thread needs for a window of sums, by part.
type workspace struct {
	vector.Sums
	gaps [vector.Capacity / 2]vector.Gap
	// notFinite has the sums that remeasure has found to be infinite or NaN, and 0 for the others.
	notFinite  [vector.Capacity]float64
	open, left []int
}

var workspacePool = sync.Pool{New: func() any { return new(workspace) }}

// rowSums finds the entries of a·x on one thread, a window at a time. The terms of entry i lie
// along line i of the storage, or across the lines at place i, or both.
type rowSums[T view.Number] struct {
	*workspace
	Matrix[T]
	set                   *kernel.Set
	along, across         bool
	conjAlong, conjAcross bool
	addsDiagonal          bool           // which the storage then lacks
	rate                  float64        // the vector.Rate of its sums
	first                 int            // the window's first entry
	room                  level1.Scratch // for a column
}

func (s *rowSums[T]) start(set *kernel.Set, a *Matrix[T]) {
	s.workspace, s.Matrix, s.set = workspacePool.Get().(*workspace), *a, set
	s.along, s.across, s.conjAlong, s.conjAcross = !a.Transposed, a.Transposed, a.Conjugated, a.Conjugated
	if a.Structure == Hermitian {
		s.along, s.across, s.conjAlong, s.conjAcross = true, true, a.Transposed, !a.Transposed
	}
	terms := scalar.Width[T]() * (s.mostTerms() + 1)
	if scalar.IsSingle[T]() {
		s.rate = vector.Rate[float32](terms)
	} else {
		s.rate = vector.Rate[float64](terms)
	}
}

// mostTerms returns how many products an entry has at most.
func (s *rowSums[T]) mostTerms() int {
	_, cols := s.Shape()
	return min(cols, 2*(s.below+s.above+2))
}

func (s *rowSums[T]) release() {
	workspacePool.Put(s.workspace)
	s.room.Release()
}

// begin opens a window whose sums are likely to stay within reach of zero.
func (s *rowSums[T]) begin(entries span, reach float64) {
	var offset float64
	if !scalar.IsSingle[T]() {
		offset = vector.Offset(reach)
	}
	s.first = entries.from
	s.Begin(s.set, scalar.Width[T]()*entries.len(), offset)
}

// part returns where the real part of entry i lies in the window.
func (s *rowSums[T]) part(i int) int { return scalar.Width[T]() * (i - s.first) }

// add adds to some entries of the window the terms that they have with some entries of x.
func (s *rowSums[T]) add(mode vector.Mode, entries, terms span, x []T) {
	if !s.across {
		s.addAlong(mode, entries, terms, x)
	} else {
		s.addPanels(mode, entries, terms, x)
	}
	if !s.addsDiagonal || s.isSymmetric() {
		return
	}
	for i := entries.from; i < entries.to; i++ {
		s.addProduct(mode, s.part(i), s.diagonal(i), x[i])
	}
}

// isSymmetric reports whether the diagonal counts as it is stored, so that addAlong can take it.
func (s *rowSums[T]) isSymmetric() bool { return s.Structure == Hermitian && !scalar.IsComplex[T]() }

// addPanels takes a few lines at a time, so that a Hermitian matrix is still in the cache when it is read again.
func (s *rowSums[T]) addPanels(mode vector.Mode, entries, terms span, x []T) {
	lines := s.crossing(entries).within(terms)
	if s.along {
		lines = span{min(lines.from, entries.from), max(lines.to, entries.to)}
	}
	// Short lines come more at a time, to pay for the call.
	height := s.set.VectorLimits.PanelLines
	for height*2 <= vector.MostLines && height*entries.len() < vector.MostPlaces {
		height *= 2
	}
	for top := lines.from; top < lines.to; top += height {
		panel := span{top, min(top+height, lines.to)}
		if places := s.places(panel).within(entries); places.len() > 0 {
			s.addBlock(mode, false, panel, places, x)
		}
		if s.along {
			s.addAlong(mode, panel.within(entries), terms, x)
		}
	}
}

func (s *rowSums[T]) addAlong(mode vector.Mode, entries, terms span, x []T) {
	below, above := s.below, s.above
	if s.isSymmetric() {
		s.below, s.above = max(below, 0), max(above, 0)
	}
	step, all := vector.MostPlaces/scalar.Width[T](), s.places(entries).within(terms)
	for left := all.from; left < all.to; left += step {
		places := span{left, min(left+step, all.to)}
		if lines := s.crossing(places).within(entries); lines.len() > 0 {
			s.addBlock(mode, true, lines, places, x)
		}
	}
	s.below, s.above = below, above
}

func (s *rowSums[T]) addBlock(mode vector.Mode, along bool, lines, places span, x []T) {
	if scalar.IsSingle[T]() {
		addBlock[float32](s, mode, along, lines, places, x)
	} else {
		addBlock[float64](s, mode, along, lines, places, x)
	}
}

func addBlock[R kernel.Real, T view.Number](s *rowSums[T], mode vector.Mode, along bool, lines, places span, x []T) {
	width, diagonal := scalar.Width[T](), lines.from-places.from
	var l vector.Lines[R]
	l.Data, l.Parts = scalar.Reals[R](s.data), width
	l.Start, l.Stride, l.Curve = width*s.index(lines.from, places.from), width*(s.stride+s.curve*(lines.from+1)), width*s.curve
	l.Count, l.Length = lines.len(), width*places.len()
	l.From, l.To = width*(diagonal-s.below), width*(diagonal+s.above+1)
	if along {
		l.Conj = s.conjAlong
		vector.Along(s.set, mode, &s.Sums, s.part(lines.from), &l, scalar.Reals[R](x[places.from:]))
	} else {
		l.Conj = s.conjAcross
		vector.Across(s.set, mode, &s.Sums, s.part(places.from), &l, scalar.Reals[R](x[lines.from:]))
	}
}

// addProduct adds a·x to the entry whose real part is sum j.
func (s *rowSums[T]) addProduct(mode vector.Mode, j int, a, x T) {
	if scalar.IsSingle[T]() {
		addProduct[float32](&s.Sums, mode, j, a, x)
	} else {
		addProduct[float64](&s.Sums, mode, j, a, x)
	}
}

func addProduct[R kernel.Real, T view.Number](s *vector.Sums, mode vector.Mode, j int, a, x T) {
	aRe, aIm := scalar.Parts(a)
	xRe, xIm := scalar.Parts(x)
	re := vector.Step[R](mode, s.Lane(j), aRe, xRe)
	if scalar.IsComplex[T]() {
		re = vector.Step[R](mode, re, -aIm, xIm)
		im := vector.Step[R](mode, s.Lane(j+1), aRe, xIm)
		im = vector.Step[R](mode, im, aIm, xRe)
		s.Store(j+1, vector.Settled[R](mode, im))
	}
	s.Store(j, vector.Settled[R](mode, re))
}

// sum returns entry i of the window.
func (s *rowSums[T]) sum(i int) (sum sums.Sum[T]) {
	triple := vector.Triple[float64]
	if scalar.IsSingle[T]() {
		triple = vector.Triple[float32]
	}
	j := s.part(i)
	sum.Re = triple(s.Lane(j), s.Offset[j], s.rate)
	if scalar.IsComplex[T]() {
		sum.Im = triple(s.Lane(j+1), s.Offset[j+1], s.rate)
	}
	return sum
}

// maxAbs returns the largest magnitude among the parts of x.
func maxAbs[T view.Number](set *kernel.Set, x []T) float64 {
	if scalar.IsSingle[T]() {
		return vector.MaxAbs(set, scalar.Reals[float32](x))
	}
	return vector.MaxAbs(set, scalar.Reals[float64](x))
}

// exactSum returns the terms of entry i in superaccumulators.
func (s *rowSums[T]) exactSum(i int, x []T) sums.Exact[T] {
	sum := sums.NewExact[T]()
	if s.across {
		lines := s.crossing(only(i))
		sum.AddDot(s.column(&s.room, i), x[lines.from:lines.to], s.conjAcross)
	}
	if s.along {
		places := s.places(only(i))
		sum.AddDot(s.line(i, places), x[places.from:places.to], s.conjAlong)
	}
	if s.addsDiagonal {
		sum.AddProduct(s.diagonal(i), x[i])
	}
	return sum
}

// column returns a copy of the entries that the lines have at place j.
func (s *Storage[T]) column(room *level1.Scratch, j int) []T {
	lines := s.crossing(only(j))
	column := level1.Take[T](room, lines.len())
	index, step := s.index(lines.from, j), s.stride+s.curve*(lines.from+1)
	for p := range column {
		column[p] = s.data[index]
		index, step = index+step, step+s.curve
	}
	return column
}
