package engine_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

var cancellingTerms = []float64{0x1p53, 1, -0x1p53, 1}

// repeatedDot returns an m×n product whose entries are all x·y.
func repeatedDot(name string, m, n int, x, y []float64) problem {
	return problem{
		name, 1, 0,
		oracle.Build(m, len(x), func(_, p int) float64 { return x[p] }),
		oracle.Build(len(x), n, func(p, _ int) float64 { return y[p%len(y)] }),
		oracle.Filled(m, n, math.NaN()),
	}
}

func TestKnownDotsInEveryShape(t *testing.T) {
	engines, one := enginesOf(t, arith.Exact, methods...), []float64{1}
	for _, c := range []struct {
		name string
		x, y []float64
		want float64
	}{
		{"cancellation", cancellingTerms, one, 2},
		{"long cancellation", slices.Repeat(cancellingTerms, 4096), one, 8192},
		{"a product's low half", []float64{1 + 0x1p-27, -1}, []float64{1 - 0x1p-27, 1}, -0x1p-54},
		{"just above a tie", []float64{1, 0x1p-53, 0x1p-200}, one, 1 + 0x1p-52},
		{"just above a tie, reversed", []float64{0x1p-200, 0x1p-53, 1}, one, 1 + 0x1p-52},
		{"a tie", []float64{1, 0x1p-53}, one, 1},
		{"an overflow on the way", []float64{0x1p1023, -0x1p1023, 1}, []float64{4}, 4},
		{"an underflow", []float64{-0x1p-600}, []float64{0x1p-600}, math.Copysign(0, -1)},
		{"a lone negative zero", []float64{-1}, []float64{0}, 0},
	} {
		for _, s := range []shape{{m: 1, n: 1}, {m: 1, n: 5}, {m: 3, n: 1}, {m: 2, n: 5}, {m: 17, n: 50}} {
			if s.m*s.n*len(c.x) > 1<<18 {
				continue
			}
			p := repeatedDot(c.name, s.m, s.n, c.x, c.y)
			for _, e := range engines {
				checkMultiply(t, e, p, 0, oracle.Filled(s.m, s.n, c.want))
			}
		}
	}
}

func TestZeroScalarsHideTheirOperands(t *testing.T) {
	eachArithmetic(t, methods, func(t *testing.T, engines []namedEngine) {
		scalar := func(x float64) matrix { return oracle.Filled(1, 1, x) }
		for _, e := range engines {
			checkMultiply(t, e, problem{"beta = 0", 1, 0, scalar(2), scalar(3), scalar(math.NaN())}, 0, scalar(6))
			checkMultiply(t, e, problem{"alpha = 0", 0, 2, scalar(math.NaN()), scalar(1), scalar(3)}, 0, scalar(6))
		}
	})
}

func TestConcurrentEngines(t *testing.T) {
	p := repeatedDot("long cancellation", 2, 4, slices.Repeat(cancellingTerms, 4096), []float64{1})
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			for range 2 { // The second engine takes over some other's workspace.
				e, c := engine.NewFloat64(engine.Options{Threads: 2, Kernels: fastestSet()}), view.New[float64](2, 4)
				e.Multiply(1, p.a, p.b, 0, c)
				e.Close()
				e.Close()
				if err := oracle.Diff(c, oracle.Filled(2, 4, 8192)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()
}
