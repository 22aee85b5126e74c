package node

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/tune/search"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newJob returns a job with no meter, and all that it will have said.
func newJob(t *testing.T, c Config) (Job, *strings.Builder) {
	set, err := kernel.Default()
	must(t, err)
	said := new(strings.Builder)
	say := func(line string) { said.WriteString(line + "\n") }
	c.Meter = "none"
	return Job{Config: c, Kernels: set, CPUs: 2, Tell: say, Warn: say}, said
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.4000s", part, text)
		}
	}
}

func TestRandomPointsKeepTheBitsAndFitAProfile(t *testing.T) {
	job, _ := newJob(t, Config{GEMMSizes: []int{30, 110}, LUSizes: []int{70, 71, 130}})
	job.CPUs = 4
	tn, err := newTuner(job)
	must(t, err)
	tn.makeKnobs()
	for i, k := range tn.knobs {
		job.Seed = uint64(i)
		series, err := tn.bench.Race(t.Context(), tn.contest(k.workload, job.Draw()), "", []search.Point{{1}}, 1)
		must(t, err)
		if series[0][0].Failure != "" {
			t.Errorf("%s: %s", k.name(), series[0][0].Failure)
		}
		var alone kernel.Tuning
		k.choose(&alone, k.baseline)
		if strings.Fields(alone.Settings()[0].Name)[0] != k.setting {
			t.Errorf("%s sets %v", k.name(), alone.Settings())
		}
	}
}

// pretend returns a knob for the block of exact-lu or the slice cost, whose workload's time and result are formulas.
func pretend(setting string, under []string, seconds func(kernel.Tuning) float64, result func(kernel.Tuning) byte) *knob {
	w := workload{name: setting + "'s work", seconds: 1e-6, open: func() run {
		return func(_ context.Context, o engine.Options) (float64, [][]byte, error) {
			return seconds(o.Kernels.Tuning), [][]byte{{result(o.Kernels.Tuning)}}, nil
		}
	}}
	k := numberKnob(w, "value", func(t *kernel.Tuning, value int) {
		if setting == "slice-cost" {
			t.SliceCost = value
		} else {
			t.ExactLU = []kernel.Ranged[kernel.Panel]{{Sizes: kernel.Sizes{To: 9}, Choice: kernel.Panel{Block: value}}}
		}
	}, 1, 2, 3, 4)
	k.family = family{setting: setting, under: under}
	return k
}

func searchKnobs(t *testing.T, knobs ...*knob) (*tuner, string) {
	job, said := newJob(t, Config{})
	tn, err := newTuner(job)
	must(t, err)
	tn.knobs, tn.bench.Observers = knobs, nil
	must(t, tn.searchKnobs(t.Context(), math.MaxFloat32))
	must(t, tn.retimeAll(t.Context(), math.MaxFloat32))
	return tn, said.String()
}

func fasterWithCost(t kernel.Tuning) float64 { return 1 - float64(t.SliceCost)/10 }
func sameResult(kernel.Tuning) byte          { return 0 }

func TestOtherBitsCannotWin(t *testing.T) {
	tn, said := searchKnobs(t, pretend("slice-cost", nil, fasterWithCost, func(t kernel.Tuning) byte { return byte(t.SliceCost / 4) }))
	wantText(t, said, "value 4 is ruled out: its result differs", "value 3; it takes 0.700")
	if tn.profile.Tuning.SliceCost != 3 {
		t.Errorf("chose %+v", tn.profile.Tuning)
	}
	path := filepath.Join(t.TempDir(), "report.html")
	tn.Parts = []string{}
	must(t, tn.report("", "").Save(path))
	report, _ := os.ReadFile(path)
	wantText(t, string(report), "1.429 (1.429 to 1.429)", "ruled out", "Search history", "Predicted against measured")
}

func TestAWinnerThatHarmsOtherWorkIsWithdrawn(t *testing.T) {
	harmed := func(t kernel.Tuning) float64 { return 1 + float64(t.SliceCost) }
	tn, said := searchKnobs(t, pretend("slice-cost", nil, fasterWithCost, sameResult), pretend("exact-lu", []string{"slice-cost"}, harmed, sameResult))
	wantText(t, said, "value 4 won, but was withdrawn, since exact-lu's work then took 5.000")
	if settings := tn.profile.Tuning.Settings(); settings != nil {
		t.Errorf("kept %v", settings)
	}
}

