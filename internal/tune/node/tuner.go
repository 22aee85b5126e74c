// Package node tunes idem for the node that it runs on, and leaves a profile, a log and a report.
//
// A new kind of setting joins [families], and a new step of the tuning joins [stages].
package node

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/report"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/setup/selftest"
	"github.com/idem/idem/internal/tune/cost"
	"github.com/idem/idem/internal/tune/search"
)

// A Job is one node's tuning.
type Job struct {
	Config
	Kernels *kernel.Set // not tuned
	CPUs    int
	// Tell hears each step's result, and Warn of each doubt.
	Tell, Warn func(string)
}

// An Outcome has the paths of a tuning's files.
type Outcome struct {
	Profile, Log, Report string
	Warnings             []string
	// Missed says what saves less energy than the config asks, unless it is empty.
	Missed string
}

const energyMissed = "the energy tolerance is missed"

// A stage takes its share of the time that is left, up to a deadline on the log's clock, and
// later writes its part of the report. One with a name runs only if the config wants that part.
type stage struct {
	name   string
	share  float64
	run    func(t *tuner, ctx context.Context, deadline float64) error
	report func(t *tuner, p *report.Page)
}

func stages() []stage {
	return []stage{
		{"", 64, (*tuner).searchAll, (*tuner).reportSearches},
		{"", 15, (*tuner).retimeAll, nil},
		{selectorPart, 17, (*tuner).trainSelector, (*tuner).reportSelector},
		{gpuSelectorPart, 17, (*tuner).trainGPUSelector, (*tuner).reportGPUSelector},
		{planPart, 12, (*tuner).searchPlan, (*tuner).reportPlan},
		{"calibration", 4, (*tuner).calibrate, (*tuner).reportCalibration},
	}
}

func partNames() (names []string) {
	for _, f := range families() {
		names = append(names, f.setting)
	}
	for _, s := range stages() {
		if s.name != "" {
			names = append(names, s.name)
		}
	}
	return names
}

// tuner is a job under way.
type tuner struct {
	Job
	bench   *search.Bench
	device  *gpu.Device // nil unless the config asks for one
	profile profile.Profile
	node    cost.Node
	// slowness is the measured time of a product over the node model's.
	slowness float64
	knobs    []*knob
	warnings []string
	forests  map[string]trained // by part
	// disturbed is [search.Disturbed].
	disturbed func(work func()) bool

	planSearches []*planSearch
	planMissed   string
}

// A measurement repeats its runs for windowsInBudget'th of the budget, up to longestWindow.
const windowsInBudget, longestWindow = 6000, 25 * time.Millisecond

func newTuner(job Job) (*tuner, error) {
	if job.GPU && cmp.Or(job.Meter, "auto") == "auto" {
		job.Meter = "nvml" // RAPL alone would take the GPU's work to be free.
	}
	bench, err := job.NewBench()
	if err != nil {
		return nil, err
	}
	var device *gpu.Device
	if job.GPU {
		device, err = selftest.Open(0, 1)
		if err != nil {
			bench.Close()
			return nil, err
		}
	}
	bench.Window, bench.Log = max(bench.Window, min(job.Budget/windowsInBudget, longestWindow)), new(search.Log)
	origin := profile.Origin{
		Node: profile.NodeName(), Date: time.Now().UTC().Truncate(time.Second),
		Program: record.ThisProgram().Version, Objective: string(bench.Objective),
	}
	return &tuner{
		Job: job, bench: bench, device: device, profile: profile.Profile{Hardware: profile.ThisHardware(job.Kernels), Origin: origin},
		node: cost.ThisNode(), slowness: 1, forests: map[string]trained{}, disturbed: search.Disturbed,
	}, nil
}

func (t *tuner) close() {
	t.bench.Close()
	if t.device != nil {
		if err := t.device.Close(); err != nil {
			t.Warn(err.Error())
		}
	}
}

// Run tunes the node. The place is one for [profile.Destination]; the log and the report go beside the profile.
func (job Job) Run(ctx context.Context, place string) (Outcome, error) {
	t, err := newTuner(job)
	if err != nil {
		return Outcome{}, err
	}
	defer t.close()
	path, err := profile.Destination(place, t.profile.Hardware)
	if err != nil {
		return Outcome{}, err
	}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	o := Outcome{Profile: path, Log: stem + ".jsonl", Report: stem + ".html"}
	t.bench.Log, err = search.OpenLog(o.Log, t.identity())
	if err != nil {
		return Outcome{}, err
	}
	defer t.bench.Log.Close()
	t.introduce()
	if err := t.runStages(ctx); err != nil {
		return Outcome{}, err
	}
	if err := t.profile.Save(o.Profile); err != nil {
		return Outcome{}, err
	}
	o.Warnings, o.Missed = t.warnings, cmp.Or(t.missedTolerance(), t.planMissed)
	if err := t.report(o.Profile, o.Missed).Save(o.Report); err != nil {
		return Outcome{}, err
	}
	return o, t.bench.Log.Finish()
}

// identity covers all that steers a tuning, so that only the same one resumes from its log.
func (t *tuner) identity() string {
	return fmt.Sprintf("%s %s %d %+v %s", t.profile.Origin.Program, t.profile.Hardware.Signature(), t.CPUs, t.Config, t.bench.EnergySource)
}

func (t *tuner) introduce() {
	t.Tell(fmt.Sprintf("tuning %s (%v) for %s, in about %v", t.profile.Origin.Node, t.profile.Hardware, t.bench.Objective, t.Budget))
	t.Tell("energy is " + t.bench.EnergySource)
	if pending := t.bench.Log.Pending(); pending > 0 {
		t.Tell(fmt.Sprintf("resuming after %d measurements", pending))
	}
	if !t.hasWholeNode() {
		t.warn(fmt.Sprintf("only %d of the node's %d CPUs are in reach, so the threads are not tuned", t.CPUs, t.profile.Hardware.CPUs))
	}
}

func (t *tuner) hasWholeNode() bool { return t.CPUs >= t.profile.Hardware.CPUs }

func (t *tuner) warn(message string) {
	t.warnings = append(t.warnings, message)
	t.Warn(message)
}

func (t *tuner) wantedStages() []stage {
	return slices.DeleteFunc(stages(), func(s stage) bool { return s.name != "" && !t.wants(s.name) })
}

func (t *tuner) runStages(ctx context.Context) error {
	wanted := t.wantedStages()
	for k, s := range wanted {
		var shares float64
		for _, later := range wanted[k:] {
			shares += later.share
		}
		if err := s.run(t, ctx, t.partOfRest(t.Budget.Seconds(), s.share/shares)); err != nil {
			return err
		}
	}
	return nil
}

// partOfRest returns when a share of the time up to the deadline will have passed.
func (t *tuner) partOfRest(deadline, share float64) float64 {
	now := t.bench.Log.Spent()
	return now + max(deadline-now, 0)*share
}

// options are those of a process that has the node to itself, under a tuning.
func (t *tuner) options(tuning kernel.Tuning) (engine.Options, error) {
	set, err := t.Kernels.Tuned(tuning)
	return engine.Options{Kernels: set, Threads: tuning.ThreadsFor(t.CPUs, 1)}, err
}
