package dist

import (
	"iter"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// Transpose sets dst, which lies on the grid of src, to its transpose.
func Transpose[T view.Number](e engine.Engine[T], dst, src Matrix[T]) {
	for step, mirror := range Mirrors(e, src, func(Span) Span { return src.Cols.All() }) {
		e.Copy(dst.Part(dst.Rows.All(), step), mirror)
	}
}

// Mirrors yields the caller's steps among the columns of mᵀ, as it would lie on m's grid, and its entries
// in some rows of each. They are valid until the next step. Every rank must run the loop to its end.
func Mirrors[T view.Number](e engine.Engine[T], m Matrix[T], rowsOf func(step Span) Span) iter.Seq2[Span, view.View[T]] {
	return func(yield func(Span, view.View[T]) bool) {
		var x aligner[T]
		cols := Axis{m.Rows.Len, m.Rows.Block, m.Grid.Across}
		for _, step := range m.Rows.Steps(m.Rows.Len) {
			mirror := x.align(e, m, step, rowsOf(step)).T()
			if cols.Owns(step.From) && !yield(step, mirror) {
				return
			}
		}
	}
}

// A Turner turns a block column into a block row, and keeps its storage.
type Turner[T view.Number] struct{ mine, turned view.Buffer[T] }

// Turn returns the caller's columns of the transpose of a block column of the square m. Every rank
// has its own part of the block column's rows. The result is valid until the next call.
func (t *Turner[T]) Turn(e engine.Engine[T], m Matrix[T], rows Span, column view.View[T]) view.View[T] {
	if m.Grid.All.Size() == 1 {
		return column.T()
	}
	width, first := column.Cols, m.Rows.Local(rows.From)
	mine, used := t.mine.Slice(column.Rows*width), 0
	for block := range m.Rows.Spans(rows) {
		if m.Rows.Owns(block.From) && m.Cols.Owns(block.From) {
			held := m.Rows.Places(block)
			e.Copy(view.Dense(mine[used:], block.Len(), width), column.RowRange(held.From-first, held.To-first))
			used += block.Len() * width
		}
	}
	in := append(inbox[T](nil), collective.AllGather(m.Grid.Down, mine[:used])...)
	if len(in) == 1 {
		return in.next(0, m.Cols.Places(rows).Len(), width).T()
	}
	turned, filled := t.turned.Matrix(m.Cols.Places(rows).Len(), width), 0
	for block := range m.Rows.Spans(rows) {
		if m.Cols.Owns(block.From) {
			e.Copy(turned.RowRange(filled, filled+block.Len()), in.next(m.Rows.Owner(block.From), block.Len(), width))
			filled += block.Len()
		}
	}
	return turned.T()
}
