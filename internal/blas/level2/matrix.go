// Package level2 holds the BLAS routines on a matrix and vectors: products, triangular solves and
// updates of rank one and two. Each is written once, for all four number types and for full, band
// and packed storage. docs/blas.md has the formulas.
package level2

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
)

// Storage is a band of a matrix, held as contiguous lines. Line i has the entries j from i−below to
// i+above that lie in the matrix, at data[offset + i·stride + curve·i(i+1)/2 + j]. All others are absent.
type Storage[T view.Number] struct {
	data                  []T
	lines, length         int
	below, above          int
	offset, stride, curve int
}

// SetFull makes the zero Storage whole lines that start stride elements apart.
func (s *Storage[T]) SetFull(data []T, lines, length, stride int) {
	s.data, s.lines, s.length, s.below, s.above, s.stride = data, lines, length, lines, length, stride
}

// SetBand makes it lines of below+above+1 places that start stride elements apart.
func (s *Storage[T]) SetBand(data []T, lines, length, below, above, stride int) {
	s.SetFull(data, lines, length, stride-1)
	s.below, s.above, s.offset = min(below, lines), min(above, length), below
}

// SetPacked makes it the lines of a triangle, with no gaps.
func (s *Storage[T]) SetPacked(data []T, order int, upper bool) {
	s.SetFull(data, order, order, 0)
	s.KeepTriangle(upper)
	s.curve = 1
	if upper {
		s.stride, s.curve = order, -1
	}
}

// KeepTriangle keeps the entries from the diagonal to the end of each line, or from its start to the diagonal.
func (s *Storage[T]) KeepTriangle(upper bool) {
	if upper {
		s.below = 0
	} else {
		s.above = 0
	}
}

// dropDiagonal makes a triangle strict, and reports whether it is an upper one.
func (s *Storage[T]) dropDiagonal() (upper bool) {
	if s.below == 0 {
		s.below = -1
		return true
	}
	s.above = -1
	return false
}

// span is the range from from up to, but not including, to.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// within returns the part of s that lies in bounds, or else an empty span at one of their ends.
func (s span) within(bounds span) span {
	from := min(max(s.from, bounds.from), bounds.to)
	return span{from, max(min(s.to, bounds.to), from)}
}

// places returns those that any of some lines has, and crossing the lines that have any of some places.
func (s *Storage[T]) places(lines span) span {
	return span{lines.from - s.below, lines.to + s.above}.within(span{0, s.length})
}

func (s *Storage[T]) crossing(places span) span {
	return span{places.from - s.above, places.to + s.below}.within(span{0, s.lines})
}

func only(i int) span { return span{i, i + 1} }

func (s *Storage[T]) index(i, j int) int { return s.offset + i*s.stride + s.curve*(i*(i+1)>>1) + j }

// line returns some places of line i.
func (s *Storage[T]) line(i int, places span) []T {
	if places.len() <= 0 {
		return nil
	}
	return s.data[s.index(i, places.from):][:places.len()]
}

// Structure tells what a Storage stands for.
type Structure int

const (
	// General entries stand for themselves.
	General Structure = iota
	// UnitTriangle has ones on its diagonal, which is not read.
	UnitTriangle
	// Hermitian is a triangle and its conjugate mirror image. The diagonal's imaginary parts are not read.
	Hermitian
)

// Matrix is a Storage whose lines are its rows, or its columns if Transposed.
type Matrix[T view.Number] struct {
	Storage[T]
	Structure              Structure
	Transposed, Conjugated bool
}

// Shape returns the numbers of rows and columns.
func (m *Matrix[T]) Shape() (rows, cols int) {
	if m.Transposed {
		return m.length, m.lines
	}
	return m.lines, m.length
}

// diagonal returns entry (i, i).
func (m *Matrix[T]) diagonal(i int) T {
	if m.Structure == UnitTriangle {
		return 1
	}
	entry := m.data[m.index(i, i)]
	if m.Structure == Hermitian {
		return scalar.RealPart(entry)
	}
	return scalar.ConjugateIf(m.Conjugated, entry)
}
