package search

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/energy"
)

// A simulation is a problem of 100 points whose times and energies are formulas.
type simulation struct {
	seconds, watts func(Point) float64
	fault          func(Point) float64
	noise          float64
	// onRun sees every run.
	onRun  func(Point) error
	joules float64
}

func bowl(p Point) float64 { return 1 + 0.02*math.Hypot(float64(p[0]-7), float64(p[1]-2)) }
func flat(Point) float64   { return 1 }

func (s *simulation) problem(seed uint64) *Problem {
	digits, random := strings.Split("0123456789", ""), rand.New(rand.NewPCG(seed, 1))
	return &Problem{
		Name: "simulation", Space: Space{{"x", digits}, {"y", digits}}, Baseline: Point{0, 9},
		Prepare: func(_ context.Context, p Point) (Trial, error) {
			return Trial{
				Run: func(context.Context) (seconds float64, err error) {
					if s.onRun != nil {
						err = s.onRun(p)
					}
					if s.watts != nil {
						s.joules += s.watts(p) * s.seconds(p)
					}
					return s.seconds(p) * (1 + s.noise*random.ExpFloat64()), err
				},
				Error: func() float64 {
					if s.fault == nil {
						return 0
					}
					return s.fault(p)
				},
			}, nil
		},
	}
}

func (s *simulation) search(t *testing.T, b Bench, strategy Strategy) Outcome {
	t.Helper()
	if b.Log == nil {
		b.Log = new(Log)
	}
	if s.watts != nil {
		b.Observers = append(b.Observers, Metered(&energy.Meter{Joules: func() (float64, error) { return s.joules, nil }}))
	}
	strategy.Deadline = math.Inf(1)
	outcome, err := b.Search(t.Context(), s.problem(strategy.Seed), strategy)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestGuidedSearchNearsTheBest(t *testing.T) {
	for seed := range uint64(5) {
		o := (&simulation{seconds: bowl, noise: 0.005}).search(t, Bench{}, Strategy{Seed: seed})
		if o.Verdict != Replaced || bowl(o.Winner) > 1.045 || len(o.Screened) > 20 {
			t.Errorf("seed %d: verdict %d for %v after %d candidates", seed, o.Verdict, o.Winner, len(o.Screened))
		}
	}
}

func TestNoiseWinsNothing(t *testing.T) {
	const searches = 20
	replaced := 0
	for seed := range uint64(searches) {
		if (&simulation{seconds: flat, noise: 0.2}).search(t, Bench{}, Strategy{Seed: seed}).Verdict == Replaced {
			replaced++
		}
	}
	if replaced > 1 {
		t.Errorf("an equal candidate replaced the baseline in %d of %d searches", replaced, searches)
	}
}

func TestFailuresAreRecordedAndLose(t *testing.T) {
	s := &simulation{
		seconds: bowl,
		fault:   func(p Point) float64 { return map[int]float64{7: math.NaN(), 8: 1e-3, 6: 1e-9}[p[0]] },
		onRun:   func(p Point) error { return map[int]error{2: errors.New("crashed")}[p[1]] },
	}
	o := s.search(t, Bench{Goal: Goal{MaxError: 1e-6}}, Strategy{Exhaustive: true})
	failed := slices.DeleteFunc(o.Screened, func(c Screening) bool { return c.Failure == "" })
	if len(failed) != 28 || bowl(o.Winner) != bowl(Point{6, 1}) {
		t.Errorf("%d failed, and %v won", len(failed), o.Winner)
	}
}

func TestEnergyGoals(t *testing.T) {
	// Only x = 1 saves energy, and it is slow.
	watts := func(p Point) float64 { return 100 - map[int]float64{1: 50}[p[0]] }
	for _, c := range []struct {
		goal    Goal
		verdict Verdict
		winner  Point
	}{
		{Goal{Objective: Time}, Replaced, Point{7, 2}},
		{Goal{Objective: Energy}, Replaced, Point{1, 2}},
		{Goal{Objective: Time, MaxEnergyRatio: 0.7}, Replaced, Point{1, 2}},
		{Goal{Objective: Time, MaxEnergyRatio: 0.1}, NoneFeasible, Point{0, 9}},
	} {
		o := (&simulation{seconds: bowl, watts: watts}).search(t, Bench{Goal: c.goal}, Strategy{Exhaustive: true})
		if o.Verdict != c.verdict || !slices.Equal(o.Winner, c.winner) {
			t.Errorf("%+v: verdict %d for %v", c.goal, o.Verdict, o.Winner)
		}
	}
}

func TestLoadReplacesNothing(t *testing.T) {
	crowded := func() func(*Measurement) error {
		return func(m *Measurement) error { m.Foreign = m.Wall; return nil }
	}
	if o := (&simulation{seconds: bowl}).search(t, Bench{Observers: []Observer{crowded}}, Strategy{}); o.Verdict != UnderLoad || bowl(o.Winner) < 1.1 {
		t.Errorf("verdict %d for %v", o.Verdict, o.Winner)
	}
}

func TestNoTimeRunsNothing(t *testing.T) {
	s := &simulation{seconds: bowl, onRun: func(Point) error { return errors.New("it ran") }}
	if o, err := (&Bench{Log: new(Log)}).Search(t.Context(), s.problem(0), Strategy{}); err != nil || o.Verdict != NoTime {
		t.Errorf("verdict %d, %v", o.Verdict, err)
	}
}

func TestRatioBounds(t *testing.T) {
	// The tables of the sign test give these ranks for 95%.
	for rounds, rank := range map[int]int{6: 1, 9: 2, 15: 4} {
		var candidate []float64
		for k := range rounds {
			candidate = append(candidate, float64(rounds-k))
		}
		want := Ratio{float64(rounds+1) / 2, float64(rank), float64(rounds + 1 - rank)}
		if got := ratioOf(candidate, slices.Repeat([]float64{1}, rounds)); got != want {
			t.Errorf("%d rounds: %v, want %v", rounds, got, want)
		}
	}
}

func TestTheWallChecksAProgramsSeconds(t *testing.T) {
	halved := Ratio{Median: 0.5, Low: 0.5, High: 0.5}
	for _, c := range []struct {
		share, wall  float64
		contradicted bool
	}{{1, 0.55, false}, {1, 0.98, true}, {0.1, 0.96, false}, {0.1, 1.1, true}, {8, 1, false}} {
		if d := (Duel{Time: halved, Share: c.share, Wall: Ratio{Low: c.wall}}); d.Contradicted() != c.contradicted {
			t.Errorf("%+v is judged otherwise", c)
		}
	}
}
