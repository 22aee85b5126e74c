package node

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/tune/search"
)

// A family is a setting of the profile, with its knobs for this node.
type family struct {
	setting string
	knobs   func(t *tuner) []*knob
	// under lists the other settings that bear on the knobs' workloads, apart from those of threads.
	under []string
}

const threadsSetting, parallelWorkSetting = "threads", "parallel-work"

// families are searched in this order, each on top of the winners before it.
func families() []family {
	const exact, ordered = "exact-tiles", "ordered-tiles"
	const exactLimits, orderedLimits = "exact-limits", "ordered-limits"
	return []family{
		{threadsSetting, threadKnobs, []string{exact}},
		{parallelWorkSetting, parallelWorkKnobs, []string{exact, ordered}},
		{exact, exactTileKnobs, nil},
		{ordered, orderedTileKnobs, nil},
		{"float32-tiles", singleTileKnobs, nil},
		{exactLimits, limitKnobs(exactLimits, arith.Exact), []string{exact}},
		{orderedLimits, limitKnobs(orderedLimits, arith.Ordered), []string{ordered}},
		{"vector-limits", limitKnobs("vector-limits", arith.Exact), nil},
		{"slice-cost", sliceCostKnobs, []string{exact, ordered}},
		{"exact-lu", luKnobs(arith.Exact, false), []string{exact, exactLimits}},
		{"ordered-lu", luKnobs(arith.Ordered, false), []string{ordered, orderedLimits}},
		{"exact-grid-lu", luKnobs(arith.Exact, true), []string{exact, exactLimits}},
		{"ordered-grid-lu", luKnobs(arith.Ordered, true), []string{ordered, orderedLimits}},
		{gpuMethodPart, gpuMethodKnobs, nil},
	}
}

// A knob is one search: a setting, for some sizes, judged by one workload.
type knob struct {
	family
	workload workload
	space    search.Space
	baseline search.Point // the built-in choice
	// choose adds a point to a tuning.
	choose func(*kernel.Tuning, search.Point)
	// model is that of a [search.Problem], in the seconds of the node model.
	model func(search.Point) (features []float64, seconds float64)

	outcome search.Outcome
	// withdrawn says why a winner was given up, and retimed sets the whole profile against the defaults.
	withdrawn string
	retimed   *search.Duel
}

// A workload is something to time under different tunings, with the same bits.
type workload struct {
	name    string
	bytes   float64
	seconds float64 // by the node model
	// open makes the operands. A run returns its time, and its results, which last until the next.
	open func() run
}

type run func(context.Context, engine.Options) (seconds float64, results [][]byte, err error)

func (k *knob) name() string { return k.setting + " on " + k.workload.name }

func (k *knob) holdsWinner() bool { return k.outcome.Verdict == search.Replaced && k.withdrawn == "" }

// feels reports whether the other's choice can change the time of k's workload.
func (k *knob) feels(other *knob) bool {
	return other == k || other.setting == threadsSetting || other.setting == parallelWorkSetting || slices.Contains(k.under, other.setting)
}

// numbers returns a parameter with the values and the built-in one, their list, and that one's place.
func numbers(name string, builtIn int, values ...int) (p search.Parameter, list []int, baseline int) {
	p.Name, list = name, slices.Compact(slices.Sorted(slices.Values(append(values, builtIn))))
	for _, value := range list {
		p.Values = append(p.Values, strconv.Itoa(value))
	}
	return p, list, slices.Index(list, builtIn)
}

// numberKnob searches one number.
func numberKnob(w workload, name string, set func(*kernel.Tuning, int), builtIn int, values ...int) *knob {
	parameter, list, baseline := numbers(name, builtIn, values...)
	return &knob{
		workload: w, space: search.Space{parameter}, baseline: search.Point{baseline},
		choose: func(t *kernel.Tuning, p search.Point) { set(t, list[p[0]]) },
		model:  func(p search.Point) ([]float64, float64) { return []float64{float64(list[p[0]])}, w.seconds },
	}
}

// chosen returns the tuning that the winners so far make.
func (t *tuner) chosen() (tuning kernel.Tuning) {
	for _, k := range t.knobs {
		if k.holdsWinner() {
			k.choose(&tuning, k.outcome.Winner)
		}
	}
	return tuning
}

// problemOf searches a knob on top of the winners so far.
func (t *tuner) problemOf(k *knob) *search.Problem {
	p := t.problem(k.name(), k.workload, func(point search.Point) kernel.Tuning {
		tuning := t.chosen()
		if !slices.Equal(point, k.baseline) {
			k.choose(&tuning, point)
		}
		return tuning
	})
	p.Space, p.Baseline = k.space, k.baseline
	p.Model = func(point search.Point) ([]float64, float64) {
		features, seconds := k.model(point)
		return features, seconds * t.slowness
	}
	return p
}

// contest is the problem whose point {1} is a tuning, and whose baseline is the defaults.
func (t *tuner) contest(w workload, tuning kernel.Tuning) *search.Problem {
	p := t.problem(w.name, w, func(point search.Point) kernel.Tuning { return []kernel.Tuning{{}, tuning}[point[0]] })
	p.Space, p.Baseline = search.Space{{Values: []string{"default", "tuned"}}}, search.Point{0}
	return p
}

// problem has no space yet. Its trials must give the bits that the defaults give. The
// first trial makes the operands, so a problem that the log answers costs nothing.
func (t *tuner) problem(name string, w workload, tuningOf func(search.Point) kernel.Tuning) *search.Problem {
	open := sync.OnceValue(w.open)
	var want [][]byte
	return &search.Problem{Name: name, Prepare: func(ctx context.Context, point search.Point) (search.Trial, error) {
		if want == nil {
			_, results, err := open()(ctx, engine.Options{Kernels: t.Kernels, Threads: t.CPUs})
			if err != nil {
				return search.Trial{}, err
			}
			for _, result := range results {
				want = append(want, bytes.Clone(result))
			}
		}
		options, err := t.options(tuningOf(point))
		var got [][]byte
		return search.Trial{
			Run: func(ctx context.Context) (seconds float64, err error) {
				seconds, got, err = open()(ctx, options)
				return seconds, err
			},
			Error: func() float64 {
				if slices.EqualFunc(got, want, bytes.Equal) {
					return 0
				}
				return 1
			},
		}, err
	}}
}
