// Package search is the engine of the tuners. It measures the candidates of a space in turn with a
// baseline, keeps to tolerances on error and energy, and logs as it goes, so that a search can resume.
package search

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// A Parameter is one dimension of a space. Its values are labels, which its problem gives a meaning.
type Parameter struct {
	Name   string
	Values []string
}

// A Space holds every combination of its parameters' values.
type Space []Parameter

// A Point is a candidate: for each parameter, the index of a value.
type Point []int

// Points lists the space.
func (s Space) Points() []Point {
	points := []Point{{}}
	for _, parameter := range s {
		var longer []Point
		for _, p := range points {
			for value := range parameter.Values {
				longer = append(longer, append(slices.Clip(p), value))
			}
		}
		points = longer
	}
	return points
}

// Draw returns a point at random.
func (s Space) Draw(random *rand.Rand) (p Point) {
	for _, parameter := range s {
		p = append(p, random.IntN(len(parameter.Values)))
	}
	return p
}

// Label names a point, in the log and for people.
func (s Space) Label(p Point) string {
	parts := make([]string, len(s))
	for k, parameter := range s {
		parts[k] = strings.TrimSpace(parameter.Name + " " + parameter.Values[p[k]])
	}
	return strings.Join(parts, ", ")
}

// A Problem is a space with a way to try its points.
type Problem struct {
	Name     string
	Space    Space
	Baseline Point
	// Prepare builds a candidate. An error is that candidate's failure, unless the context has ended.
	Prepare func(context.Context, Point) (Trial, error)
	// Model describes a candidate to the learned model, and gives an analytical estimate of its seconds.
	// Without one, the model learns from the indices of the values alone.
	Model func(Point) (features []float64, seconds float64)
}

func (p *Problem) describe(point Point) (features []float64, seconds float64) {
	if p.Model != nil {
		return p.Model(point)
	}
	for _, index := range point {
		features = append(features, float64(index))
	}
	return features, time.Microsecond.Seconds()
}

// A Trial is a candidate that is ready to run.
type Trial struct {
	// Run does the work once, and returns the time of the part that counts.
	Run func(context.Context) (seconds float64, err error)
	// Error measures the last run's result against the reference.
	Error func() float64
	// Worst, if not nil, says where that error arose.
	Worst func() string
}

// An Objective is what a search minimizes.
type Objective string

// The objectives.
const (
	Time   Objective = "time"
	Energy Objective = "energy"
)

// A Goal is an objective with its tolerances.
type Goal struct {
	Objective Objective
	MaxError  float64
	// MaxEnergyRatio bounds a candidate's energy over the baseline's, unless it is 0.
	MaxEnergyRatio float64
}

// NeedsEnergy reports whether energy decides anything.
func (g Goal) NeedsEnergy() bool { return g.Objective == Energy || g.MaxEnergyRatio > 0 }

// Allows reports whether a ratio of energies is within the tolerance.
func (g Goal) Allows(energyRatio float64) bool {
	return g.MaxEnergyRatio == 0 || energyRatio <= g.MaxEnergyRatio
}

func (g Goal) cost(m Measurement) float64 {
	if g.Objective == Energy {
		return m.Joules
	}
	return m.Seconds
}
