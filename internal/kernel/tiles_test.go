package kernel_test

import (
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// pack returns the panels of b and the offsets of a·b.
func pack(set *kernel.Set, tiles *kernel.Tiles[float64], a, b matrix) ([]float64, *kernel.Offsets) {
	panels := make([]float64, b.Rows*b.Cols)
	o := &kernel.Offsets{Rows: make([]float64, a.Rows), Cols: make([]float64, b.Cols), ErrorRate: kernel.ErrorRate(a.Cols)}
	set.PackPanels(panels, b, tiles.Cols(), 1)
	set.PanelNorms(o.Cols, panels, b.Rows, tiles.Cols(), nil)
	for i := range o.Rows {
		o.Rows[i] = set.RowOffset(a.Row(i), nil)
	}
	return panels, o
}

func runTiles(set *kernel.Set, tiles *kernel.Tiles[float64], c, a, b matrix) {
	panels, offsets := pack(set, tiles, a, b)
	a = oracle.RowMajor.Place(a)
	tiles.Run(&c, &a, panels, offsets)
}

func checkChainTiles(t *testing.T, set *kernel.Set, family oracle.Family, rows, k int) {
	t.Helper()
	cols := 2 * set.Chain.Cols()
	a, b, start := family.Matrix(1, rows, k), family.Matrix(2, k, cols), family.Matrix(3, rows, cols)
	c := oracle.RowMajor.Place(start)
	runTiles(set, &set.Chain, c, a, b)
	for i := range rows {
		set.Canonicalize(c.Row(i))
	}
	if err := oracle.DiffPlaced(c, oracle.Ordered.Gemm(1, a, b, 1, start)); err != nil {
		t.Fatalf("%s, %d rows, k=%d: %v", family.Name, rows, k, err)
	}
}

func TestChainTiles(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for i, family := range oracle.Families {
			checkChainTiles(t, set, family, set.Chain.Rows(), 1+i)
		}
	})
}

func TestCertifiedTilesEncloseTheSum(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		tiles := &set.Certified
		for _, k := range []int{1, 2, 27, kernel.ProvenDepth} {
			for _, f := range hardFactors(2, tiles.Cols(), k) {
				words := emptyWords(2, tiles.Cols())
				runTiles(set, tiles, words, f.a, f.b)
				checkWords(t, f.name, words, f.a, f.b)
			}
		}
	})
}

// TestShortFactors is small enough for an emulator: every height of tile, with
// the unrolled and the single steps, and sums that continue earlier ones.
func TestShortFactors(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, k := range []int{3, 8, 19} {
			for rows := 1; rows <= set.Chain.Rows(); rows++ {
				checkChainTiles(t, set, oracle.Short, rows, k)
			}
			for rows := 1; rows <= set.Single.Chain.Rows(); rows++ {
				checkSingleTiles(t, set, oracle.Short, rows, k)
			}
			for rows, cols := 1, 2*set.Certified.Cols(); rows <= set.Certified.Rows(); rows++ {
				a, b, words := oracle.Short.Matrix(1, rows, 2*k), oracle.Short.Matrix(2, 2*k, cols), emptyWords(rows, cols)
				runTiles(set, &set.Certified, words, a.ColRange(0, k), b.RowRange(0, k))
				runTiles(set, &set.Certified, words, a.ColRange(k, 2*k), b.RowRange(k, 2*k))
				checkWords(t, "short", words, a, b)
				checkTightTiles(t, set, factors{"short", a, b})
				checkThreeWordTiles(t, set, factors{"short", a.RowRange(0, 1), b})
				for i := range rows {
					for _, bound := range words.Row(kernel.TripleWords*i + 2) {
						if tight := bound > 0 && bound < 0x1p-80; !tight {
							t.Fatalf("%d rows, k=%d: a bound is %x", rows, k, bound)
						}
					}
				}
			}
		}
	})
}

func TestBlockSizesMeetTheirContract(t *testing.T) {
	for _, set := range oracle.Sets(t) {
		for _, tiles := range []kernel.Tiles[float64]{set.Chain, set.Certified, set.Rounded} {
			if tiles.Depth > kernel.ProvenDepth || tiles.Depth%8 != 0 || tiles.Width%tiles.Cols() != 0 {
				t.Errorf("%s: a block of %d×%d, in panels of %d", set.Name, tiles.Depth, tiles.Width, tiles.Cols())
			}
		}
	}
}

func TestRoundedTilesEncloseSumsOfSingles(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		tiles, cols := &set.Rounded, 2*set.Rounded.Cols()
		for i, family := range oracle.SingleFamilies {
			rows, k := 1+i%tiles.Rows(), 3+5*(i%4)
			singles := func(seed uint64, rows, cols int) matrix {
				m := oracle.Draw[float32](family, seed, rows, cols)
				return oracle.Build(rows, cols, func(i, j int) float64 { return float64(m.At(i, j)) })
			}
			a, b, words := singles(1, rows, 2*k), singles(2, 2*k, cols), emptyWords(rows, cols)
			for from := 0; from < 2*k; from += k {
				left := a.ColRange(from, from+k)
				panels, offsets := pack(set, tiles, left, b.RowRange(from, from+k))
				offsets.ErrorRate = kernel.ChainErrorRate(k)
				tiles.Run(&words, &left, panels, offsets)
			}
			checkWords(t, family.Name, words, a, b)
		}
	})
}
