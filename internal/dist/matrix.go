package dist

import (
	"iter"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
)

// WidestStep bounds the rows or columns that an algorithm takes at once, and so its workspace.
const WidestStep = 256

// Axis deals the indices 0 to Len−1 in blocks to the ranks of a group, in turn.
type Axis struct {
	Len, Block int
	Group      *collective.Group
}

// Owner returns the rank in the group that holds index i.
func (x Axis) Owner(i int) int { return i / x.Block % x.Group.Size() }

// Owns reports whether the caller holds index i.
func (x Axis) Owns(i int) bool { return x.Owner(i) == x.Group.Rank() }

// Local returns how many of the caller's indices lie below i. If it holds i, that is its place.
func (x Axis) Local(i int) int { return Share(i, x.Block, x.Group.Size(), x.Group.Rank()) }

// Share returns how many of n indices one of the ranks holds. Rank 0 holds the most.
func Share(n, block, ranks, rank int) int {
	blocks := n / block
	local := blocks / ranks * block
	switch turn := blocks % ranks; {
	case rank < turn:
		local += block
	case rank == turn:
		local += n % block
	}
	return local
}

// Global returns the index that the caller holds at a place.
func (x Axis) Global(local int) int {
	return (local/x.Block*x.Group.Size()+x.Group.Rank())*x.Block + local%x.Block
}

// Span is the indices From to To−1.
type Span struct{ From, To int }

// Len returns the number of indices.
func (s Span) Len() int { return s.To - s.From }

// Spans cuts s where its blocks end.
func (x Axis) Spans(s Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from := s.From; from < s.To; {
			to := from + min(x.Block-from%x.Block, s.To-from)
			if !yield(Span{from, to}) {
				return
			}
			from = to
		}
	}
}

// Batches cuts s at the multiples of size.
func Batches(s Span, size int) iter.Seq[Span] { return Axis{Block: size}.Spans(s) }

// Steps cuts the indices below n into spans with one owner each, none wider than WidestStep.
func (x Axis) Steps(n int) []Span { return x.StepsIn(Span{0, n}) }

// StepsIn is Steps for the indices in s.
func (x Axis) StepsIn(s Span) (steps []Span) {
	for block := range x.Spans(s) {
		for from := block.From; from < block.To; from += WidestStep {
			steps = append(steps, Span{from, min(from+WidestStep, block.To)})
		}
	}
	return steps
}

// All returns every index.
func (x Axis) All() Span { return Span{0, x.Len} }

// From returns the indices from i on.
func (x Axis) From(i int) Span { return Span{i, x.Len} }

// Places returns where the caller holds its indices in s.
func (x Axis) Places(s Span) Span { return Span{x.Local(s.From), x.Local(s.To)} }

// Matrix is one rank's part of a distributed matrix.
type Matrix[T view.Number] struct {
	Grid       Grid
	Rows, Cols Axis
	Local      view.View[T]
}

// New returns a matrix of zeros, whose local part has contiguous rows.
func New[T view.Number](g Grid, rows, cols, block int) Matrix[T] {
	m := Over(g, rows, cols, block, view.View[T]{})
	m.Local = view.New[T](m.Rows.Local(rows), m.Cols.Local(cols))
	return m
}

// Over returns the matrix whose local part is the caller's own storage.
func Over[T view.Number](g Grid, rows, cols, block int, local view.View[T]) Matrix[T] {
	return Matrix[T]{g, Axis{rows, block, g.Down}, Axis{cols, block, g.Across}, local}
}

// Like returns a matrix of zeros in m's shape and layout.
func (m Matrix[T]) Like() Matrix[T] { return New[T](m.Grid, m.Rows.Len, m.Cols.Len, m.Rows.Block) }

// Blank returns a matrix of unspecified values in m's shape and layout.
func Blank[T, Other view.Number](m Matrix[Other]) Matrix[T] {
	return Matrix[T]{m.Grid, m.Rows, m.Cols, new(view.Buffer[T]).Matrix(m.Local.Rows, m.Local.Cols)}
}

// On returns m on another grid of the same shape.
func (m Matrix[T]) On(g Grid) Matrix[T] {
	m.Grid, m.Rows.Group, m.Cols.Group = g, g.Down, g.Across
	return m
}

// T returns the transpose, on the transposed grid.
func (m Matrix[T]) T() Matrix[T] { return Matrix[T]{m.Grid.T(), m.Cols, m.Rows, m.Local.T()} }

// Window returns a submatrix on m's own storage. Its first row and its first column must start blocks of rank 0.
func (m Matrix[T]) Window(rows, cols Span) Matrix[T] {
	return Over(m.Grid, rows.Len(), cols.Len(), m.Rows.Block, m.Part(rows, cols))
}

// Part returns the caller's entries in the given rows and columns.
func (m Matrix[T]) Part(rows, cols Span) view.View[T] {
	rows, cols = m.Rows.Places(rows), m.Cols.Places(cols)
	return m.Local.Sub(rows.From, cols.From, rows.Len(), cols.Len())
}

// ByParts returns a, which has contiguous rows, with a column for each part.
func ByParts[T float64 | complex128](a Matrix[T]) Matrix[float64] {
	parts := scalar.Width[T]()
	cols := Axis{Len: parts * a.Cols.Len, Block: parts * a.Cols.Block, Group: a.Cols.Group}
	return Matrix[float64]{Grid: a.Grid, Rows: a.Rows, Cols: cols, Local: scalar.RealMatrix[float64](a.Local)}
}
