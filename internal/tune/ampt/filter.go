package ampt

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/idem/idem/internal/tune/search"
)

const (
	guessCount = 256
	// leastGain is the share of the best cost that a point must promise to save.
	leastGain = 0.005
	// acquittal is how many times smaller a run's error must be to clear its parameters of another run's.
	acquittal = 4
	// doubt is the chance that the guesses are all wrong, as when only two parameters together do harm.
	doubt = 0.01
	// retreat is the worth of a gain that a feasible run has promised before, and not kept.
	retreat = 0.05
)

// A filter judges points before they run. The static model gives their gain. Their chance to
// be accurate comes from guesses at which parameters spoiled the runs that were not.
type filter struct {
	*Search
	// bar is the model's estimate for the best run so far, and frontier its least for any feasible one.
	bar, frontier float64
	spoiled       []search.Point
	guesses       [][]culprit
}

// A culprit is a parameter that does harm from some level down.
type culprit struct{ parameter, level int }

func lowersAny(p search.Point, culprits []culprit) bool {
	return slices.ContainsFunc(culprits, func(c culprit) bool { return p[c.parameter] >= c.level })
}

// suspects are the parameters that a run lowered further than is known to be harmless, with their summed risks.
type suspects struct {
	run, harmless search.Point
	parameters    []int
	risks         []float64
}

func (s *Search) newFilter(known knowledge, random *rand.Rand) *filter {
	f := &filter{Search: s, bar: s.estimate(s.Original()), guesses: make([][]culprit, guessCount)}
	ranked := s.Ranked(known.runs[1:])
	if len(ranked) > 0 {
		f.bar = s.estimate(ranked[0].Point)
	}
	f.frontier = f.bar
	for _, r := range ranked {
		f.frontier = min(f.frontier, s.estimate(r.Point))
	}
	var cases []suspects
	for _, r := range known.runs {
		if s.Accurate(r) {
			continue
		}
		f.spoiled = append(f.spoiled, r.Point)
		if c := s.suspectsOf(r, known); c.parameters != nil {
			cases = append(cases, c)
		}
	}
	// The narrowest cases go first, since their culprits explain many of the others.
	slices.SortStableFunc(cases, func(a, b suspects) int { return len(a.parameters) - len(b.parameters) })
	for k := range f.guesses {
		for _, c := range cases {
			if slices.ContainsFunc(f.guesses[k], c.includes) {
				continue
			}
			for more := true; more; more = random.IntN(len(known.runs)) < len(f.spoiled) { // The more runs fail, the more culprits.
				f.guesses[k] = append(f.guesses[k], c.draw(random))
			}
		}
	}
	return f
}

func (s *Search) suspectsOf(spoiled Run, known knowledge) suspects {
	c, small := suspects{run: spoiled.Point, harmless: s.Original()}, math.Inf(1)
	if spoiled.Failure == "" {
		small = max(s.MaxError, spoiled.Error/acquittal)
	}
	for _, r := range known.runs {
		for k, level := range r.Point {
			if r.Failure == "" && r.Error <= small {
				c.harmless[k] = max(c.harmless[k], level)
			}
		}
	}
	var sum float64
	for k, level := range c.run {
		if level <= c.harmless[k] {
			continue
		}
		sum++
		if s.Risks != nil && s.uses(StaticModel) {
			sum += s.Risks[k] - 1
		}
		c.parameters, c.risks = append(c.parameters, k), append(c.risks, sum)
	}
	return c
}

func (c suspects) includes(guilty culprit) bool {
	return c.harmless[guilty.parameter] < guilty.level && guilty.level <= c.run[guilty.parameter]
}

func (c suspects) draw(random *rand.Rand) culprit {
	place, _ := slices.BinarySearch(c.risks, random.Float64()*c.risks[len(c.risks)-1])
	k := c.parameters[place]
	return culprit{k, c.run[k] - random.IntN(c.run[k]-c.harmless[k])}
}

// promise is the gain to expect of a point. It is positive only for one that is worth a run.
func (f *filter) promise(p search.Point) float64 {
	gain := 1 - leastGain - f.estimate(p)/f.bar
	if !(gain > 0) {
		return min(gain, 0)
	}
	if slices.ContainsFunc(f.spoiled, func(spoiled search.Point) bool { return isAtOrBelow(p, spoiled) }) {
		return -gain
	}
	gain = max(gain*retreat, gain-1+f.frontier/f.bar)
	return gain * f.chance(p)
}

// hope ranks the points that promise nothing: the likely to be accurate first, and of those the cheap.
func (f *filter) hope(p search.Point) float64 { return f.chance(p) * f.bar / f.estimate(p) }

// chance is that of a point's being accurate.
func (f *filter) chance(p search.Point) float64 {
	var spared float64
	for _, culprits := range f.guesses {
		if !lowersAny(p, culprits) {
			spared++
		}
	}
	return doubt + spared/guessCount
}

func isAtOrBelow(p, q search.Point) bool {
	for k, level := range q {
		if p[k] < level {
			return false
		}
	}
	return true
}
