package oracle

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/idem/idem/internal/base/view"
)

func TestGemmTellsTheArithmeticsApart(t *testing.T) {
	a := Column[float64](0x1p53, 1, -0x1p53, 1).T()
	for arith, want := range map[Arithmetic]float64{Exact: 11, Ordered: 9} {
		if err := Diff(arith.Gemm(1, a, Filled(4, 1, 1), 3, Column[float64](3)), Column[float64](want)); err != nil {
			t.Errorf("arithmetic %d: %v", arith, err)
		}
	}
}

func TestSolveWithSubnormalPivots(t *testing.T) {
	const s = 0x1p-1030
	for _, arith := range []Arithmetic{Exact, Ordered} {
		lu, pivots := arith.Getrf(view.Dense([]float64{0, s, s, 0}, 2, 2))
		err := errors.Join(Diff(lu, view.Dense([]float64{s, 0, 0, s}, 2, 2)), Diff(arith.Getrs(lu, pivots, Column[float64](s, 2*s)), Column[float64](2, 1)))
		if err != nil || !slices.Equal(pivots, []int{1, 1}) {
			t.Errorf("arithmetic %d: pivots %v, %v", arith, pivots, err)
		}
	}
}

// This multiple of the Hilbert matrix is made of integers, so b = a·want is exact.
func TestRefinementRecoversAKnownSolution(t *testing.T) {
	a, want := Build(8, 8, func(i, j int) float64 { return 360360 / float64(i+j+1) }), Column[float64](1, -2, 3, -4, 5, -6, 7, -8)
	b := Exact.Gemm(1, a, want, 0, want)
	for _, arith := range []Arithmetic{Exact, Ordered} {
		lu, pivots := arith.Getrf(a)
		if x, outcomes := arith.Refine(a, lu, pivots, b, 0); Diff(x, want) == nil || outcomes[0] != (Refinement{}) {
			t.Errorf("arithmetic %d, no steps: got %v, %+v", arith, x.Data, outcomes)
		}
		if x, outcomes := arith.Refine(a, lu, pivots, b, 30); Diff(x, want) != nil || !outcomes[0].Converged {
			t.Errorf("arithmetic %d: got %v, %+v", arith, x.Data, outcomes)
		}
	}
}

func TestDiffPlacedSeesEveryChange(t *testing.T) {
	want := Filled(2, 3, 0)
	for _, layout := range Layouts {
		got := layout.Place(want)
		for at, old := range got.Data {
			got.Data[at] = math.Copysign(old, -1)
			if DiffPlaced(got, want) == nil {
				t.Fatalf("%s: a change at %d went unseen", layout.Name, at)
			}
			got.Data[at] = old
		}
		if err := DiffPlaced(got, want); err != nil {
			t.Errorf("%s: %v", layout.Name, err)
		}
	}
}
