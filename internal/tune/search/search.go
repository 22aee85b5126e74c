package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/idem/idem/internal/tune/model"
)

// A search screens candidates in heats beside the baseline, sends the best few to a playoff, and
// its winner to a duel with the baseline. The duel's timings are fresh, so luck in a heat wins nothing.
const (
	heatSize, heatRounds       = 4, 2
	playoffSize, playoffRounds = 3, 4
	mostDuelRounds             = 15
	recentHeats                = 3
	wellAhead                  = 0.97

	// The model lets a search screen one candidate in guidedShare, but no fewer than smallSpace.
	guidedShare, smallSpace = 8, 12
	// leastEffort is the measurements of the shortest search: one heat of one candidate, and a duel.
	leastEffort = 2*heatRounds + 2*FewestRounds
)

// A Strategy says how far to search.
type Strategy struct {
	// Exhaustive screens every candidate, if the time allows.
	Exhaustive bool
	Seed       uint64
	// Deadline is a time on the log's clock.
	Deadline float64
}

func (strategy Strategy) quota(candidates int) int {
	if strategy.Exhaustive {
		return candidates
	}
	return min(candidates, max(candidates/guidedShare, smallSpace))
}

// Effort returns the measurements that a search of the space takes when it has the time.
func (strategy Strategy) Effort(s Space) int {
	quota := strategy.quota(len(s.Points()) - 1)
	return heatRounds*(quota+quota/heatSize+2) + playoffRounds*min(playoffSize, quota) + 2*mostDuelRounds
}

// A Verdict says why a search ended on its winner.
type Verdict int

// Only Replaced has a winner other than the baseline.
const (
	NoTime Verdict = iota
	NoneBetter
	WithinNoise
	UnderLoad
	NoneFeasible
	Contradicted // by the wall clock
	Replaced
)

// A Screening is one candidate's heat. Costs are in the unit of the objective.
type Screening struct {
	Point Point
	// Predicted is what the model said before the heat, and Cost the least that was measured.
	Predicted, Cost float64
	// Ratio is Cost over the baseline's in the same heat.
	Ratio    float64
	Feasible bool
	Failure  string
}

// An Outcome is the story of a search.
type Outcome struct {
	Verdict Verdict
	Winner  Point
	// Challenger is nil unless there was a Duel.
	Challenger Point
	Duel       Duel
	Screened   []Screening // in the order of the heats
	// Loaded says that other work disturbed the heats or the duel.
	Loaded bool
}

// searcher is a search under way.
type searcher struct {
	*Bench
	Strategy
	Outcome
	problem *Problem
	untried []Point
	timings []model.Timing
	heats   [][]Measurement
	random  *rand.Rand
	// baselines are the baseline's least costs in each heat.
	baselines []float64
	// unit is the baseline's cost, and pace the seconds of a measurement.
	unit, pace float64
}

// Search returns the best point that it can show to beat the baseline, or else the baseline.
func (b *Bench) Search(ctx context.Context, p *Problem, strategy Strategy) (Outcome, error) {
	s := &searcher{Bench: b, Strategy: strategy, Outcome: Outcome{Winner: p.Baseline}, problem: p, random: rand.New(rand.NewPCG(strategy.Seed, 0))}
	s.untried = slices.DeleteFunc(p.Space.Points(), func(point Point) bool { return slices.Equal(point, p.Baseline) })
	err := s.run(ctx)
	return s.Outcome, err
}

// affordable returns how many more measurements fit before the deadline.
func (s *searcher) affordable() int {
	return int(min((s.Deadline-s.Log.Spent())/s.pace, math.MaxInt32))
}

func (s *searcher) run(ctx context.Context) error {
	_, estimate := s.problem.describe(s.problem.Baseline)
	s.pace = max(estimate, s.Window.Seconds())
	if s.affordable() < leastEffort {
		return nil
	}
	series, err := s.raceBaseline(ctx, s.problem, "warm-up", nil, heatRounds)
	if err != nil {
		return err
	}
	s.unit, s.pace = slices.Min(column(series[0], s.cost)), max(series[0][heatRounds-1].Wall, 1e-9)
	if s.affordable() < leastEffort {
		return nil
	}
	s.baselines = []float64{s.unit}
	s.learn(s.problem.Baseline, 1)
	reserve := max(2*FewestRounds, min(s.affordable()/2, playoffSize*playoffRounds+2*mostDuelRounds))
	for quota := s.quota(len(s.untried)); len(s.Screened) < quota; {
		size := min(heatSize, quota-len(s.Screened), (s.affordable()-reserve)/heatRounds-1)
		if size < 1 {
			break
		}
		if err := s.heat(ctx, size); err != nil {
			return err
		}
	}
	return s.decide(ctx)
}

func (s *searcher) learn(p Point, ratio float64) {
	features, analytical := s.problem.describe(p)
	s.timings = append(s.timings, model.Timing{X: features, Analytical: analytical, Seconds: ratio * s.unit})
}

