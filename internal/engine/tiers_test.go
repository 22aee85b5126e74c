package engine_test

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

// tiersOf checks a product and returns what it added to the engine's counts.
func tiersOf(t *testing.T, e namedEngine, p problem, want matrix) engine.Tiers {
	t.Helper()
	before := engine.TotalTiers(e.Float64)
	checkMultiply(t, e, p, 0, want)
	return engine.TotalTiers(e.Float64).Since(before)
}

func TestEachEntryIsCountedInItsTier(t *testing.T) {
	const m, n, k = 30, 40, 70
	mixed := newProblem(oracle.Normal, shape{m, n, k}, 1, 0)
	for p := range k {
		mixed.b.Set(p, 0, 0)                            // Exact zeros need no fallback.
		mixed.b.Set(p, 1, 0x1p-1040*mixed.b.At(p, 1))   // The bound swamps tiny sums.
		mixed.b.Set(p, 2, 0x1p600*mixed.b.At(p, 2))     // Its squares overflow, but not its norm.
		mixed.b.Set(p, 3, math.Inf(1)*mixed.b.At(p, 3)) // The sum is not finite.
	}
	vector := newProblem(oracle.Normal, shape{m, 1, k}, 1, 0)
	for _, c := range []struct {
		problem
		auto, certified engine.Tiers
	}{
		{newProblem(oracle.Normal, shape{m, n, k}, 0.1, 3), engine.Tiers{Certified: m * n}, engine.Tiers{Certified: m * n}},
		{mixed, engine.Tiers{Certified: m * (n - 2), Superaccumulator: 2 * m}, engine.Tiers{Certified: m * (n - 2), Superaccumulator: 2 * m}},
		{vector, engine.Tiers{Superaccumulator: m}, engine.Tiers{Certified: m}},
	} {
		entries, result := int64(c.c.Rows*c.c.Cols), c.want(arith.Exact)
		want := map[engine.Method]engine.Tiers{
			engine.Auto: c.auto, engine.Certified: c.certified,
			engine.Expansions: {Expansion: entries}, engine.Superaccumulator: {Superaccumulator: entries},
		}
		for _, e := range enginesOf(t, arith.Exact, methods...) {
			if got := tiersOf(t, e, c.problem, result); e.packsAll() && got != want[e.method] {
				t.Errorf("%v; %s: got %+v, want %+v", c.problem, e.name, got, want[e.method])
			}
		}
	}
}

func TestOrderedProductsCountNothing(t *testing.T) {
	p := newProblem(oracle.Cancelling, shape{9, 13, 8}, 1, 0)
	for _, e := range enginesOf(t, arith.Ordered, engine.Auto) {
		if got := tiersOf(t, e, p, p.want(arith.Ordered)); got != (engine.Tiers{}) {
			t.Errorf("%s: got %+v", e.name, got)
		}
	}
}
