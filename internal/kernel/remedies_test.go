package kernel_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// checkTightTiles leaves out every third term, and reports whether the operands were within the kernel's contract.
func checkTightTiles(t *testing.T, set *kernel.Set, f factors) bool {
	t.Helper()
	panels, _ := pack(set, &set.Certified, f.a, f.b)
	width, quantum := set.Certified.Cols(), math.Inf(1)
	for i := range f.a.Rows {
		quantum = min(quantum, set.RowTexture(f.a.Row(i)).Quantum)
	}
	if !(quantum*set.PanelTexture(panels, f.b.Rows, width).Quantum >= kernel.SmallestQuantum) {
		return false
	}
	var terms []int
	for p := range f.a.Cols {
		if p%3 != 2 {
			terms = append(terms, p*width)
		}
	}
	a := oracle.Build(f.a.Rows, len(terms), func(i, p int) float64 { return f.a.At(i, terms[p]/width) })
	b := oracle.Build(len(terms), f.b.Cols, func(p, j int) float64 { return f.b.At(terms[p]/width, j) })
	words, placed := oracle.RowMajor.Place(oracle.Filled(kernel.TripleWords*a.Rows, b.Cols, 7)), oracle.RowMajor.Place(a)
	set.TightTiles(&words, &placed, panels, f.b.Rows, terms)
	checkWords(t, f.name, words, a, b)
	for i := range a.Rows {
		for j, bound := range words.Row(kernel.TripleWords*i + 2) {
			var size float64
			for p := range terms {
				size += math.Abs(a.At(i, p) * b.At(p, j))
			}
			if size < 0x1p1020 && bound > 0x1p-83*size {
				t.Fatalf("%s: a bound of %x for terms of %x", f.name, bound, size)
			}
		}
	}
	return true
}

func checkThreeWordTiles(t *testing.T, set *kernel.Set, f factors) {
	t.Helper()
	panels, offsets := pack(set, &set.Certified, f.a, f.b)
	line, total := oracle.RowMajor.Place(oracle.Filled(kernel.QuadWords, f.b.Cols, 7)), oracle.Filled(kernel.QuadWords, f.b.Cols-1, 0)
	set.ThreeWordTiles(&line, f.a.Row(0), panels, offsets.Rows[0], offsets.Cols)
	if err := oracle.DiffPlaced(line, line); err != nil {
		t.Fatal(err)
	}
	for range 3 {
		set.MergeLine(total, line)
	}
	columns := oracle.Clone(f.b.T())
	for copies, quads := range map[int]matrix{1: line, 3: total} {
		for j := range quads.Cols {
			got, want := kernel.QuadAt(&quads, j), new(oracle.Sum)
			for range copies {
				want.AddDot(f.a.Row(0), columns.Row(j))
			}
			if !oracle.Finite(got.Top) {
				continue
			}
			want.AddProduct(-1, got.Top)
			if err := marginError(got.Triple, want); err != nil {
				t.Fatalf("%s, k=%d, column %d: %v", f.name, f.a.Cols, j, err)
			}
			if got.Bound > 0x1p-122*offsets.Rows[0]*offsets.Cols[j]+0x1p-997 {
				t.Fatalf("%s, k=%d: a bound of %x", f.name, f.a.Cols, got.Bound)
			}
		}
	}
}

func TestRemediesEncloseTheSum(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, k := range []int{1, 2, 27, kernel.ProvenDepth} {
			tight := 0
			for _, f := range hardFactors(2, 2*set.Certified.Cols(), k) {
				checkThreeWordTiles(t, set, f)
				if checkTightTiles(t, set, f) {
					tight++
				}
			}
			if tight < 10 {
				t.Errorf("only %d cases reached the tight tiles", tight)
			}
		}
	})
}

