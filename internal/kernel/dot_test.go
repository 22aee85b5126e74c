package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// addUpToDot reports whether words sum to x·y exactly.
func addUpToDot(words, x, y []float64) bool {
	var difference oracle.Sum
	difference.AddDot(x, y)
	for _, word := range words {
		difference.AddProduct(word, -1)
	}
	return difference.Finite() && difference.Value().Sign() == 0
}

// These fill every bin to its limit: the most terms, of one sign, at both ends of the range.
func TestBinnedDotIsExactAtItsLimits(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		r := rand.New(rand.NewPCG(1, 1))
		nearOne := func() float64 { return 1 - float64(1+2*r.IntN(1<<28))*0x1p-53 }
		for _, ceiling := range []float64{0x1p-900, 1, 0x1p1000} {
			for _, sign := range []float64{1, -1} {
				for _, smallTerms := range []int{0, 1, kernel.BinTerms / 2, kernel.BinTerms} {
					for _, large := range [][2]float64{{1, 1}, {1 - 0x1p-41, 1}, {nearOne(), nearOne()}} {
						x, y := make([]float64, kernel.BinTerms), make([]float64, kernel.BinTerms)
						for i := range x {
							x[i], y[i] = sign*ceiling*large[0], large[1]
							if i >= len(x)-smallTerms {
								x[i], y[i] = sign*ceiling*kernel.BinRange*(1+0x1p-20)*nearOne(), nearOne()
							}
						}
						if bins := set.BinnedDot(x, y, kernel.Signed, ceiling); !bins.Exact || !addUpToDot(bins.Words[:], x, y) {
							t.Fatalf("ceiling %x, sign %v, %d small terms after %x: %+v", ceiling, sign, smallTerms, large, bins)
						}
					}
				}
			}
		}
	})
}

func TestBinnedDotRefusesWhatItCannotHold(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for name, term := range map[string][2]float64{
			"above the ceiling": {1 + 0x1p-52, 1},
			"below the range":   {kernel.BinRange, 1 - 0x1p-53},
			"an underflow":      {0x1p-600, 0x1p-600},
			"an infinity":       {math.Inf(1), 1},
			"zero times Inf":    {0, math.Inf(1)},
			"a NaN":             {1, math.NaN()},
		} {
			for _, n := range []int{11, 75} {
				for at := range n {
					x, y := oracle.Filled(1, n, 0.5).Data, oracle.Filled(1, n, 0.5).Data
					x[at], y[at] = term[0], term[1]
					if set.BinnedDot(x, y, kernel.Signed, 1).Exact {
						t.Errorf("%s at %d of %d was called exact", name, at, n)
					}
				}
			}
		}
		zeros := make([]float64, kernel.BinTerms+1)
		if set.BinnedDot(zeros, zeros, kernel.Signed, 1).Exact {
			t.Error("too many terms were called exact")
		}
		for ceiling, want := range map[float64]bool{0x1p-901: false, 1: true, 0x1p1001: false} {
			if got := set.BinnedDot(zeros[:9], zeros[:9], kernel.Signed, ceiling).Exact; got != want {
				t.Errorf("zeros under the ceiling %x: Exact is %v", ceiling, got)
			}
		}
	})
}

func TestExpansionDotHoldsItsPrefixExactly(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, f := range hardFactors(1, 1, 43) {
			var e kernel.Expansions
			done := set.ExpansionDot(&e, f.a.Data, f.b.Data, kernel.Signed)
			if !addUpToDot(slices.Concat(e[0][:], e[1][:], e[2][:], e[3][:]), f.a.Data[:done], f.b.Data) {
				t.Errorf("%s: the expansions do not hold the first %d products", f.name, done)
			}
			if f.name == oracle.Normal.Name && set.Name != "generic" && done != 40 {
				t.Errorf("it took %d normal products, want 40", done)
			}
		}
	})
}

func TestGridDotRoundsEachTermAlone(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		r := rand.New(rand.NewPCG(1, 2))
		// The first few fill a bin to its limit, and the next lie on ties of the grid.
		factors := []func() float64{func() float64 { return math.Ldexp(r.Float64()-0.5, -r.IntN(200)) }}
		for _, x := range []float64{1, -1, 0x1p-41, -0x1p-41, 0x1p-81, -0x1p-120, 0x1p-120} {
			factors = append(factors, func() float64 { return x * (1 - float64(r.IntN(8))*0x1p-39) })
		}
		factors = append(factors, func() float64 { return float64(r.IntN(16)) * []float64{0x1p-41, 0x1p-120, 0x1p-159}[r.IntN(3)] })
		for _, ceiling := range []float64{0x1p-740, 1, 0x1p1000} {
			quantum := kernel.GridQuantum * ceiling
			for kind, factor := range factors {
				n := []int{kernel.BinTerms, kernel.BinTerms - 5}[kind%2]
				x, y, rounded := make([]float64, n), make([]float64, n), []float64{}
				for i := range x {
					x[i], y[i] = ceiling*factor(), 1-float64(r.IntN(2)*r.IntN(1<<10))*0x1p-53
					product, err := kernel.TwoProd(x[i], y[i])
					rounded = append(rounded, math.RoundToEven(product/quantum)*quantum, math.RoundToEven(err/quantum)*quantum)
				}
				if words := set.GridDot(x, y, ceiling); !addUpToDot(words[:], rounded, slices.Repeat([]float64{1}, len(rounded))) {
					t.Errorf("ceiling %x, kind %d: got %x", ceiling, kind, words)
				}
			}
		}
	})
}
