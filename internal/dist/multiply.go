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
	case c.Cols.Len < c.Rows.Len || (c.Cols.Len == c.Rows.Len && c.Grid.Down.Size() > c.Grid.Across.Size()):
		multiplyByRows(e, alpha, b.T(), a.T(), beta, c.T())
	default:
		multiplyByRows(e, alpha, a, b, beta, c)
	}
}

// multiplyByTerms is SUMMA: c stays, and its chains take in one step of terms while the next travels.
func multiplyByTerms[T view.Number](e engine.Engine[T], alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	var relays relays[T]
	send := func(step Span) (left, right parcel[T]) {
		return relays.alongRows.across(e, a, a.Rows.all(), step), relays.alongCols.down(e, b, step, b.Cols.all())
	}
	steps := a.Cols.steps(a.Cols.Len)
	nextLeft, nextRight := send(steps[0])
	for i := range steps {
		left, right := nextLeft.wait(), nextRight.wait()
		if i+1 < len(steps) {
			nextLeft, nextRight = send(steps[i+1])
		}
		e.Multiply(alpha, left, right, beta, c.Local)
		beta = 1
	}
	relays.finish()
}

// multiplyByRows finishes a few rows of c at a time from all their terms, while b stays.
func multiplyByRows[T view.Number](e engine.Engine[T], alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	// Rounds of this many entries keep the superaccumulators in flight to a few megabytes.
	const batch = 1 << 14
	var s stripe[T]
	if c.Grid.Down.Size() == 1 {
		// Each rank has whole columns of b, and taller steps pack them less often.
		height := min(4*widestStep, max(c.Rows.Len/c.Grid.All.Size()/2, min(c.Rows.Block, widestStep)))
		for step := range batches(c.Rows.all(), height) {
			e.Multiply(alpha, s.aligner.align(e, a, step, a.Cols.all()), b.Local, beta, c.part(step, c.Cols.all()))
		}
		return
	}
	var requests []int
	for step := range s.climb(e, c.Grid, c.Rows.steps(c.Rows.Len)) {
		if c.Rows.Len == 1 {
			s.tier = engine.NoWords // A product with a vector is usually a residual, which cancels.
		}
		s.openRows(e, a, b, c, step, a.Cols.all(), c.Cols.all())
		if s.alpha, s.beta = alpha, beta; beta == 0 {
			s.sums.Values.Clear()
		}
		for line := range step.Len() {
			requests = s.finishLine(line, requests)
			if len(requests) >= batch || (len(requests) > 0 && line == step.Len()-1) {
				s.settle(requests, view.View[T]{})
				requests = requests[:0]
			}
		}
		s.close()
	}
}
