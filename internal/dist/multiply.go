package dist

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// Multiply sets c to alpha·a·b + beta·c.
func Multiply[T view.Number](e engine.Engine[T], alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	switch {
	case alpha == 0 || a.Cols.Len == 0:
		engine.Scale(e, beta, c.Local)
	case c.Grid.All.Size() == 1:
		e.Multiply(alpha, a.Local, b.Local, beta, c.Local)
	case e.Arithmetic() == arith.Ordered:
		multiplyByTerms(e, alpha, a, b, beta, c)
	case e.Options().Method.IsOzaki():
		multiplyByWholeLines(e, alpha, a, b, beta, c)
	case finishesColumns(c.Rows.Len, c.Cols.Len, c.Grid.Down.Size(), c.Grid.Across.Size()):
		multiplyByRows(e, alpha, b.T(), a.T(), beta, c.T())
	default:
		multiplyByRows(e, alpha, a, b, beta, c)
	}
}

// finishesColumns reports whether an exact m×n product goes by columns, so that its larger operand stays.
func finishesColumns(m, n, gridRows, gridCols int) bool {
	return n < m || n == m && gridRows > gridCols
}

// tallStep returns the rows to take at once where each rank has whole columns of b, which taller steps pack less often.
func tallStep(rows, block, ranks int) int {
	return min(4*WidestStep, max(rows/ranks/2, min(block, WidestStep)))
}

// multiplyByTerms is SUMMA: c stays, and its chains take in one step of terms while the next travels.
func multiplyByTerms[T view.Number](e engine.Engine[T], alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	var relays Relays[T]
	send := func(step Span) (left, right Parcel[T]) {
		return relays.AlongRows.Across(e, a, a.Rows.All(), step), relays.AlongCols.Down(e, b, step, b.Cols.All())
	}
	steps := a.Cols.Steps(a.Cols.Len)
	nextLeft, nextRight := send(steps[0])
	for i := range steps {
		left, right := nextLeft.Wait(), nextRight.Wait()
		if i+1 < len(steps) {
			nextLeft, nextRight = send(steps[i+1])
		}
		e.Multiply(alpha, left, right, beta, c.Local)
		beta = 1
	}
	relays.Finish()
}

// multiplyByRows finishes a few rows of c at a time from all their terms, while b stays.
func multiplyByRows[T view.Number](e engine.Engine[T], alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	// Rounds of this many entries keep the superaccumulators in flight to a few megabytes.
	const batch = 1 << 14
	var s Stripe[T]
	if c.Grid.Down.Size() == 1 {
		for step := range Batches(c.Rows.All(), tallStep(c.Rows.Len, c.Rows.Block, c.Grid.All.Size())) {
			e.Multiply(alpha, s.aligner.align(e, a, step, a.Cols.All()), b.Local, beta, c.Part(step, c.Cols.All()))
		}
		return
	}
	var requests []int
	for step := range s.Adapt(e, c.Grid, c.Rows.Steps(c.Rows.Len)) {
		if c.Rows.Len == 1 {
			s.tier = engine.NoWords // A product with a vector is usually a residual, which cancels.
		}
		s.OpenRows(e, a, b, c, step, a.Cols.All(), c.Cols.All())
		s.alpha, s.beta = alpha, beta
		if beta == 0 {
			s.Sums.Values.Clear()
		}
		for line := range step.Len() {
			requests = s.finishLine(line, requests)
			if len(requests) >= batch || (len(requests) > 0 && line == step.Len()-1) {
				s.Settle(requests, view.View[T]{})
				requests = requests[:0]
			}
		}
		s.Close()
	}
}
