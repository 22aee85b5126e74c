package accum_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

var vectorLengths = []int{0, 1, 15, 16, 17, 67, kernel.BinTerms, 2*kernel.BinTerms + 5}

func ones(n int) []float64 { return oracle.Filled(1, n, 1).Data }

func magnitudes(x []float64) []float64 {
	return oracle.Build(1, len(x), func(_, j int) float64 { return math.Abs(x[j]) }).Data
}

// checkDot compares every bit of the sums that each kernel set reaches, in bins and in expansions.
func checkDot(t *testing.T, x, y []float64) {
	t.Helper()
	for mask, masked := range map[uint64][]float64{kernel.Signed: x, kernel.Absolute: magnitudes(x)} {
		var want oracle.Sum
		want.AddDot(masked, y)
		for _, set := range oracle.Sets(t) {
			var binned, flushed accum.Accumulator
			var expansion accum.Expansion
			binned.AddDotOn(set, x, y, mask)
			expansion.AddDotOn(set, x, y, mask)
			expansion.FlushTo(&flushed)
			for _, got := range []*accum.Accumulator{&binned, &flushed} {
				if want.Finite() {
					checkValue(t, got, want.Value())
				} else {
					checkIEEE(t, got, want.Round())
				}
			}
		}
	}
}

func TestDotIsExactOnEveryKernel(t *testing.T) {
	for _, family := range oracle.Families {
		t.Run(family.Name, func(t *testing.T) {
			for _, n := range vectorLengths {
				checkDot(t, family.Vector(1, n), family.Matrix(2, n, 1).Data)
			}
		})
	}
}

func TestDotOfRandomScales(t *testing.T) {
	for seed := range uint64(600) {
		xs, ys := oracle.NewTerms(seed), oracle.NewTerms(^seed)
		x, y := make([]float64, 16+seed%50), make([]float64, 16+seed%50)
		for i := range x {
			x[i], y[i] = xs.Next(), ys.Next()
		}
		checkDot(t, x, y)
	}
}

// Each block's ceiling is guessed from the block before.
func TestDotWhoseScaleJumpsBetweenBlocks(t *testing.T) {
	exponents := []int{0, 20, -20, 1020, -1060, 3}
	x := oracle.Short.Vector(1, len(exponents)*kernel.BinTerms)
	for i := range x {
		x[i] = math.Ldexp(1+math.Abs(x[i])/16, exponents[i/kernel.BinTerms])
	}
	checkDot(t, x, oracle.Filled(1, len(x), 1.1).Data)
}

func TestVectorFunctions(t *testing.T) {
	for _, family := range oracle.Families {
		for _, n := range vectorLengths {
			x, y := family.Vector(3, n), family.Vector(4, n)
			var squares oracle.Sum
			squares.AddDot(x, x)
			norm := squares.Round()
			if squares.Finite() {
				norm = roundedSqrt(squares.Value())
			}
			for name, results := range map[string][2]float64{
				"Sum":  {accum.Sum(x), oracle.Dot(x, ones(n))},
				"Asum": {accum.Asum(x), oracle.Dot(magnitudes(x), ones(n))},
				"Dot":  {accum.Dot(x, y), oracle.Dot(x, y)},
				"Nrm2": {accum.Nrm2(x), norm},
			} {
				if !oracle.Same(results[0], results[1]) {
					t.Errorf("%s of %d %s entries = %x, want %x", name, n, family.Name, results[0], results[1])
				}
			}
		}
	}
}

func TestDotIgnoresAlignment(t *testing.T) {
	for _, repeats := range []int{1, 64} {
		for offset := range 8 {
			x := append(make([]float64, offset), slices.Repeat([]float64{0x1p53, 1, -0x1p53, 1}, repeats)...)[offset:]
			if got := accum.Dot(x, ones(len(x))); got != float64(2*repeats) {
				t.Errorf("%d terms at offset %d: got %v, want %d", len(x), offset, got, 2*repeats)
			}
		}
	}
}

func TestConcurrentDots(t *testing.T) {
	x := slices.Repeat([]float64{0x1p53, 1, -0x1p53, 1}, 4096)
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			if dot, sum := accum.Dot(x, ones(len(x))), accum.Sum(x); dot != 8192 || sum != 8192 {
				t.Errorf("Dot = %v and Sum = %v, want 8192", dot, sum)
			}
		})
	}
	callers.Wait()
}

func TestDotRefusesUnequalLengths(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("Dot did not panic")
		}
	}()
	accum.Dot(ones(20), ones(21))
}
