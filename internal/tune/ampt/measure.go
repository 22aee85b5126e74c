package ampt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/internal/tune/search"
)

const (
	// heatSize is the most points that race beside the original at once.
	heatSize = 8
	// Of the best few runs, the best in a playoff must beat the original in a duel. Both are timed afresh.
	finalists, duelRounds = 3, 9
)

// A Track measures the points of a problem whose baseline is the original.
type Track struct {
	Bench   *search.Bench
	Problem *search.Problem
	// Repeats is the rounds of a race, of which the least time counts, since noise only adds.
	Repeats int
	// Deadline is the time on the log's clock at which a search stops, and goes on to choose its winner.
	Deadline float64
	// Watch, if not nil, sees each run of a search.
	Watch func(Run)
}

// lenient returns a bench that keeps the time of an inaccurate run, for the penalty and the report.
func (t *Track) lenient() *search.Bench {
	b := *t.Bench
	b.MaxError = math.MaxFloat64
	return &b
}

// Measure races the points beside the original. It leaves out those that the deadline does.
func (t *Track) Measure(ctx context.Context, points []search.Point) (runs []Run, err error) {
	for heat := range slices.Chunk(points, heatSize) {
		if t.Bench.Log.Spent() >= t.Deadline {
			break
		}
		more, err := t.race(ctx, "heat", heat, t.Repeats)
		if err != nil {
			return runs, err
		}
		for _, r := range more {
			runs = append(runs, r)
			if t.Watch != nil {
				t.Watch(r)
			}
		}
	}
	return runs, nil
}

func (t *Track) race(ctx context.Context, phase string, points []search.Point, rounds int) (runs []Run, err error) {
	series, err := t.lenient().Race(ctx, t.Problem, phase, append([]search.Point{t.Problem.Baseline}, points...), rounds)
	if err != nil {
		return nil, err
	}
	original := summarize(series[0])
	switch {
	case original.Failure != "":
		return nil, fmt.Errorf("the original failed: %s", original.Failure)
	case original.Error > t.Bench.MaxError:
		return nil, fmt.Errorf("the original itself has an error of %.3g, where %g is allowed; do its results vary from run to run, or include a time?", original.Error, t.Bench.MaxError)
	}
	for k, p := range points {
		r := summarize(series[k+1])
		r.Point, r.Time = p, r.Time/original.Time
		if original.Energy > 0 {
			r.Energy /= original.Energy
		} else {
			r.Energy = 0
		}
		runs = append(runs, r)
	}
	return runs, nil
}

// summarize returns seconds and joules, not yet ratios.
func summarize(series []search.Measurement) Run {
	r := Run{Time: math.Inf(1), Energy: math.Inf(1)}
	for _, m := range series {
		if m.Failure != "" {
			return Run{Failure: m.Failure}
		}
		r.Time, r.Energy = min(r.Time, m.Seconds), min(r.Energy, m.Joules)
		if m.Error > r.Error {
			r.Error, r.Worst = m.Error, m.Worst
		}
	}
	return r
}

// An Outcome is how a search ended.
type Outcome struct {
	History []Run
	// Verdict is one of Replaced, NoneBetter, WithinNoise, Contradicted, NoTime, and NoneFeasible: no point but the original keeps to the tolerances.
	Verdict search.Verdict
	// Winner has the duel's figures. It is the original unless that was Replaced.
	Winner Run
	// Duel is the last that was fought, if any.
	Duel search.Duel
	// OutOfTime says that the deadline ended the search.
	OutOfTime bool
}

// Search continues a search on the track, and confirms its winner.
func (t *Track) Search(ctx context.Context, s *Search, history []Run) (o Outcome, err error) {
	o.Winner = Run{Point: s.Original(), Time: 1}
	o.History, err = s.Continue(history, func(points []search.Point) ([]Run, error) { return t.Measure(ctx, points) })
	o.OutOfTime = t.Bench.Log.Spent() >= t.Deadline
	if err != nil || len(o.History) == 0 {
		return o, err
	}
	mustChange := !s.Allows(1)
	o.Verdict = search.NoneBetter
	if mustChange || !slices.ContainsFunc(o.History, s.Feasible) {
		o.Verdict = search.NoneFeasible
	}
	var points []search.Point
	for _, r := range s.Ranked(o.History) {
		if len(points) < finalists && (mustChange || s.Cost(r) < 1) {
			points = append(points, r.Point)
		}
	}
	if points == nil {
		return o, nil
	}
	playoff, err := t.race(ctx, "playoff", points, 2*t.Repeats)
	playoff = slices.DeleteFunc(playoff, func(r Run) bool { return !s.Accurate(r) })
	slices.SortStableFunc(playoff, func(a, b Run) int { return cmp.Compare(s.Penalized(a), s.Penalized(b)) })
	for _, r := range playoff {
		o.Duel, err = t.Bench.Duel(ctx, t.Problem, "duel", r.Point, duelRounds, t.Deadline)
		if err != nil {
			break
		}
		switch d := o.Duel; {
		case d.Failure != "" || !s.Allows(d.Energy.Median):
			continue
		case d.Contradicted():
			o.Verdict = search.Contradicted
			continue
		case mustChange || d.Cost.Better():
			o.Verdict, o.Winner = search.Replaced, Run{Point: r.Point, Time: d.Time.Median, Energy: d.Energy.Median, Error: r.Error, Worst: r.Worst}
		default:
			o.Verdict = search.WithinNoise
		}
		break
	}
	return o, err
}
