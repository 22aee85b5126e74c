package dist_test

import (
	"fmt"
	"testing"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

func substitute(arith oracle.Arithmetic, t oracle.Matrix, shape dist.Triangle, b oracle.Matrix) oracle.Matrix {
	if shape.Upper {
		return arith.Trsm(t.ReverseRows().ReverseCols(), shape.Unit, b.ReverseRows()).ReverseRows()
	}
	return arith.Trsm(t, shape.Unit, b)
}

func TestSolveTriangleFollowsTheFormula(t *testing.T) {
	disttest.EachCase(t, func(t *testing.T, family oracle.Family, arith oracle.Arithmetic) {
		for seed, c := range []struct {
			n, cols int
			shape   dist.Triangle
		}{
			{41, 1, dist.Triangle{Upper: true}},
			{35, 3, dist.Triangle{Unit: true}},
			{23, 53, dist.Triangle{Upper: true, Unit: true}},
			{18, 17, dist.Triangle{}},
		} {
			triangle, b := family.Matrix(uint64(seed), c.n, c.n), family.Matrix(9, c.n, c.cols)
			want := substitute(arith, triangle, c.shape, b)
			for _, setup := range disttest.Setups {
				setup.Run(t, arith, func(r disttest.Rank) error {
					x := r.Deal(b)
					dist.SolveTriangle(r.Engine, r.Deal(triangle), c.shape, x)
					return disttest.Diff(fmt.Sprintf("%+v", c), x, want)
				})
			}
		}
	})
}

func TestSolveWithATransposedTriangle(t *testing.T) {
	triangle := oracle.Normal.Matrix(1, 50, 50)
	for _, arith := range disttest.Arithmetics {
		for _, shape := range []dist.Triangle{{}, {Upper: true, Unit: true}} {
			for _, cols := range []int{1, 9} {
				b := oracle.Normal.Matrix(2, 50, cols)
				want := substitute(arith, triangle.T(), shape, b)
				for _, setup := range disttest.Setups {
					setup.Run(t, arith, func(r disttest.Rank) error {
						transposed := r.Deal(triangle).T()
						r.Grid = transposed.Grid
						x := r.Deal(b)
						dist.SolveTriangle(r.Engine, transposed, shape, x)
						return disttest.Diff("x", x, want)
					})
				}
			}
		}
	}
}

func TestAThinRightSideGoesRoundInPieces(t *testing.T) {
	const n = 300
	triangle, b := oracle.Normal.Matrix(1, n, n), oracle.Normal.Matrix(2, n, 2)
	for _, shape := range []dist.Triangle{{Unit: true}, {Upper: true}} {
		want := substitute(oracle.Ordered, triangle, shape, b)
		for _, setup := range []disttest.Setup{{Rows: 1, Cols: 2, Block: 280}, {Rows: 1, Cols: 4, Block: 9}, {Rows: 2, Cols: 3, Block: 7}} {
			setup.Threads, setup.Delays = 1, true
			setup.Run(t, oracle.Ordered, func(r disttest.Rank) error {
				x := r.Deal(b)
				dist.SolveTriangle(r.Engine, r.Deal(triangle), shape, x)
				return disttest.Diff("x", x, want)
			})
		}
	}
}
