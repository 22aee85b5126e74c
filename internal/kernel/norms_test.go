package kernel_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// normError checks that bound exceeds factor·‖x‖ by the margin that the proof needs.
func normError(bound, factor float64, x []float64) error {
	var squares oracle.Sum
	squares.AddDot(x, x)
	switch {
	case !oracle.Finite(bound):
		if squares.Round() < 0x1p1023 {
			return fmt.Errorf("the bound is %v, but the squares sum to %x", bound, squares.Round())
		}
	case !squares.Finite() || (bound == 0) != (squares.Value().Sign() == 0):
		return fmt.Errorf("the bound is %x, but the squares sum to %x", bound, squares.Round())
	case bound != 0:
		squares.Scale(factor * factor * (1 + 0x1p-38))
		if bound < factor*0x1p-480 || oracle.Product(bound, bound).Cmp(squares.Value()) < 0 {
			return fmt.Errorf("the bound %x is too small", bound)
		}
	}
	return nil
}

func TestNormBounds(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		width := set.Certified.Cols()
		for _, k := range []int{1, 29, kernel.ProvenDepth} {
			for _, f := range hardFactors(1, 2*width, k) {
				panels, norms := make([]float64, 2*width*k), make([]float64, 2*width)
				set.PackPanels(panels, f.b, width, 1)
				set.PanelNorms(norms, panels, k, width, nil)
				err, columns := normError(set.RowOffset(f.a.Data, nil), 3, f.a.Data), oracle.Clone(f.b.T())
				for j, norm := range norms {
					err = errors.Join(err, normError(norm, 1, columns.Row(j)))
				}
				if err != nil {
					t.Fatalf("%s, k=%d: %v", f.name, k, err)
				}
			}
		}
	})
}

func TestMaxAbs(t *testing.T) {
	eachLine(t, func(set *kernel.Set, family oracle.Family, n int) error {
		for seed := range uint64(8) {
			x, want := oracle.RowMajor.Place(family.Matrix(seed, 1, n)).Row(0), 0.0
			for _, v := range x {
				want = max(want, math.Abs(v))
			}
			if got := set.MaxAbs(x); !oracle.Same(got, kernel.Canonical(want)) {
				return fmt.Errorf("got %x, want %x", got, want)
			}
		}
		return nil
	})
}

func TestColumnKernelsRoundToTheGrid(t *testing.T) {
	onGrid := func(x float64) float64 { return math.RoundToEven(x*0x1p26) / 0x1p26 }
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for n := range 14 {
			const scale = 0.125
			row, start := oracle.Normal.Vector(1, n), oracle.Filled(1, n, 0.0625)
			columnScales := oracle.Build(1, n, func(_, j int) float64 { return float64(1 + j%2) }).Data
			var wantSum float64
			for _, x := range row {
				wantSum += onGrid(math.Abs(x) * scale)
			}
			raised, added := oracle.RowMajor.Place(start), oracle.RowMajor.Place(start)
			sum := set.RaiseColumns(raised.Row(0), row, scale)
			set.AddToColumns(added.Row(0), row, scale, columnScales)
			err := errors.Join(
				oracle.DiffPlaced(raised, oracle.Build(1, n, func(_, j int) float64 { return max(0.0625, math.Abs(row[j])*scale) })),
				oracle.DiffPlaced(added, oracle.Build(1, n, func(_, j int) float64 {
					return 0.0625 + onGrid(math.Abs(row[j])*scale*columnScales[j])
				})),
			)
			if err != nil || sum != wantSum {
				t.Fatalf("n=%d: sum %x, want %x; %v", n, sum, wantSum, err)
			}
		}
	})
}
