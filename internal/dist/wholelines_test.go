package dist_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

// sameOnEveryGrid compares a product by slices and its features with those of one rank.
func sameOnEveryGrid(t *testing.T, accuracy ozaki.Accuracy, a, b oracle.Matrix) {
	t.Helper()
	added := oracle.Normal.Matrix(3, a.Rows, b.Cols)
	var want oracle.Matrix
	var features string
	var tiers engine.Tiers
	for turn, setup := range disttest.Setups {
		setup.Method, setup.Accuracy = engine.OzakiMethod(ozaki.Variant(turn)%ozaki.CPUVariants), accuracy
		setup.Run(t, oracle.Exact, func(r disttest.Rank) error {
			left, right, got := r.Deal(a), r.Deal(b), r.Deal(added)
			dist.Multiply(r.Engine, -3, left, right, 0.7, got)
			gotFeatures, gotTiers := fmt.Sprintf("%+v", dist.Features(r.Engine, left, right)), dist.Tiers(r.Engine, r.Grid)
			if turn == 0 {
				want, features, tiers = got.Local, gotFeatures, gotTiers
			}
			if gotFeatures != features || gotTiers != tiers {
				return fmt.Errorf("got %s and %+v, want %s and %+v", gotFeatures, gotTiers, features, tiers)
			}
			return errors.Join(disttest.Diff("c", got, want), disttest.Diff("a", left, a), disttest.Diff("b", right, b))
		})
	}
}

func TestSlicesAreTheSameOnEveryGrid(t *testing.T) {
	for _, family := range oracle.Families {
		for _, accuracy := range []ozaki.Accuracy{{}, {Tolerance: 1e-8}} {
			for _, s := range [][3]int{{19, 37, 26}, {1, 3, 7}, {5, 0, 6}, {0, 3, 4}} {
				sameOnEveryGrid(t, accuracy, family.Matrix(1, s[0], s[1]), family.Matrix(2, s[1], s[2]))
			}
		}
	}
}

// A piece has 32 rows, so one row of the grid has a piece more than the other.
func TestSlicesInSeveralPieces(t *testing.T) {
	const m, k = 34, 1 << 17
	disttest.Setup{Rows: 2, Cols: 2, Block: 33, Threads: 1, Method: engine.Ozaki}.Run(t, oracle.Exact, func(r disttest.Rank) error {
		a := dist.New[float64](r.Grid, m, k, r.Block)
		for i := range a.Local.Rows {
			a.Local.Set(i, i, float64(a.Rows.Global(i)))
		}
		c := r.Deal(oracle.Filled(m, 1, 0))
		dist.Multiply(r.Engine, 1, a, r.Deal(oracle.Filled(k, 1, 1)), 0, c)
		return disttest.Diff("c", c, oracle.Build(m, 1, func(i, _ int) float64 { return float64(2 * i) }))
	})
}
