package engine

import (
	"cmp"

	"github.com/idem/idem/internal/base/view"
)

const (
	// probeRows×probeCols entries tell a share of 3% from none.
	probeRows, probeCols = 12, 24
	// probeWork is the fewest multiply-adds on which a wrong tier can waste more than a probe takes.
	probeWork = 1 << 20
)

// plan picks a tier, or Ozaki slices. Those cost by the bits in the operands alone,
// so they win where there are few, and where ties or cancellation defeat every tier.
func (e *Float64) plan(alpha float64, p *product[float64], beta float64, c matrix) (tier Tier, bySlices bool) {
	if e.options.Method == Auto && p.isVectorDots() {
		return NoWords, false
	}
	if !worthProbing(e.FirstTiers(), c.Rows*c.Cols, p.a.Cols) {
		return e.FirstTiers()[0], false
	}
	picker := probe(e, &e.rowMeasures, alpha, p.a, p.b, beta, c)
	if picker.Best() == Norms && picker.Cost() < tierCosts[Magnitudes] && !e.rowMeasures.haveFewBits() {
		return Norms, false
	}
	percent := float64(cmp.Or(e.options.Kernels.Tuning.SliceCost, 100))
	return picker.Best(), percent*e.Slicer().Cost(p.a, p.b) < 100*picker.Cost()
}

func worthProbing(candidates []Tier, entries, terms int) bool {
	return len(candidates) > 1 && entries*terms >= probeWork && entries >= 64
}

// probe returns a picker that has seen a sample of the entries. measures are those that e leaves behind.
func probe[T view.Number](e Engine[T], measures *rowMeasures, alpha T, a, b view.View[T], beta T, c view.View[T]) TierPicker {
	const sparingly = 7
	try := func(picker TierPicker, rowSpacing, colSpacing int) TierPicker {
		b, added := sampleRows(b.T(), colSpacing).T(), sampleRows(c.T(), colSpacing).T()
		return tryTiers(e, picker, alpha, sampleRows(a, rowSpacing), b, beta, sampleRows(added, rowSpacing))
	}
	picker := try(NewTierPicker(e.FirstTiers()), max(sparingly, c.Rows/probeRows), max(sparingly, c.Cols/probeCols))
	if measures.balanced && (picker.Best() == Norms || picker.Best() == OneWord) {
		// Weights suit the few rows that they were made for better than they will suit all,
		// and a few wild columns may hold all the failures.
		picker = try(TierPicker{candidates: e.FirstTiers(), lastTier: wideLastTierCost}, c.Rows/256, max(sparingly, c.Cols/128))
	}
	return picker
}

// tryTiers tries tiers on a product, until the best is one that has been tried.
func tryTiers[T view.Number](e Engine[T], picker TierPicker, alpha T, a, b view.View[T], beta T, c view.View[T]) TierPicker {
	var words view.Buffer[float64]
	var tried [tierCount]bool
	for tier := picker.Best(); !tried[tier] && tier != NoWords; tier = picker.Best() {
		sums, outcome := NewSums(tier, view.New[T](c.Rows, c.Cols), &words), Tiers{}
		if beta != 0 {
			e.Copy(sums.Values, c)
		}
		e.Start(sums, a, b)
		for i := range c.Rows {
			open := len(e.Finish(sums.RowRange(i, i+1), alpha, beta, nil))
			outcome.Add(Tiers{Certified: int64(c.Cols - open), Superaccumulator: int64(open)})
		}
		tried[tier] = true
		picker.Observe(tier, outcome)
	}
	return picker
}

// sampleRows returns evenly spread rows. Their spacing is made odd, so as not to fall in step with blocks in the matrix.
func sampleRows[T view.Number](m view.View[T], spacing int) view.View[T] {
	spacing |= 1
	m = m.RowRange(min(spacing, m.Rows)/2, m.Rows)
	m.Rows, m.RowStride = (m.Rows+spacing-1)/spacing, m.RowStride*spacing
	return m
}
