package engine_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

var kernelMethods = []engine.Method{engine.Auto, engine.Certified}

func checkMultiply(t *testing.T, e namedEngine, p problem, layouts int, want matrix) {
	t.Helper()
	aLayout, bLayout, cLayout := layoutsAt(layouts)
	a, b, c := aLayout.Place(p.a), bLayout.Place(p.b), cLayout.Place(p.c)
	e.Multiply(p.alpha, a, b, p.beta, c)
	if err := errors.Join(oracle.DiffPlaced(c, want), oracle.DiffPlaced(a, p.a), oracle.DiffPlaced(b, p.b)); err != nil {
		t.Fatalf("%v; %s; A %s; B %s; C %s: %v", p, e.name, aLayout.Name, bLayout.Name, cLayout.Name, err)
	}
}

// checkEngines runs each engine on row-major operands, and in layouts drawn from r.
func checkEngines(t *testing.T, engines []namedEngine, p problem, r *rand.Rand) {
	t.Helper()
	want := p.want(engines[0].Arithmetic())
	for _, e := range engines {
		checkMultiply(t, e, p, 0, want)
		checkMultiply(t, e, p, r.Int(), want)
	}
}

func TestMultiplyEdgeSizes(t *testing.T) {
	eachArithmetic(t, methods, func(t *testing.T, engines []namedEngine) {
		r, sizes := rand.New(rand.NewPCG(1, 1)), []int{0, 1, 2, 3, 4, 9, 25}
		for _, m := range sizes {
			for _, n := range sizes {
				for _, k := range []int{0, 1, 7, 17} {
					checkEngines(t, engines, newProblem(oracle.Normal, shape{m, n, k}, float64(r.IntN(4))-1, float64(r.IntN(4))-1), r)
				}
			}
		}
	})
}

func TestMultiplyFamilies(t *testing.T) {
	eachArithmetic(t, methods, func(t *testing.T, engines []namedEngine) {
		r := rand.New(rand.NewPCG(2, 1))
		for _, family := range oracle.Families {
			for _, s := range []shape{{19, 29, 34}, {9, 13, 2}, {1, 37, 70}, {21, 1, 70}, {2, 3, 66}} {
				checkEngines(t, engines, newProblem(family, s, 1, 0), r)
				checkEngines(t, engines, newProblem(family, s, -1, 1), r)
				checkEngines(t, engines, newProblem(family, s, 0.1, -1.7), r)
			}
		}
	})
}

func TestMultiplyInEveryLayout(t *testing.T) {
	eachArithmetic(t, kernelMethods, func(t *testing.T, engines []namedEngine) {
		for _, s := range []shape{{9, 13, 9}, {1, 13, 9}, {9, 2, 9}, {2, 3, 9}, {5, 1, 1}} {
			p := newProblem(oracle.Normal, s, -1, 0.3)
			want := p.want(engines[0].Arithmetic())
			for layouts := range len(oracle.Layouts) * len(oracle.Layouts) * len(oracle.Layouts) {
				for _, e := range engines {
					checkMultiply(t, e, p, layouts, want)
				}
			}
		}
	})
}

// These shapes cross the depth and width of a block, a chunk of rows, and the
// size from which threads share the work.
func TestMultiplyAcrossBlocks(t *testing.T) {
	eachArithmetic(t, kernelMethods, func(t *testing.T, engines []namedEngine) {
		r := rand.New(rand.NewPCG(3, 1))
		for _, s := range []shape{
			{10, 26, 1030}, {9, 250, 200}, {5, 1000, 14}, {150, 13, 90}, {2100, 5, 7},
			{1, 4200, 9}, {4200, 2, 5}, {1, 3, 12000}, {2, 3, 6000}, {3, 1, 12000}, {70, 1, 500}, {1, 70, 500},
		} {
			checkEngines(t, engines, newProblem(oracle.Normal, s, -1, 0.3), r)
		}
		checkEngines(t, engines, newProblem(oracle.Cancelling, shape{5, 300, 50}, 1, 0), r)
		checkEngines(t, engines, newProblem(oracle.Specials, shape{5, 13, 800}, 3, 1), r)
	})
}

func TestMultiplySpecialScalars(t *testing.T) {
	scalars := []float64{0, math.Copysign(0, -1), 1, -2, math.Inf(-1), math.NaN(), 0x1p-1074, -0x1p1023}
	eachArithmetic(t, methods, func(t *testing.T, engines []namedEngine) {
		r := rand.New(rand.NewPCG(4, 1))
		for _, alpha := range scalars {
			for _, beta := range scalars {
				for _, s := range []shape{{5, 9, 0}, {5, 9, 1}, {1, 9, 3}, {9, 2, 3}} {
					checkEngines(t, engines, newProblem(oracle.Specials, s, alpha, beta), r)
				}
			}
		}
	})
}

// The certified kernel skips tiles of zeros, which must not hide 0·Inf or 0·NaN.
func TestMultiplyZerosBySpecials(t *testing.T) {
	eachArithmetic(t, kernelMethods, func(t *testing.T, engines []namedEngine) {
		r := rand.New(rand.NewPCG(5, 1))
		for _, x := range []float64{math.Inf(1), math.NaN(), math.MaxFloat64, -1} {
			for _, at := range []int{0, 13, 29} {
				zeros, lone := oracle.Filled(9, 30, 0), oracle.Filled(30, 13, 0)
				lone.Set(at, at%13, x)
				checkEngines(t, engines, problem{"zeros first", 1, 0, zeros, lone, oracle.Filled(9, 13, 1)}, r)
				checkEngines(t, engines, problem{"zeros second", 1, 0, lone.T(), zeros.T(), oracle.Filled(13, 9, 1)}, r)
			}
		}
	})
}

// TestShortFactors is small enough for an emulator: every height of tile, a partial panel, and two slices of k.
func TestShortFactors(t *testing.T) {
	for _, arith := range arithmetics {
		problems := []problem{newProblem(oracle.Short, shape{5, 26, 390}, -1, 1)}
		for m := 2; m <= 9; m++ {
			problems = append(problems, newProblem(oracle.Short, shape{m, 49, 11}, 3, -2))
		}
		for i, p := range problems {
			want := p.want(arith)
			for _, set := range oracle.Sets(t) {
				checkMultiply(t, newEngine(t, engine.Options{Arithmetic: arith, Threads: 1, Kernels: set}), p, 10*i, want)
			}
		}
	}
}
