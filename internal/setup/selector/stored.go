package selector

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/engine/ozaki"
)

const version = 1

// stored is a selector in a profile. The samples are a tenth the size of their forest, and
// cannot describe a malformed tree. They are a table in one string, which is quick to load.
type stored struct {
	Version int      `yaml:"version"`
	Dropped []string `yaml:"dropped,flow"`
	Always  string   `yaml:"always,omitempty"`
	Samples string   `yaml:"samples"`
}

// columns names the features, then the variants whose seconds follow.
func columns(candidates int) []string {
	names := slices.Clone(FeatureNames)
	for place := range candidates {
		names = append(names, Candidate(place).String())
	}
	return names
}

// MarshalYAML implements yaml.Marshaler.
func (s *Selector) MarshalYAML() (any, error) {
	lines := []string{strings.Join(columns(s.candidates()), " ")}
	for _, sample := range s.samples {
		lines = append(lines, sample.String())
	}
	form := stored{Version: version, Dropped: s.Dropped(), Samples: strings.Join(lines, "\n") + "\n"}
	if s.always != ozaki.Auto {
		form.Always = s.always.String()
	}
	return form, nil
}

// UnmarshalYAML implements the form of yaml's unmarshaler that keeps a decoder's refusal of unknown keys.
func (s *Selector) UnmarshalYAML(decode func(any) error) error {
	var form stored
	if err := decode(&form); err != nil {
		return err
	}
	samples, err := form.check()
	if err != nil {
		return fmt.Errorf("selector: %w", err)
	}
	*s = *New(samples, form.Dropped)
	if form.Always == "" {
		return nil
	}
	place := slices.Index(columns(s.candidates())[len(FeatureNames):], form.Always)
	if place < 0 {
		return fmt.Errorf("selector: %.40q is none of its variants", form.Always)
	}
	s.always = Candidate(place)
	return nil
}

func (form stored) check() (samples []Sample, err error) {
	if form.Version != version {
		return nil, fmt.Errorf("the version is %d, and this idem reads %d", form.Version, version)
	}
	for _, name := range form.Dropped {
		if !slices.Contains(FeatureNames, name) {
			return nil, fmt.Errorf("%.40q is not a feature", name)
		}
	}
	header, rows, _ := strings.Cut(strings.TrimSpace(form.Samples), "\n")
	names := strings.Fields(header)
	if !slices.Equal(names, columns(Candidates)) && !slices.Equal(names, columns(GPUCandidates)) {
		return nil, errors.New("the samples do not start with the names of the features and variants")
	}
	for row := range strings.Lines(rows) {
		if strings.TrimSpace(row) == "" {
			continue
		}
		sample, err := ParseSample(row, len(names)-len(FeatureNames))
		if err != nil {
			return nil, fmt.Errorf("sample %d: %w", len(samples)+1, err)
		}
		samples = append(samples, sample)
	}
	if len(samples) < FewestSamples || len(samples) > MostSamples {
		return nil, fmt.Errorf("want from %d to %d samples, not %d", FewestSamples, MostSamples, len(samples))
	}
	return samples, nil
}

// String returns the features and the seconds, to four digits.
func (s Sample) String() string {
	var words []string
	for _, value := range append(Values(s.Features), s.Seconds...) {
		words = append(words, strconv.FormatFloat(value, 'g', 4, 64))
	}
	return strings.Join(words, " ")
}

// ParseSample is the inverse of String.
func ParseSample(row string, candidates int) (Sample, error) {
	words, v := strings.Fields(row), make([]float64, len(FeatureNames)+candidates)
	if len(words) != len(v) {
		return Sample{}, fmt.Errorf("want %d numbers, not %d", len(v), len(words))
	}
	for i, word := range words {
		value, err := parse.Between(word, 0, math.MaxFloat64)
		if err != nil || (value == 0 && i >= len(FeatureNames)) {
			return Sample{}, fmt.Errorf("%s cannot be %.40q", columns(candidates)[i], word)
		}
		v[i] = value
	}
	count := func(x float64) int { return int(min(x, math.MaxInt32)) }
	return Sample{
		Features: ozaki.Features{
			Size: count(v[0]), Sparsity: v[1], Largest: v[2], Smallest: v[3], SparseSlices: count(v[4]), DenseSlices: count(v[5]), SlicesOfB: count(v[6]),
		},
		Seconds: v[len(FeatureNames):],
	}, nil
}

// AsStored rounds a sample, so that saving a selector does not change it.
func (s Sample) AsStored() Sample {
	if rounded, err := ParseSample(s.String(), len(s.Seconds)); err == nil {
		return rounded
	}
	return s
}
