package engine

import (
	"cmp"

	"github.com/idem/idem/internal/base/view"
)

const (
	// probeRows×probeCols entries tell a share of 3% from none.
	probeRows, probeCols = 12, 24
	// probeWork is the fewest multiply-adds on which a wrong rung can waste more than a probe takes.
	probeWork = 1 << 20
)

// plan picks a rung, or Ozaki slices. Those cost by the bits in the operands alone,
// so they win where there are few, and where ties or cancellation defeat every rung.
func (e *Float64) plan(alpha float64, p *product[float64], beta float64, c matrix) (rung Rung, bySlices bool) {
	if e.options.Method == Auto && p.isVectorDots() {
		return NoWords, false
	}
	if !worthProbing(e.Rungs(), c.Rows*c.Cols, p.a.Cols) {
		return e.Rungs()[0], false
	}
	ladder := probe(e, &e.rowMeasures, alpha, p.a, p.b, beta, c)
	if ladder.Best() == Norms && ladder.Cost() < rungCosts[Magnitudes] && !e.rowMeasures.haveFewBits() {
		return Norms, false
	}
	percent := float64(cmp.Or(e.options.Kernels.Tuning.SliceCost, 100))
	return ladder.Best(), percent*e.Slicer().Cost(p.a, p.b) < 100*ladder.Cost()
}

func worthProbing(rungs []Rung, entries, terms int) bool {
	return len(rungs) > 1 && entries*terms >= probeWork && entries >= 64
}

// probe returns a ladder that has seen a sample of the entries. measures are those that e leaves behind.
func probe[T view.Number](e Engine[T], measures *rowMeasures, alpha T, a, b view.View[T], beta T, c view.View[T]) Ladder {
	const sparingly = 7
	try := func(ladder Ladder, rowSpacing, colSpacing int) Ladder {
		b, added := sampleRows(b.T(), colSpacing).T(), sampleRows(c.T(), colSpacing).T()
		return tryRungs(e, ladder, alpha, sampleRows(a, rowSpacing), b, beta, sampleRows(added, rowSpacing))
	}
	ladder := try(NewLadder(e.Rungs()), max(sparingly, c.Rows/probeRows), max(sparingly, c.Cols/probeCols))
	if measures.balanced && (ladder.Best() == Norms || ladder.Best() == OneWord) {
		// Weights suit the few rows that they were made for better than they will suit all,
		// and a few wild columns may hold all the failures.
		ladder = try(Ladder{rungs: e.Rungs(), lastTier: wideLastTierCost}, c.Rows/256, max(sparingly, c.Cols/128))
	}
	return ladder
}

// tryRungs tries rungs on a product, until the best is one that has been tried.
func tryRungs[T view.Number](e Engine[T], ladder Ladder, alpha T, a, b view.View[T], beta T, c view.View[T]) Ladder {
	var words view.Buffer[float64]
	var tried [rungCount]bool
	for rung := ladder.Best(); !tried[rung] && rung != NoWords; rung = ladder.Best() {
		sums, outcome := NewSums(rung, view.New[T](c.Rows, c.Cols), &words), Tiers{}
		if beta != 0 {
			e.Copy(sums.Values, c)
		}
		e.Start(sums, a, b)
		for i := range c.Rows {
			open := len(e.Finish(sums.RowRange(i, i+1), alpha, beta, nil))
			outcome.Add(Tiers{Certified: int64(c.Cols - open), Superaccumulator: int64(open)})
		}
		tried[rung] = true
		ladder.Observe(rung, outcome)
	}
	return ladder
}

// sampleRows returns evenly spread rows. Their spacing is made odd, so as not to fall in step with blocks in the matrix.
func sampleRows[T view.Number](m view.View[T], spacing int) view.View[T] {
	spacing |= 1
	m = m.RowRange(min(spacing, m.Rows)/2, m.Rows)
	m.Rows, m.RowStride = (m.Rows+spacing-1)/spacing, m.RowStride*spacing
	return m
}
