package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

// eachOtherType runs the instances of a generic test for float32, complex64 and complex128.
func eachOtherType(t *testing.T, tests ...func(*testing.T)) {
	for i, name := range []string{"float32", "complex64", "complex128"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tests[i](t)
		})
	}
}

func drawn[E any](r *rand.Rand, choices []E) E { return choices[r.IntN(len(choices))] }

func scattered[T view.Number](r *rand.Rand, m view.View[T]) view.View[T] {
	return oracle.Place(drawn(r, oracle.Layouts), m)
}

// eachProblemOf calls test with operands of every family and of shapes around the tiles and slices.
func eachProblemOf[T view.Number](test func(r *rand.Rand, name string, arith arith.Arithmetic, a, b, c view.View[T])) {
	r := rand.New(rand.NewPCG(5, 5))
	for _, family := range oracle.FamiliesOf[T]() {
		for _, s := range []shape{{7, 13, 5}, {1, 11, 6}, {9, 1, 6}, {3, 2, 0}, {1, 2, 270}, {2, 101, 1}} {
			draw := func(rows, cols int) view.View[T] { return oracle.Draw[T](family, r.Uint64(), rows, cols) }
			for _, arith := range arithmetics {
				test(r, family.Name, arith, draw(s.m, s.k), draw(s.k, s.n), draw(s.m, s.n))
			}
		}
	}
}

func TestMultiplyByPartsFollowsTheFormula(t *testing.T) {
	eachOtherType(t, testMultiplyByParts[float32], testMultiplyByParts[complex64], testMultiplyByParts[complex128])
}

func testMultiplyByParts[T view.Number](t *testing.T) {
	eachProblemOf(func(r *rand.Rand, name string, arith arith.Arithmetic, a, b, c view.View[T]) {
		alpha, beta := drawn(r, oracle.Scalars[T]()), drawn(r, oracle.Scalars[T]())
		want := oracle.Gemm(oracle.Arithmetic(arith), alpha, a, b, beta, c)
		for _, set := range oracle.Sets(t) {
			for _, method := range append([]engine.Method{engine.Ozaki}, methods...) {
				e, got := engine.New[T](engine.Options{Arithmetic: arith, Method: method, Threads: 1 + r.IntN(3), Kernels: set}), scattered(r, c)
				e.Multiply(alpha, scattered(r, a), scattered(r, b), beta, got)
				e.Close()
				if err := oracle.DiffPlaced(got, want); err != nil {
					t.Fatalf("%s, %v, %v, %s, %d×%d×%d, alpha %v, beta %v: %v", name, arith, method, set.Name, c.Rows, a.Cols, c.Cols, alpha, beta, err)
				}
			}
		}
	})
}

func TestSumsByPartsOnEveryTier(t *testing.T) {
	eachOtherType(t, testSumsByParts[float32], testSumsByParts[complex64], testSumsByParts[complex128])
}

func testSumsByParts[T view.Number](t *testing.T) {
	eachProblemOf(func(r *rand.Rand, name string, arithmetic arith.Arithmetic, a, b, c view.View[T]) {
		if a.Cols == 0 {
			return
		}
		alpha, beta := T(-1), T(1)
		if arithmetic == arith.Exact {
			alpha, beta = drawn(r, oracle.Scalars[T]()[1:]), drawn(r, oracle.Scalars[T]()[1:])
		}
		want := oracle.Gemm(oracle.Arithmetic(arithmetic), alpha, a, b, beta, c)
		for _, set := range oracle.Sets(t) {
			e := engine.New[T](engine.Options{Arithmetic: arithmetic, Threads: 1 + r.IntN(3), Kernels: set})
			for _, tier := range e.FirstTiers() {
				a, b, cut := scattered(r, a), scattered(r, b), r.IntN(a.Cols+1)
				s := engine.NewSums(tier, scattered(r, c), new(view.Buffer[float64]))
				e.Start(s, a.ColRange(0, cut), b.RowRange(0, cut))
				e.Update(s, a.ColRange(cut, a.Cols), b.RowRange(cut, a.Cols), nil)
				s.Values = oracle.Clone(s.Values)
				dots := engine.NewDots(e, a, b)
				for i := range c.Rows {
					for _, j := range e.Finish(s.RowRange(i, i+1), alpha, beta, nil) {
						s.Values.Set(i, j, dots.Sum(0, i, j).Finish(alpha, beta, s.Values.At(i, j)))
					}
				}
				if err := oracle.Diff(s.Values, want); err != nil {
					t.Fatalf("%s, %v, tier %d, %s, alpha %v, beta %v: %v", name, arithmetic, tier, set.Name, alpha, beta, err)
				}
			}
			e.Close()
		}
	})
}
