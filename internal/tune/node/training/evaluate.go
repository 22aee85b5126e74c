package training

import (
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/model"
)

// A Score rates a way to pick variants: the shares of products where it picks the
// fastest and one within 5% of it, and the mean share of time that it loses.
type Score struct{ Fastest, Within5, MeanLoss float64 }

// Rate returns the score of picking, for sample i, pick(i).
func Rate(samples []selector.Sample, pick func(i int) ozaki.Variant) Score {
	var sum Score
	for i := range samples {
		loss := samples[i].Loss(pick(i))
		sum.MeanLoss += loss
		if loss == 0 {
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
func BestSingle(samples []selector.Sample) (best ozaki.Variant, score Score) {
	if len(samples) == 0 {
		return best, score
	}
	for place := range samples[0].Seconds {
		s := Rate(samples, func(int) ozaki.Variant { return selector.Candidate(place) })
		if place == 0 || s.MeanLoss < score.MeanLoss {
			best, score = selector.Candidate(place), s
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

// ForestLoses reports whether it costs more time than always taking the Single variant.
func (e Evaluation) ForestLoses() bool { return e.Forest.MeanLoss > e.BestSingle.MeanLoss }

// Evaluate cross-validates: each sample is judged by a selector that has not seen it.
func Evaluate(s *selector.Selector) Evaluation {
	picks := make([]ozaki.Variant, len(s.Samples()))
	for training, heldOut := range model.Folds(s.Samples(), seed) {
		blind := Fit(training)
		for _, i := range heldOut {
			picks[i] = blind.Select(s.Samples()[i].Features)
		}
	}
	e := Evaluation{Matrices: len(s.Samples()), Forest: Rate(s.Samples(), func(i int) ozaki.Variant { return picks[i] })}
	e.Single, e.BestSingle = BestSingle(s.Samples())
	return e
}
