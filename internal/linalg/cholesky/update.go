package cholesky

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// update subtracts left·right from parts of a's lower triangle, in ordered arithmetic.
type update[T view.Number] struct {
	e           engine.Engine[T]
	a           dist.Matrix[T]
	left, right view.View[T] // the caller's rows, and its columns, from first on
	first       int
	lead        func() // if set, runs beside the next rectangle, and is then cleared
}

func (u *update[T]) operands(rows, cols dist.Span) (left, right view.View[T]) {
	rows, cols = u.a.Rows.Places(rows), u.a.Cols.Places(cols)
	top, edge := u.a.Rows.Local(u.first), u.a.Cols.Local(u.first)
	return u.left.RowRange(rows.From-top, rows.To-top), u.right.ColRange(cols.From-edge, cols.To-edge)
}

func (u *update[T]) rectangle(rows, cols dist.Span) {
	left, right := u.operands(rows, cols)
	lead := u.lead
	u.lead = nil
	u.e.Update(engine.Sums[T]{Values: u.a.Part(rows, cols)}, left, right, lead)
}

// triangle updates the triangle on a span of the diagonal. By halving, nearly all of it goes in a few large products.
func (u *update[T]) triangle(s dist.Span) {
	own, block := u.a.Part(s, s), u.a.Rows.Block
	firstBlock, lastBlock := s.From/block, (s.To-1)/block
	var middle int
	switch {
	case own.Empty():
		return
	case firstBlock < lastBlock:
		middle = (firstBlock + lastBlock + 1) / 2 * block
	case s.Len() > dist.WidestStep:
		middle = s.From + (s.Len()/dist.WidestStep+1)/2*dist.WidestStep
	default:
		u.leaf(s, own)
		return
	}
	before, after := dist.Span{From: s.From, To: middle}, dist.Span{From: middle, To: s.To}
	u.rectangle(after, before)
	u.triangle(before)
	u.triangle(after)
}

// leaf updates a triangle that lies on the caller.
func (u *update[T]) leaf(s dist.Span, own view.View[T]) {
	left, right := u.operands(s, s)
	if u.e.MultiplyTriangle(false, -1, left, right, 1, own) {
		return
	}
	whole := view.New[T](s.Len(), s.Len())
	copyLower(u.e, whole, own)
	u.e.Update(engine.Sums[T]{Values: whole}, left, right, nil)
	copyLower(u.e, own, whole)
}
