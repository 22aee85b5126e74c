package crout_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/linalg/lu/crout"
	"github.com/idem/idem/internal/testkit/oracle"
)

func check[T view.Number](t *testing.T, arith oracle.Arithmetic, a view.View[T]) (lastTier int) {
	t.Helper()
	want, wantPivots := oracle.Getrf(arith, a)
	wantZero := -1
	for k := len(wantPivots) - 1; k >= 0; k-- {
		if want.At(k, k) == 0 {
			wantZero = k
		}
	}
	for _, set := range oracle.Sets(t) {
		for _, layout := range []oracle.Layout{oracle.Layouts[0], oracle.Layouts[1], oracle.Layouts[a.Rows%len(oracle.Layouts)]} {
			lu, pivots := oracle.Place(layout, a), make([]int, len(wantPivots))
			zero, counts, _ := crout.Factor(direct.Options{Exact: arith == oracle.Exact, Kernels: set}, lu, pivots)
			lastTier += counts.Superaccumulator
			if zero != wantZero || !slices.Equal(pivots, wantPivots) {
				t.Fatalf("%s, %v: pivots %v, zero at %d; want %v, %d", set.Name, layout, pivots, zero, wantPivots, wantZero)
			}
			if err := oracle.DiffPlaced(lu, want); err != nil {
				t.Fatalf("%s, %v, %d×%d: %v", set.Name, layout, a.Rows, a.Cols, err)
			}
		}
	}
	return lastTier
}

func TestFactorsFollowTheFormula(t *testing.T) {
	t.Run("float64", func(t *testing.T) {
		testFactors[float64](t, [2]int{3, 3}, [2]int{8, 8}, [2]int{7, 4}, [2]int{4, 6}, [2]int{35, 35}, [2]int{37, 12}, [2]int{13, 48})
	})
	t.Run("float32", func(t *testing.T) { testFactors[float32](t, [2]int{19, 21}) })
	t.Run("complex64", func(t *testing.T) { testFactors[complex64](t, [2]int{8, 9}) })
	t.Run("complex128", func(t *testing.T) { testFactors[complex128](t, [2]int{18, 18}) })
}

func testFactors[T view.Number](t *testing.T, shapes ...[2]int) {
	inputs := []view.View[T]{view.New[T](5, 6)}
	for _, family := range oracle.FamiliesOf[T]() {
		for seed, shape := range append(shapes, [2]int{1, 5}, [2]int{5, 1}) {
			inputs = append(inputs, oracle.Draw[T](family, uint64(seed), shape[0], shape[1]))
		}
	}
	lastTier := 0
	for _, a := range inputs {
		lastTier += check(t, oracle.Exact, a)
		check(t, oracle.Ordered, a)
	}
	if lastTier == 0 {
		t.Error("the last tier went untested")
	}
}

// From this order on the offsets come from norms. The plain Go kernels, which use none, stand in for the oracle.
func TestNormsChangeNoBit(t *testing.T) {
	testNorms[float32](t)
	testNorms[float64](t)
	testNorms[complex128](t)
}

func testNorms[T view.Number](t *testing.T) {
	families := oracle.FamiliesOf[T]()
	for _, family := range []oracle.Family{oracle.Normal, oracle.Graded, families[len(families)-1]} {
		var want view.View[T]
		for i, set := range oracle.Sets(t) {
			got := oracle.Draw[T](family, 1, 99, 97)
			crout.Factor(direct.Options{Exact: true, Kernels: set}, got, make([]int, got.Cols))
			if i == 0 {
				want = got
			} else if err := oracle.Diff(got, want); err != nil {
				t.Errorf("%s, %s: %v", set.Name, family.Name, err)
			}
		}
	}
}

// The factors of [I B; A C] hold A, B, and C − A·B over its pivot, which is 1.
func TestNormsBesideARoundingBoundary(t *testing.T) {
	const terms, rows = 100, 60
	s := oracle.Steer[float64](rand.New(rand.NewPCG(1, 2)), rows, 1, terms, -1, 1, 0x1p-8, 1)
	whole := view.New[float64](terms+rows+1, terms+1)
	for k := range terms {
		whole.Set(k, k, 1)
		whole.Set(k, terms, s.B.At(k, 0))
	}
	whole.Set(terms, terms, 1)
	for i := range rows {
		copy(whole.Row(terms+1+i), append(slices.Clone(s.A.Row(i)), s.C.At(i, 0)))
	}
	for _, set := range oracle.Sets(t) {
		got := oracle.Clone(whole)
		crout.Factor(direct.Options{Exact: true, Kernels: set}, got, make([]int, got.Cols))
		if err := oracle.Diff(got.Sub(terms+1, terms, rows, 1), s.Want); err != nil {
			t.Errorf("%s: %v", set.Name, err)
		}
	}
}

func TestGivingUpLeavesTheMatrix(t *testing.T) {
	const n = 200
	smooth := oracle.Build(n, n, func(i, j int) float64 { return 1 / (1 + float64((i-j)*(i-j))/16384) })
	for _, set := range oracle.Sets(t) {
		got := oracle.Clone(smooth)
		if !set.HasStrips() {
			continue
		}
		if _, _, done := crout.Factor(direct.Options{Exact: true, Kernels: set}, got, make([]int, n)); done {
			t.Errorf("%s: it went on", set.Name)
		}
		if err := oracle.Diff(got, smooth); err != nil {
			t.Errorf("%s: %v", set.Name, err)
		}
	}
}
