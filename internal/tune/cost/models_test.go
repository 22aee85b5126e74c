package cost

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/base/host"
)

var ordered = Kernel{TileRows: 4, TileCols: 12, Depth: 256, Width: 96}

func TestOnlyDataCachesCount(t *testing.T) {
	caches := []host.Cache{{Level: 1, KiB: 48}, {Level: 1, KiB: 64, Instructions: true}, {Level: 2, KiB: 2048}, {Level: 3}, {Level: 4, KiB: 1 << 17}}
	if got, want := withCaches(caches).CacheBytes, [3]float64{48 << 10, 2 << 20, Nominal.CacheBytes[l3]}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLargeProblemsApproachThePeak(t *testing.T) {
	const n = 40000
	for _, exact := range []bool{false, true} {
		k, l := ordered, Layout{GridRows: 2, GridCols: 2, Threads: 2, Block: 128}
		ideal := n * n * n * Nominal.MultiplyAdd / 8
		k.Exact = exact
		if exact {
			ideal *= 2
		}
		for name, ratio := range map[string]float64{"GEMM": Nominal.GEMM(k, n, n, n, l) / ideal, "LU": 3 * Nominal.LU(k, n, n, l) / ideal} {
			if !(ratio > 1 && ratio < 1.5) {
				t.Errorf("%s, exact %v: %.2f times the time at the peak", name, exact, ratio)
			}
		}
	}
}

func TestPoorChoicesCostMore(t *testing.T) {
	const n = 2048
	for name, k := range map[string]Kernel{
		"a tiny tile": {TileRows: 2, TileCols: 4, Depth: 256, Width: 96}, "a shallow block": {TileRows: 4, TileCols: 12, Depth: 16, Width: 96},
		"a block beyond the L2": {TileRows: 4, TileCols: 12, Depth: 1024, Width: 960},
	} {
		if Nominal.GEMM(k, n, n, n, Layout{}) < 1.1*Nominal.GEMM(ordered, n, n, n, Layout{}) {
			t.Errorf("%s costs no more", name)
		}
	}
	lu := func(block int) float64 { return Nominal.LU(ordered, n, n, Layout{Block: block}) }
	if lu(4) < lu(64) || lu(256) < lu(64) {
		t.Errorf("blocks of 4, 64 and 256 take %v, %v and %v", lu(4), lu(64), lu(256))
	}
}

func TestOddShapesTakeFiniteTime(t *testing.T) {
	sides := []int{0, 1, 7, 1_000_000_000}
	for _, m := range sides {
		for _, n := range sides {
			for _, k := range []Kernel{ordered, {Exact: true}} {
				for _, l := range []Layout{{}, {3, 5, 7, 1 << 24}} {
					if seconds := Nominal.GEMM(k, m, n, m, l) + Nominal.LU(k, m, n, l); !(seconds >= 0) || math.IsInf(seconds, 0) {
						t.Errorf("%d×%d with %+v on %+v: %v", m, n, k, l, seconds)
					}
				}
			}
		}
	}
}
