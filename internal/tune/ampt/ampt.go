// Package ampt searches for the cheapest choice of precisions that keeps to a tolerance: by AMPT-GA,
// or by the methods that it is compared with. docs/precision.md describes them.
//
// The values of each parameter are levels, from the most precise down, so the point of zeros is the original program.
package ampt

import (
	"cmp"
	"math"
	"slices"

	"github.com/idem/idem/internal/tune/search"
)

// A Problem is what is known of a program before it runs.
type Problem struct {
	Space search.Space
	// Model estimates a point's cost, in any unit.
	Model func(search.Point) float64
	// Groups lists parameters that had better change together. They may overlap.
	Groups [][]int
	// Risks, if not nil, weighs each parameter as the suspect of a large error. The usual weight is 1.
	Risks []float64
}

// Original returns the point that lowers nothing.
func (p *Problem) Original() search.Point { return make(search.Point, len(p.Space)) }

// Lowest returns the point that lowers everything.
func (p *Problem) Lowest() search.Point {
	point := p.Original()
	for k := range point {
		point[k] = p.floor(k)
	}
	return point
}

func (p *Problem) floor(parameter int) int { return len(p.Space[parameter].Values) - 1 }

// A Run is a point with what was measured of it. Time and Energy are ratios to the original's; Energy is 0 with no meter.
type Run struct {
	Point               search.Point
	Time, Energy, Error float64
	// Worst says where the Error arose.
	Worst string `json:",omitempty"`
	// Failure says why the point gave no result, and leaves the figures unset.
	Failure string
}

// A Method is a way to search.
type Method string

// The methods.
const (
	Genetic    Method = "ampt-ga"
	Delta      Method = "delta"
	Naive      Method = "naive-ga"
	Exhaustive Method = "exhaustive"
)

// Methods lists them.
var Methods = []Method{Genetic, Delta, Naive, Exhaustive}

// A Component is a part of AMPT-GA that can be switched off.
type Component string

// The naive GA has only the Penalty.
const (
	StaticModel Component = "model"
	Grouping    Component = "groups"
	Seeding     Component = "seeding"
	Penalty     Component = "penalty"
	Filter      Component = "filter"
)

// Components lists them.
var Components = []Component{StaticModel, Grouping, Seeding, Penalty, Filter}

// A Search has no state: its next step is a function of the runs so far, so it resumes from any record of them.
type Search struct {
	*Problem
	search.Goal
	Method  Method
	Without []Component
	Seed    uint64
	// Budget is the most points to run. The original is not among them.
	Budget int
}

func (s *Search) uses(c Component) bool {
	return !slices.Contains(s.Without, c) && (s.Method == Genetic || c == Penalty)
}

// Next returns the points to run after these, all new. It returns none when the budget or the space is used up, or the search is settled.
func (s *Search) Next(history []Run) (points []search.Point) {
	left := s.Budget - len(history)
	if left <= 0 || len(s.Space) == 0 {
		return nil
	}
	known := s.recall(history)
	switch s.Method {
	case Delta:
		points = s.nextByDelta(known)
	case Exhaustive:
		points = s.nextInOrder(known, min(left, populationSize))
	default:
		points = s.nextGeneration(known)
	}
	if len(points) == 0 && !s.isSettled(known) {
		points = s.nextLikeliest(known)
	}
	return points[:min(left, len(points))]
}

// isSettled reports whether a method that has run out of ideas may stop before its budget does:
// when nothing is left to lower, or when delta debugging has found its minimum.
func (s *Search) isSettled(known knowledge) bool {
	gains := func(r Run) bool { return s.Feasible(r) && s.Cost(r) < 1 }
	lowest, ran := known.byKey[Key(s.Lowest())]
	return ran && gains(lowest) || s.Method == Delta && slices.ContainsFunc(known.runs, gains)
}

// Continue extends a history until the search is over, or until measure fails or returns no runs.
func (s *Search) Continue(history []Run, measure func([]search.Point) ([]Run, error)) ([]Run, error) {
	for points := s.Next(history); len(points) > 0; points = s.Next(history) {
		runs, err := measure(points)
		history = append(history, runs...)
		if err != nil || len(runs) == 0 {
			return history, err
		}
	}
	return history, nil
}

// Accurate reports whether a run gave a result within the tolerance on error.
func (s *Search) Accurate(r Run) bool { return r.Failure == "" && r.Error <= s.MaxError }

// Feasible reports whether a run keeps to both tolerances.
func (s *Search) Feasible(r Run) bool { return s.Accurate(r) && s.Allows(r.Energy) }

// Cost returns the ratio that the search minimizes.
func (s *Search) Cost(r Run) float64 {
	if s.Objective == search.Energy {
		return r.Energy
	}
	return r.Time
}

// Ranked returns the feasible runs, the cheapest first. The original is one, unless energy must fall.
func (s *Search) Ranked(history []Run) []Run {
	runs := slices.DeleteFunc(s.recall(history).runs, func(r Run) bool { return !s.Feasible(r) })
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(s.Cost(a), s.Cost(b)) })
	return runs
}

// penalty exceeds the cost of any run that is worth keeping.
const penalty = 1e3

// Penalized is the objective. It puts every feasible run before any other, and a near miss before a far one.
func (s *Search) Penalized(r Run) float64 {
	switch {
	case s.Feasible(r):
		return s.Cost(r)
	case r.Failure != "" || !s.uses(Penalty):
		return math.Inf(1)
	}
	var decades float64
	if !s.Accurate(r) {
		decades = math.Log10(r.Error) - math.Log10(max(s.MaxError, 0x1p-1022))
	}
	if !s.Allows(r.Energy) {
		decades += math.Log10(r.Energy / s.MaxEnergyRatio)
	}
	return s.Cost(r) + penalty*(1+decades)
}

// knowledge is a history with the original in front.
type knowledge struct {
	runs  []Run
	byKey map[string]Run
}

func (s *Search) recall(history []Run) knowledge {
	k := knowledge{append([]Run{{Point: s.Original(), Time: 1, Energy: 1}}, history...), map[string]Run{}}
	for _, r := range k.runs {
		k.byKey[Key(r.Point)] = r
	}
	return k
}

// unknown returns those of the points that have not run, each once.
func (k knowledge) unknown(points []search.Point) (fresh []search.Point) {
	seen := map[string]bool{}
	for _, p := range points {
		key := Key(p)
		if _, ran := k.byKey[key]; !ran && !seen[key] {
			fresh, seen[key] = append(fresh, p), true
		}
	}
	return fresh
}

// Key returns a point as text, with a character for each parameter: its level, up to 9, as a digit.
func Key(p search.Point) string {
	text := make([]rune, len(p))
	for k, level := range p {
		text[k] = '0' + rune(level)
	}
	return string(text)
}

// nextInOrder counts through the space.
func (s *Search) nextInOrder(known knowledge, most int) (points []search.Point) {
	for p := s.Original(); len(points) < most; {
		k := 0
		for ; k < len(p) && p[k] == s.floor(k); k++ {
			p[k] = 0
		}
		if k == len(p) {
			break
		}
		p[k]++
		points = append(points, known.unknown([]search.Point{slices.Clone(p)})...)
	}
	return points
}