func TestAKilledTuningResumes(t *testing.T) {
	job, said := newJob(t, Config{Budget: 15 * time.Second, Parts: []string{"exact-lu", "ordered-lu"}, GEMMSizes: []int{16}, LUSizes: []int{64}})
	folder := t.TempDir()
	path := filepath.Join(folder, "node.yaml")
	ctx, kill := context.WithCancel(t.Context())
	killed := job
	killed.Tell = func(line string) {
		job.Tell(line)
		if strings.HasPrefix(line, "exact-lu") {
			kill()
		}
	}
	if _, err := killed.Run(ctx, path); !errors.Is(err, context.Canceled) {
		t.Fatal(err, said)
	}
	before, _ := os.ReadFile(filepath.Join(folder, "node.jsonl"))
	_, err := job.Run(t.Context(), path)
	must(t, err)
	after, _ := os.ReadFile(filepath.Join(folder, "node.jsonl"))
	wantText(t, said.String(), "resuming after")
	if !strings.HasPrefix(string(after), string(before)) || strings.Count(string(after), `"exact-lu`) != strings.Count(string(before), `"exact-lu`) {
		t.Errorf("the log went from\n%s\nto\n%s", before, after)
	}
	_, err = profile.Open(path, job.Kernels)
	must(t, err)
}

func TestEstimatesAreMarked(t *testing.T) {
	job, said := newJob(t, Config{Budget: 2 * time.Second, Parts: []string{"exact-lu"}, LUSizes: []int{64}, Aim: search.Aim{MaxEnergyRatio: 0.01, CoreWatts: 5, IdleWatts: 9}})
	folder := t.TempDir()
	outcome, err := job.Run(t.Context(), filepath.Join(folder, "node.yaml"))
	must(t, err)
	wantText(t, outcome.Missed, "estimated energy")
	log, _ := os.ReadFile(filepath.Join(folder, "node.jsonl"))
	report, _ := os.ReadFile(filepath.Join(folder, "node.html"))
	wantText(t, said.String(), "energy is estimated")
	wantText(t, string(report), "estimated by a power model", "estimated energy")
	if n := strings.Count(string(log), `"joules"`); n == 0 || n != strings.Count(string(log), `"joules_estimated":true`) {
		t.Errorf("the log holds\n%s", log)
	}
}

func TestEachSizeLiesInItsOwnRange(t *testing.T) {
	sizes := []int{16, 17, 18, 100, 300, 5000}
	for i, size := range sizes {
		for j := range sizes {
			if r := around(sizes, j, 2); (r.From <= size && size < r.To) != (i == j) {
				t.Errorf("%d, and the range of %d, %v", size, sizes[j], r)
			}
		}
	}
}

func TestConfig(t *testing.T) {
	load := func(text string) (Config, error) {
		path := filepath.Join(t.TempDir(), "c")
		must(t, os.WriteFile(path, []byte("version: 1\n"+text), 0o644))
		return LoadConfig(path)
	}
	got, err := load("Budget: 90 S\r\nparts: [Selector, threads]\ngemm-sizes: 600, 200 600\nlu-sizes:\n  - 300\nmax-energy-ratio: 0.9D0\nsearch: exhaustive")
	want := Config{
		Budget: 90 * time.Second, Parts: []string{"selector", "threads"}, GEMMSizes: []int{200, 600}, LUSizes: []int{300},
		Exhaustive: true, Aim: search.Aim{MaxEnergyRatio: 0.9},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	shipped, err := LoadConfig("../../../configs/tune.yaml")
	if err != nil || !reflect.DeepEqual(shipped, Config{Budget: DefaultBudget, Aim: search.Aim{Objective: search.Time, Meter: "auto"}}) {
		t.Errorf("the shipped config gives %+v, %v", shipped, err)
	}
	for _, line := range []string{
		"budget: 60", "budget: -1s", "budget: [1s]", "parts: tiles", "parts: ','", "parts: []", "gemm-sizes: 3", "lu-sizes: [[100]]", "lu-sizes: 1e3",
		"search: fast", "seed: -1", "objective: speed", "meter: ipmi", "max-energy-ratio: 10%", "max-energy-ratio: 0", "idle-watts: inf",
	} {
		key, _, _ := strings.Cut(line, ":")
		if _, err := load(line); err == nil || !strings.Contains(err.Error(), "c:2: ") || !strings.Contains(err.Error(), key) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
