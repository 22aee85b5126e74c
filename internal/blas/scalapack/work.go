package scalapack

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
)

// work brings the operands of one call into package dist's layout, and back.
type work struct {
	e     *engine.Float64
	g     dist.Grid
	block int
}

// workOn keeps the blocks of the main operand if they are good ones, since its entries may then stay on their ranks.
func workOn(e *engine.Float64, g dist.Grid, main operand) work {
	const narrowest = 16
	if d := main.Descriptor; g.All.Size() > 1 && d.RowBlock == d.ColBlock && d.RowBlock >= narrowest {
		return work{e, g, int(d.RowBlock)}
	}
	return work{e, g, lu.Block(e, g, max(main.rows, main.cols))}
}

// shapeOf returns a matrix of l's size, without storage.
func (w work) shapeOf(l layout) matrix {
	m := dist.Over(w.g, l.rows.length, l.cols.length, w.block, view.View[float64]{})
	m.Local.Rows, m.Local.Cols = m.Rows.Local(m.Rows.Len), m.Cols.Local(m.Cols.Len)
	return m
}

func (w work) blank(l layout) matrix {
	m := w.shapeOf(l)
	dist.Reserve(w.g, "the workspace", 8*float64(m.Local.Rows)*float64(m.Local.Cols))
	return dist.Blank[float64](m)
}

// copyOf returns a copy of l with contiguous rows.
func (w work) copyOf(l layout) matrix {
	m := w.blank(l)
	move(w.e, w.g.All, layoutOf(m), l)
	return m
}

// borrow returns l itself if it is dealt as package dist needs, and else a copy.
func (w work) borrow(l layout) (m matrix, inPlace bool) {
	if m, ok := l.inPlace(w.g, w.block); ok {
		return m, true
	}
	return w.copyOf(l), false
}

func (w work) store(l layout, m matrix) { move(w.e, w.g.All, l, layoutOf(m)) }
