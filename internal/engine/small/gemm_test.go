package small

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func pick[E any](r *rand.Rand, choices []E) E { return choices[r.IntN(len(choices))] }

// inEachSetting runs a test for each kernel set and arithmetic.
func inEachSetting(t *testing.T, test func(t *testing.T, o Options, arith oracle.Arithmetic, r *rand.Rand)) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, arith := range []oracle.Arithmetic{oracle.Exact, oracle.Ordered} {
			test(t, Options{Exact: arith == oracle.Exact, Kernels: set}, arith, rand.New(rand.NewPCG(1, uint64(arith))))
		}
	})
}

func conjugatedIf[T view.Number](yes bool, m view.View[T]) view.View[T] {
	if !yes {
		return m
	}
	return oracle.Build(m.Rows, m.Cols, func(i, j int) T { return oracle.Conj(m.At(i, j)) })
}

// someScalar favours the values that have code of their own.
func someScalar[T view.Number](r *rand.Rand) T {
	if r.IntN(2) == 0 {
		return pick(r, []T{0, 1, 1, 1, -1, 0.1, 3})
	}
	return pick(r, oracle.Scalars[T]())
}

func someLayout(r *rand.Rand) oracle.Layout {
	if r.IntN(4) == 0 {
		return pick(r, oracle.Layouts)
	}
	return pick(r, oracle.Layouts[:2])
}

func TestGemmMatchesTheOracle(t *testing.T) {
	t.Run("float64", func(t *testing.T) { testGemm[float64](t, trials(500)) })
	t.Run("float32", func(t *testing.T) { testGemm[float32](t, trials(100)) })
	t.Run("complex64", func(t *testing.T) { testGemm[complex64](t, trials(10)) })
	t.Run("complex128", func(t *testing.T) { testGemm[complex128](t, trials(10)) })
}

func testGemm[T view.Number](t *testing.T, trials int) {
	inEachSetting(t, func(t *testing.T, o Options, arith oracle.Arithmetic, r *rand.Rand) {
		taken := 0
		for range trials {
			m, n, k := 1+r.IntN(17), 1+r.IntN(pick(r, []int{9, 19, 19, 70})), 1+r.IntN(9)
			if !o.Kernels.HasSmall() || r.IntN(4) == 0 {
				m, n, k = 1+m%4, 1+n%4, 1+k%4
			}
			families, seed := oracle.FamiliesOf[T](), r.Uint64()
			family, other := pick(r, families), pick(r, families)
			if r.IntN(3) > 0 {
				other = family
			}
			a, b, c := oracle.Draw[T](family, seed, m, k), oracle.Draw[T](other, seed+1, n, k).T(), oracle.Draw[T](pick(r, []oracle.Family{family, oracle.Normal}), seed+2, m, n)
			alpha, beta, conjugateA, conjugateB := someScalar[T](r), someScalar[T](r), r.IntN(2) == 0, r.IntN(2) == 0
			want := oracle.Gemm(arith, alpha, conjugatedIf(conjugateA, a), conjugatedIf(conjugateB, b), beta, c)
			got := oracle.Place(someLayout(r), c)
			var call Call[T]
			call.A, call.B, call.C = kernel.StackOf(oracle.Place(someLayout(r), a), 0), kernel.StackOf(oracle.Place(someLayout(r), b), 0), kernel.StackOf(got, 0)
			call.Alpha, call.Beta, call.ConjugateA, call.ConjugateB = alpha, beta, conjugateA, conjugateB
			if !call.Takes(o) {
				continue
			}
			// A lone member would not reach the kernels on stacks.
			twin := got
			twin.Data = slices.Clone(got.Data)
			call.C.InSlices([][]T{got.Data, twin.Data})
			call.Members = 2
			call.Run(o)
			taken++
			if err := errors.Join(oracle.DiffPlaced(got, want), oracle.DiffPlaced(twin, want)); err != nil {
				t.Fatalf("%+v, %s: %v", o.Exact, fmt.Sprint(m, n, k, alpha, beta, " ", family.Name, " by ", other.Name), err)
			}
		}
		if 3*taken < trials {
			t.Errorf("took only %d of %d products", taken, trials)
		}
	})
}
