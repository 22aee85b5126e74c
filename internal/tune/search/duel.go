package search

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// FewestRounds is the least for which a median has bounds at the confidence asked.
	FewestRounds = 6
	// risk is the chance that each bound of a Ratio is wrong.
	risk = 0.025
	// margin is the least difference that counts, however steady.
	margin = 0.01
	// retimings bounds how often a duel under load is fought again.
	retimings = 2
)

// A Ratio is the median of a candidate's costs over the baseline's in the same rounds. Low and High
// bound it by order statistics, which ask nothing of the noise but that rounds are independent.
type Ratio struct{ Median, Low, High float64 }

// Better reports whether the candidate wins by more than the noise.
func (r Ratio) Better() bool { return r.High < 1 && r.Median < 1-margin }

// Worse reports whether it loses by more than the noise.
func (r Ratio) Worse() bool { return r.Low > 1 && r.Median > 1+margin }

func ratioOf(candidate, baseline []float64) Ratio {
	ratios := make([]float64, len(baseline))
	for k := range ratios {
		ratios[k] = candidate[k] / baseline[k]
	}
	slices.Sort(ratios)
	outside, below := 0, distuv.Binomial{N: float64(len(ratios)), P: 0.5}
	for below.CDF(float64(outside+1)) <= risk {
		outside++
	}
	return Ratio{median(ratios), ratios[outside], ratios[len(ratios)-1-outside]}
}

// TimeRatio compares two series of one race, neither of which failed.
func TimeRatio(candidate, baseline []Measurement) Ratio {
	return ratioOf(column(candidate, seconds), column(baseline, seconds))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func column(series []Measurement, of func(Measurement) float64) (values []float64) {
	for _, m := range series {
		values = append(values, of(m))
	}
	return values
}

func seconds(m Measurement) float64 { return m.Seconds }
func wall(m Measurement) float64    { return m.Wall / float64(max(m.Runs, 1)) }
func joules(m Measurement) float64  { return m.Joules }

// A Duel sets one candidate against the baseline.
type Duel struct {
	Rounds int
	// Seconds and Joules are the medians of the baseline, then the candidate.
	Seconds, Joules [2]float64
	// Cost is Time or Energy, by the objective. Energy and Joules are zero with no meter.
	Time, Energy, Cost Ratio
	// Wall is the Time as the wall clock saw whole runs, and Share the baseline's seconds over its time on that clock.
	Wall  Ratio
	Share float64
	// Loaded says that other work disturbed even the last attempt.
	Loaded bool
	// Failure is the candidate's, and leaves the rest unset.
	Failure string
}

// mostShare allows for a program's clock that ticks coarsely.
const mostShare = 1.1

// Checkable reports whether the seconds that the trials gave can be a part of their time on the wall clock.
func (d Duel) Checkable() bool { return d.Share <= mostShare }

// Contradicted reports whether the wall clock, at its most favorable, shows less than half of the saving that the trials gave.
func (d Duel) Contradicted() bool {
	return d.Checkable() && d.Share > 0 && d.Time.Better() && 1-d.Wall.Low < d.Share*(1-d.Time.Median)/2
}

// Duel races a point against the baseline, for at least [FewestRounds]. While other processes
// disturb it, it starts again, if the log's clock has not reached the deadline.
func (b *Bench) Duel(ctx context.Context, p *Problem, phase string, point Point, rounds int, deadline float64) (Duel, error) {
	d := Duel{Rounds: max(rounds, FewestRounds)}
	for attempt := 0; ; attempt++ {
		series, err := b.raceBaseline(ctx, p, phase, []Point{point}, d.Rounds)
		if err != nil {
			return d, err
		}
		d.Failure = failure(series[1])
		if d.Failure != "" {
			return d, nil
		}
		d.Loaded = isLoaded(series...)
		if d.Loaded && attempt < retimings && b.Log.Spent() < deadline {
			continue
		}
		d.Seconds, d.Time = compare(series, seconds)
		walls, wallRatio := compare(series, wall)
		if walls[0] > 0 && walls[1] > 0 {
			d.Wall, d.Share = wallRatio, d.Seconds[0]/walls[0]
		}
		if !slices.Contains(column(slices.Concat(series...), joules), 0) {
			d.Joules, d.Energy = compare(series, joules)
		}
		_, d.Cost = compare(series, b.cost)
		return d, nil
	}
}

func compare(series [][]Measurement, of func(Measurement) float64) ([2]float64, Ratio) {
	baseline, candidate := column(series[0], of), column(series[1], of)
	return [2]float64{median(baseline), median(candidate)}, ratioOf(candidate, baseline)
}

// raceBaseline is Race with the baseline in front, whose failure is an error.
func (b *Bench) raceBaseline(ctx context.Context, p *Problem, phase string, points []Point, rounds int) ([][]Measurement, error) {
	series, err := b.Race(ctx, p, phase, append([]Point{p.Baseline}, points...), rounds)
	if err == nil && failure(series[0]) != "" {
		err = fmt.Errorf("%s: the baseline failed: %s", p.Name, failure(series[0]))
	}
	return series, err
}
