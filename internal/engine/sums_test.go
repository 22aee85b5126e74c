package engine_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// placeSums returns padded sums whose words hold rubbish.
func placeSums(e namedEngine, values matrix) engine.Sums[float64] {
	words := oracle.Filled(e.tier.Words()*values.Rows, values.Cols, math.NaN())
	return engine.Sums[float64]{Values: oracle.RowMajor.Place(values), Words: oracle.RowMajor.Place(words), Tier: e.tier}
}

// checkFinish completes s as c − a·b, the way a factorization does.
func checkFinish(t *testing.T, e namedEngine, s engine.Sums[float64], p problem, want matrix) {
	t.Helper()
	dots := engine.NewDots(e.Float64, p.a, p.b)
	for i := range p.c.Rows {
		for _, j := range e.Finish(s.RowRange(i, i+1), -1, 1, nil) {
			s.Values.Set(i, j, dots.Sum(0, i, j).Finish(-1, 1, s.Values.At(i, j)))
		}
	}
	if err := oracle.DiffPlaced(s.Values, want); err != nil {
		t.Fatalf("%v; %s: %v", p, e.name, err)
	}
	if err := oracle.DiffPlaced(s.Words, s.Words); err != nil {
		t.Fatalf("%v; %s: words: %v", p, e.name, err)
	}
}

// eachDifference calls test with problems c − a·b whose operands are in layouts drawn from r.
func eachDifference(engines []namedEngine, test func(e namedEngine, p problem, want matrix, r *rand.Rand)) {
	problems := []problem{newProblem(oracle.Normal, shape{40, 110, 70}, -1, 1), newProblem(oracle.Normal, shape{5, 13, 1100}, -1, 1)}
	for _, family := range oracle.Families {
		for _, s := range []shape{{0, 5, 3}, {5, 0, 3}, {1, 1, 1}, {1, 3, 9}, {2, 3, 9}, {1, 21, 20}, {21, 1, 20}, {11, 27, 20}} {
			problems = append(problems, newProblem(family, s, -1, 1))
		}
	}
	r := rand.New(rand.NewPCG(6, 1))
	for _, p := range problems {
		want := p.want(engines[0].Arithmetic())
		for _, e := range engines {
			placed := p
			aLayout, bLayout, _ := layoutsAt(r.Int())
			placed.a, placed.b = aLayout.Place(p.a), bLayout.Place(p.b)
			for _, e.tier = range e.FirstTiers() {
				test(e, placed, want, r)
			}
		}
	}
}

func TestUpdatesInPieces(t *testing.T) {
	eachArithmetic(t, methods, func(t *testing.T, engines []namedEngine) {
		eachDifference(engines, func(e namedEngine, p problem, want matrix, r *rand.Rand) {
			s, k := placeSums(e, p.c), p.a.Cols
			done := r.IntN(k + 1)
			e.Start(s, p.a.ColRange(0, done), p.b.RowRange(0, done))
			for done < k {
				next, leads := done+r.IntN(k-done+1), 0
				e.Update(s, p.a.ColRange(done, next), p.b.RowRange(done, next), func() { leads++ })
				done = next
				if leads != 1 {
					t.Fatalf("%v; %s: lead ran %d times", p, e.name, leads)
				}
			}
			checkFinish(t, e, s, p, want)
		})
	})
}

func TestMergeOfPartialSums(t *testing.T) {
	eachDifference(enginesOf(t, arith.Exact, engine.Auto), func(e namedEngine, p problem, want matrix, r *rand.Rand) {
		s, other, k := placeSums(e, p.c), placeSums(e, p.c), p.a.Cols
		cut := r.IntN(k + 1)
		e.Start(s, p.a.ColRange(0, cut), p.b.RowRange(0, cut))
		e.Start(other, p.a.ColRange(cut, k), p.b.RowRange(cut, k))
		e.Merge(s, other.Words)
		checkFinish(t, e, s, p, want)
	})
}

