package forest

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// examplesOf draws features from a few levels in [0, 1), so that there are ties.
func examplesOf(count, features int, seed uint64, truth func(x []float64) []float64) []Example {
	random, examples := Random(seed), make([]Example, count)
	for i := range examples {
		x := make([]float64, features)
		for f := range x {
			x[f] = float64(random.IntN(16)) / 16
		}
		examples[i] = Example{x, truth(x)}
	}
	return examples
}

func tangled(x []float64) []float64 {
	return []float64{floats.Prod(x) + math.Sin(5*x[0]), floats.Max(x) - x[len(x)-1]}
}

func TestATreeFindsTheBestCut(t *testing.T) {
	examples := []Example{
		{[]float64{5, 1}, []float64{10}}, {[]float64{1, 2}, []float64{11}}, {[]float64{4, 3}, []float64{10}},
		{[]float64{2, 7}, []float64{20}}, {[]float64{6, 8}, []float64{21}},
	}
	root := Method{MinLeaf: 2}.Fit(examples, 1).Trees[0]
	if root.Split != (Split{1, 5}) || !root.Below.IsLeaf() || root.Below.Examples != 3 || root.Above.Mean[0] != 20.5 {
		t.Errorf("got %+v, with %+v and %+v", root, root.Below, root.Above)
	}
}

func TestUnbaggedTreesReproduceTheirExamples(t *testing.T) {
	examples := examplesOf(100, 3, 1, tangled)
	for _, x := range []float64{1, math.Nextafter(1, 2), -math.MaxFloat64, math.MaxFloat64} {
		examples = append(examples, Example{[]float64{x, 0, 0}, []float64{float64(len(examples)), 0}})
	}
	for _, m := range []Method{{}, ExtraTrees(4)} {
		f := m.Fit(examples, 1)
		for _, e := range examples {
			if got := f.Predict(e.X); !floats.EqualApprox(got, e.Y, 1e-14) {
				t.Fatalf("%+v: %v gives %v, want %v", m, e.X, got, e.Y)
			}
		}
	}
}

func TestEnsemblesBeatOneTree(t *testing.T) {
	smooth := func(x []float64) []float64 { return []float64{1 + floats.Sum(x)} }
	errorOf := func(m Method) float64 {
		f := m.Fit(examplesOf(150, 4, 1, smooth), 1)
		var percent float64
		for _, e := range examplesOf(300, 4, 2, smooth) {
			percent += math.Abs(f.Predict(e.X)[0]/e.Y[0]-1) / 3
		}
		return percent
	}
	for _, m := range []Method{{Trees: 40, Bagging: true}, RandomForest(40, 2), ExtraTrees(40)} {
		if got, alone := errorOf(m), errorOf(Method{}); got > 0.75*alone {
			t.Errorf("%+v errs by %.1f%%, and one tree by %.1f%%", m, got, alone)
		}
	}
}

func TestTheSeedDecides(t *testing.T) {
	examples, x := examplesOf(60, 4, 1, tangled), []float64{0.3, 0.4, 0.55, 0.7}
	for _, m := range []Method{RandomForest(8, 2), ExtraTrees(8)} {
		first := m.Fit(examples, 1).Predict(x)
		if !slices.Equal(first, m.Fit(examples, 1).Predict(x)) || slices.Equal(first, m.Fit(examples, 2).Predict(x)) {
			t.Errorf("%+v does not follow its seed", m)
		}
	}
}
