package scalapack

import (
	"math"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
)

// line tells where the rows, or the columns, of a submatrix lie. Those of the whole
// matrix are dealt in blocks to the ranks of a group, starting with one of first indices to source.
type line struct {
	length, offset       int
	first, block, source int
	group                *collective.Group
	// weight is what a step in the group adds to a rank of the whole grid.
	weight int
	// In a replicated line each rank is the source, and the first block has every index.
	replicated bool
	// order, unless it is nil, permutes the indices.
	order []int
}

// on puts l on a row or a column of g.
func (l line) on(g dist.Grid, group *collective.Group) line {
	l.group, l.weight = group, 1
	if group == g.Down {
		l.weight = g.Across.Size()
	}
	if l.source == replicated || group.Size() == 1 {
		l.first, l.source, l.replicated = math.MaxInt32, group.Rank(), group.Size() > 1
	}
	return l
}

// single returns l with only the first of its replicas.
func (l line) single() line {
	if l.replicated {
		l.source, l.replicated = 0, false
	}
	return l
}

func (l line) end() int { return l.offset + l.length }

// locate returns the rank in the group that holds index i of the submatrix, and its place there.
func (l line) locate(i int) (owner, place int) {
	if l.order != nil {
		i = l.order[i]
	}
	i += l.offset
	if i < l.first {
		return l.source, i
	}
	i += l.block - l.first // as if the first block were like the others
	laps, turn := i/l.block/l.group.Size(), i/l.block%l.group.Size()
	place = laps*l.block + i%l.block
	if turn == 0 {
		place += l.first - l.block
	}
	return (l.source + turn) % l.group.Size(), place
}

// together returns how many indices, from index i of the submatrix on, are sure to lie side by side.
func (l line) together(i int) int {
	i += l.offset
	switch {
	case l.order != nil:
		return 1
	case i < l.first:
		return l.first - i
	}
	return l.block - (i-l.first)%l.block
}

// below returns how many of the caller's indices of the whole matrix lie below i.
func (l line) below(i int) int {
	ranks := l.group.Size()
	turn := (l.group.Rank() - l.source + ranks) % ranks
	held := dist.Share(max(i-l.first, 0), l.block, ranks, (turn-1+ranks)%ranks)
	if turn == 0 {
		held += min(i, l.first)
	}
	return held
}

// places returns where the caller holds its indices of the submatrix.
func (l line) places() dist.Span { return dist.Span{From: l.below(l.offset), To: l.below(l.end())} }

// coordinate returns what a rank of the grid is in its own group of l's direction.
func (l line) coordinate(rank int) int { return rank / l.weight % l.group.Size() }

// starts reports whether a rank of the grid holds the first index.
func (l line) starts(rank int) bool {
	owner, _ := l.locate(0)
	return l.replicated || l.coordinate(rank) == owner
}

// matches reports whether two lines of one length give each index to the same rank.
func (l line) matches(other line) bool {
	if l.group.Size() == 1 && other.group.Size() == 1 {
		return true
	}
	mine, _ := l.locate(0)
	theirs, _ := other.locate(0)
	if l.group != other.group || l.replicated || other.replicated || mine != theirs {
		return false
	}
	return l.length <= min(l.together(0), other.together(0)) || (l.together(0) == other.together(0) && l.block == other.block)
}

// layout is a submatrix, with local entries at the places that its lines give.
type layout[T view.Number] struct {
	rows, cols line
	local      view.View[T]
}

// layoutOf takes a matrix on g or on its transpose.
func layoutOf[T view.Number](g dist.Grid, m dist.Matrix[T]) layout[T] {
	along := func(x dist.Axis) line { return line{length: x.Len, first: x.Block, block: x.Block}.on(g, x.Group) }
	return layout[T]{along(m.Rows), along(m.Cols), m.Local}
}

func (l layout[T]) transposed(yes bool) layout[T] {
	if yes {
		return layout[T]{l.cols, l.rows, l.local.T()}
	}
	return l
}

func (l layout[T]) matches(other layout[T]) bool {
	return l.rows.matches(other.rows) && l.cols.matches(other.cols)
}

// mine returns the caller's entries of the submatrix.
func (l layout[T]) mine() view.View[T] {
	rows, cols := l.rows.places(), l.cols.places()
	return l.local.Sub(rows.From, cols.From, rows.Len(), cols.Len())
}