func TestStartWithoutTerms(t *testing.T) {
	eachArithmetic(t, methods, func(t *testing.T, engines []namedEngine) {
		p := newProblem(oracle.Specials, shape{9, 13, 0}, -1, 1)
		want := oracle.Build(9, 13, func(i, j int) float64 {
			if engines[0].Arithmetic() == arith.Exact {
				return oracle.Dot([]float64{p.c.At(i, j)}, []float64{1})
			}
			return kernel.Canonical(p.c.At(i, j))
		})
		for _, e := range engines {
			s := placeSums(e, p.c)
			e.Start(s, matrix{Rows: 9}, matrix{Cols: 13})
			checkFinish(t, e, s, p, want)
		}
	})
}

// Look-ahead factorizes a panel on Serial(0) while the other threads update.
func TestLeadMayUseTheFirstSerialEngine(t *testing.T) {
	eachArithmetic(t, kernelMethods, func(t *testing.T, engines []namedEngine) {
		main, side := newProblem(oracle.Normal, shape{40, 110, 30}, -1, 1), newProblem(oracle.Cancelling, shape{20, 30, 40}, 1, 0)
		wantMain, wantSide := main.want(engines[0].Arithmetic()), side.want(engines[0].Arithmetic())
		for _, e := range engines {
			s, c := placeSums(e, main.c), oracle.Clone(side.c)
			e.Start(s, main.a.ColRange(0, 0), main.b.RowRange(0, 0))
			e.Update(s, main.a, main.b, func() { e.Serial(0).Multiply(1, side.a, side.b, 0, c) })
			checkFinish(t, e, s, main, wantMain)
			if err := oracle.Diff(c, wantSide); err != nil {
				t.Fatalf("%s: lead's product: %v", e.name, err)
			}
		}
	})
}

func TestExactSumsTravelOnTheWire(t *testing.T) {
	for _, e := range enginesOf(t, arith.Exact, methods...) {
		for _, family := range oracle.Families {
			p := newProblem(family, shape{1, 1, 60}, 0.1, -3)
			var wire []byte
			for from := 0; from < 60; from += 20 {
				sum := e.ExactSum()
				sum.AddDot(p.a.Data[from:from+20], p.b.Data[from:from+20])
				wire = sum.AppendWire(wire)
			}
			sum := e.ExactSum()
			for ; len(wire) > 0; wire = wire[engine.WireLength(wire):] {
				sum.MergeWire(wire)
			}
			if got, want := sum.Finish(p.alpha, p.beta, p.c.At(0, 0)), p.want(arith.Exact).At(0, 0); !oracle.Same(got, want) {
				t.Errorf("%v; %s: got %x, want %x", p, e.name, got, want)
			}
		}
	}
}

// A is too large to pack at once. Its rows repeat, so the oracle need only do a few.
func TestUpdateInSeveralChunks(t *testing.T) {
	const period, m, k = 7, 2200, 2000
	small := newProblem(oracle.Normal, shape{period, 5, k}, -1, 1)
	repeated := func(rows matrix) matrix {
		return oracle.Build(m, rows.Cols, func(i, j int) float64 { return rows.At(i%period, j) })
	}
	p := problem{"repeated rows", -1, 1, repeated(small.a), small.b, repeated(small.c)}
	for _, arith := range arithmetics {
		e, leads := newEngine(t, engine.Options{Arithmetic: arith, Threads: 3, Kernels: fastestSet()}), 0
		s := placeSums(e, p.c)
		e.Start(s, p.a.ColRange(0, 1), p.b.RowRange(0, 1))
		e.Update(s, p.a.ColRange(1, k), p.b.RowRange(1, k), func() { leads++ })
		checkFinish(t, e, s, p, repeated(small.want(arith)))
		if leads != 1 {
			t.Errorf("%s: lead ran %d times", e.name, leads)
		}
	}
}
