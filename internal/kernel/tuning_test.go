package kernel_test

import (
	"strings"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// eachVariant puts each variant in the place of some tiles in turn, with the heights and depths that reach all its code.
func eachVariant[T kernel.Real](t *testing.T, tiles *kernel.Tiles[T], check func(rows, k int)) {
	t.Helper()
	builtIn := *tiles
	for _, variant := range builtIn.Variants()[1:] {
		other, err := builtIn.With(kernel.Blocking{Variant: variant, Depth: 64, Width: 1})
		if err != nil || other.Blocking() != (kernel.Blocking{Variant: variant, Depth: 64, Width: variant.Cols}) {
			t.Fatalf("%v: got %v, %v", variant, other, err)
		}
		*tiles = *other
		for rows := 1; rows <= variant.Rows; rows++ {
			check(rows, 2*variant.Unroll+3)
		}
	}
	*tiles = builtIn
}

func TestShortFactorsOnVariants(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, builtIn *kernel.Set) {
		set := *builtIn
		eachVariant(t, &set.Chain, func(rows, k int) { checkChainTiles(t, &set, oracle.Short, rows, k) })
		eachVariant(t, &set.Single.Chain, func(rows, k int) { checkSingleTiles(t, &set, oracle.Short, rows, k) })
		eachVariant(t, &set.Certified, func(rows, k int) {
			cols := builtIn.Certified.Cols()
			if set.Certified.Cols() != cols || rows > builtIn.Certified.Rows() {
				t.Fatalf("%v does not fit the remedies", set.Certified.Blocking())
			}
			a, b, words := oracle.Short.Matrix(1, rows, k), oracle.Short.Matrix(2, k, 2*cols), emptyWords(rows, 2*cols)
			runTiles(&set, &set.Certified, words, a, b)
			checkWords(t, "short", words, a, b)
		})
	})
}

func TestTunedTilesServeTheirSizes(t *testing.T) {
	set, _ := kernel.Select("")
	choice := set.Chain.Blocking()
	choice.Depth = 40
	tuned, err := set.Tuned(kernel.Tuning{OrderedTiles: []kernel.Ranged[kernel.Blocking]{{Sizes: kernel.Sizes{From: 10, To: 20}, Choice: choice}}})
	if err != nil {
		t.Fatal(err)
	}
	for work, want := range map[int]bool{999: false, 1000: true, 7999: true, 8000: false} {
		if got := tuned.Chain.For(work).Blocking() == choice; got != want || set.Chain.For(work) != &set.Chain {
			t.Errorf("%d multiply-adds: tuned is %t, want %t, and the built-in set unchanged", work, got, want)
		}
	}
}

func TestTuningKeepsToItsBounds(t *testing.T) {
	set, _ := kernel.Select("")
	all := kernel.Sizes{To: kernel.MaxSize}
	tiles := func(sizes kernel.Sizes, unroll, depth, width int) kernel.Tuning {
		b := kernel.Blocking{Variant: set.Certified.Variants()[0], Depth: depth, Width: width}
		b.Unroll += unroll
		return kernel.Tuning{ExactTiles: []kernel.Ranged[kernel.Blocking]{{Sizes: sizes, Choice: b}}}
	}
	for want, tuning := range map[string]kernel.Tuning{
		"depth must be from 8 to 1024, not 1032": tiles(all, 0, kernel.ProvenDepth+8, 48),
		"depth must be from 8 to 1024, not 0":    tiles(all, 0, 0, 48),
		"multiple of 8":                          tiles(all, 0, 100, 48),
		"width must":                             tiles(all, 0, 256, 0),
		"no such kernel":                         tiles(all, 99, 256, 48),
		"to must":                                tiles(kernel.Sizes{To: 1 << 30}, 0, 256, 48),
		"block must":                             {OrderedGridLU: []kernel.Ranged[kernel.Panel]{{Sizes: all}}},
		"threads must":                           {Threads: -1},
	} {
		if _, err := set.Tuned(tuning); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
