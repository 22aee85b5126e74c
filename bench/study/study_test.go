package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idem/idem/internal/tune/node/training"
)

func TestResume(t *testing.T) {
	var steps []step
	for _, name := range []string{"one", "two", "three"} {
		steps = append(steps, step{name, func() (string, error) { return "new", nil }})
	}
	const finished = "one = old\r\ntwo = new\nthree = new\n"
	for before, complaint := range map[string]string{
		"one = old\r\n": "", "one = old\r\ntw": "", "one = old\r\ntwo = cu": "", finished: "",
		"one = old\nthree = old\n": "log:2: not from this study", "notes": "log:1:", finished + "four = old\n": "log:4:",
	} {
		path := filepath.Join(t.TempDir(), "log")
		if err := os.WriteFile(path, []byte(before), 0o644); err != nil {
			t.Fatal(err)
		}
		results, err := resume(path, steps, time.Now().Add(time.Hour))
		after, _ := os.ReadFile(path)
		if complaint == "" && (err != nil || !slices.Equal(results, []string{"old", "new", "new"}) || string(after) != finished) ||
			complaint != "" && (err == nil || !strings.Contains(err.Error(), complaint) || string(after) != before) {
			t.Errorf("%q became %q, with %q and %v", before, after, results, err)
		}
	}
}

func TestEachStudyMeasuresAndStopsOnItsBudget(t *testing.T) {
	for _, s := range []study{planeStudy(2), stencilStudy(2), fmmStudy(2), selectorStudy{2, 48}} {
		var out strings.Builder
		if err := run(s, filepath.Join(t.TempDir(), "log"), 0, &out); err != nil || !strings.HasPrefix(out.String(), "0 of ") {
			t.Errorf("got %q and %v", out.String(), err)
		}
		if result, err := s.steps()[0].measure(); err != nil || !regexp.MustCompile(`^[-+.e0-9 ]+$`).MatchString(result) {
			t.Errorf("got %q and %v", result, err)
		}
	}
}

func wantReport(t *testing.T, s study, results []string, patterns ...string) {
	t.Helper()
	var out strings.Builder
	if err := s.report(results, &out); err != nil {
		t.Fatal(err)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(out.String()) {
			t.Errorf("no %q in\n%s", pattern, out.String())
		}
	}
}

// With an analytical model that is right but for its scale, only the trees alone err.
func TestHybridReport(t *testing.T) {
	s := fmmStudy(1)
	s.percents, s.passes = []int{20}, 4
	var results []string
	for _, noise := range []float64{2.2, 1.1, 1, 2} {
		for _, c := range s.sample() {
			results = append(results, fmt.Sprint(1e-9*noise*c.analytical))
		}
	}
	wantReport(t, s, results, `64 of 165 configurations`, `53\.3% from one pass to the next, 10\.0% between`, `20% \(33\)\t0\.0 ± 0\.0(\t[1-9][^\t]+){3}\t0\.0 ± 0\.0\n`)
}

// The training products favour another variant than the held-out ones do.
func TestSelectorReport(t *testing.T) {
	const features = "64 0 1 0 0 3 3 "
	results := slices.Repeat([]string{features + "1 2 2 2 2 2 2 2 2 2"}, training.Matrices)
	results = append(results, slices.Repeat([]string{features + "1.04 2 2 2 2 2 2 2 2 1"}, 2*heldOutMatrices+largerMatrices)...)
	wantReport(t, selectorStudy{}, results, "the forest\t0.0%\t100.0%\t4.0%", "the rule\t100.0%", "always ozaki-batched\t100.0%\t100.0%\t0.0%")
}
