// Package calibration times small jobs on this node, to fit the models of package cost.
package calibration

import (
	"context"
	"math"
	"time"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/tune/cost"
)

const (
	repeats = 3
	// gemmsInBudget is the time of a whole calibration, in exact GEMMs of its order.
	gemmsInBudget          = 30
	leastOrder, mostOrder  = 48, 3072
	columns, sampleEntries = 16, 1 << 17
)

// Measure takes about the budget. It uses the options' kernels, threads and selector.
func Measure(ctx context.Context, o engine.Options, budget time.Duration) (c *profile.Calibration, err error) {
	defer abort.Catch(&err)
	s := session{options: engine.Options{Kernels: o.Kernels, Threads: max(o.Threads, 1), Selector: o.Selector, Progress: func(int) {
		if err := ctx.Err(); err != nil {
			abort.Fail(err)
		}
	}}}
	s.chooseOrder(budget.Seconds() / gemmsInBudget)
	n, threads := float64(s.a.Rows.Len), float64(s.options.Threads)
	generator := normal(s.a.Rows.Len)
	return &profile.Calibration{
		Version: profile.CalibrationVersion, Threads: s.options.Threads,
		Exact: s.rates(arith.Exact, solve.Double), Ordered: s.rates(arith.Ordered, solve.Double), Mixed: s.rates(arith.Ordered, solve.Mixed),
		Ozaki:            s.perMultiplyAdd(engine.Ozaki, n/2, n/2) * threads,
		Expansions:       s.perMultiplyAdd(engine.Expansions, n/16, n) * threads,
		Superaccumulator: s.perMultiplyAdd(engine.Superaccumulator, n/16, n) * threads,
		Generate:         least(func() { generator.Row(0, 0, make([]float64, sampleEntries)) }) / sampleEntries,
		Digest:           least(func() { matfile.Digest(matfile.Shape{Rows: 1, Cols: sampleEntries}, zeros{}) }) / sampleEntries,
	}, nil
}

type zeros struct{}

func (zeros) Row(_, _ int, dst []float64)    { clear(dst) }
func (zeros) Column(_, _ int, dst []float64) { clear(dst) }

type session struct {
	options engine.Options
	a       dist.Matrix[float64]
}

func normal(order int) *matgen.Generator {
	g, _ := matgen.New("normal", order, 1) // The kind exists.
	return g
}

// chooseOrder grows A until an exact GEMM takes about so long.
func (s *session) chooseOrder(seconds float64) {
	e := engine.NewFloat64(s.options)
	defer e.Close()
	for order, last := leastOrder, false; ; {
		s.a = dist.New[float64](dist.Alone(), order, order, dist.DefaultBlock(order, 1))
		g := normal(order)
		e.Team().For(order, func(_, i int) { g.Row(i, 0, s.a.Local.Row(i)) })
		if last || order == mostOrder {
			return
		}
		growth := math.Cbrt(seconds / gemmSeconds(e, s.a.Local, order, order))
		order, last = min(max(int(float64(order)*min(growth, 3)), leastOrder), mostOrder), growth < 3
	}
}

// least returns the seconds of the fastest of a few runs.
func least(run func()) float64 { return leastAfter(func() {}, run) }

func leastAfter(reset, run func()) float64 {
	seconds := math.Inf(1)
	for range repeats {
		reset()
		start := time.Now()
		run()
		seconds = min(seconds, max(time.Since(start), time.Nanosecond).Seconds())
	}
	return seconds
}

// gemmSeconds times a side×depth by a depth×side corner of a.
func gemmSeconds[T view.Number](e engine.Engine[T], a view.View[T], side, depth int) float64 {
	c := view.New[T](side, side)
	return least(func() { e.Multiply(1, a.Sub(0, 0, side, depth), a.Sub(0, 0, depth, side), 0, c) })
}

func (s *session) perMultiplyAdd(method engine.Method, side, depth float64) float64 {
	o := s.options
	o.Method = method
	e := engine.NewFloat64(o)
	defer e.Close()
	side, depth = math.Ceil(side), math.Ceil(depth)
	return gemmSeconds(e, s.a.Local, int(side), int(depth)) / (side * side * depth)
}

func (s *session) rates(arithmetic arith.Arithmetic, precision solve.Precision) profile.Rates {
	o := s.options
	o.Arithmetic = arithmetic
	e := engine.NewFloat64(o)
	defer e.Close()
	n := s.a.Rows.Len
	seen := cost.Observed{Order: n, Exact: arithmetic == arith.Exact, Layout: cost.Layout{Threads: o.Threads, Block: s.a.Rows.Block}}
	if precision == solve.Mixed {
		o.Arithmetic = arith.Ordered
		single := engine.New[float32](o)
		defer single.Close()
		seen.GEMM, seen.LU = gemmAndLU(single, s.a)
	} else {
		seen.GEMM, seen.LU = gemmAndLU[float64](e, s.a)
	}

	var system *solve.System
	options := solve.Defaults()
	options.Precision, options.ArithmeticGiven = precision, true
	substitute := func(columns int) {
		b := dist.New[float64](s.a.Grid, n, columns, s.a.Rows.Block)
		e.Copy(b.Local, s.a.Local.RowRange(0, columns).T())
		_, _ = solve.With(e, system, b, b, options.Goal) // The verdict does not matter.
	}
	seen.Solve = least(func() {
		var err error
		system, err = solve.Factor(e, s.a, 1, options)
		if err != nil {
			abort.Fail(err)
		}
		substitute(1)
	})
	seen.Column = least(func() { substitute(columns) }) / columns
	return seen.Rates()
}

func gemmAndLU[T float32 | float64](e engine.Engine[T], source dist.Matrix[float64]) (gemm, factors float64) {
	a, n := dist.Blank[T](source), source.Rows.Len
	reset := func() {
		e.Team().For(n, func(_, i int) {
			for j, x := range source.Local.Row(i) {
				a.Local.Set(i, j, T(x))
			}
		})
	}
	reset()
	return gemmSeconds(e, a.Local, n, n), leastAfter(reset, func() { lu.Factor(e, a) })
}
