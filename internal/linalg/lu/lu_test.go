package lu_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

func checkFactor(t *testing.T, setups []disttest.Setup, arith oracle.Arithmetic, a oracle.Matrix) {
	t.Helper()
	want, wantPivots := arith.Getrf(a)
	wantZero := -1
	for k := len(wantPivots) - 1; k >= 0; k-- {
		if want.At(k, k) == 0 {
			wantZero = k
		}
	}
	for _, setup := range setups {
		setup.Run(t, arith, func(r disttest.Rank) error {
			factors := r.Deal(a)
			if pivots, zero := lu.Factor(r.Engine, factors); !slices.Equal(pivots, wantPivots) || zero != wantZero {
				return fmt.Errorf("pivots %v, zero at %d; want %v, %d", pivots, zero, wantPivots, wantZero)
			}
			return disttest.Diff(fmt.Sprintf("LU of %d×%d", a.Rows, a.Cols), factors, want)
		})
	}
}

func TestFactorFollowsTheFormula(t *testing.T) {
	disttest.EachCase(t, func(t *testing.T, family oracle.Family, arith oracle.Arithmetic) {
		for seed, shape := range [][2]int{{43, 43}, {37, 14}, {13, 70}} {
			checkFactor(t, disttest.Setups, arith, family.Matrix(uint64(seed), shape[0], shape[1]))
		}
	})
}

func TestFactorOfEdgeCases(t *testing.T) {
	zeroColumns := oracle.Normal.Matrix(1, 20, 20)
	zeroColumns.ColRange(6, 7).Clear()
	zeroColumns.ColRange(17, 18).Clear()
	for _, arith := range disttest.Arithmetics {
		for _, a := range []oracle.Matrix{
			oracle.Filled(0, 0, 0), oracle.Filled(0, 3, 0), oracle.Filled(3, 0, 0), oracle.Filled(1, 1, 2),
			oracle.Filled(8, 8, math.NaN()), oracle.Filled(5, 6, 0), zeroColumns,
		} {
			checkFactor(t, disttest.Setups, arith, a)
		}
	}
}

func TestFactorWithDelayedMessages(t *testing.T) {
	for _, arith := range disttest.Arithmetics {
		checkFactor(t, []disttest.Setup{{Rows: 2, Cols: 3, Block: 3, Threads: 1, Delays: true}}, arith, oracle.Cancelling.Matrix(1, 21, 21))
	}
}

// Past the oracle's reach, the unblocked LU, which the tests above hold to it, stands in.
func TestLargeFactorsMatchTheUnblockedOne(t *testing.T) {
	const rows, cols = 560, 600
	for _, arith := range disttest.Arithmetics {
		a := oracle.Normal.Matrix(1, rows, cols)
		a.Sub(300, 0, 200, 350).Clear()
		var want oracle.Matrix
		disttest.Setup{Rows: 1, Cols: 1, Block: 1, Threads: 1}.Run(t, arith, func(r disttest.Rank) error {
			factors := r.Deal(a)
			lu.Factor(r.Engine, factors)
			want = factors.Local
			return nil
		})
		for i, setup := range []disttest.Setup{
			{Rows: 1, Cols: 1, Block: 1000, Threads: 2},
			{Rows: 1, Cols: 1, Block: 64, Threads: 3},
			{Rows: 2, Cols: 2, Block: 48, Threads: 2},
			{Rows: 2, Cols: 2, Block: 290, Threads: 1},
		} {
			setup.Run(t, arith, func(r disttest.Rank) error {
				factors, pivots := r.Deal(a), make([]int, rows)
				lu.FactorColumns(r.Engine, factors, pivots, dist.Span{To: 37 * i})
				lu.FactorColumns(r.Engine, factors, pivots, dist.Span{From: 37 * i, To: rows})
				return disttest.Diff("LU", factors, want)
			})
		}
	}
}

func TestEveryEntryIsCountedInOneTier(t *testing.T) {
	const n = 40
	a := oracle.Build(n, n, func(i, j int) float64 { return 1 / float64(i+j+1) })
	a.Sub(20, 0, 10, 10).Clear()
	for _, setup := range disttest.Setups {
		setup.Run(t, oracle.Exact, func(r disttest.Rank) error {
			lu.Factor(r.Engine, r.Deal(a))
			tiers := dist.Tiers(r.Engine, r.Grid)
			good := tiers.Certified > 0 && tiers.Certified < n*n && tiers.Certified+tiers.ThreeWord+tiers.Superaccumulator == n*n
			switch setup.Method {
			case engine.Expansions:
				good = tiers == engine.Tiers{Expansion: n * n}
			case engine.Superaccumulator:
				good = tiers == engine.Tiers{Superaccumulator: n * n}
			}
			if !good {
				return fmt.Errorf("%+v for %d entries", tiers, n*n)
			}
			return nil
		})
	}
}
