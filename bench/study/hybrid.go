package main

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/idem/idem/internal/setup/forest"
	"github.com/idem/idem/internal/tune/model"
	"github.com/idem/idem/internal/tune/node/training"
)

const (
	// draws is the number of random training sets of each share.
	draws = 10
	trees = 100
)

// A configuration is a point in an application's space.
type configuration struct {
	settings []int
	// size counts the points or bodies.
	size       int
	analytical float64
	// group is the same for configurations that share their preparation.
	group int
	// prepare does what is not timed, and returns the rest.
	prepare func() (run func())
}

// timing gives all learners the same help: logarithms as features, and the time for each point or body.
func (c configuration) timing(seconds float64) model.Timing {
	size := float64(c.size)
	t := model.Timing{X: []float64{math.Log(size)}, Analytical: c.analytical / size, Seconds: seconds / size}
	for _, setting := range c.settings {
		t.X = append(t.X, math.Log(float64(setting)))
	}
	return t
}

// hybridStudy compares analytical, learned and hybrid models of one application.
type hybridStudy struct {
	space    []configuration
	percents []int // of the space, to train on
	// The measured share of the space is timed in so many passes, of which there are 2 or more.
	measured float64
	passes   int
}

// sample returns the configurations to measure. They are drawn at random, so that a few can
// be timed often, and mixed, so that no model can learn a slow spell of the machine.
func (s hybridStudy) sample() []configuration {
	sample := shuffled(s.space, draws)[:int(math.Round(s.measured*float64(len(s.space))))]
	slices.SortStableFunc(sample, func(a, b configuration) int { return a.group - b.group })
	return sample
}

func shuffled[T any](items []T, seed uint64) []T {
	items = slices.Clone(items)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func (s hybridStudy) steps() (steps []step) {
	sample := s.sample()
	for range s.passes {
		for _, c := range sample {
			steps = append(steps, step{fmt.Sprint(c.settings), func() (string, error) { return fmt.Sprint(leastTime(c.prepare()).Seconds()), nil }})
		}
	}
	return steps
}

// leastTime repeats a short run, so that the caches are as the run itself leaves them.
func leastTime(run func()) time.Duration {
	least := time.Duration(math.MaxInt64)
	for spent, runs := time.Duration(0), 0; spent < time.Millisecond && runs < 5; runs++ {
		start := time.Now()
		run()
		elapsed := max(time.Since(start), time.Nanosecond)
		least, spent = min(least, elapsed), spent+elapsed
	}
	return least
}

func (s hybridStudy) report(results []string, out io.Writer) error {
	seconds := make([]float64, len(results))
	for i, result := range results {
		var err error
		seconds[i], err = strconv.ParseFloat(result, 64)
		if err != nil || !(seconds[i] > 0) {
			return fmt.Errorf("line %d: %.40q is not a time", i+1, result)
		}
	}
	sample := s.sample()
	n := len(sample)
	timings, early, late := make([]model.Timing, n), make([]float64, n), make([]float64, n)
	for i, c := range sample {
		var runs []float64
		for pass := range s.passes {
			runs = append(runs, seconds[pass*n+i])
		}
		timings[i], early[i], late[i] = c.timing(training.Typical(runs)), training.Typical(runs[:s.passes/2]), training.Typical(runs[s.passes/2:])
	}
	_, _ = fmt.Fprintf(out, "%d of %d configurations, in %d passes\n", n, len(s.space), s.passes)
	_, _ = fmt.Fprintf(out, "timing noise, as MAPE: %.1f%% from one pass to the next, %.1f%% between the two halves of the passes\n",
		model.MAPE(seconds[:len(seconds)-n], seconds[n:]), model.MAPE(early, late))
	_, _ = fmt.Fprintf(out, "MAPE in %% on the held-out configurations, as mean ± deviation over %d training sets\n", draws)
	_, _ = fmt.Fprintln(out, "training\tanalytical\tone tree\trandom forest\textra trees\thybrid")
	for _, percent := range s.percents {
		count := max(len(s.space)*percent/100, 1)
		_, _ = fmt.Fprintf(out, "%d%% (%d)", percent, count)
		for _, fit := range []learner{
			scaledAnalytical, treesAlone(forest.Method{}), treesAlone(forest.RandomForest(trees, 0)), treesAlone(forest.ExtraTrees(trees)), hybrid,
		} {
			mean, deviation := stat.MeanStdDev(heldOutErrors(fit, timings, count), nil)
			_, _ = fmt.Fprintf(out, "\t%.1f ± %.1f", mean, deviation)
		}
		_, _ = fmt.Fprintln(out)
	}
	return nil
}

// heldOutErrors gives every learner the same training sets.
func heldOutErrors(fit learner, timings []model.Timing, count int) (errors []float64) {
	for seed := range uint64(draws) {
		timings := shuffled(timings, seed)
		predict := fit(timings[:count], seed)
		var predicted, measured []float64
		for _, t := range timings[count:] {
			predicted, measured = append(predicted, predict(t.X, t.Analytical)), append(measured, t.Seconds)
		}
		errors = append(errors, model.MAPE(predicted, measured))
	}
	return errors
}

type (
	predictor func(x []float64, analytical float64) (seconds float64)
	learner   func(known []model.Timing, seed uint64) predictor
)

// scaledAnalytical learns one factor, for the speed of the machine.
func scaledAnalytical(known []model.Timing, _ uint64) predictor {
	var ratios []float64
	for _, t := range known {
		ratios = append(ratios, t.Seconds/t.Analytical)
	}
	factor := stat.GeometricMean(ratios, nil)
	return func(_ []float64, analytical float64) float64 { return factor * analytical }
}

// treesAlone learns the logarithm of the time, which suits a relative error.
func treesAlone(m forest.Method) learner {
	return func(known []model.Timing, seed uint64) predictor {
		var examples []forest.Example
		for _, t := range known {
			examples = append(examples, forest.Example{X: t.X, Y: []float64{math.Log(t.Seconds)}})
		}
		forest := m.Fit(examples, seed)
		return func(x []float64, _ float64) float64 { return math.Exp(forest.Predict(x)[0]) }
	}
}

func hybrid(known []model.Timing, seed uint64) predictor {
	return model.FitHybrid(known, seed).Predict
}
