package model

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/idem/idem/internal/setup/forest"
)

// examplesOf draws features from a few levels in [0, 1), so that there are ties.
func examplesOf(count, features int, seed uint64, truth func(x []float64) []float64) []forest.Example {
	random, examples := forest.Random(seed), make([]forest.Example, count)
	for i := range examples {
		x := make([]float64, features)
		for f := range x {
			x[f] = float64(random.IntN(16)) / 16
		}
		examples[i] = forest.Example{X: x, Y: truth(x)}
	}
	return examples
}

func tangled(x []float64) []float64 {
	return []float64{floats.Prod(x) + math.Sin(5*x[0]), floats.Max(x) - x[len(x)-1]}
}

var methods = map[string]forest.Method{
	"tree": {}, "bagging": {Trees: 8, Bagging: true}, "random forest": forest.RandomForest(8, 2), "extra trees": forest.ExtraTrees(8),
	"large leaves": {Trees: 3, Bagging: true, RandomCuts: true, MinLeaf: 4},
}

// worth is a tree's output when only the features in a coalition are known.
func worth(n *forest.Node, x []float64, coalition uint, output int) float64 {
	switch {
	case n.IsLeaf():
		return n.Mean[output]
	case coalition>>n.Feature&1 == 1:
		return worth(n.Next(x), x, coalition, output)
	}
	below, above := worth(n.Below, x, coalition, output), worth(n.Above, x, coalition, output)
	return (below*float64(n.Below.Examples) + above*float64(n.Above.Examples)) / float64(n.Examples)
}

func shapleyByDefinition(f *forest.Forest, x []float64, output int) []float64 {
	values := make([]float64, len(x))
	for i := range x {
		for coalition := range uint(1) << len(x) {
			if coalition>>i&1 == 1 {
				continue
			}
			ways := len(f.Trees) * len(x) * combin.Binomial(len(x)-1, bits.OnesCount(coalition))
			for _, root := range f.Trees {
				values[i] += (worth(root, x, coalition|1<<i, output) - worth(root, x, coalition, output)) / float64(ways)
			}
		}
	}
	return values
}

func TestSHAPIsShapleyAndSumsToThePrediction(t *testing.T) {
	for name, m := range methods {
		for features := 1; features <= 7; features++ {
			f := m.Fit(examplesOf(60, features, uint64(features), tangled), 1)
			points := examplesOf(3, features, 99, tangled)
			points[0].X[0] = math.NaN()
			for _, e := range points {
				for output, got := range SHAP(f, e.X) {
					if want := shapleyByDefinition(f, e.X, output); !floats.EqualApprox(got, want, 1e-13) {
						t.Fatalf("%s at %v: got %v, want %v", name, e.X, got, want)
					}
					if gap := f.Expected()[output] + floats.Sum(got) - f.Predict(e.X)[output]; !(math.Abs(gap) < 1e-13) {
						t.Fatalf("%s at %v: the sum is off by %g", name, e.X, gap)
					}
				}
			}
		}
	}
}

func TestLIMERecoversSteps(t *testing.T) {
	var examples []forest.Example
	for i := range 8 {
		examples = append(examples, forest.Example{X: []float64{float64(i), float64(i), float64(i), 1}})
	}
	steps := func(x []float64) (y float64) {
		if x[0] <= 1 {
			y += 3
		}
		if !(x[1] <= 5) {
			y -= 2
		}
		return 7 + y
	}
	s, inf := LIME(steps, []float64{0, math.NaN(), 3, 1}, examples, 1), math.Inf(1)
	for f, want := range []Term{{-inf, 1, 3}, {5, inf, -2}, {1, 3, 0}, {-inf, 1, 0}} {
		if got := s.Terms[f]; got.Above != want.Above || got.AtMost != want.AtMost || !(math.Abs(got.Weight-want.Weight) < 0.01) {
			t.Errorf("feature %d: got %v, want %v", f, got, want)
		}
	}
	if !(math.Abs(s.Intercept-7) < 0.01 && s.Fit > 0.999) {
		t.Errorf("got the intercept %v and R² %v", s.Intercept, s.Fit)
	}
}

// The analytical model knows the cubic growth, but neither the scale nor a slow setting.
func TestHybridCorrectsAnAnalyticalModel(t *testing.T) {
	var timings []Timing
	var measured []float64
	for n := 10.0; n < 1000; n *= 1.2 {
		for _, slowdown := range []float64{1, 2} {
			timings = append(timings, Timing{[]float64{n, slowdown}, n * n * n, 1e-9 * n * n * n * slowdown})
			measured = append(measured, timings[len(timings)-1].Seconds)
		}
	}
	if got := MAPE(CrossPredict(timings, 1), measured); got > 1 {
		t.Errorf("held out, the hybrid errs by %.1f%%", got)
	}
	h := FitHybrid(timings, 1)
	if got := h.Predict([]float64{1e4, 2}, 1e12); math.Abs(got/2000-1) > 0.01 {
		t.Errorf("far beyond the timings: got %v s, want 2000", got)
	}
	if known, unknown := h.Spread([]float64{100, 2}, 1e6), h.Spread([]float64{100, 1.5}, 1e6); known > 0.01 || unknown < 0.3 {
		t.Errorf("the spread is %v at a measured setting, and %v between two", known, unknown)
	}
}

func TestFoldsHoldOutEachItemOnce(t *testing.T) {
	items := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
	var all []int
	for training, heldOut := range Folds(items, 1) {
		all = append(all, heldOut...)
		if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(training, heldOut))), items) {
			t.Fatalf("%v and %v are not a partition", training, heldOut)
		}
	}
	slices.Sort(all)
	if !slices.Equal(all, items) {
		t.Errorf("held out %v", all)
	}
}
