package dist

import (
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// Triangle says which part of a square matrix to solve with.
type Triangle struct {
	Upper bool
	// Unit takes the diagonal to be ones.
	Unit bool
	// Conjugate takes the conjugate of each entry.
	Conjugate bool
}

// split returns the places of a step's own rows, and of the others, among those from the step on.
func (shape Triangle) split(held, rows int) (own, others Span) {
	if shape.Upper {
		return Span{rows - held, rows}, Span{0, rows - held}
	}
	return Span{0, held}, Span{held, rows}
}

// around returns the indices below n that are solved for before a step, and those from it on.
func (shape Triangle) around(step Span, n int) (known, active Span) {
	if shape.Upper {
		return Span{step.To, n}, Span{0, step.To}
	}
	return Span{0, step.From}, Span{step.From, n}
}

// inOrder returns the rows of m in the order in which they are solved for.
func inOrder[T view.Number](shape Triangle, m view.View[T]) view.View[T] {
	if shape.Upper {
		return m.ReverseRows()
	}
	return m
}

// asLower returns a diagonal block with both rows and columns in that order.
func asLower[T view.Number](shape Triangle, block view.View[T]) view.View[T] {
	return inOrder(shape, inOrder(shape, block).T()).T()
}

// SolveFactored overwrites b with the solution for the results of Factor.
func SolveFactored[T view.Number](e engine.Engine[T], lu Matrix[T], pivots []int, b Matrix[T]) {
	var rows swapper[T]
	for step := range batches(b.Rows.all(), widestStep) {
		rows.swap(e, b, pivots, step, b.Cols.all())
	}
	SolveTriangle(e, lu, Triangle{Unit: true}, b)
	SolveTriangle(e, lu, Triangle{Upper: true}, b)
}

// SolveTriangle overwrites b, whose local rows or columns are contiguous, with t⁻¹·b.
func SolveTriangle[T view.Number](e engine.Engine[T], t Matrix[T], shape Triangle, b Matrix[T]) {
	SolveScaled(e, t, shape, 1, b)
}

// SolveScaled is SolveTriangle for alpha·b, where alpha is not 0.
//
// Blocks of t travel to b, unless b is so thin that it lies on the first column of
// the grid. Then b travels, and t stays.
func SolveScaled[T view.Number](e engine.Engine[T], t Matrix[T], shape Triangle, alpha T, b Matrix[T]) {
	if e.Arithmetic() == arith.Ordered {
		engine.Scale(e, alpha, b.Local)
	}
	s := &triangularSolve[T]{e: e, t: t, b: b, alpha: alpha, shape: shape, steps: t.Rows.steps(t.Rows.Len)}
	if shape.Upper {
		slices.Reverse(s.steps)
	}
	thin := b.Cols.Len <= min(b.Cols.Block, widestStep)
	switch {
	case b.Cols.Len == 0:
	case e.Arithmetic() == arith.Exact && thin && t.Grid.All.Size() > 1:
		s.exactThin()
	case e.Arithmetic() == arith.Exact:
		s.exact()
	case thin && t.Grid.Across.Size() > 1:
		s.orderedThin()
	default:
		s.ordered()
	}
	s.relays.finish()
}

type triangularSolve[T view.Number] struct {
	e      engine.Engine[T]
	t, b   Matrix[T]
	alpha  T
	shape  Triangle
	steps  []Span
	relays relays[T]
	stripe stripe[T]

	conjugates [2]view.Buffer[T]
}

// entries returns a block of t as the shape takes it. Its rows in diagonal lie across the diagonal.
func (s *triangularSolve[T]) entries(block view.View[T], diagonal Span, storage *view.Buffer[T]) view.View[T] {
	if !s.shape.Conjugate {
		return block
	}
	copied := storage.Matrix(block.Rows, block.Cols)
	take := func(rows, cols Span) {
		part := func(m view.View[T]) view.View[T] { return m.Sub(rows.From, cols.From, rows.Len(), cols.Len()) }
		engine.CopyConjugate(s.e, part(copied), part(block))
	}
	take(Span{0, diagonal.From}, Span{0, block.Cols})
	for i := range diagonal.Len() {
		row, own := Span{diagonal.From + i, diagonal.From + i + 1}, Span{i, i + 1}
		known, _ := s.shape.around(own, block.Cols)
		if take(row, known); !s.shape.Unit {
			take(row, own)
		}
	}
	take(Span{diagonal.To, block.Rows}, Span{0, block.Cols})
	return copied
}

func (s *triangularSolve[T]) exact() {
	e, t, b := s.e, s.t, s.b
	for step := range s.stripe.climb(e, t.Grid, s.steps) {
		known, _ := s.shape.around(step, t.Rows.Len)
		diagonal, terms := s.relays.everywhere(e, t, step, step), s.stripe.aligner.align(e, t, step, known)
		s.solveStripe(step, t.Grid.Down, t.Rows.Owner(step.From), diagonal, terms, b.part(known, b.Cols.all()))
	}
}

// solveStripe solves for one step's rows, whose earlier terms t·x are spread over a group.
func (s *triangularSolve[T]) solveStripe(step Span, g *collective.Group, owner int, diagonal, t, x view.View[T]) {
	diagonal, t = s.entries(diagonal, Span{0, diagonal.Rows}, &s.conjugates[0]), s.entries(t, Span{}, &s.conjugates[1])
	s.stripe.open(s.e, g, owner, inOrder(s.shape, s.b.part(step, s.b.Cols.all())), inOrder(s.shape, t), x)
	s.stripe.beta = s.alpha
	s.stripe.substitute(asLower(s.shape, diagonal), s.shape.Unit)
	s.stripe.close()
}

func (s *triangularSolve[T]) ordered() {
	for _, step := range s.steps {
		_, active := s.shape.around(step, s.t.Rows.Len)
		s.eliminate(step, s.relays.alongRows.across(s.e, s.t, active, step).wait(), s.b.part(active, s.b.Cols.all()))
	}
}

// eliminate takes one step's unknowns out of x, and returns them.
func (s *triangularSolve[T]) eliminate(step Span, column, x view.View[T]) (solved view.View[T]) {
	own, _ := s.shape.split(s.t.Rows.places(step).Len(), column.Rows)
	rest, t, solved := eliminateStep(s.e, &s.relays.alongCols, s.t.Rows, step, s.shape, s.entries(column, own, &s.conjugates[0]), x)
	s.e.Update(rest, t, solved, nil)
	return solved
}

// eliminateStep solves, in ordered arithmetic, for one step's rows of x and sends them
// down the grid. column is the triangle's block column; it and x hold the caller's
// rows from the step on. The results are the operands of the update that remains.
func eliminateStep[T view.Number](e engine.Engine[T], down *relay[T], rows Axis, step Span, shape Triangle,
	column, x view.View[T],
) (rest engine.Sums[T], t, solved view.View[T]) {
	own, others := shape.split(rows.places(step).Len(), x.Rows)
	solved = inOrder(shape, x.RowRange(own.From, own.To))
	l := lines[T]{e: e, group: collective.Self(), sums: engine.Sums[T]{Values: solved}}
	if !solved.ContiguousRows() {
		l.sums.Values = down.transposed.Matrix(solved.Rows, solved.Cols)
		e.Copy(l.sums.Values, solved)
	}
	l.substitute(asLower(shape, column.RowRange(own.From, own.To)), shape.Unit)
	if !solved.ContiguousRows() {
		e.Copy(solved, l.sums.Values)
	}
	solved = down.start(e, rows.Group, rows.Owner(step.From), solved, step.Len(), x.Cols).wait()
	t = inOrder(shape, column.RowRange(others.From, others.To).T()).T()
	return engine.Sums[T]{Values: x.RowRange(others.From, others.To)}, t, solved
}
