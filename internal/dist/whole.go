package dist

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
)

// These move values between an axis's ranks and vectors that every rank holds whole.

// Mine returns the values for the caller's indices. On one rank it is whole itself.
func Mine[T collective.Word](x Axis, whole []T) []T {
	if x.Group.Size() == 1 {
		return whole
	}
	mine := make([]T, 0, x.Local(x.Len))
	for block := range x.Spans(x.All()) {
		if x.Owns(block.From) {
			mine = append(mine, whole[block.From:block.To]...)
		}
	}
	return mine
}

// Collect is the inverse of Mine.
func Collect[T collective.Word](x Axis, mine []T) []T { return CollectRows(x, 1, mine) }

// CollectRows is Collect for width values at each index.
func CollectRows[T collective.Word](x Axis, width int, mine []T) []T {
	if x.Group.Size() == 1 {
		return mine
	}
	parts, whole := collective.AllGather(x.Group, mine), make([]T, 0, x.Len*width)
	for block := range x.Spans(x.All()) {
		place := block.From / x.Block / x.Group.Size() * x.Block
		whole = append(whole, parts[x.Owner(block.From)][place*width:][:block.Len()*width]...)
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
func Column[T view.Number](m Matrix[T], j int) []T { return Columns(m, Span{j, j + 1})[0] }

// Columns returns some columns, whole on every rank.
func Columns[T view.Number](m Matrix[T], cols Span) [][]T {
	part, width := m.Part(m.Rows.All(), cols), cols.Len()
	mine := make([]T, part.Rows*part.Cols)
	for i := range part.Rows {
		for j := range part.Cols {
			mine[j*part.Rows+i] = part.At(i, j)
		}
	}
	parts, rows := inbox[T](slices.Clone(collective.AllGather(m.Grid.Across, mine))), make([]T, part.Rows*width)
	for k := range width {
		for i, x := range parts.next(m.Cols.Owner(cols.From+k), 1, part.Rows).Row(0) {
			rows[i*width+k] = x
		}
	}
	rows = CollectRows(m.Rows, width, rows)
	columns := make([][]T, width)
	for k := range columns {
		columns[k] = make([]T, m.Rows.Len)
		for i := range columns[k] {
			columns[k][i] = rows[i*width+k]
		}
	}
	return columns
}

// SetColumns stores the caller's entries of some whole columns, from the given one on. It does not communicate.
func SetColumns[T view.Number](m Matrix[T], first int, columns [][]T) {
	for k, whole := range columns {
		if !m.Cols.Owns(first + k) {
			continue
		}
		j := m.Cols.Local(first + k)
		for i, x := range Mine(m.Rows, whole) {
			m.Local.Set(i, j, x)
		}
	}
}