// pick takes from the untried points those that the model, at its most hopeful, expects most of.
// The last is drawn from its better half, and in the first heat all but one are, so that it learns what it lacks.
func (s *searcher) pick(size int) (heat []Screening) {
	type guess struct {
		Screening
		hope float64
	}
	hybrid, guesses := model.FitHybrid(s.timings, s.Seed), make([]guess, len(s.untried))
	for k, p := range s.untried {
		features, analytical := s.problem.describe(p)
		cost := hybrid.Predict(features, analytical)
		guesses[k] = guess{Screening{Point: p, Predicted: cost}, cost * math.Exp(-hybrid.Spread(features, analytical))}
	}
	s.random.Shuffle(len(guesses), func(i, j int) { guesses[i], guesses[j] = guesses[j], guesses[i] })
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(a.hope, b.hope) })
	for len(heat) < size {
		k := 0
		if len(heat) == heatSize-1 || (len(heat) > 0 && len(s.Screened) == 0) {
			k = s.random.IntN(len(guesses)/2 + 1)
		}
		heat, guesses = append(heat, guesses[k].Screening), slices.Delete(guesses, k, k+1)
	}
	s.untried = s.untried[:0]
	for _, g := range guesses {
		s.untried = append(s.untried, g.Point)
	}
	return heat
}

func pointsOf(screenings []Screening) (points []Point) {
	for _, c := range screenings {
		points = append(points, c.Point)
	}
	return points
}

// heat scores by the least cost, since noise only adds. A baseline that was slower
// than in the last few heats would flatter all beside it, so their median stands in.
func (s *searcher) heat(ctx context.Context, size int) error {
	heat := s.pick(size)
	runtime.GC() // or the model's garbage is collected during a measurement
	series, err := s.raceBaseline(ctx, s.problem, "heat", pointsOf(heat), heatRounds)
	if err != nil {
		return err
	}
	least := func(k int, of func(Measurement) float64) float64 { return slices.Min(column(series[k], of)) }
	s.baselines = append(s.baselines, least(0, s.cost))
	baseline := min(least(0, s.cost), median(s.baselines[max(len(s.baselines)-recentHeats, 0):]))
	for k, c := range heat {
		c.Failure = failure(series[k+1])
		if c.Failure == "" {
			c.Cost = least(k+1, s.cost)
			c.Ratio, c.Feasible = c.Cost/baseline, s.Allows(least(k+1, joules)/least(0, joules))
			s.learn(c.Point, c.Ratio)
		}
		s.Screened = append(s.Screened, c)
	}
	s.heats = append(s.heats, series...)
	s.Loaded = isLoaded(s.heats...)
	return nil
}

// decide holds the playoff and the duel. Where the tolerance on energy rules the baseline out, any that keeps to it may win.
func (s *searcher) decide(ctx context.Context) (err error) {
	mustChange := !s.Allows(1)
	s.Verdict = NoneBetter
	if mustChange {
		s.Verdict = NoneFeasible
	}
	best := slices.DeleteFunc(slices.Clone(s.Screened), func(c Screening) bool { return !c.Feasible || (c.Ratio >= 1 && !mustChange) })
	slices.SortStableFunc(best, func(a, b Screening) int { return cmp.Compare(a.Ratio, b.Ratio) })
	finalists := pointsOf(best[:min(len(best), playoffSize, max(1, (s.affordable()-2*FewestRounds)/playoffRounds))])
	s.Challenger, err = s.playoff(ctx, finalists)
	if err != nil || s.Challenger == nil {
		return err
	}
	s.Outcome.Duel, err = s.duel(ctx)
	if err != nil {
		return err
	}
	switch d := s.Outcome.Duel; {
	case d.Failure != "":
	case d.Loaded:
		s.Verdict, s.Loaded = UnderLoad, true
	case !s.Allows(d.Energy.Median):
	case d.Cost.Better() || (mustChange && d.Energy.Better()):
		s.Verdict, s.Winner = Replaced, s.Challenger
	case !mustChange:
		s.Verdict = WithinNoise
	}
	return nil
}

// duel gives a challenger that is well ahead, but within the noise, one longer duel if there is the time.
func (s *searcher) duel(ctx context.Context) (Duel, error) {
	d, err := s.Bench.Duel(ctx, s.problem, "duel", s.Challenger, min(s.affordable()/2, mostDuelRounds), s.Deadline)
	rounds := min(s.affordable()/2, 2*mostDuelRounds)
	if err != nil || d.Failure != "" || d.Loaded || d.Cost.Better() || d.Cost.Median > wellAhead || rounds < d.Rounds {
		return d, err
	}
	return s.Bench.Duel(ctx, s.problem, "second duel", s.Challenger, rounds, s.Deadline)
}

// playoff returns the finalist with the least median cost, or nil.
func (s *searcher) playoff(ctx context.Context, finalists []Point) (winner Point, err error) {
	if len(finalists) == 1 {
		return finalists[0], nil
	}
	series, err := s.Race(ctx, s.problem, "playoff", finalists, playoffRounds)
	least := math.Inf(1)
	for k, measurements := range series {
		if cost := median(column(measurements, s.cost)); failure(measurements) == "" && cost < least {
			winner, least = finalists[k], cost
		}
	}
	return winner, err
}
