package ozaki_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/testkit/oracle"
)

// slicesOf follows the definition in docs/ozaki.md. It also returns the line's largest magnitude.
func slicesOf(line []float64, count int) (slices [][]*big.Float, largest *big.Float) {
	width := 0
	for len(line)<<(2*width+2) <= 1<<53 {
		width++
	}
	rest := make([]*big.Float, len(line))
	for p, x := range line {
		rest[p] = oracle.Big(x)
	}
	for range count {
		top := new(big.Float)
		for _, x := range rest {
			if magnitude := new(big.Float).Abs(x); magnitude.Cmp(top) > 0 {
				top = magnitude
			}
		}
		if largest == nil {
			largest = top
		}
		exponent := top.MantExp(nil)
		if top.MinPrec() == 1 {
			exponent--
		}
		// Adding 1.5·2^52 units at 53 bits rounds to a whole unit, with ties to even.
		offset := new(big.Float).SetMantExp(big.NewFloat(1.5), 52+exponent-width)
		slice := make([]*big.Float, len(line))
		for p, x := range rest {
			slice[p] = oracle.Big(0).Sub(new(big.Float).SetPrec(53).Add(x, offset), offset)
			x.Sub(x, slice[p])
		}
		slices = append(slices, slice)
	}
	return slices, largest
}

// keptSum returns the sum of the kept products, and the product of the lines' largest magnitudes.
func keptSum(row, col []float64, count int) (sum, scale *big.Float) {
	left, largestLeft := slicesOf(row, count)
	right, largestRight := slicesOf(col, count)
	sum = oracle.Big(0)
	for s := range count {
		for _, partner := range right[:count-s] {
			for p, factor := range left[s] {
				sum.Add(sum, oracle.Big(0).Mul(factor, partner[p]))
			}
		}
	}
	return sum, oracle.Big(0).Mul(largestLeft, largestRight)
}

func TestDroppingFollowsTheDefinitionAndTheBound(t *testing.T) {
	const m, n, alpha, beta = 3, 5, -0.3, 0.7
	sets := oracle.Sets(t)
	for f, family := range oracle.Families {
		for _, c := range []struct{ k, slices int }{{1, 1}, {8, 2}, {33, 1}, {24, 3}, {14, ozaki.MaxSlices}} {
			a, bT, added := family.Matrix(1, m, c.k), family.Matrix(2, n, c.k), oracle.Short.Matrix(3, m, n)
			if c.k == 24 {
				a = thinned(a)
			}
			accuracy := ozaki.Accuracy{Slices: c.slices}
			want := oracle.Exact.Gemm(alpha, a, bT.T(), beta, added)
			for i := range m {
				for j := range n {
					if !oracle.Finite(a.Row(i)...) || !oracle.Finite(bT.Row(j)...) {
						continue
					}
					kept, scale := keptSum(a.Row(i), bT.Row(j), c.slices)
					var exact oracle.Sum
					exact.AddDot(a.Row(i), bT.Row(j))
					dropped := oracle.Big(0).Sub(exact.Value(), kept)
					if dropped.Abs(dropped).Cmp(scale.Mul(scale, oracle.Big(accuracy.Bound(c.k)))) > 0 {
						t.Errorf("%s, %+v: entry (%d, %d) drops %.3g, above the bound %.3g", family.Name, c, i, j, dropped, scale)
					}
					rounded, _ := kept.Add(kept.Mul(kept, oracle.Big(alpha)), oracle.Product(beta, added.At(i, j))).Float64()
					want.Set(i, j, rounded)
				}
			}
			for v := range ozaki.CPUVariants {
				got := oracle.Clone(added)
				newEngine(t, engine.Options{Method: engine.OzakiMethod(v), Accuracy: accuracy, Kernels: sets[(f+int(v))%len(sets)]}).
					Multiply(alpha, a, bT.T(), beta, got)
				if err := oracle.Diff(got, want); err != nil {
					t.Fatalf("%s, %+v, %v: %v", family.Name, c, v, err)
				}
			}
		}
	}
}

// Published runs name a tolerance, so these must never change.
func TestToleranceChoosesTheFewestSlices(t *testing.T) {
	for _, c := range []struct {
		tolerance float64
		k, slices int
		bound     float64
	}{
		{1e9, 2048, 1, 0x1p-8}, {0x1p-8, 2048, 1, 0x1p-8}, {0x1.fffp-9, 2048, 2, 0x3p-31}, {1e-15, 2048, 3, 0x1p-51},
		{1e-15, 2049, 4, 2049 * 20 * 0x1p-84}, {1e-6, 1, 1, 0x1p-24}, {1e-300, 100, 0, 0}, {0, 100, 0, 0},
	} {
		a := ozaki.Accuracy{Tolerance: c.tolerance}
		if a.SlicesFor(c.k) != c.slices || a.Bound(c.k) != c.bound || a.Check() != nil {
			t.Errorf("%+v: got %d slices and a bound of %g", c, a.SlicesFor(c.k), a.Bound(c.k))
		}
	}
	for _, bad := range []ozaki.Accuracy{{Slices: -1}, {Slices: 13}, {Tolerance: -1}, {Tolerance: math.NaN()}, {Tolerance: math.Inf(1)}, {Slices: 1, Tolerance: 1}} {
		if bad.Check() == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}
