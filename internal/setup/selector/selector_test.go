package selector

import (
	"math/rand/v2"
	"reflect"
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
		s.Seconds[PlaceOf(winner(s.Features))] = 1
	}
	return samples
}

var dropped = []string{"size", "largest", "smallest"}

func winner(f ozaki.Features) ozaki.Variant {
	if f.Sparsity > 0.7 {
		return ozaki.ELLMulti
	}
	return ozaki.Dense
}

func TestTheRuleServesBeyondTheSizesSeen(t *testing.T) {
	samples, huge := invented(100), ozaki.Features{Size: 1e6, Sparsity: 0.9, SparseSlices: 3}
	if got := New(samples, dropped).Select(huge); got != ozaki.CRSBlocked {
		t.Errorf("got %v", got)
	}
	samples[0].Features.Size = repeatingSize
	if got := New(samples, dropped).Select(huge); got != winner(huge) {
		t.Errorf("with a sample past a tile: got %v", got)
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
	samples := invented(40)
	for i := range samples {
		samples[i] = samples[i].AsStored()
	}
	learned, sparse := New(samples, dropped), ozaki.Features{Sparsity: 0.9}
	for s, want := range map[*Selector]ozaki.Variant{learned: winner(sparse), learned.WithFixed(ozaki.CRSMulti): ozaki.CRSMulti} {
		for _, text := range []string{saved(t, s), strings.ReplaceAll(saved(t, s), "\n", "\r\n\r\n")} {
			var loaded Selector
			if err := yaml.Unmarshal([]byte(text), &loaded); err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(loaded.samples, samples) || !reflect.DeepEqual(loaded.Forest(), s.Forest()) || loaded.Select(sparse) != want {
				t.Errorf("changed by saving as\n%s", text)
			}
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	text := saved(t, New(invented(FewestSamples), dropped))
	lastRow := text[strings.LastIndex(text[:len(text)-1], "\n")+1:]
	for _, c := range [][3]string{
		{"version: 1", "version: 2", "the version is 2"}, {"largest,", "large,", `"large" is not a feature`},
		{"ozaki-dense", "ozaki-gpu", "do not start with the names"}, {" 1.5 ", " ", "sample 1: want 17 numbers, not 16"},
		{" 1.5 ", " NaN ", `cannot be "NaN"`}, {" 1.5 ", " 0 ", `cannot be "0"`}, {lastRow, "", "not 7"},
		{"samples:", "always: size\nsamples:", `"size" is none of its variants`}, {lastRow, strings.Repeat(lastRow, MostSamples), "not 407"},
	} {
		if err := yaml.Unmarshal([]byte(strings.Replace(text, c[0], c[1], 1)), new(Selector)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzStored(f *testing.F) {
	f.Add(saved(f, New(invented(FewestSamples), dropped)))
	f.Fuzz(func(t *testing.T, text string) {
		var s *Selector
		if yaml.Unmarshal([]byte(text), &s) == nil && s != nil {
			if v := s.Select(ozaki.Features{}); v <= ozaki.Auto || v >= Candidate(s.candidates()) {
				t.Errorf("selected %d", v)
			}
		}
	})
}
