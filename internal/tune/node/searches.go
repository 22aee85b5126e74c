package node

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/tune/search"
)

// makeKnobs lists the searches that the config wants, at the sizes that are settled.
func (t *tuner) makeKnobs() {
	for _, f := range families() {
		if t.wants(f.setting) {
			for _, k := range f.knobs(t) {
				k.family = f
				t.knobs = append(t.knobs, k)
			}
		}
	}
}

// prepare settles the sizes and the knobs.
func (t *tuner) prepare(ctx context.Context) error {
	if err := t.chooseSizes(ctx); err != nil {
		return err
	}
	t.makeKnobs()
	for _, k := range t.knobs {
		if err := host.Check(k.workload.name, k.workload.bytes); err != nil {
			return err
		}
	}
	return nil
}

// pace returns the expected seconds of a measurement, whose last run overshoots the window.
func (t *tuner) pace(w workload) float64 {
	const untimed = 1.2 // for resetting and checking
	seconds := untimed * w.seconds * t.slowness
	return max(seconds, t.bench.Window.Seconds()+min(seconds, t.bench.Window.Seconds())/2)
}

// demand returns the seconds that some searches take if they are not hurried.
func (t *tuner) demand(knobs ...*knob) (seconds float64) {
	for _, k := range knobs {
		seconds += float64(search.Strategy{Exhaustive: t.Exhaustive}.Effort(k.space)) * t.pace(k.workload)
	}
	return seconds
}

// affordable drops the slowest workloads, until the searches of the others fit with some hurry.
func (t *tuner) affordable(seconds float64) []*knob {
	const measurements = 40
	kept := slices.Clone(t.knobs)
	for len(kept) > 0 {
		var paces float64
		for _, k := range kept {
			paces += t.pace(k.workload)
		}
		if measurements*paces <= seconds {
			break
		}
		slowest := slices.MaxFunc(kept, func(a, b *knob) int { return cmp.Compare(a.workload.seconds, b.workload.seconds) })
		kept = slices.DeleteFunc(kept, func(k *knob) bool { return k == slowest })
	}
	return kept
}

func (t *tuner) searchAll(ctx context.Context, deadline float64) error {
	if err := t.prepare(ctx); err != nil {
		return err
	}
	return t.searchKnobs(ctx, deadline)
}

func (t *tuner) searchKnobs(ctx context.Context, deadline float64) error {
	todo, loaded, skipped := t.affordable(deadline-t.bench.Log.Spent()), 0, 0
	for i, k := range todo {
		strategy := search.Strategy{Exhaustive: t.Exhaustive, Seed: t.Seed, Deadline: t.partOfRest(deadline, t.demand(k)/t.demand(todo[i:]...))}
		outcome, err := t.bench.Search(ctx, t.problemOf(k), strategy)
		if err != nil {
			return err
		}
		k.outcome = outcome
		t.Tell(k.name() + ": " + t.reason(k))
		t.warnOfFailures(k)
	}
	for _, k := range t.knobs {
		if k.outcome.Loaded {
			loaded++
		}
		if k.outcome.Verdict == search.NoTime {
			skipped++
		}
	}
	if loaded > 0 {
		t.warn(fmt.Sprintf("other work on the node disturbed %d of %d searches; tune again when it is idle", loaded, len(t.knobs)))
	}
	if skipped > 0 {
		t.warn(fmt.Sprintf("the budget left no time for %d of %d searches", skipped, len(t.knobs)))
	}
	return nil
}

// warnOfFailures is loud, since a candidate with other bits is a fault of idem or of the node.
func (t *tuner) warnOfFailures(k *knob) {
	o := k.outcome
	for _, c := range append(slices.Clip(o.Screened), search.Screening{Point: o.Challenger, Failure: o.Duel.Failure}) {
		if c.Failure != "" {
			t.warn(fmt.Sprintf("%s: %s is ruled out: %s", k.name(), k.space.Label(c.Point), c.Failure))
		}
	}
}

// reason says what a search has chosen, and why.
func (t *tuner) reason(k *knob) string {
	o := k.outcome
	switch {
	case o.Verdict == search.NoTime:
		return "default; there was no time to search"
	case o.Verdict == search.NoneFeasible:
		return "default; no candidate keeps to the energy tolerance"
	case o.Challenger == nil:
		return "default; no candidate did better"
	}
	challenger := k.space.Label(o.Challenger)
	switch {
	case o.Duel.Failure != "":
		return fmt.Sprintf("default; %s failed: %s", challenger, o.Duel.Failure)
	case k.withdrawn != "":
		return fmt.Sprintf("default; %s won, but was withdrawn, since %s", challenger, k.withdrawn)
	case o.Verdict == search.Replaced:
		return fmt.Sprintf("%s; it takes %s", challenger, t.describe(o.Duel))
	case o.Verdict == search.UnderLoad:
		return fmt.Sprintf("default; other work disturbed the duel with %s", challenger)
	case o.Verdict == search.WithinNoise:
		return fmt.Sprintf("default; %s takes %s, which is no clear win", challenger, t.describe(o.Duel))
	}
	return fmt.Sprintf("default; %s misses the energy tolerance", challenger)
}

// describe gives a duel's ratios, with their bounds.
func (t *tuner) describe(d search.Duel) string {
	text := formatRatio(d.Time) + " of the time"
	if t.bench.NeedsEnergy() {
		text += " and " + formatRatio(d.Energy) + " of the " + t.energyName()
	}
	return text
}

func (t *tuner) energyName() string {
	if t.bench.Estimated() {
		return "estimated energy"
	}
	return "energy"
}

func formatRatio(r search.Ratio) string {
	return fmt.Sprintf("%.3f (%.3f to %.3f)", r.Median, r.Low, r.High)
}
