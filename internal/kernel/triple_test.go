package kernel_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

type matrix = kernel.Matrix

// marginError checks the proof's margin: after few merges, a finite Triple errs by at most half its Bound.
func marginError(got kernel.Triple, want *oracle.Sum) error {
	if !oracle.Finite(got.Hi, got.Lo, got.Bound) {
		return nil
	}
	if !want.Finite() {
		return fmt.Errorf("%x is finite, but the sum is %v", got, want.Round())
	}
	miss := oracle.Big(got.Hi)
	miss.Add(miss, big.NewFloat(got.Lo)).Sub(miss, want.Value()).Abs(miss)
	if miss.Cmp(oracle.Product(got.Bound, 0.5+0x1p-30)) > 0 {
		return fmt.Errorf("%x misses the sum by %s", got, miss.Text('x', 4))
	}
	return nil
}

// checkWords checks lines of Triples against the entries of a·b, and returns how many are finite.
func checkWords(t *testing.T, name string, words, a, b matrix) (finite int) {
	t.Helper()
	if err := oracle.DiffPlaced(words, words); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	var want oracle.Sum
	bT := oracle.Clone(b.T())
	for i := range a.Rows {
		line := words.RowRange(kernel.TripleWords*i, kernel.TripleWords*(i+1))
		for j := range b.Cols {
			want.Reset()
			want.AddDot(a.Row(i), bT.Row(j))
			got := kernel.TripleAt(&line, j)
			if err := marginError(got, &want); err != nil {
				t.Fatalf("%s, %d×%d×%d, entry (%d, %d): %v", name, a.Rows, b.Cols, a.Cols, i, j, err)
			}
			if oracle.Finite(got.Hi, got.Lo, got.Bound) {
				finite++
			}
		}
	}
	return finite
}

func emptyWords(rows, cols int) matrix {
	return oracle.RowMajor.Place(oracle.Filled(kernel.TripleWords*rows, cols, 0))
}

// factors are the operands of a product.
type factors struct {
	name string
	a, b matrix
}

// hardFactors returns each family, pairs of unrelated scales, and inputs aimed at the bounds.
func hardFactors(m, n, k int) (all []factors) {
	for _, family := range oracle.Families {
		all = append(all, factors{family.Name, family.Matrix(1, m, k), family.Matrix(2, k, n)})
	}
	for seed := range uint64(min(100, 2000/k)) {
		as, bs := oracle.NewTerms(seed), oracle.NewTerms(^seed)
		all = append(all, factors{
			fmt.Sprint("seed ", seed),
			oracle.Build(m, k, func(int, int) float64 { return as.Next() }),
			oracle.Build(k, n, func(int, int) float64 { return bs.Next() }),
		})
	}
	sizes := oracle.Normal.Vector(3, m+n)
	for _, scale := range []float64{1, 0x1p-482, 0x1p-500, 0x1p505} {
		// Parallel vectors drive a sum to either end of the range that their norms allow.
		all = append(all, factors{
			fmt.Sprintf("parallel, scale %x", scale),
			oracle.Build(m, k, func(i, _ int) float64 { return scale * sizes[i] }),
			oracle.Build(k, n, func(_, j int) float64 { return scale * sizes[m+j] }),
		})
	}
	// After one large term, equal terms near half an ulp pile up in the low word and round it the same way.
	lost := func(p int, size float64) float64 {
		if p == 0 {
			return 1.16
		}
		return 0x1p-26 * (1 + math.Abs(size)/4)
	}
	return append(all, factors{
		"lost terms",
		oracle.Build(m, k, func(i, p int) float64 { return lost(p, sizes[i]) }),
		oracle.Build(k, n, func(p, j int) float64 { return lost(p, sizes[m+j]) }),
	})
}

// eachLineProduct checks a way to set a line of Triples to x·b.
func eachLineProduct(t *testing.T, multiply func(set *kernel.Set, line matrix, x []float64, b matrix)) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, k := range []int{2, 9, 131} {
			for _, f := range hardFactors(1, 11, k) {
				line := emptyWords(1, 11)
				multiply(set, line, f.a.Row(0), oracle.RowMajor.Place(f.b))
				if finite := checkWords(t, f.name, line, f.a, f.b); f.name == oracle.Normal.Name && finite != 11 {
					t.Fatalf("only %d sums of normal entries are finite", finite)
				}
			}
		}
	})
}

func TestAbsorbLineEnclosesTheSum(t *testing.T) {
	eachLineProduct(t, func(set *kernel.Set, line matrix, x []float64, b matrix) {
		set.AbsorbLine(line, x[:1], b.RowRange(0, 1))
		set.AbsorbLine(line, x[1:], b.RowRange(1, b.Rows))
	})
}

