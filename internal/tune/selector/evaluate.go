package selector

import (
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/tune/model"
)

// A Score rates a way to pick variants: the shares of products where it picks the
// fastest and one within 5% of it, and the mean share of time that it loses.
type Score struct{ Fastest, Within5, MeanLoss float64 }

// Rate returns the score of picking, for sample i, pick(i).
func Rate(samples []Sample, pick func(i int) ozaki.Variant) Score {
	var sum Score
	for i := range samples {
		loss := samples[i].loss(pick(i))
		if sum.MeanLoss += loss; loss == 0 {
			sum.Fastest++
		}
		if loss <= 0.05 {
			sum.Within5++
		}
	}
	n := float64(len(samples))
	return Score{sum.Fastest / n, sum.Within5 / n, sum.MeanLoss / n}
}

// BestSingle returns the variant that loses least if it is always picked, and its score.
func BestSingle(samples []Sample) (best ozaki.Variant, score Score) {
	for place := range candidatesOf(samples) {
		if s := Rate(samples, func(int) ozaki.Variant { return Candidate(place) }); place == 0 || s.MeanLoss < score.MeanLoss {
			best, score = Candidate(place), s
		}
	}
	return best, score
}

// An Evaluation sets a forest beside the Single variant that is best in hindsight.
type Evaluation struct {
	Matrices           int
	Forest, BestSingle Score
	Single             ozaki.Variant
}

// Evaluate cross-validates: each sample is judged by a selector that has not seen it.
func (s *Selector) Evaluate() Evaluation {
	picks := make([]ozaki.Variant, len(s.samples))
	for training, heldOut := range model.Folds(s.samples, seed) {
		blind := New(training)
		for _, i := range heldOut {
			picks[i] = blind.Select(s.samples[i].Features)
		}
	}
	e := Evaluation{Matrices: len(s.samples), Forest: Rate(s.samples, func(i int) ozaki.Variant { return picks[i] })}
	e.Single, e.BestSingle = BestSingle(s.samples)
	return e
}
