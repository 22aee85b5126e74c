package crout_test

import (
	"slices"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/lu/crout"
	"github.com/idem/idem/internal/testkit/oracle"
)

func check[T kernel.Real](t *testing.T, arith oracle.Arithmetic, a view.View[T], factor func(*kernel.Set, view.View[T], []int) int) {
	t.Helper()
	want, wantPivots := oracle.Getrf(arith, a)
	wantZero := -1
	for k := len(wantPivots) - 1; k >= 0; k-- {
		if want.At(k, k) == 0 {
			wantZero = k
		}
	}
	for _, set := range oracle.Sets(t) {
		for _, layout := range oracle.Layouts {
			lu, pivots := oracle.Place(layout, a), make([]int, len(wantPivots))
			if zero := factor(set, lu, pivots); zero != wantZero || !slices.Equal(pivots, wantPivots) {
				t.Fatalf("%s, %v: pivots %v, zero at %d; want %v, %d", set.Name, layout, pivots, zero, wantPivots, wantZero)
			}
			if err := oracle.DiffPlaced(lu, want); err != nil {
				t.Fatalf("%s, %v, %d×%d: %v", set.Name, layout, a.Rows, a.Cols, err)
			}
		}
	}
}

func TestFactorsFollowTheFormula(t *testing.T) {
	hilbert := oracle.Build(30, 30, func(i, j int) float64 { return 1 / float64(i+j+1) })
	inputs := []oracle.Matrix{hilbert, oracle.Filled(5, 6, 0), oracle.Filled(1, 1, 2)}
	for _, family := range oracle.Families {
		for seed, shape := range [][2]int{{35, 35}, {37, 12}, {13, 48}, {1, 5}, {5, 1}} {
			inputs = append(inputs, family.Matrix(uint64(seed), shape[0], shape[1]))
		}
	}
	var later crout.Counts
	for _, a := range inputs {
		check(t, oracle.Exact, a, func(set *kernel.Set, a oracle.Matrix, pivots []int) int {
			zero, counts := crout.Exact(set, a, pivots)
			later.ThreeWord += counts.ThreeWord
			later.Superaccumulator += counts.Superaccumulator
			return zero
		})
		check(t, oracle.Ordered, a, func(set *kernel.Set, a oracle.Matrix, pivots []int) int {
			return crout.Ordered(&set.Basics, a, pivots)
		})
		check(t, oracle.Ordered, oracle.Narrow(a), func(set *kernel.Set, a view.View[float32], pivots []int) int {
			return crout.Ordered(&set.Single, a, pivots)
		})
	}
	if later.ThreeWord == 0 || later.Superaccumulator == 0 {
		t.Errorf("a tier went untested: %+v", later)
	}
}
