package accum_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestKnownSumsInEveryRotation(t *testing.T) {
	for _, test := range []struct {
		name  string
		terms []float64
		want  float64
	}{
		{"empty", nil, 0},
		{"negative zero", []float64{math.Copysign(0, -1)}, 0},
		{"cancellation", []float64{0x1p53, 1, -0x1p53, 1}, 2},
		{"tie down", []float64{1, 0x1p-53}, 1},
		{"tie up", []float64{1 + 0x1p-52, 0x1p-53}, 1 + 0x1p-51},
		{"past a tie", []float64{1, 0x1p-53, 0x1p-200}, 1 + 0x1p-52},
		{"transient overflow", []float64{math.MaxFloat64, math.MaxFloat64, -math.MaxFloat64}, math.MaxFloat64},
		{"tie overflows", []float64{math.MaxFloat64, 0x1p970}, math.Inf(1)},
		{"short of overflow", []float64{math.MaxFloat64, 0x1p970, -0x1p-1074}, math.MaxFloat64},
	} {
		for start := range max(len(test.terms), 1) {
			var a accum.Accumulator
			for i := range test.terms {
				a.Add(test.terms[(start+i)%len(test.terms)])
			}
			if got := a.Float64(); math.Float64bits(got) != math.Float64bits(test.want) {
				t.Errorf("%s from term %d: got %x, want %x", test.name, start, got, test.want)
			}
		}
	}
}

func TestTiesAndTheirNeighboursInEveryBinade(t *testing.T) {
	for _, format := range []struct{ precision, minPlace, maxPlace int }{{53, -1074, 972}, {24, -149, 105}} {
		one := math.Ldexp(1, format.precision-1)
		for place := format.minPlace; place <= format.maxPlace; place++ {
			significands := []float64{one, one + 1, 2*one - 1}
			if place == format.minPlace {
				significands = append(significands, 0, 1, 2, one-1)
			}
			for _, significand := range significands {
				for _, nudge := range []float64{0, 1, -1} {
					sum, unit := newTrackedSum(), math.Ldexp(1, place)
					sum.addProduct(significand, unit)
					sum.addProduct(0.5, unit)
					sum.addProduct(math.Ldexp(nudge, -2-place&127), unit)
					sum.check(t)
					sum.scale(t, -1)
					sum.check(t)
				}
			}
		}
	}
}

func TestReadingDoesNotWrite(t *testing.T) {
	a := newTermSource(2).sum(40).got
	before := a
	_, _, _, _ = a.Float64(), a.Float32(), a.Sqrt(), mustMarshal(t, &a)
	new(accum.Accumulator).Merge(&a)
	if a != before {
		t.Error("the accumulator changed, so concurrent readers would race")
	}
}

// roundedSqrt rounds an integer root that has bits to spare below every float64.
func roundedSqrt(x *big.Float) float64 {
	const scale = 1700
	square, _ := new(big.Float).SetMantExp(x, 2*scale).Int(nil)
	root := new(big.Int).Sqrt(square)
	if new(big.Int).Mul(root, root).Cmp(square) != 0 {
		root.SetBit(root, 0, 1)
	}
	rounded, _ := new(big.Float).SetMantExp(new(big.Float).SetInt(root), -scale).Float64()
	return rounded
}

func checkSqrt(t *testing.T, sum *trackedSum) {
	t.Helper()
	want := roundedSqrt(sum.want)
	if got := sum.got.Sqrt(); math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("Sqrt of %s = %x, want %x", sum.want.Text('p', 0), got, want)
	}
}

func TestSqrtOfRandomSums(t *testing.T) {
	for seed := range uint64(3000) {
		source := newTermSource(seed)
		sum := source.sum(1 + source.IntN(5))
		if seed%2 == 0 {
			sum.scale(t, source.Next())
		}
		if sum.want.Sign() < 0 {
			checkNaNRoot(t, &sum.got)
			sum.scale(t, -1)
		}
		checkSqrt(t, sum)
	}
}

func TestSqrtAtAndBesideTies(t *testing.T) {
	roots := []float64{0, 0x1p-1074, 0x1p-1022 - 0x1p-1074, 1 - 0x1p-53, math.MaxFloat64}
	for seed := range uint64(1000) {
		roots = append(roots, math.Abs(newTermSource(seed).Next()))
	}
	for i, x := range roots {
		_, exponent := math.Frexp(max(x, 0x1p-1022))
		unit := math.Ldexp(1, exponent-53)
		for _, nudge := range []float64{0, 1, -1} {
			// (x + unit/2)², plus the nudge
			sum := newTrackedSum()
			sum.addProduct(unit, unit)
			sum.scale(t, 0.25+math.Ldexp(nudge, -3-i%50))
			sum.addProduct(x, unit)
			sum.addProduct(x, x)
			checkSqrt(t, sum)
		}
	}
}

func checkNaNRoot(t *testing.T, a *accum.Accumulator) {
	t.Helper()
	if got := math.Float64bits(a.Sqrt()); got != oracle.NaNBits {
		t.Fatalf("Sqrt of %v has bits %#x, want the canonical NaN", a.Float64(), got)
	}
}

func TestSqrtOfSpecialValues(t *testing.T) {
	for _, x := range specialValues {
		for _, y := range specialValues {
			var a accum.Accumulator
			a.Add(x)
			a.Add(y)
			want := math.Abs(math.Sqrt(x + y))
			if math.IsNaN(want) {
				checkNaNRoot(t, &a)
			} else if got := a.Sqrt(); math.Float64bits(got) != math.Float64bits(want) {
				t.Errorf("Sqrt of %v + %v = %v, want %v", x, y, got, want)
			}
		}
	}
}
