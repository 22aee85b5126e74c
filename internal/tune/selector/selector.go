// Package selector picks the Ozaki variant by a random forest, and explains its picks.
// Package training makes the measurements; docs/models.md describes the whole.
package selector

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/tune/model"
)

// The number of variants to choose from on the CPU, and with a GPU too.
const (
	Candidates    = int(ozaki.CPUVariants - firstCandidate)
	GPUCandidates = int(ozaki.Variants - firstCandidate)
)

const firstCandidate = ozaki.Auto + 1

// Candidate returns the variant that a place in [Sample.Seconds] stands for.
func Candidate(place int) ozaki.Variant { return firstCandidate + ozaki.Variant(place) }

func placeOf(v ozaki.Variant) int { return int(v - firstCandidate) }

// A Sample is one product, timed by every candidate. A selector's samples all have the same ones.
type Sample struct {
	Features ozaki.Features
	Seconds  []float64
}

// loss returns the share by which a variant is slower than the fastest.
func (s *Sample) loss(v ozaki.Variant) float64 {
	return s.Seconds[placeOf(v)]/floats.Min(s.Seconds) - 1
}

// halfScoreLoss is the loss that halves a variant's score. Scores keep near ties, which a
// label for the fastest alone would turn into noise.
const halfScoreLoss = 0.05

func (s *Sample) scores() []float64 {
	scores := make([]float64, len(s.Seconds))
	for place := range scores {
		scores[place] = math.Exp2(-s.loss(Candidate(place)) / halfScoreLoss)
	}
	return scores
}

// FeatureNames are those of the run record, in the order of [Values].
var FeatureNames = []string{"size", "sparsity", "largest", "smallest", "sparse_slices", "dense_slices", "slices_of_b"}

// Values returns the features as numbers.
func Values(f ozaki.Features) []float64 {
	return []float64{float64(f.Size), f.Sparsity, f.Largest, f.Smallest, float64(f.SparseSlices), float64(f.DenseSlices), float64(f.SlicesOfB)}
}

// A Selector predicts each variant's score, and selects the highest. It is safe for concurrent use.
type Selector struct {
	samples []Sample
	kept    []int // the features that the forest sees
	largest int   // of the samples' sizes
	forest  func() *model.Forest
}

// These bound what a selector learns from.
const (
	FewestSamples = 8
	MostSamples   = 400
)

const (
	trees, featuresPerSplit, minLeaf, seed = 40, 3, 3, 1

	// negligible is the share of all the SHAP magnitudes below which a feature has no effect.
	negligible = 0.02
)

// New learns from the samples, of which there are from FewestSamples to MostSamples. It
// drops the features that have no more effect on a first forest than shuffled ones have.
func New(samples []Sample) *Selector {
	samples = slices.Clone(samples)
	for i := range samples {
		samples[i] = samples[i].asStored()
	}
	effects := shadowedEffects(withFeatures(samples, func(int) bool { return true }).examples())
	chance := max(floats.Max(effects[len(FeatureNames):]), negligible*floats.Sum(effects))
	return withFeatures(samples, func(f int) bool { return effects[f] > chance })
}

// shadowedEffects appends to the features a shuffled copy of each, which can only fit noise, and
// returns the sum of the SHAP magnitudes of each feature and each copy.
func shadowedEffects(examples []model.Example) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	for f := range FeatureNames {
		for i, from := range random.Perm(len(examples)) {
			examples[i].X = append(examples[i].X, examples[from].X[f])
		}
	}
	forest, effects := grow(examples, 2*featuresPerSplit), make([]float64, 2*len(FeatureNames))
	for _, e := range examples {
		for _, values := range forest.SHAP(e.X) {
			for f, value := range values {
				effects[f] += math.Abs(value)
			}
		}
	}
	return effects
}

func grow(examples []model.Example, featuresPerSplit int) *model.Forest {
	method := model.RandomForest(trees, featuresPerSplit)
	method.MinLeaf = minLeaf
	return method.Fit(examples, seed)
}

// withFeatures puts off growing the forest, which most runs never ask.
func withFeatures(samples []Sample, keep func(feature int) bool) *Selector {
	s := &Selector{samples: samples}
	for i := range samples {
		s.largest = max(s.largest, samples[i].Features.Size)
	}
	for f := range FeatureNames {
		if keep(f) {
			s.kept = append(s.kept, f)
		}
	}
	s.forest = sync.OnceValue(func() *model.Forest { return grow(s.examples(), featuresPerSplit) })
	return s
}

func (s *Selector) examples() []model.Example {
	examples := make([]model.Example, len(s.samples))
	for i := range s.samples {
		examples[i] = model.Example{X: s.input(s.samples[i].Features), Y: s.samples[i].scores()}
	}
	return examples
}

func (s *Selector) input(f ozaki.Features) []float64 {
	values, x := Values(f), make([]float64, len(s.kept))
	for i, feature := range s.kept {
		x[i] = values[feature]
	}
	return x
}

// repeatingSize is well past a tile of the Ozaki methods, so larger products only repeat the work seen there.
const repeatingSize = 1536

// Covers reports whether the samples speak for a product. A forest cannot extrapolate, and
// the fastest variant changes as the slices outgrow the caches.
func (s *Selector) Covers(f ozaki.Features) bool {
	return s.largest >= repeatingSize || f.Size <= s.largest+s.largest/4
}

// Largest returns the greatest size among the samples.
func (s *Selector) Largest() int { return s.largest }

// Select implements [ozaki.Selector]. It leaves to the rule what the forest does not cover.
func (s *Selector) Select(f ozaki.Features) ozaki.Variant {
	switch {
	case s.Covers(f):
		return Candidate(floats.MaxIdx(s.forest().Predict(s.input(f))))
	case s.KnowsGPU():
		return ozaki.GPURule
	}
	return ozaki.Rule(f.SparseSlices)
}

// KnowsGPU reports whether the candidates include the GPU's variants.
func (s *Selector) KnowsGPU() bool { return s.candidates() == GPUCandidates }

func (s *Selector) candidates() int { return candidatesOf(s.samples) }

func candidatesOf(samples []Sample) int {
	if len(samples) == 0 {
		return Candidates
	}
	return len(samples[0].Seconds)
}

// Samples returns what the selector learned from, which the caller must not change.
func (s *Selector) Samples() []Sample { return s.samples }

// Dropped names the features that have no effect.
func (s *Selector) Dropped() (names []string) {
	for f, name := range FeatureNames {
		if !slices.Contains(s.kept, f) {
			names = append(names, name)
		}
	}
	return names
}
