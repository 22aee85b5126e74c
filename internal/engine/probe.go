package engine

import (
	"cmp"
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

const (
	// probeRows×probeCols entries tell a share of 3% from none.
	probeRows, probeCols = 12, 24
	// probeWork is the fewest multiply-adds on which a wrong tier can waste more than a probe takes.
	probeWork = 1 << 20
	// On fewer entries than probeEntries, the tiles of a sample would take much of the time of the whole.
	probeEntries = 512
	// directProbeWork is that for package direct, unless its own small sample fails.
	directProbeWork = 1 << 22
)

// route is a way through an exact product.
type route struct {
	tier     Tier
	bySlices bool
	// fewBits tells that the packed kernels may find the sums exact, and so settle their ties and zeros.
	fewBits bool
}

// inPlace reports whether the strip kernels would certify what the tier does.
func (r route) inPlace() bool {
	return !r.fewBits && (r.tier == OneWord || r.tier == Norms || r.tier == Magnitudes)
}

// plan picks a tier, or Ozaki slices. Those cost by the bits in the operands alone,
// so they win where there are few, and where ties or cancellation defeat every tier.
func (e *doubleEngine) plan(alpha float64, a, b matrix, beta float64, c matrix) route {
	if e.options.Method == Auto && isVectorDots(a, b) && !suitsDirect(e, a, b) {
		return route{tier: NoWords}
	}
	r, cost := probe(e, alpha, a, b, beta, c)
	if cost >= tierCosts[Magnitudes] || r.fewBits {
		percent := float64(cmp.Or(e.options.Kernels.Tuning.SliceCost, 100))
		r.bySlices = percent*e.Slicer().Cost(a, b) < 100*cost
	}
	return r
}

// isVectorDots reports whether a product is a few long dot products per contiguous line.
func isVectorDots(a, b matrix) bool {
	return a.Cols >= 64 && ((b.Cols == 1 && a.ColStride == 1) || (a.Rows == 1 && b.RowStride == 1))
}

// probe returns the route that suits a sample of the entries, and its cost in ordered products.
// A product too small to repay that gets the first tier, and a cost of 0.
func probe[T view.Number](e exactEngine[T], alpha T, a, b view.View[T], beta T, c view.View[T]) (r route, cost float64) {
	const sparingly = 7
	p := &direct.Product[T]{A: a, B: b, C: c, Alpha: alpha, Beta: beta}
	if !repaysProbe(e, p) {
		return route{tier: e.FirstTiers()[0]}, 0
	}
	measures := &e.Doubles().rowMeasures
	measures.probing, measures.offsets, measures.balanced = true, nil, false
	defer func() { measures.probing = false }()
	try := func(picker TierPicker, rowSpacing, colSpacing int) TierPicker {
		b, added := sampleRows(b.T(), colSpacing).T(), sampleRows(c.T(), colSpacing).T()
		return tryTiers(e, picker, alpha, sampleRows(a, rowSpacing), b, beta, sampleRows(added, rowSpacing))
	}
	picker := try(NewTierPicker(e.FirstTiers()), max(sparingly, c.Rows/probeRows), max(sparingly, c.Cols/probeCols))
	if o, _ := directOptions(e); measures.haveFewBits(scalar.IsSingle[T]()) && suitsDirect(e, a, b) && !direct.IsHard(o, p) {
		return route{tier: e.FirstTiers()[0]}, 0 // The strips settle the ties.
	}
	byNorms := picker.Best() == Norms || picker.Best() == OneWord
	if measures.balanced && byNorms && !suitsDirect(e, a, b) && e.InFloat64(a, b).inPlace == nil {
		// Weights suit the few rows that they were made for better than they will suit all,
		// and a few wild columns may hold all the failures.
		picker = try(TierPicker{candidates: e.FirstTiers(), lastTier: wideLastTierCost}, c.Rows/256, max(sparingly, c.Cols/128))
	}
	return route{tier: picker.Best(), fewBits: measures.haveFewBits(scalar.IsSingle[T]())}, picker.Cost()
}

func repaysProbe[T view.Number](e Engine[T], p *direct.Product[T]) bool {
	o, _ := directOptions(e)
	entries := p.C.Rows * p.C.Cols
	switch {
	case len(e.FirstTiers()) == 1 || entries < probeEntries:
		return false
	case suitsDirect(e, p.A, p.B):
		return p.A.Cols > direct.ShortSum && entries*p.A.Cols >= directProbeWork || direct.IsHard(o, p)
	}
	return entries*p.A.Cols >= probeWork
}

// tryTiers tries tiers on a product, until the best is one that has been tried.
func tryTiers[T view.Number](e Engine[T], picker TierPicker, alpha T, a, b view.View[T], beta T, c view.View[T]) TierPicker {
	var words view.Buffer[float64]
	var tried [tierCount]bool
	dots := NewDots(e, a, b)
	for tier := picker.Best(); !tried[tier] && tier != NoWords; tier = picker.Best() {
		sums, outcome := NewSums(tier, view.New[T](c.Rows, c.Cols), &words), Tiers{}
		if beta != 0 {
			e.Copy(sums.Values, c)
		}
		e.Start(sums, a, b)
		tiny := int64(0)
		for i := range c.Rows {
			outcome.Certified += int64(c.Cols)
			for _, j := range e.Finish(sums.RowRange(i, i+1), alpha, beta, nil) {
				if sums.IsLost(i, j) && (dots.HasNaN(0, i, j) || dots.isKnownNotFinite(0, i, j)) {
					continue // It needs no sum.
				}
				outcome.Certified--
				outcome.Superaccumulator++
				if tier != Magnified && IsTiny(sums.roughly(i, j)) {
					tiny++
				}
			}
		}
		tried[tier] = true
		picker.Observe(tier, outcome, tiny)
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

// roughly returns about the size of the first part of a sum.
func (s *Sums[T]) roughly(i, j int) (size float64) {
	for word := range s.Tier.Words() {
		if word != kernel.TripleWords-1 { // The bound is no part of it.
			size += math.Abs(s.Words.At(s.Tier.Words()*i+word, scalar.Width[T]()*j))
		}
	}
	return size
}