func TestAbsorbDotEnclosesTheSum(t *testing.T) {
	eachLineProduct(t, func(set *kernel.Set, line matrix, x []float64, b matrix) {
		for j := range b.Cols {
			kernel.MergeAt(&line, j, set.AbsorbDot(x, oracle.Clone(b.ColRange(j, j+1)).Data))
		}
	})
}

func TestMergeLineEnclosesTheSum(t *testing.T) {
	eachLineProduct(t, func(set *kernel.Set, line matrix, x []float64, b matrix) {
		for p := 0; p < len(x); p += 3 {
			part, end := emptyWords(1, b.Cols), min(p+3, len(x))
			set.AbsorbLine(part, x[p:end], b.RowRange(p, end))
			set.MergeLine(line, part)
		}
	})
}

func lineOf(triples ...kernel.Triple) matrix {
	return oracle.Build(kernel.TripleWords, len(triples), func(word, j int) float64 {
		return []float64{triples[j].Hi, triples[j].Lo, triples[j].Bound}[word]
	})
}

// A certified value must be right for every sum within 4/7 of the Bound, so for both ends.
func TestCertifiedValuesHoldAtBothEnds(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		certified, left := 0, 0
		for seed := range uint64(6000) {
			terms, scalars := oracle.NewTerms(seed), oracle.NewTerms(^seed)
			hi := terms.Next()
			halfUlp := (math.Nextafter(hi, 0) - hi) / 2
			nudge := math.Ldexp(halfUlp, -terms.IntN(60))
			triple := kernel.Triple{
				Hi:    hi,
				Lo:    []float64{0, halfUlp + nudge, -halfUlp - nudge, halfUlp, terms.Next()}[terms.IntN(5)],
				Bound: math.Abs(nudge) * []float64{0, 0.25, 1.7, 1.75, 1.8, 8}[terms.IntN(6)],
			}
			alpha := []float64{1, -1, 0.5, scalars.Next()}[terms.IntN(4)]
			beta := []float64{0, 1, scalars.Next()}[terms.IntN(3)]
			c := []float64{0, -alpha * hi, terms.Next()}[terms.IntN(3)]

			values := oracle.Filled(1, 5, c).Data
			open := set.CertifyLine(values, lineOf(slices.Repeat([]kernel.Triple{triple}, 5)...), alpha, beta, nil)
			certified, left = certified+5-len(open), left+len(open)
			for _, side := range []float64{-4.0 / 7, 4.0 / 7} {
				var end oracle.Sum
				end.AddDot([]float64{triple.Hi, triple.Lo, triple.Bound}, []float64{1, 1, side})
				end.Scale(alpha)
				end.AddProduct(beta, c)
				for j, got := range values {
					want := end.Round()
					if slices.Contains(open, j) {
						want = c
					}
					if !oracle.Same(got, want) {
						t.Fatalf("%x·%x + %x·%x, entry %d, open %v: got %x, want %x", alpha, triple, beta, c, j, open, got, want)
					}
				}
			}
		}
		if certified < 5000 || left < 5000 {
			t.Errorf("%d certified and %d left open: the inputs should give many of each", certified, left)
		}
	})
}

func TestCertifyLineLeavesDoubtfulEntriesOpen(t *testing.T) {
	doubtful := map[string]kernel.Triple{
		"a tie":            {Hi: 1, Lo: 0x1p-53, Bound: 0x1p-200},
		"an inexact zero":  {Bound: 0x1p-1074},
		"an overflow":      {Hi: math.MaxFloat64, Lo: 0x1p971},
		"an infinite Hi":   {Hi: math.Inf(1)},
		"a NaN Lo":         {Hi: 1, Lo: math.NaN()},
		"a NaN Bound":      {Hi: 1, Bound: math.NaN()},
		"an endless Bound": {Hi: 1, Bound: math.Inf(1)},
	}
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for name, triple := range doubtful {
			for at := range 14 {
				triples := slices.Repeat([]kernel.Triple{{Hi: 3, Lo: 0x1p-60, Bound: 0x1p-90}}, 14)
				values, want := oracle.RowMajor.Place(oracle.Filled(1, 14, 7)), oracle.Filled(1, 14, -3)
				triples[at], want.Data[at] = triple, 7
				triples[(at+5)%14], want.Data[(at+5)%14] = kernel.Triple{}, 0 // An exact zero is +0.
				open := set.CertifyLine(values.Row(0), lineOf(triples...), -1, 0, []int{-1})
				if err := oracle.DiffPlaced(values, want); err != nil || !slices.Equal(open, []int{-1, at}) {
					t.Fatalf("%s at %d: open %v, %v", name, at, open, err)
				}
			}
		}
	})
}
