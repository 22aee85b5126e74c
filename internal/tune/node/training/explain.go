package training

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/model"
)

// An Explanation says why the first of the Ranking has its score.
type Explanation struct {
	Ranking []Rank
	// Expected is the variant's mean score in training. With the SHAP values it sums to the score.
	Expected float64
	// Effects are those of the features that were not dropped, the largest SHAP value first.
	Effects []Effect
	// Intercept and Fit are those of LIME's [model.Surrogate].
	Intercept, Fit float64
}

// A Rank is a variant's predicted score: 1 for the fastest, and half as much for each 5% of time lost.
type Rank struct {
	Variant ozaki.Variant
	Score   float64
}

// An Effect is one feature's part in a score.
type Effect struct {
	Name        string
	Value, SHAP float64
	LIME        model.Term
}

// Explain explains the forest's pick, which is the selector's for a product that it covers, unless it has a fixed variant.
func Explain(s *selector.Selector, f ozaki.Features) Explanation {
	var e Explanation
	forest, x := s.Forest(), s.Input(f)
	for place, score := range forest.Predict(x) {
		e.Ranking = append(e.Ranking, Rank{selector.Candidate(place), score})
	}
	slices.SortStableFunc(e.Ranking, func(a, b Rank) int { return cmp.Compare(b.Score, a.Score) })
	chosen := selector.PlaceOf(e.Ranking[0].Variant)
	surrogate := model.LIME(func(x []float64) float64 { return forest.Predict(x)[chosen] }, x, s.Examples(), seed)
	e.Expected, e.Intercept, e.Fit = forest.Expected()[chosen], surrogate.Intercept, surrogate.Fit
	for i, value := range model.SHAP(forest, x)[chosen] {
		e.Effects = append(e.Effects, Effect{s.Kept()[i], x[i], value, surrogate.Terms[i]})
	}
	slices.SortStableFunc(e.Effects, func(a, b Effect) int { return cmp.Compare(math.Abs(b.SHAP), math.Abs(a.SHAP)) })
	return e
}

// A Beeswarm holds the SHAP values of one variant's score on all the samples, the weightiest feature first.
type Beeswarm struct {
	Variant  ozaki.Variant
	Features []Swarm
}

// A Swarm is one feature's value and SHAP value on each sample.
type Swarm struct {
	Name         string
	Values, SHAP []float64
}

// Beeswarms returns one for each variant that is selected for some sample.
func Beeswarms(s *selector.Selector) []Beeswarm {
	all, selected := make([]Beeswarm, s.Forest().Outputs), map[ozaki.Variant]bool{}
	for place := range all {
		all[place].Variant = selector.Candidate(place)
		for _, name := range s.Kept() {
			all[place].Features = append(all[place].Features, Swarm{Name: name})
		}
	}
	for _, sample := range s.Samples() {
		x := s.Input(sample.Features)
		selected[s.Select(sample.Features)] = true
		for place, values := range model.SHAP(s.Forest(), x) {
			for i, value := range values {
				swarm := &all[place].Features[i]
				swarm.Values, swarm.SHAP = append(swarm.Values, x[i]), append(swarm.SHAP, value)
			}
		}
	}
	for _, b := range all {
		slices.SortStableFunc(b.Features, func(a, b Swarm) int { return cmp.Compare(floats.Norm(b.SHAP, 1), floats.Norm(a.SHAP, 1)) })
	}
	return slices.DeleteFunc(all, func(b Beeswarm) bool { return !selected[b.Variant] })
}
