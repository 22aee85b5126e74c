package triangle

import (
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// Scaled implements solver. Blocks of t travel to b, unless b is so thin that it lies on the first column of
// the grid. Then b travels, and t stays.
func (solverOf[T]) Scaled(e engine.Engine[T], t dist.Matrix[T], shape Shape, alpha T, b dist.Matrix[T]) {
	if e.Arithmetic() == arith.Ordered {
		engine.Scale(e, alpha, b.Local)
	}
	s := &triangularSolve[T]{e: e, t: t, b: b, alpha: alpha, shape: shape, steps: t.Rows.Steps(t.Rows.Len)}
	if shape.Upper {
		slices.Reverse(s.steps)
	}
	thin := b.Cols.Len <= min(b.Cols.Block, dist.WidestStep)
	switch {
	case b.Cols.Len == 0:
	case e.Arithmetic() == arith.Exact && thin && t.Grid.All.Size() > 1:
		s.exactThin()
	case e.Arithmetic() == arith.Exact:
		s.exact()
	case thin && t.Grid.Across.Size() > 1:
		s.orderedThin()
	case b.Cols.Len <= fewColumns && t.Grid.All.Size() == 1 && t.Local.ContiguousRows():
		s.orderedByRows()
	default:
		s.ordered()
	}
	s.relays.Finish()
	s.eliminator.Finish()
}

type triangularSolve[T view.Number] struct {
	e      engine.Engine[T]
	t, b   dist.Matrix[T]
	alpha  T
	shape  Shape
	steps  []dist.Span
	relays dist.Relays[T]
	stripe dist.Stripe[T]

	eliminator Eliminator[T]
	conjugates [2]view.Buffer[T]
}

// entries returns a block of t as the shape takes it. Its rows in diagonal lie across the diagonal.
func (s *triangularSolve[T]) entries(block view.View[T], diagonal dist.Span, storage *view.Buffer[T]) view.View[T] {
	if !s.shape.Conjugate {
		return block
	}
	copied := storage.Matrix(block.Rows, block.Cols)
	take := func(rows, cols dist.Span) {
		part := func(m view.View[T]) view.View[T] { return m.Sub(rows.From, cols.From, rows.Len(), cols.Len()) }
		engine.CopyConjugate(s.e, part(copied), part(block))
	}
	take(dist.Span{To: diagonal.From}, dist.Span{To: block.Cols})
	for i := range diagonal.Len() {
		row, own := dist.Span{From: diagonal.From + i, To: diagonal.From + i + 1}, dist.Span{From: i, To: i + 1}
		known, _ := s.shape.around(own, block.Cols)
		take(row, known)
		if !s.shape.Unit {
			take(row, own)
		}
	}
	take(dist.Span{From: diagonal.To, To: block.Rows}, dist.Span{To: block.Cols})
	return copied
}

func (s *triangularSolve[T]) exact() {
	e, t, b := s.e, s.t, s.b
	for step := range s.stripe.Adapt(e, t.Grid, s.steps) {
		known, _ := s.shape.around(step, t.Rows.Len)
		diagonal, terms := s.relays.Everywhere(e, t, step, step), s.stripe.Align(e, t, step, known)
		s.solveStripe(step, t.Grid.Down, t.Rows.Owner(step.From), diagonal, terms, b.Part(known, b.Cols.All()))
	}
}

// solveStripe solves for one step's rows, whose earlier terms t·x are spread over a group.
func (s *triangularSolve[T]) solveStripe(step dist.Span, g *collective.Group, owner int, diagonal, t, x view.View[T]) {
	diagonal, t = s.entries(diagonal, dist.Span{To: diagonal.Rows}, &s.conjugates[0]), s.entries(t, dist.Span{}, &s.conjugates[1])
	s.stripe.Open(s.e, g, owner, inOrder(s.shape, s.b.Part(step, s.b.Cols.All())), inOrder(s.shape, t), x)
	s.stripe.ScaleValues(s.alpha)
	s.stripe.Substitute(asLower(s.shape, diagonal), s.shape.Unit)
	s.stripe.Close()
}

func (s *triangularSolve[T]) ordered() {
	for _, step := range s.steps {
		_, active := s.shape.around(step, s.t.Rows.Len)
		s.eliminate(step, s.relays.AlongRows.Across(s.e, s.t, active, step).Wait(), s.b.Part(active, s.b.Cols.All()))
	}
}

// fewColumns is the most for which reading t takes longer than the arithmetic.
const fewColumns = 16

// orderedByRows reads whole rows of t, which memory serves faster than block columns. It is for a lone rank.
func (s *triangularSolve[T]) orderedByRows() {
	for _, step := range s.steps {
		known, _ := s.shape.around(step, s.t.Rows.Len)
		x := s.b.Part(step, s.b.Cols.All())
		terms := s.entries(s.t.Part(step, known), dist.Span{}, &s.conjugates[1])
		s.e.Update(engine.Sums[T]{Values: x}, inOrder(s.shape, terms.T()).T(), inOrder(s.shape, s.b.Part(known, s.b.Cols.All())), nil)
		s.eliminate(step, s.t.Part(step, step), x)
	}
}

// eliminate takes one step's unknowns out of x, and returns them.
func (s *triangularSolve[T]) eliminate(step dist.Span, column, x view.View[T]) (solved view.View[T]) {
	own, _ := s.shape.split(s.t.Rows.Places(step).Len(), column.Rows)
	rest, t, solved := s.eliminator.Step(s.e, s.t.Rows, step, s.shape, s.entries(column, own, &s.conjugates[0]), x)
	s.e.Update(rest, t, solved, nil)
	return solved
}
