package engine_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

// Each input defeats a bound from plain norms, and must not reach the last tier all the same.
func TestHardInputsStayOffTheLastTier(t *testing.T) {
	const m, n, k = 50, 53, 400
	r := rand.New(rand.NewPCG(1, 2))
	build := func(name string, a, b func(line, p int) float64) problem {
		return problem{name, 1, 0, oracle.Build(m, k, a), oracle.Clone(oracle.Build(n, k, b).T()), oracle.Filled(m, n, 0)}
	}
	where := func(present func(line, p int) bool) func(line, p int) float64 {
		return func(line, p int) float64 {
			if present(line, p) {
				return r.NormFloat64() / 3 // The division fills the low bits, without which ties are common.
			}
			return 0
		}
	}
	graded := func(sign int) func(line, p int) float64 {
		return func(_, p int) float64 { return math.Ldexp(r.NormFloat64(), sign*(p*37%400-200)) }
	}
	residual := func(p problem) problem {
		p.name, p.c = p.name+" residual", p.want(arith.Exact)
		p.alpha, p.beta = -1, 1
		return p
	}
	sparse := where(func(int, int) bool { return r.IntN(50) == 0 })
	signs := func(int, int) float64 { return float64(r.IntN(3) - 1) }
	heavyTails := func(int, int) float64 { return r.NormFloat64() * math.Exp(14*r.NormFloat64()) }
	normal := where(func(int, int) bool { return true })
	scaled := func(exponent int) func(int, int) float64 {
		return func(int, int) float64 { return math.Ldexp(r.NormFloat64(), exponent) }
	}
	decaying := func(line, p int) float64 { return math.Ldexp(r.NormFloat64(), -(8*line-p)*(8*line-p)/64) }
	for _, c := range []struct {
		problem
		threeWords bool
	}{
		{build("sparse", sparse, sparse), false},
		{build("triangular", where(func(i, p int) bool { return p <= 8*i }), where(func(j, p int) bool { return p >= 7*j })), false},
		{build("signs", signs, signs), false},
		{residual(build("signs", signs, signs)), false},
		{build("graded", graded(1), graded(-1)), false},
		{build("heavy tails", heavyTails, heavyTails), false},
		{build("near underflow", scaled(-530), scaled(-520)), false},
		{build("huge", scaled(660), normal), false},
		{build("decaying", decaying, decaying), false},
		{residual(build("normal", normal, normal)), true},
	} {
		want := c.want(arith.Exact)
		for _, e := range enginesOf(t, arith.Exact, engine.Auto) {
			if got := tiersOf(t, e, c.problem, want); got.Superaccumulator > m*n/100 || (e.packsAll() && (got.ThreeWord > 0) != c.threeWords) {
				t.Errorf("%v; %s: %+v", c.problem, e.name, got)
			}
		}
	}
}

func TestPickerLeavesFailingTiersAndComesBack(t *testing.T) {
	e := newEngine(t, engine.Options{Threads: 1, Kernels: fastestSet()})
	picker := engine.NewTierPicker(e.FirstTiers())
	run := func(steps int, works func(engine.Tier) bool) map[engine.Tier]int {
		picks := map[engine.Tier]int{}
		for range steps {
			tier, outcome := picker.Best(), engine.Tiers{Superaccumulator: 1}
			picks[tier]++
			if works(tier) {
				outcome = engine.Tiers{Certified: 1}
			}
			picker.Observe(tier, outcome, 0)
		}
		return picks
	}
	if picks := run(50, func(r engine.Tier) bool { return r == engine.ThreeWords }); picks[engine.ThreeWords] != 48 {
		t.Errorf("with heavy cancellation: %v", picks)
	}
	run(100, func(engine.Tier) bool { return true })
	if picker.Best() != engine.Norms {
		t.Errorf("after easy steps the best tier is %v", picker.Best())
	}
	if picks := run(100, func(engine.Tier) bool { return false }); picks[engine.NoWords] < 50 {
		t.Errorf("where nothing works: %v", picks)
	}
}

// The last tier skips the zeros at the ends of a row or column, but not where they meet an infinity.
func TestDotsOfBandsKeepTheirInfinities(t *testing.T) {
	const n = 80
	band := func(i, j int) float64 { return float64(max(0, 9-max(i-j, j-i))) / 3 }
	p := problem{"bands", 1, 0, oracle.Build(n, n, band).RowRange(30, 36), oracle.Build(n, n, band), oracle.Filled(6, n, 0)}
	p.a.Set(1, 0, math.Inf(1))
	p.b.Set(n-1, 40, math.Inf(-1))
	want := p.want(arith.Exact)
	for _, e := range enginesOf(t, arith.Exact, engine.Superaccumulator) {
		checkMultiply(t, e, p, 0, want)
	}
}