func TestQuadsCertifyPastHeavyCancellation(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		const k = 50
		a, b := oracle.Normal.Matrix(1, 1, k), oracle.Normal.Matrix(2, k, set.Certified.Cols())
		panels, offsets := pack(set, &set.Certified, a, b)
		line := oracle.Filled(kernel.QuadWords, b.Cols, 0)
		set.ThreeWordTiles(&line, a.Row(0), panels, offsets.Rows[0], offsets.Cols)
		for _, scales := range [][2]float64{{-1, 1}, {0.3, -0.7}, {1e-200, 3}} {
			alpha, beta := scales[0], scales[1]
			for _, cols := range []int{3, b.Cols} {
				right := b.ColRange(0, cols)
				c := oracle.Exact.Gemm(-alpha/beta, a, right, 0, oracle.Filled(1, cols, 0))
				want := oracle.Exact.Gemm(alpha, a, right, beta, c)
				for _, j := range set.CertifyLine(c.Row(0), line.ColRange(0, cols), alpha, beta, nil) {
					// No interval can certify a tie, and so much cancellation leaves few bits.
					var exact oracle.Sum
					exact.AddDot(a.Row(0), oracle.Clone(b.T()).Row(j))
					exact.Scale(alpha)
					exact.AddProduct(beta, c.At(0, j))
					if exact.Value().MinPrec() != 54 {
						t.Fatalf("alpha %v: column %d stays open, and is no tie", alpha, j)
					}
					c.Set(0, j, exact.Round())
				}
				if err := oracle.Diff(c, want); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func lowestBit(x float64) float64 {
	exact := big.NewFloat(x)
	return math.Ldexp(1, exact.MantExp(nil)-int(exact.MinPrec()))
}

func TestTextures(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, family := range oracle.Families {
			const k = 53
			b := family.Matrix(1, k, set.Certified.Cols())
			b.ColRange(1, 2).Clear()
			if !oracle.Finite(b.Data...) {
				continue
			}
			check := func(got kernel.Texture, quantum float64, zeros int) {
				t.Helper()
				if got.Zeros != zeros || got.Quantum > quantum || (got.Quantum < quantum/2 && quantum > 0x1p-1021) {
					t.Fatalf("%s: %+v, want a quantum of %v and %d zeros", family.Name, got, quantum, zeros)
				}
			}
			columns, least, mostZeros := oracle.Clone(b.T()), math.Inf(1), 0
			for j := range b.Cols {
				quantum, zeros := math.Inf(1), k
				for _, x := range columns.Row(j) {
					if x != 0 {
						quantum, zeros = min(quantum, lowestBit(x)), zeros-1
					}
				}
				check(set.RowTexture(columns.Row(j)), quantum, zeros)
				if zeros < k {
					least, mostZeros = min(least, quantum), max(mostZeros, zeros)
				}
			}
			check(set.PanelTexture(b.Data, k, b.Cols), least, mostZeros)
		}
	})
}

func TestWeightedNormsAreThoseOfScaledEntries(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		const k = 53
		b, weights := oracle.Normal.Matrix(1, k, set.Certified.Cols()), make([]float64, k)
		for p := range weights {
			weights[p] = math.Ldexp(1, p*7%11-5)
		}
		scaled := oracle.Build(k, b.Cols, func(p, j int) float64 { return b.At(p, j) * weights[p] })
		got, want := oracle.Filled(1, b.Cols+1, 0), oracle.Filled(1, b.Cols+1, 0)
		set.PanelNorms(got.Data[1:], b.Data, k, b.Cols, weights)
		set.PanelNorms(want.Data[1:], scaled.Data, k, b.Cols, nil)
		got.Data[0], want.Data[0] = set.RowOffset(oracle.Clone(b.T()).Row(0), weights), set.RowOffset(oracle.Clone(scaled.T()).Row(0), nil)
		if err := oracle.Diff(got, want); err != nil {
			t.Error(err)
		}
		if set.RowOffset([]float64{0x1p-1000}, []float64{0x1p-1000}) == 0 {
			t.Error("an entry that underflows when weighted was taken for zero")
		}
	})
}
