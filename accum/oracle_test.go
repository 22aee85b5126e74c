package accum_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/testkit/oracle"
)

const nanBits32 = 0x7FC00000

// trackedSum applies each operation to an accumulator and to its oracle.
type trackedSum struct {
	got  accum.Accumulator
	want *big.Float
}

func newTrackedSum() *trackedSum { return &trackedSum{want: oracle.Big(0)} }

func (s *trackedSum) add(x float64) {
	s.got.Add(x)
	s.want.Add(s.want, big.NewFloat(x))
}

func (s *trackedSum) addProduct(x, y float64) {
	s.got.AddProduct(x, y)
	s.want.Add(s.want, oracle.Product(x, y))
}

func (s *trackedSum) merge(other *trackedSum) {
	s.got.Merge(&other.got)
	s.want.Add(s.want, other.want)
}

func (s *trackedSum) scale(t *testing.T, alpha float64) {
	t.Helper()
	if err := s.got.Scale(alpha); err != nil {
		t.Fatalf("Scale(%x) of %s: %v", alpha, s.want.Text('p', 0), err)
	}
	s.want.Mul(s.want, big.NewFloat(alpha))
}

func (s *trackedSum) check(t *testing.T) {
	t.Helper()
	checkValue(t, &s.got, s.want)
}

// checkValue compares both roundings of a, and then every bit it holds, with want.
func checkValue(t *testing.T, a *accum.Accumulator, want *big.Float) {
	t.Helper()
	if want.Sign() == 0 {
		want = oracle.Big(0)
	}
	want64, _ := want.Float64()
	if got := a.Float64(); math.Float64bits(got) != math.Float64bits(want64) {
		t.Fatalf("Float64 of %s = %x, want %x", want.Text('p', 0), got, want64)
	}
	want32, _ := want.Float32()
	if got := a.Float32(); math.Float32bits(got) != math.Float32bits(want32) {
		t.Fatalf("Float32 of %s = %x, want %x", want.Text('p', 0), got, want32)
	}
	if got := decodeFinite(t, mustMarshal(t, a)); got.Cmp(want) != 0 {
		t.Fatalf("holds %s, want %s", got.Text('p', 0), want.Text('p', 0))
	}
}

// checkIEEE compares a with a result of machine arithmetic that was exact or not finite.
func checkIEEE(t *testing.T, a *accum.Accumulator, want float64) {
	t.Helper()
	want64, want32 := math.Float64bits(want), math.Float32bits(float32(want))
	switch {
	case math.IsNaN(want):
		want64, want32 = oracle.NaNBits, nanBits32
	case want == 0:
		want64, want32 = 0, 0
	}
	got64, got32 := math.Float64bits(a.Float64()), math.Float32bits(a.Float32())
	if got64 != want64 || got32 != want32 {
		t.Fatalf("got bits %#x and %#x, want %#x and %#x", got64, got32, want64, want32)
	}
}

func mustMarshal(t *testing.T, a *accum.Accumulator) []byte {
	t.Helper()
	data, err := a.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// decodeFinite reads the wire form as its documentation describes it.
func decodeFinite(t *testing.T, data []byte) *big.Float {
	t.Helper()
	if string(data) == "\x01\x00" {
		return oracle.Big(0)
	}
	if len(data) < 7 || data[0] != 1 || data[1] != 4 && data[1] != 5 ||
		int(data[4])+int(data[5])<<8 != len(data)-6 || data[6] == 0 || data[len(data)-1] == 0 {
		t.Fatalf("% x is not a canonical finite value", data)
	}
	bigEndian := make([]byte, len(data)-6)
	for i := range bigEndian {
		bigEndian[i] = data[len(data)-1-i]
	}
	value := oracle.Big(0).SetInt(new(big.Int).SetBytes(bigEndian))
	value.SetMantExp(value, 8*(int(data[2])+int(int8(data[3]))<<8))
	if data[1] == 5 {
		value.Neg(value)
	}
	return value
}

// specialValues have exact sums and products, and include every class of float64.
var specialValues = []float64{0, math.Copysign(0, -1), 1.5, -2, math.Inf(1), math.Inf(-1), math.NaN(), -math.NaN()}

// termSource draws hard terms and sums of them.
type termSource struct{ oracle.Terms }

func newTermSource(seed uint64) termSource { return termSource{oracle.NewTerms(seed)} }

func (s termSource) sum(terms int) *trackedSum {
	sum := newTrackedSum()
	for range terms {
		if s.IntN(2) == 0 {
			sum.add(s.Next())
		} else {
			sum.addProduct(s.Next(), s.Next())
		}
	}
	return sum
}
