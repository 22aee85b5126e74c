package dist_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestMultiplyFollowsTheFormula(t *testing.T) {
	disttest.EachCase(t, func(t *testing.T, family oracle.Family, arith oracle.Arithmetic) {
		for _, c := range []struct {
			m, k, n     int
			alpha, beta float64
		}{
			{19, 37, 26, 1, 0}, {27, 21, 9, -0.7, 1e-3}, {33, 70, 1, -1, 1}, {1, 9, 14, math.Inf(1), 0},
			{7, 7, 7, 3, -1}, {5, 0, 6, 1, 2}, {6, 4, 5, 0, 1}, {0, 3, 4, 1, 1},
		} {
			a, b, added := family.Matrix(1, c.m, c.k), family.Matrix(2, c.k, c.n), family.Matrix(3, c.m, c.n)
			if c.beta == 0 {
				added = oracle.Filled(c.m, c.n, math.NaN())
			}
			want := arith.Gemm(c.alpha, a, b, c.beta, added)
			for _, setup := range disttest.Setups {
				setup.Run(t, arith, func(r disttest.Rank) error {
					left, right, got := r.Deal(a), r.Deal(b), r.Deal(added)
					dist.Multiply(r.Engine, c.alpha, left, right, c.beta, got)
					return errors.Join(disttest.Diff(fmt.Sprintf("%+v", c), got, want), disttest.Diff("a", left, a), disttest.Diff("b", right, b))
				})
			}
		}
	})
}

// Every entry is a tie that only the last tier can settle, and a step has more of them than a round takes.
func TestMultiplyInSeveralRounds(t *testing.T) {
	const m, n = 200, 330
	a := oracle.Build(m, 300, func(i, p int) float64 { return map[int]float64{0: float64(i + 1), 1: 0x1p53, 299: -0x1p53}[p] })
	want := oracle.Build(m, n, func(i, _ int) float64 { return float64(i + 1) })
	disttest.Setup{Rows: 2, Cols: 1, Block: 256, Threads: 2}.Run(t, oracle.Exact, func(r disttest.Rank) error {
		c := r.Deal(oracle.Filled(m, n, 0))
		dist.Multiply(r.Engine, 1, r.Deal(a), r.Deal(oracle.Filled(300, n, 1)), 0, c)
		return disttest.Diff("c", c, want)
	})
}

func TestDotIsTheSameForAnyThreadsAndRanks(t *testing.T) {
	x := slices.Repeat([]float64{0x1p53, 1, -0x1p53, 1}, 100_000)
	for _, setup := range disttest.Setups {
		setup.Run(t, oracle.Ordered, func(r disttest.Rank) error {
			rank, size := r.Grid.All.Rank(), r.Grid.All.Size()
			mine := x[len(x)*rank*rank/(size*size) : len(x)*(rank+1)*(rank+1)/(size*size)]
			if got := dist.Dot(r.Engine, r.Grid.All, mine, slices.Repeat([]float64{1}, len(mine))); got != 200_000 {
				return fmt.Errorf("dot = %v", got)
			}
			return nil
		})
	}
}
