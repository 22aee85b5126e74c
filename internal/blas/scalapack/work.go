package scalapack

import (
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
)

// work brings the operands of one call into package dist's layout, and back. Its user closes it.
type work[T view.Number] struct {
	e engine.Engine[T]
	// The operands lie on g. The work is done on onto, which is g or its transpose.
	g, onto dist.Grid
	block   int
}

// workOn keeps the blocks of the main operand if they are good ones, since its entries may then stay on their ranks.
func workOn[T view.Number](c Call, main operand) work[T] {
	const narrowest = 16
	w := work[T]{e: engine.New[T](*c.Options), g: c.Grid, onto: c.Grid, block: int(main.Descriptor.RowBlock)}
	if w.g.All.Size() == 1 || w.block != int(main.Descriptor.ColBlock) || w.block < narrowest {
		w.block = lu.Block(w.e, w.g, max(main.rows, main.cols))
	}
	return w
}

func (w work[T]) close() { w.e.Close() }

func (w work[T]) layout(x operand) layout[T] { return layoutIn[T](w.g, x) }

// shapeOf returns a matrix of l's size, without entries.
func (w work[T]) shapeOf(l layout[T]) dist.Matrix[T] {
	m := dist.Over(w.onto, l.rows.length, l.cols.length, w.block, view.View[T]{})
	m.Local.Rows, m.Local.Cols = m.Rows.Local(m.Rows.Len), m.Cols.Local(m.Cols.Len)
	return m
}

// blank returns a matrix of l's size, with contiguous rows of unspecified values.
func (w work[T]) blank(l layout[T]) dist.Matrix[T] {
	m := w.shapeOf(l)
	dist.Reserve(w.g, "the workspace", float64(unsafe.Sizeof(T(0)))*float64(m.Local.Rows)*float64(m.Local.Cols))
	return dist.Blank[T](m)
}

// copyOf returns a copy of l with contiguous rows.
func (w work[T]) copyOf(l layout[T]) dist.Matrix[T] {
	m := w.blank(l)
	move(w.e, peers{Group: w.g.All}, layoutOf(w.g, m), l)
	return m
}

// inPlace returns l as a matrix on its own storage, if it is dealt as one.
func (w work[T]) inPlace(l layout[T]) (m dist.Matrix[T], ok bool) {
	m = w.shapeOf(l)
	m.Local = l.mine()
	return m, l.matches(layoutOf(w.g, m))
}

// borrow returns l itself if it is dealt as package dist needs, and else a copy.
func (w work[T]) borrow(l layout[T]) dist.Matrix[T] {
	if m, ok := w.inPlace(l); ok {
		return m
	}
	return w.copyOf(l)
}

// read returns an operand that will not be changed, after its transpose.
func (w work[T]) read(x operand, t Transpose) dist.Matrix[T] {
	l := w.layout(x).transposed(t != Plain)
	if t != ConjugateTransposed || !scalar.IsComplex[T]() {
		return w.borrow(l)
	}
	m := w.copyOf(l)
	engine.CopyConjugate(w.e, m.Local, m.Local)
	return m
}

// update lets change overwrite an operand.
func (w work[T]) update(x operand, change func(m dist.Matrix[T])) { w.updateBy(w.copyOf, x, change) }

// updateBy gives change the operand itself if it can, and else what standIn returns.
func (w work[T]) updateBy(standIn func(layout[T]) dist.Matrix[T], x operand, change func(m dist.Matrix[T])) {
	l := w.layout(x)
	if m, ok := w.inPlace(l); ok {
		change(m)
		return
	}
	m := standIn(l)
	change(m)
	w.store(l, m)
}

func (w work[T]) store(l layout[T], m dist.Matrix[T]) {
	move(w.e, peers{Group: w.g.All}, l, layoutOf(w.g, m))
}
