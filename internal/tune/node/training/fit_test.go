package training

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/setup/selector"
)

// invented returns samples where sparsity alone decides between two variants, and the size varies too.
func invented(count int) []selector.Sample {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]selector.Sample, count)
	for i := range samples {
		s := &samples[i]
		s.Features = ozaki.Features{Size: 100 + random.IntN(900), Sparsity: random.Float64(), Largest: 1, DenseSlices: 3, SlicesOfB: 3}
		s.Seconds = make([]float64, selector.Candidates)
		for place := range s.Seconds {
			s.Seconds[place] = 1.5
		}
		s.Seconds[selector.PlaceOf(winner(s.Features))] = 1
	}
	return samples
}

func winner(f ozaki.Features) ozaki.Variant {
	if f.Sparsity > 0.7 {
		return ozaki.ELLMulti
	}
	return ozaki.Dense
}

func TestLearnsAndDropsWhatHasNoEffect(t *testing.T) {
	s := Fit(invented(100))
	if got, want := s.Dropped(), slices.Delete(slices.Clone(selector.FeatureNames), 1, 2); !slices.Equal(got, want) {
		t.Errorf("dropped %v, want %v", got, want)
	}
	for _, f := range []ozaki.Features{{Sparsity: 0.6}, {Sparsity: 0.8, Size: 1200, Largest: math.NaN()}} {
		if got := s.Select(f); got != winner(f) {
			t.Errorf("%+v: got %v", f, got)
		}
	}
	e := Evaluate(s)
	if single := e.BestSingle; e.Matrices != 100 || e.ForestLoses() || e.Forest.Fastest < 0.97 || e.Single != ozaki.Dense ||
		single.Within5 != single.Fastest || math.Abs(single.MeanLoss-0.5*(1-single.Fastest)) > 1e-12 || math.Abs(single.Fastest-0.7) > 0.1 {
		t.Errorf("got %+v", e)
	}
}

// Trees fit the noise in timings through any feature that varies, which then has SHAP values too.
func TestNoiseKeepsNoFeature(t *testing.T) {
	samples, random := invented(100), rand.New(rand.NewPCG(3, 4))
	for i := range samples {
		for place := range selector.Candidates {
			samples[i].Seconds[place] *= 1 + 0.8*random.Float64()
		}
	}
	if dropped := Fit(samples).Dropped(); !slices.Contains(dropped, "size") || slices.Contains(dropped, "sparsity") {
		t.Errorf("dropped %v", dropped)
	}
}

// A forest fits labels that are pure noise, so only a blind evaluation finds it no better than chance.
func TestEvaluationIsBlind(t *testing.T) {
	samples, others := invented(60), invented(120)[60:]
	for i := range samples {
		samples[i].Features = others[i].Features
	}
	s := Fit(samples)
	if seen, blind := Rate(samples, func(i int) ozaki.Variant { return s.Select(samples[i].Features) }), Evaluate(s).Forest; blind.Fastest > seen.Fastest-0.1 {
		t.Errorf("seen %+v, blind %+v", seen, blind)
	}
}

func TestExplanation(t *testing.T) {
	s, f := selector.New(invented(100), selector.FeatureNames[3:]), ozaki.Features{Size: 500, Sparsity: 0.95, Largest: 1}
	e := Explain(s, f)
	sum := e.Expected
	for _, effect := range e.Effects {
		sum += effect.SHAP
	}
	if first := e.Effects[0]; e.Ranking[0].Variant != s.Select(f) || math.Abs(sum-e.Ranking[0].Score) > 1e-12 ||
		first.Name != "sparsity" || first.Value != 0.95 || first.SHAP < 0.5 || first.LIME.Weight < 0.5 || e.Effects[2].SHAP != 0 {
		t.Errorf("got %+v", e)
	}
	swarms := Beeswarms(s)
	if len(swarms) != 2 || swarms[1].Variant != ozaki.ELLMulti || swarms[1].Features[0].Name != "sparsity" {
		t.Fatalf("got %+v", swarms)
	}
	for i, sparsity := range swarms[1].Features[0].Values {
		if value := swarms[1].Features[0].SHAP[i]; math.Abs(sparsity-0.7) > 0.05 && (value > 0) != (sparsity > 0.7) {
			t.Errorf("a sparsity of %v has the SHAP value %v", sparsity, value)
		}
	}
}

func TestWithNothingToLearn(t *testing.T) {
	s := Fit(slices.Repeat(invented(1), selector.FewestSamples))
	if e := Explain(s, ozaki.Features{}); len(s.Dropped()) != len(selector.FeatureNames) || e.Ranking[0] != (Rank{winner(s.Samples()[0].Features), 1}) {
		t.Errorf("dropped %v, and explained %+v", s.Dropped(), e)
	}
}
