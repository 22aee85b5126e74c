package dist

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
)

// Add combines for [collective.AllReduce]. Sums of floats must be exact.
func Add[T collective.Scalar](into, other []T) {
	for i, x := range other {
		into[i] += x
	}
}

// Max combines for [collective.AllReduce]. A NaN wins.
func Max[T collective.Scalar](into, other []T) {
	for i, x := range other {
		into[i] = max(into[i], x)
	}
}

// Collect returns a value for every index of x, given those for the caller's own.
func Collect[T collective.Word](x Axis, mine []T) []T {
	parts, whole := collective.AllGather(x.Group, mine), make([]T, 0, x.Len)
	for block := range x.Spans(x.All()) {
		place := block.From / x.Block / x.Group.Size() * x.Block
		whole = append(whole, parts[x.Owner(block.From)][place:place+block.Len()]...)
	}
	return whole
}

// Diagonal returns all of a square matrix's diagonal on every rank.
func Diagonal[T view.Number](m Matrix[T]) []T {
	mine := make([]T, m.Local.Rows)
	for i := range mine {
		if k := m.Rows.Global(i); m.Cols.Owns(k) {
			mine[i] = m.Local.At(i, m.Cols.Local(k))
		}
	}
	byGridColumn := collective.AllGather(m.Grid.Across, mine)
	for i := range mine {
		mine[i] = byGridColumn[m.Cols.Owner(m.Rows.Global(i))][i]
	}
	return Collect(m.Rows, mine)
}

// Column returns all of column j on every rank.
func Column[T view.Number](m Matrix[T], j int) []T {
	mine := make([]T, m.Local.Rows)
	for i := 0; m.Cols.Owns(j) && i < len(mine); i++ {
		mine[i] = m.Local.At(i, m.Cols.Local(j))
	}
	collective.Broadcast(m.Grid.Across, mine, m.Cols.Owner(j))
	return Collect(m.Rows, mine)
}
