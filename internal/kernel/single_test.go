package kernel_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func checkSingleTiles(t *testing.T, set *kernel.Set, family oracle.Family, rows, k int) {
	t.Helper()
	cols := 2 * set.Single.Chain.Cols()
	a, b, start := family.Matrix(1, rows, k), family.Matrix(2, k, cols), family.Matrix(3, rows, cols)
	if err := diffSingleTiles(&set.Single, oracle.Rounded(a), oracle.Rounded(b), oracle.Rounded(start)); err != nil {
		t.Fatalf("float32, %s, %d rows, k=%d: %v", family.Name, rows, k, err)
	}
}

func diffSingleTiles(s *kernel.Basics[float32], a, b, start matrix) error {
	left, c := oracle.Narrow(oracle.RowMajor.Place(a)), oracle.Narrow(oracle.RowMajor.Place(start))
	panels := make([]float32, b.Rows*b.Cols)
	s.PackPanels(panels, oracle.Narrow(b), s.Chain.Cols(), 1)
	s.Chain.Run(&c, &left, panels, &kernel.Offsets{})
	for i := range c.Rows {
		s.Canonicalize(c.Row(i))
	}
	return oracle.DiffPlaced(oracle.Widen(c), oracle.Single.Gemm(1, a, b, 1, start))
}

func TestSingleTiles(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for i, family := range oracle.SingleFamilies {
			checkSingleTiles(t, set, family, set.Single.Chain.Rows(), 1+i)
		}
	})
}

// Each sum lies so near a tie of float32 that rounding it to float64 first would put it there.
func TestSingleChainsRoundOnce(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		cols := set.Single.Chain.Cols()
		for _, c := range [][3]float64{
			{1 + 0x1p-12, 1 + 0x1p-12, 0x1p-80},
			{1 + 0x1p-23, 1.5, -0x1p-80},
			{0x1p-24 + 0x1p-47, 1 - 0x1p-23, 1 + 0x1p-23},
			{0x1p-75 + 0x1p-98, 0x1p-75 - 0x1p-98, 0x1p-127 + 0x1p-149},
		} {
			for _, sign := range []float64{1, -1} {
				a, b, start := oracle.Filled(1, 1, sign*c[0]), oracle.Filled(1, cols, c[1]), oracle.Filled(1, cols, sign*c[2])
				if err := diffSingleTiles(&set.Single, a, b, start); err != nil {
					t.Errorf("%x: %v", c, err)
				}
			}
		}
	})
}

func TestSingleDivideAndSwap(t *testing.T) {
	eachLine(t, func(set *kernel.Set, family oracle.Family, n int) error {
		first, second := oracle.Rounded(family.Matrix(1, 1, n)), oracle.Rounded(family.Matrix(2, 1, n))
		x, y := oracle.Narrow(oracle.RowMajor.Place(first)), oracle.Narrow(oracle.RowMajor.Place(second))
		set.Single.Swap(x.Row(0), y.Row(0))
		set.Single.Divide(x.Row(0), -7)
		set.Single.Divide(y.Row(0), 0)
		return errors.Join(
			oracle.DiffPlaced(oracle.Widen(x), oracle.Single.Trsm(oracle.Filled(1, 1, -7), false, second)),
			oracle.DiffPlaced(oracle.Widen(y), oracle.Single.Trsm(oracle.Filled(1, 1, 0), false, first)))
	})
}

func TestSingleCopyBetweenLayouts(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, size := range [][2]int{{1, 13}, {7, 7}, {8, 8}, {21, 27}, {262, 9}} {
			m := oracle.Rounded(oracle.Normal.Matrix(1, size[0], size[1]))
			for _, from := range oracle.Layouts {
				for _, to := range oracle.Layouts {
					dst := oracle.Narrow(to.Place(m))
					set.Single.Copy(dst, oracle.Narrow(from.Place(m)), -3)
					if err := oracle.DiffPlaced(oracle.Widen(dst), oracle.Rounded(scaled(m, -3))); err != nil {
						t.Fatalf("%v from %s to %s: %v", size, from.Name, to.Name, err)
					}
				}
			}
		}
	})
}

func TestNarrowAndMaxAbsSingle(t *testing.T) {
	eachLine(t, func(set *kernel.Set, family oracle.Family, n int) error {
		row, scales := family.Matrix(1, 1, n), oracle.Normal.Matrix(2, 1, n)
		want := oracle.Rounded(oracle.Build(1, n, func(_, j int) float64 { return row.At(0, j) * 0x1p-9 * scales.At(0, j) }))
		var largest float64
		for _, x := range want.Data {
			largest = max(largest, math.Abs(x))
		}
		got := oracle.Narrow(oracle.RowMajor.Place(scales))
		set.Narrow(got.Row(0), row.Data, 0x1p-9, scales.Data)
		if found := set.MaxAbsSingle(got.Row(0)); !oracle.Same(found, kernel.Canonical(largest)) {
			return fmt.Errorf("the largest magnitude is %v, not %v", largest, found)
		}
		set.Single.Canonicalize(got.Row(0))
		return oracle.DiffPlaced(oracle.Widen(got), want)
	})
}
