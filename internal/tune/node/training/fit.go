package training

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/idem/idem/internal/setup/forest"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/model"
)

const (
	seed = 1
	// negligible is the share of all the SHAP magnitudes below which a feature has no effect.
	negligible = 0.02
)

// Fit learns from the samples, of which there are as many as a selector takes. It drops
// the features that have no more effect on a first forest than shuffled ones have.
func Fit(measured []selector.Sample) *selector.Selector {
	samples := make([]selector.Sample, len(measured))
	for i, sample := range measured {
		samples[i] = sample.AsStored()
	}
	effects := shadowedEffects(selector.New(samples, nil).Examples())
	chance := max(floats.Max(effects[len(selector.FeatureNames):]), negligible*floats.Sum(effects))
	var dropped []string
	for f, name := range selector.FeatureNames {
		if effects[f] <= chance {
			dropped = append(dropped, name)
		}
	}
	return selector.New(samples, dropped)
}

// shadowedEffects appends to the features a shuffled copy of each, which can only fit noise, and
// returns the sum of the SHAP magnitudes of each feature and each copy.
func shadowedEffects(examples []forest.Example) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	for f := range selector.FeatureNames {
		for i, from := range random.Perm(len(examples)) {
			examples[i].X = append(examples[i].X, examples[from].X[f])
		}
	}
	shadowed, effects := selector.Grow(examples, 2), make([]float64, 2*len(selector.FeatureNames))
	for _, e := range examples {
		for _, values := range model.SHAP(shadowed, e.X) {
			for f, value := range values {
				effects[f] += math.Abs(value)
			}
		}
	}
	return effects
}
