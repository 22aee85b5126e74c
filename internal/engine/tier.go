package engine

import "github.com/idem/idem/internal/kernel"

// Tier is a way to start on exact sums. What it cannot certify goes to the last tier.
type Tier int

const (
	// NoWords leaves every entry to the last tier. Ordered sums have no words either.
	NoWords Tier = iota
	// Norms sums in two words, with a bound from the norms of the row and the column.
	Norms
	// Magnitudes sums in two words, with a bound from the entry's own Σ|a·b|.
	Magnitudes
	// ThreeWords has a bound like that of Norms, about 2^40 times smaller.
	ThreeWords
	// OneWord is a plain float64 sum with a bound from the norms, which is enough for float32 results.
	OneWord
	// Magnified is Magnitudes on factors times [kernel.Magnification], for products near underflow.
	Magnified
	tierCount
)

// The tiers for results with float32 parts, and with float64 parts.
var (
	singleTiers = []Tier{OneWord, Norms, Magnitudes, ThreeWords, NoWords}
	doubleTiers = []Tier{Norms, Magnitudes, Magnified, ThreeWords, NoWords}
)

// Words returns the number of float64s in one real sum.
func (r Tier) Words() int {
	switch r {
	case NoWords:
		return 0
	case ThreeWords:
		return kernel.QuadWords
	}
	return kernel.TripleWords
}

// lastTierCost and tierCosts are rough times for an entry, in those of an ordered one.
// Terms of very different sizes take the last tier longer.
const lastTierCost, wideLastTierCost = 30, 90

var tierCosts = [tierCount]float64{OneWord: 1.2, Norms: 2.3, Magnitudes: 3.4, Magnified: 3.7, ThreeWords: 6.5}

// TierPicker picks tiers from how they have fared. Equal histories give equal picks on any machine.
type TierPicker struct {
	candidates []Tier
	lastTier   float64            // its cost
	left       [tierCount]float64 // the share of entries that each is expected to leave
	// notTiny is the share that a cheaper tier last left for some reason that Magnified would not mend.
	notTiny float64
}

// NewTierPicker returns a picker over an engine's tiers, which expects the best of each.
func NewTierPicker(candidates []Tier) TierPicker {
	return TierPicker{candidates: candidates, lastTier: lastTierCost}
}

func (l *TierPicker) cost(r Tier) float64 {
	if r == NoWords {
		return 0.75 * l.lastTier // Whole blocks reuse their lines better than scattered entries do.
	}
	left := l.left[r]
	if r == Magnified {
		left = max(left, l.notTiny)
	}
	return tierCosts[r] + float64(left*l.lastTier)
}

// Cost returns the time that Best is expected to take, in ordered products.
func (l *TierPicker) Cost() float64 { return l.cost(l.Best()) }

// Best returns the tier that is expected to be fastest.
func (l *TierPicker) Best() Tier {
	best := l.candidates[0]
	for _, r := range l.candidates {
		if l.cost(r) < l.cost(best) {
			best = r
		}
	}
	return best
}

// Observe notes how a tier has done, and how many of the entries that it left [IsTiny] holds for.
// The failures of the others fade, so that they get another try in time.
func (l *TierPicker) Observe(r Tier, t Tiers, tiny int64) {
	const memory = 0.97
	left := t.Expansion + t.Superaccumulator
	if all := t.Certified + t.ThreeWord + left; all > 0 {
		for other := range l.left {
			l.left[other] *= memory
		}
		// The terms of a tiny sum span a wide range.
		l.left[r] = float64(left+tiny*(wideLastTierCost/lastTierCost-1)) / float64(all)
		l.notTiny *= memory
		if r == Norms || r == Magnitudes {
			l.notTiny = float64(left-tiny) / float64(all)
		}
	}
}
