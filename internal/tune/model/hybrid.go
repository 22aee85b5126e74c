// Package model learns from timings, by the hybrid of an analytical model and extra trees, and explains
// a forest by SHAP and LIME. Whatever is random follows a seed, so the same data give the same model.
package model

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/idem/idem/internal/setup/forest"
)

// A Timing is the measured time of a configuration X, beside an analytical model's. Both are positive.
type Timing struct {
	X                   []float64
	Analytical, Seconds float64
}

// Hybrid stacks an analytical prediction into bagged extra trees. The trees take it as one
// more feature and learn the logarithm of the factor by which it errs, so its scale does not matter.
type Hybrid struct{ forest *forest.Forest }

const hybridTrees = 100

// FitHybrid learns from at least one timing.
func FitHybrid(timings []Timing, seed uint64) *Hybrid {
	examples := make([]forest.Example, len(timings))
	for i, t := range timings {
		examples[i] = forest.Example{X: stacked(t.X, t.Analytical), Y: []float64{math.Log(t.Seconds / t.Analytical)}}
	}
	method := forest.ExtraTrees(hybridTrees)
	method.Bagging = true
	return &Hybrid{method.Fit(examples, seed)}
}

func stacked(x []float64, analytical float64) []float64 {
	return append(slices.Clip(x), math.Log(analytical))
}

// Predict returns the seconds that x takes. It averages the middle half of the trees, so
// that a disturbed timing, which only some of them lead to, has little effect.
func (h *Hybrid) Predict(x []float64, analytical float64) float64 {
	logs := h.logFactors(x, analytical)
	slices.Sort(logs)
	return analytical * math.Exp(stat.Mean(logs[len(logs)/4:3*len(logs)/4], nil))
}

// Spread returns the standard deviation among the trees of the logarithm of the prediction.
func (h *Hybrid) Spread(x []float64, analytical float64) float64 {
	return stat.StdDev(h.logFactors(x, analytical), nil)
}

func (h *Hybrid) logFactors(x []float64, analytical float64) []float64 {
	x, logs := stacked(x, analytical), make([]float64, len(h.forest.Trees))
	for i, root := range h.forest.Trees {
		logs[i] = root.LeafOf(x).Mean[0]
	}
	return logs
}

// CrossPredict returns for each timing the prediction of a hybrid that has not seen it.
// A lone timing gets the analytical one.
func CrossPredict(timings []Timing, seed uint64) []float64 {
	if len(timings) == 1 {
		return []float64{timings[0].Analytical}
	}
	predicted := make([]float64, len(timings))
	for training, heldOut := range Folds(timings, seed) {
		h := FitHybrid(training, seed)
		for _, i := range heldOut {
			predicted[i] = h.Predict(timings[i].X, timings[i].Analytical)
		}
	}
	return predicted
}

// Folds deals the items at random into up to ten folds. For each it yields the other items,
// and its own indices.
func Folds[T any](items []T, seed uint64) iter.Seq2[[]T, []int] {
	return func(yield func([]T, []int) bool) {
		order, folds := forest.Random(seed).Perm(len(items)), min(10, len(items))
		for fold := range folds {
			from, to := len(items)*fold/folds, len(items)*(fold+1)/folds
			var training []T
			for _, i := range slices.Concat(order[:from], order[to:]) {
				training = append(training, items[i])
			}
			if !yield(training, order[from:to]) {
				return
			}
		}
	}
}

// MAPE returns the mean absolute percentage error.
func MAPE(predicted, measured []float64) float64 {
	var sum float64
	for i, truth := range measured {
		sum += math.Abs(predicted[i]/truth - 1)
	}
	return 100 * sum / float64(len(measured))
}
