package node

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/tune/search"
)

// This file holds the checks of the tuner itself, which bench/tuning runs.

// Draw returns a point at random from every search's space, at the sizes in the config.
func (job Job) Draw() (tuning kernel.Tuning) {
	t, random := &tuner{Job: job}, rand.New(rand.NewPCG(job.Seed, 0))
	t.makeKnobs()
	for _, k := range t.knobs {
		k.choose(&tuning, k.space.Draw(random))
	}
	return tuning
}

// eachKnob prepares a tuning, and visits its knobs.
func eachKnob(ctx context.Context, job Job, visit func(*tuner, *knob) error) error {
	t, err := newTuner(job)
	if err != nil {
		return err
	}
	defer t.close()
	if err := t.prepare(ctx); err != nil {
		return err
	}
	for _, k := range t.knobs {
		if err := visit(t, k); err != nil {
			return err
		}
	}
	return nil
}

// Retime sets a tuning against the defaults on the config's workloads, and counts those where it loses twice running.
func (job Job) Retime(ctx context.Context, tuning kernel.Tuning, rounds int) (losses int, err error) {
	var done []string
	err = eachKnob(ctx, job, func(t *tuner, k *knob) error {
		if slices.Contains(done, k.workload.name) {
			return nil
		}
		duel, err := t.rematch(ctx, k.workload, tuning, rounds)
		if err != nil {
			return err
		}
		done = append(done, k.workload.name)
		if t.loses(duel) {
			losses++
		}
		t.Tell(fmt.Sprintf("%s: %s", k.workload.name, t.result(duel)))
		return nil
	})
	return losses, err
}

// CompareSearches runs each search exhaustively, and guided with so many seeds. It races all their
// winners afresh, and returns the greatest ratio of a guided winner's time to the exhaustive one's.
func (job Job) CompareSearches(ctx context.Context, seeds, rounds int) (worst float64, err error) {
	err = eachKnob(ctx, job, func(t *tuner, k *knob) error {
		problem, measurements := t.problemOf(k), 0
		t.bench.Observers = []search.Observer{func() func(*search.Measurement) error {
			return func(*search.Measurement) error { measurements++; return nil }
		}}
		var winners []search.Point
		var efforts []int
		for seed := range 1 + seeds {
			outcome, err := t.bench.Search(ctx, problem, search.Strategy{Exhaustive: seed == 0, Seed: t.Seed + uint64(seed), Deadline: math.Inf(1)})
			if err != nil {
				return err
			}
			winners, efforts, measurements = append(winners, outcome.Winner), append(efforts, measurements), 0
		}
		series, err := t.bench.Race(ctx, problem, "comparison", append(winners, k.baseline), rounds)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(series, func(s []search.Measurement) bool { return s[len(s)-1].Failure != "" }) {
			return fmt.Errorf("%s: a winner failed", k.name())
		}
		t.Tell(fmt.Sprintf("%s, %d candidates\n  exhaustive: %d runs; %s", k.name(), len(k.space.Points()), efforts[0], k.space.Label(winners[0])))
		for i := 1; i <= seeds; i++ {
			ratio := search.TimeRatio(series[i], series[0])
			worst = max(worst, ratio.Median)
			t.Tell(fmt.Sprintf("  guided: %d runs (%.0f%%); %s of its time; %s", efforts[i], 100*float64(efforts[i])/float64(efforts[0]), formatRatio(ratio), k.space.Label(winners[i])))
		}
		t.Tell(fmt.Sprintf("  default: %s of its time", formatRatio(search.TimeRatio(series[seeds+1], series[0]))))
		return nil
	})
	return worst, err
}
