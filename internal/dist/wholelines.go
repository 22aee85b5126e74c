package dist

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
)

// rowsPerPiece returns how many whole rows of a matrix a rank gathers at once: one, or
// what fits the larger of 2^22 entries and an eighth of its share.
func rowsPerPiece(rows, cols, ranks int) int {
	return max(1, min(rows, max((1<<22)/max(cols, 1), rows/ranks/8)))
}

// WholeLinesWorkspace bounds the entries that a rank holds for an m×k times a k×n
// matrix by an Ozaki method, beyond its operands.
func WholeLinesWorkspace(m, k, n, ranks, threads int) float64 {
	if ranks == 1 {
		return ozaki.Workspace(m, k, n, threads)
	}
	const copies = 4 // to send, in the collective with room to grow, and assembled
	rows, cols := rowsPerPiece(m, k, ranks), rowsPerPiece(n, k, ranks)
	return ozaki.Workspace(rows, k, cols, threads) + copies*float64(rows+cols)*float64(k)
}

// wholeRows assembles the caller's rows of a matrix, from all of its row of the grid.
type wholeRows[T view.Number] struct {
	e           engine.Engine[T]
	m           Matrix[T]
	mine, whole view.Buffer[T]
}

// pieces yields the places of some rows, and those rows. Every rank of the grid gets as
// many pieces, so the last may be empty.
func (w *wholeRows[T]) pieces() iter.Seq2[Span, view.View[T]] {
	return func(yield func(Span, view.View[T]) bool) {
		rows := w.m.Rows
		height := rowsPerPiece(rows.Len, w.m.Cols.Len, w.m.Grid.All.Size())
		most := Share(rows.Len, rows.Block, rows.Group.Size(), 0)
		for from := 0; from < most; from += height {
			places := Span{min(from, w.m.Local.Rows), min(from+height, w.m.Local.Rows)}
			if !yield(places, w.gather(w.m.Local.RowRange(places.From, places.To))) {
				return
			}
		}
	}
}

func (w *wholeRows[T]) gather(local view.View[T]) view.View[T] {
	cols := w.m.Cols
	if cols.Group.Size() == 1 {
		return local
	}
	// The columns travel one after another, so each block of them is contiguous.
	mine := view.Dense(w.mine.Slice(local.Rows*local.Cols), local.Cols, local.Rows)
	w.e.Copy(mine, local.T())
	in := inbox[T](slices.Clone(collective.AllGather(cols.Group, mine.Data)))
	whole := view.Dense(w.whole.Slice(local.Rows*cols.Len), local.Rows, cols.Len)
	for block := range cols.Spans(cols.All()) {
		w.e.Copy(whole.ColRange(block.From, block.To), in.next(cols.Owner(block.From), block.Len(), local.Rows).T())
	}
	return whole
}

// multiplyByWholeLines brings all the terms of each tile of c to its owner.
func multiplyByWholeLines[T view.Number](e engine.Engine[T], alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	left, right := wholeRows[T]{e: e, m: a}, wholeRows[T]{e: e, m: b.T()}
	for rows, wholeA := range left.pieces() {
		for cols, wholeB := range right.pieces() {
			e.Multiply(alpha, wholeA, wholeB.T(), beta, c.Local.Sub(rows.From, cols.From, rows.Len(), cols.Len()))
		}
	}
}

// Features returns those of a·b, which are the same on any grid.
func Features(e *engine.Float64, a, b Matrix[float64]) ozaki.Features {
	var mine, total ozaki.Census
	slicer := e.Slicer()
	for _, rows := range (&wholeRows[float64]{e: e, m: a}).pieces() {
		mine.Add(slicer.Census(shareOf(rows, a.Grid.Across), view.View[float64]{}))
	}
	for _, cols := range (&wholeRows[float64]{e: e, m: b.T()}).pieces() {
		mine.Add(slicer.Census(view.View[float64]{}, shareOf(cols, b.Grid.Down).T()))
	}
	wire, _ := binary.Append(nil, binary.LittleEndian, mine) // A Census has a fixed size.
	for _, theirs := range collective.AllGather(a.Grid.All, wire) {
		var part ozaki.Census
		_, _ = binary.Decode(theirs, binary.LittleEndian, &part)
		total.Add(part)
	}
	return total.Features(a.Cols.Len)
}

// shareOf returns the caller's part of some rows that the whole group holds.
func shareOf(m view.View[float64], g *collective.Group) view.View[float64] {
	return m.RowRange(m.Rows*g.Rank()/g.Size(), m.Rows*(g.Rank()+1)/g.Size())
}
