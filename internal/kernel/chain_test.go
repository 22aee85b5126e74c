package kernel_test

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// eachLine calls test for every family, at lengths on both sides of each vector loop's step.
func eachLine(t *testing.T, test func(set *kernel.Set, family oracle.Family, n int) error) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, family := range oracle.Families {
			for _, n := range []int{0, 1, 3, 4, 7, 8, 16, 23, 24, 41} {
				if err := test(set, family, n); err != nil {
					t.Fatalf("%s, n=%d: %v", family.Name, n, err)
				}
			}
		}
	})
}

func TestChainLine(t *testing.T) {
	eachLine(t, func(set *kernel.Set, family oracle.Family, n int) error {
		x, b, start := family.Matrix(1, 1, 5), oracle.RowMajor.Place(family.Matrix(2, 5, n)).ReverseRows(), family.Matrix(3, 1, n)
		c := oracle.RowMajor.Place(start)
		set.ChainLine(c.Row(0), x.Data, b)
		set.Canonicalize(c.Row(0))
		return oracle.DiffPlaced(c, oracle.Ordered.Gemm(1, x, b, 1, start))
	})
}

func TestChainColumn(t *testing.T) {
	eachLine(t, func(set *kernel.Set, family oracle.Family, n int) error {
		a, x, start := family.Matrix(1, n, 5), family.Matrix(2, 5, 1), family.Matrix(3, n, 1)
		want := oracle.Ordered.Gemm(1, a, x, 1, start)
		for _, layout := range oracle.Layouts {
			c := layout.Place(start)
			set.ChainColumn(c, layout.Place(a), x.Data)
			for i := range n {
				set.Canonicalize(c.Row(i))
			}
			if err := oracle.DiffPlaced(c, want); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestDivide(t *testing.T) {
	eachLine(t, func(set *kernel.Set, family oracle.Family, n int) error {
		x := family.Matrix(1, 1, n)
		for _, divisor := range []float64{3, -7, 0, 0x1p-1030, math.Inf(-1), math.NaN()} {
			got := oracle.RowMajor.Place(x)
			set.Divide(got.Row(0), divisor)
			want := oracle.Ordered.Trsm(oracle.Filled(1, 1, divisor), false, x)
			if err := oracle.DiffPlaced(got, want); err != nil {
				return err
			}
		}
		return nil
	})
}
