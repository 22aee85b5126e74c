package triangle_test

import (
	"fmt"
	"testing"

	"github.com/idem/idem/internal/linalg/triangle"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

func substitute(arith oracle.Arithmetic, t oracle.Matrix, shape triangle.Shape, b oracle.Matrix) oracle.Matrix {
	if shape.Upper {
		return arith.Trsm(t.ReverseRows().ReverseCols(), shape.Unit, b.ReverseRows()).ReverseRows()
	}
	return arith.Trsm(t, shape.Unit, b)
}

func TestSolveFollowsTheFormula(t *testing.T) {
	disttest.EachCase(t, func(t *testing.T, family oracle.Family, arith oracle.Arithmetic) {
		for seed, c := range []struct {
			n, cols int
			shape   triangle.Shape
		}{
			{41, 1, triangle.Shape{Upper: true}},
			{35, 3, triangle.Shape{Unit: true}},
			{23, 53, triangle.Shape{Upper: true, Unit: true}},
			{18, 17, triangle.Shape{}},
		} {
			tri, b := family.Matrix(uint64(seed), c.n, c.n), family.Matrix(9, c.n, c.cols)
			want := substitute(arith, tri, c.shape, b)
			for _, setup := range disttest.Setups {
				setup.Run(t, arith, func(r disttest.Rank) error {
					x := r.Deal(b)
					triangle.Solve(r.Engine, r.Deal(tri), c.shape, x)
					return disttest.Diff(fmt.Sprintf("%+v", c), x, want)
				})
			}
		}
	})
}

func TestSolveWithATransposedTriangle(t *testing.T) {
	tri := oracle.Normal.Matrix(1, 50, 50)
	for _, arith := range disttest.Arithmetics {
		for _, shape := range []triangle.Shape{{}, {Upper: true, Unit: true}} {
			for _, cols := range []int{1, 9} {
				b := oracle.Normal.Matrix(2, 50, cols)
				want := substitute(arith, tri.T(), shape, b)
				for _, setup := range disttest.Setups {
					setup.Run(t, arith, func(r disttest.Rank) error {
						transposed := r.Deal(tri).T()
						r.Grid = transposed.Grid
						x := r.Deal(b)
						triangle.Solve(r.Engine, transposed, shape, x)
						return disttest.Diff("x", x, want)
					})
				}
			}
		}
	}
}

func TestAThinRightSideGoesRoundInPieces(t *testing.T) {
	const n = 300
	tri, b := oracle.Normal.Matrix(1, n, n), oracle.Normal.Matrix(2, n, 2)
	for _, shape := range []triangle.Shape{{Unit: true}, {Upper: true}} {
		want := substitute(oracle.Ordered, tri, shape, b)
		for _, setup := range []disttest.Setup{{Rows: 1, Cols: 2, Block: 280}, {Rows: 1, Cols: 4, Block: 9}, {Rows: 2, Cols: 3, Block: 7}} {
			setup.Threads, setup.Delays = 1, true
			setup.Run(t, oracle.Ordered, func(r disttest.Rank) error {
				x := r.Deal(b)
				triangle.Solve(r.Engine, r.Deal(tri), shape, x)
				return disttest.Diff("x", x, want)
			})
		}
	}
}
