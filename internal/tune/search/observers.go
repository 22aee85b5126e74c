package search

import (
	"time"

	"github.com/idem/idem/internal/tune/energy"
)

// A Measurement is a few runs of one candidate, back to back.
type Measurement struct {
	Runs int `json:"runs,omitempty"`
	// Seconds and Joules are those of one run. Joules is 0, and absent from the log, with no meter.
	Seconds   float64 `json:"seconds,omitempty"`
	Joules    float64 `json:"joules,omitempty"`
	Estimated bool    `json:"joules_estimated,omitempty"`
	Error     float64 `json:"error,omitempty"`
	// Worst says where the Error arose.
	Worst string `json:"worst,omitempty"`
	// Foreign is the CPU seconds that other processes took during the Wall seconds of all the runs.
	Foreign float64 `json:"foreign,omitempty"`
	Wall    float64 `json:"wall,omitempty"`
	// Failure says why the candidate is out, if it is.
	Failure string `json:"failure,omitempty"`
}

// An Observer is called before some runs, and its result after them, to add to their measurement.
type Observer func() func(*Measurement) error

// Timed returns the seconds that work takes.
func Timed(work func()) float64 {
	start := time.Now()
	work()
	return max(time.Since(start), time.Nanosecond).Seconds()
}

// Metered observes energy. It leaves out what was too short for the meter.
func Metered(meter *energy.Meter) Observer {
	return func() func(*Measurement) error {
		before, err := meter.Joules()
		return func(m *Measurement) error {
			if err != nil || m.Wall < meter.Window.Seconds() {
				return err
			}
			after, err := meter.Joules()
			m.Joules, m.Estimated = (after-before)/float64(m.Runs), meter.Estimated
			return err
		}
	}
}

// Load observes the work of other processes on this one's CPUs, where the system tells it.
func Load() func(*Measurement) error {
	before, known := foreignSeconds()
	return func(m *Measurement) error {
		if after, still := foreignSeconds(); known && still {
			m.Foreign = after - before
		}
		return nil
	}
}

// Disturbed does some work, and reports whether other processes loaded this one's CPUs meanwhile.
func Disturbed(work func()) bool {
	stop := Load()
	m := Measurement{Wall: Timed(work)}
	_ = stop(&m) // It cannot fail.
	return isLoaded([]Measurement{m})
}

// isLoaded reports whether others took more than a quarter of a CPU. The system counts in ticks,
// whose errors cancel in a sum.
func isLoaded(series ...[]Measurement) bool {
	var foreign, wall float64
	for _, measurements := range series {
		for _, m := range measurements {
			foreign, wall = foreign+m.Foreign, wall+m.Wall
		}
	}
	return foreign > wall/4
}
