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
	e     engine.Engine[T]
	g     dist.Grid
	block int
}

// workOn keeps the blocks of the main operand if they are good ones, since its entries may then stay on their ranks.
func workOn[T view.Number](c Call, main operand) work[T] {
	const narrowest = 16
	w := work[T]{e: engine.New[T](*c.Options), g: c.Grid, block: int(main.Descriptor.RowBlock)}
	if w.g.All.Size() == 1 || w.block != int(main.Descriptor.ColBlock) || w.block < narrowest {
		w.block = lu.Block(w.e, w.g, max(main.rows, main.cols))
	}
	return w
}

func (w work[T]) close() { w.e.Close() }

func (w work[T]) layout(x operand) layout[T] { return layoutIn[T](w.g, x) }

// copyOf returns a copy of l with contiguous rows.
func (w work[T]) copyOf(l layout[T]) dist.Matrix[T] {
	m := dist.Over(w.g, l.rows.length, l.cols.length, w.block, view.View[T]{})
	m.Local.Rows, m.Local.Cols = m.Rows.Local(m.Rows.Len), m.Cols.Local(m.Cols.Len)
	dist.Reserve(w.g, "the workspace", float64(unsafe.Sizeof(T(0)))*float64(m.Local.Rows)*float64(m.Local.Cols))
	m = dist.Blank[T](m)
	move(w.e, w.g.All, layoutOf(m), l)
	return m
}

// borrow returns l itself if it is dealt as package dist needs, and else a copy.
func (w work[T]) borrow(l layout[T]) (m dist.Matrix[T], inPlace bool) {
	if m, ok := l.inPlace(w.g, w.block); ok {
		return m, true
	}
	return w.copyOf(l), false
}

// read returns an operand that will not be changed, after its transpose.
func (w work[T]) read(x operand, t Transpose) dist.Matrix[T] {
	l := w.layout(x).transposed(t != Plain)
	if t != ConjugateTransposed || !scalar.IsComplex[T]() {
		m, _ := w.borrow(l)
		return m
	}
	m := w.copyOf(l)
	engine.CopyConjugate(w.e, m.Local, m.Local)
	return m
}

// update lets change overwrite an operand.
func (w work[T]) update(x operand, change func(m dist.Matrix[T])) {
	m, inPlace := w.borrow(w.layout(x))
	change(m)
	if !inPlace {
		w.store(w.layout(x), m)
	}
}

func (w work[T]) store(l layout[T], m dist.Matrix[T]) { move(w.e, w.g.All, l, layoutOf(m)) }
