package selector

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/idem/idem/internal/engine/ozaki"
)

// invented returns samples where sparsity alone decides between two variants, and the size varies too.
func invented(count int) []Sample {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]Sample, count)
	for i := range samples {
		s := &samples[i]
		s.Features = ozaki.Features{Size: 100 + random.IntN(900), Sparsity: random.Float64(), Largest: 1, DenseSlices: 3, SlicesOfB: 3}
		s.Seconds = make([]float64, Candidates)
		for place := range s.Seconds {
			s.Seconds[place] = 1.5
		}
		s.Seconds[placeOf(winner(s.Features))] = 1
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
	s := New(invented(100))
	if got, want := s.Dropped(), slices.Delete(slices.Clone(FeatureNames), 1, 2); !slices.Equal(got, want) {
		t.Errorf("dropped %v, want %v", got, want)
	}
	for _, f := range []ozaki.Features{{Sparsity: 0.6}, {Sparsity: 0.8, Size: 1200, Largest: math.NaN()}} {
		if got := s.Select(f); got != winner(f) {
			t.Errorf("%+v: got %v", f, got)
		}
	}
	e := s.Evaluate()
	if single := e.BestSingle; e.Matrices != 100 || e.Forest.Fastest < 0.97 || e.Single != ozaki.Dense ||
		single.Within5 != single.Fastest || math.Abs(single.MeanLoss-0.5*(1-single.Fastest)) > 1e-12 || math.Abs(single.Fastest-0.7) > 0.1 {
		t.Errorf("got %+v", e)
	}
}

// Trees fit the noise in timings through any feature that varies, which then has SHAP values too.
func TestNoiseKeepsNoFeature(t *testing.T) {
	samples, random := invented(100), rand.New(rand.NewPCG(3, 4))
	for i := range samples {
		for place := range Candidates {
			samples[i].Seconds[place] *= 1 + 0.8*random.Float64()
		}
	}
	if dropped := New(samples).Dropped(); !slices.Contains(dropped, "size") || slices.Contains(dropped, "sparsity") {
		t.Errorf("dropped %v", dropped)
	}
}

func TestTheRuleServesBeyondTheSizesSeen(t *testing.T) {
	samples, huge := invented(100), ozaki.Features{Size: 1e6, Sparsity: 0.9, SparseSlices: 3}
	if got := New(samples).Select(huge); got != ozaki.CRSBlocked {
		t.Errorf("got %v", got)
	}
	samples[0].Features.Size = repeatingSize
	if got := New(samples).Select(huge); got != winner(huge) {
		t.Errorf("with a sample past a tile: got %v", got)
	}
}

// A forest fits labels that are pure noise, so only a blind evaluation finds it no better than chance.
func TestEvaluationIsBlind(t *testing.T) {
	samples, others := invented(60), invented(120)[60:]
	for i := range samples {
		samples[i].Features = others[i].Features
	}
	s := New(samples)
	if seen, blind := Rate(samples, func(i int) ozaki.Variant { return s.Select(samples[i].Features) }), s.Evaluate().Forest; blind.Fastest > seen.Fastest-0.1 {
		t.Errorf("seen %+v, blind %+v", seen, blind)
	}
}

func TestExplanation(t *testing.T) {
	s, f := withFeatures(invented(100), func(f int) bool { return f < 3 }), ozaki.Features{Size: 500, Sparsity: 0.95, Largest: 1}
	e := s.Explain(f)
	sum := e.Expected
	for _, effect := range e.Effects {
		sum += effect.SHAP
	}
	if first := e.Effects[0]; e.Ranking[0].Variant != s.Select(f) || math.Abs(sum-e.Ranking[0].Score) > 1e-12 ||
		first.Name != "sparsity" || first.Value != 0.95 || first.SHAP < 0.5 || first.LIME.Weight < 0.5 || e.Effects[2].SHAP != 0 {
		t.Errorf("got %+v", e)
	}
	swarms := s.Beeswarms()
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
	s := New(slices.Repeat(invented(1), FewestSamples))
	if e := s.Explain(ozaki.Features{}); len(s.Dropped()) != len(FeatureNames) || e.Ranking[0] != (Rank{winner(s.samples[0].Features), 1}) {
		t.Errorf("dropped %v, and explained %+v", s.Dropped(), e)
	}
}

func saved(t testing.TB, s *Selector) string {
	text, err := yaml.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSavingChangesNothing(t *testing.T) {
	s, f := New(invented(40)), ozaki.Features{Sparsity: 0.69}
	for _, text := range []string{saved(t, s), strings.ReplaceAll(saved(t, s), "\n", "\r\n\r\n")} {
		var loaded Selector
		if err := yaml.Unmarshal([]byte(text), &loaded); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(loaded.samples, s.samples) || !reflect.DeepEqual(loaded.Explain(f), s.Explain(f)) {
			t.Errorf("changed by saving as\n%s", text)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	text := saved(t, New(invented(FewestSamples)))
	lastRow := text[strings.LastIndex(text[:len(text)-1], "\n")+1:]
	for _, c := range [][3]string{
		{"version: 1", "version: 2", "the version is 2"}, {"largest,", "large,", `"large" is not a feature`},
		{"ozaki-dense", "ozaki-gpu", "do not start with the names"}, {" 1.5 ", " ", "sample 1: want 17 numbers, not 16"},
		{" 1.5 ", " NaN ", `cannot be "NaN"`}, {" 1.5 ", " 0 ", `cannot be "0"`}, {lastRow, "", "not 7"},
		{lastRow, strings.Repeat(lastRow, MostSamples), "not 407"},
	} {
		if err := yaml.Unmarshal([]byte(strings.Replace(text, c[0], c[1], 1)), new(Selector)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzStored(f *testing.F) {
	f.Add(saved(f, New(invented(FewestSamples))))
	f.Fuzz(func(t *testing.T, text string) {
		var s *Selector
		if yaml.Unmarshal([]byte(text), &s) == nil && s != nil {
			if v := s.Select(ozaki.Features{}); v <= ozaki.Auto || v >= ozaki.CPUVariants {
				t.Errorf("selected %d", v)
			}
		}
	})
}
