package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/idem/idem/internal/tune/energy"
)

// A Bench measures candidates. One goroutine uses it.
type Bench struct {
	Goal
	Observers []Observer
	// Window is the least time of a measurement, which repeats short runs to fill it.
	Window time.Duration
	Log    *Log
	// EnergySource ends the sentence "Energy is …", on a bench from [Aim.NewBench].
	EnergySource string
	meter        *energy.Meter
}

// Race measures the points in turn, for some rounds, and returns the series of each. They take
// turns at going first, so that a drift favors none. A series ends with its first failure.
func (b *Bench) Race(ctx context.Context, p *Problem, phase string, points []Point, rounds int) ([][]Measurement, error) {
	series, trials := make([][]Measurement, len(points)), make([]*Trial, len(points))
	for round := range rounds {
		for turn := range points {
			i := (round + turn) % len(points)
			if failure(series[i]) != "" {
				continue
			}
			key := Key{p.Name, phase, p.Space.Label(points[i])}
			entry, recalled := b.Log.Recall(key)
			if !recalled {
				m, err := b.measure(ctx, p, points[i], &trials[i])
				if err != nil {
					return nil, fmt.Errorf("%s: %w", p.Name, err)
				}
				entry = Entry{Key: key, Measurement: m}
				if err := b.Log.Append(entry); err != nil {
					return nil, err
				}
			}
			series[i] = append(series[i], entry.Measurement)
		}
	}
	return series, nil
}

func failure(series []Measurement) string {
	if len(series) == 0 {
		return ""
	}
	return series[len(series)-1].Failure
}

// measure prepares the trial if it is nil. An error ends the search, as a candidate's failure does not.
func (b *Bench) measure(ctx context.Context, p *Problem, point Point, trial **Trial) (m Measurement, err error) {
	if *trial == nil {
		prepared, err := p.Prepare(ctx, point)
		if err != nil {
			return Measurement{Failure: err.Error()}, ctx.Err()
		}
		*trial = &prepared
	}
	var stops []func(*Measurement) error
	for _, observe := range b.Observers {
		stops = append(stops, observe())
	}
	for start := time.Now(); m.Runs == 0 || m.Wall < b.Window.Seconds(); m.Runs++ {
		seconds, err := (*trial).Run(ctx)
		if err != nil {
			return Measurement{Failure: err.Error()}, ctx.Err()
		}
		m.Seconds, m.Wall = m.Seconds+seconds, time.Since(start).Seconds()
	}
	m.Seconds /= float64(m.Runs)
	for k := range stops {
		err = errors.Join(err, stops[len(stops)-1-k](&m))
	}
	if err == nil && b.NeedsEnergy() && !(m.Joules > 0) {
		err = errors.New("the energy meter gave no reading")
	}
	m.Error = (*trial).Error()
	if (*trial).Worst != nil {
		m.Worst = (*trial).Worst()
	}
	// The time of a wrong result does not count.
	if !(m.Error <= b.MaxError) {
		failed := Measurement{Failure: fmt.Sprintf("an error of %.3g, where %g is allowed", m.Error, b.MaxError)}
		if b.MaxError == 0 {
			failed.Failure = "its result differs from the reference"
		}
		if m.Error <= math.MaxFloat64 {
			failed.Error = m.Error // JSON has no others.
		}
		m = failed
	}
	return m, errors.Join(err, ctx.Err())
}
