package dist

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// aligner brings a few rows of a left operand to where the right operand lies.
type aligner[T view.Number] struct {
	out    outbox[T]
	result view.Buffer[T]
}

// align returns some rows of m that have one owner, with their columns dealt as a
// matrix's rows are: down the grid. The result is valid until the next call.
func (x *aligner[T]) align(e engine.Engine[T], m Matrix[T], rows, cols Span) view.View[T] {
	if m.Grid.All.Size() == 1 {
		return m.Part(rows, cols)
	}
	target := Axis{m.Cols.Len, m.Cols.Block, m.Grid.Down}
	aligned, filled := x.result.Matrix(rows.Len(), target.Places(cols).Len()), 0
	// Batches keep the copies in transit small, and hold blocks for every pair of ranks.
	for batch := range Batches(cols, max(1024, m.Grid.All.Size()*min(m.Cols.Block, WidestStep))) {
		x.out.reset(m.Grid.Down)
		for block := range m.Cols.Spans(batch) {
			if m.Rows.Owns(rows.From) && m.Cols.Owns(block.From) {
				e.Copy(x.out.add(target.Owner(block.From), rows.Len(), block.Len()), m.Part(rows, block))
			}
		}
		mine := x.out.exchange()[m.Rows.Owner(rows.From)]
		in := inbox[T](slices.Clone(collective.AllGather(m.Grid.Across, mine)))
		for block := range m.Cols.Spans(batch) {
			if target.Owns(block.From) {
				e.Copy(aligned.ColRange(filled, filled+block.Len()), in.next(m.Cols.Owner(block.From), rows.Len(), block.Len()))
				filled += block.Len()
			}
		}
	}
	return aligned
}
