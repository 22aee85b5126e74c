// Package selector picks the Ozaki variant by a random forest on the timings in a profile.
// The tuner makes those, and explains the picks; docs/models.md describes the whole.
package selector

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/setup/forest"
)

// The number of variants to choose from on the CPU, and with a GPU too.
const (
	Candidates    = int(ozaki.CPUVariants - firstCandidate)
	GPUCandidates = int(ozaki.Variants - firstCandidate)
)

const firstCandidate = ozaki.Auto + 1

// Candidate returns the variant that a place in [Sample.Seconds] stands for.
func Candidate(place int) ozaki.Variant { return firstCandidate + ozaki.Variant(place) }

// PlaceOf is the inverse of Candidate.
func PlaceOf(v ozaki.Variant) int { return int(v - firstCandidate) }

// A Sample is one product, timed by every candidate. A selector's samples all have the same ones.
type Sample struct {
	Features ozaki.Features
	Seconds  []float64
}

// Loss returns the share by which a variant is slower than the fastest.
func (s *Sample) Loss(v ozaki.Variant) float64 {
	return s.Seconds[PlaceOf(v)]/floats.Min(s.Seconds) - 1
}

// halfScoreLoss is the loss that halves a variant's score. Scores keep near ties, which a
// label for the fastest alone would turn into noise.
const halfScoreLoss = 0.05

func (s *Sample) scores() []float64 {
	scores := make([]float64, len(s.Seconds))
	for place := range scores {
		scores[place] = math.Exp2(-s.Loss(Candidate(place)) / halfScoreLoss)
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
	forest  func() *forest.Forest
	always  ozaki.Variant // unless it is Auto, in place of the forest's pick
}

// These bound what a selector learns from.
const (
	FewestSamples = 8
	MostSamples   = 400
)

const trees, featuresPerSplit, minLeaf, seed = 40, 3, 3, 1

// Grow returns a selector's forest on some examples. Its splits see so many times the usual number of features.
func Grow(examples []forest.Example, breadth int) *forest.Forest {
	method := forest.RandomForest(trees, breadth*featuresPerSplit)
	method.MinLeaf = minLeaf
	return method.Fit(examples, seed)
}

// New returns the selector on from FewestSamples to MostSamples, whose forest does not see the dropped
// features. It puts off growing the forest, which most runs never ask.
func New(samples []Sample, dropped []string) *Selector {
	s := &Selector{samples: samples}
	for i := range samples {
		s.largest = max(s.largest, samples[i].Features.Size)
	}
	for f, name := range FeatureNames {
		if !slices.Contains(dropped, name) {
			s.kept = append(s.kept, f)
		}
	}
	s.forest = sync.OnceValue(func() *forest.Forest { return Grow(s.Examples(), 1) })
	return s
}

// Forest predicts the candidates' scores from an Input.
func (s *Selector) Forest() *forest.Forest { return s.forest() }

// Examples returns the samples as the forest sees them.
func (s *Selector) Examples() []forest.Example {
	examples := make([]forest.Example, len(s.samples))
	for i := range s.samples {
		examples[i] = forest.Example{X: s.Input(s.samples[i].Features), Y: s.samples[i].scores()}
	}
	return examples
}

// Input returns the values of the Kept features.
func (s *Selector) Input(f ozaki.Features) []float64 {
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
	case s.Covers(f) && s.always != ozaki.Auto:
		return s.always
	case s.Covers(f):
		return Candidate(floats.MaxIdx(s.forest().Predict(s.Input(f))))
	case s.KnowsGPU():
		return ozaki.GPURule
	}
	return ozaki.Rule(f.SparseSlices)
}

// WithFixed returns a selector that takes one variant wherever this one asks its forest.
func (s *Selector) WithFixed(v ozaki.Variant) *Selector {
	fixed := *s
	fixed.always = v
	return &fixed
}

// Fixed returns the variant given to WithFixed, if any.
func (s *Selector) Fixed() (v ozaki.Variant, ok bool) { return s.always, s.always != ozaki.Auto }

func (s *Selector) String() string {
	if s.always != ozaki.Auto {
		return fmt.Sprintf("always %v, which beat a forest on %d products", s.always, len(s.samples))
	}
	return fmt.Sprintf("a forest on %d products", len(s.samples))
}

// KnowsGPU reports whether the candidates include the GPU's variants.
func (s *Selector) KnowsGPU() bool { return s.candidates() == GPUCandidates }

func (s *Selector) candidates() int { return len(s.samples[0].Seconds) }

// Samples returns what the selector learned from, which the caller must not change.
func (s *Selector) Samples() []Sample { return s.samples }

// Kept names the features that the forest sees.
func (s *Selector) Kept() (names []string) {
	for _, f := range s.kept {
		names = append(names, FeatureNames[f])
	}
	return names
}

// Dropped names the features that have no effect.
func (s *Selector) Dropped() (names []string) {
	for f, name := range FeatureNames {
		if !slices.Contains(s.kept, f) {
			names = append(names, name)
		}
	}
	return names
}
