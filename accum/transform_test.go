package accum_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/testkit/oracle"
)

func bigSum(head, tail float64) *big.Float {
	sum := oracle.Big(head)
	return sum.Add(sum, big.NewFloat(tail))
}

func TestTwoSumIsExact(t *testing.T) {
	for seed := range uint64(20000) {
		source := newTermSource(seed)
		a, b := source.Next(), source.Next()
		sum, err := accum.TwoSum(a, b)
		if math.IsNaN(err) || math.IsInf(err, 0) {
			if !math.IsInf(sum, 0) && math.Abs(a) < math.MaxFloat64 {
				t.Fatalf("TwoSum(%x, %x) overflowed", a, b)
			}
			continue
		}
		if sum != a+b || bigSum(sum, err).Cmp(bigSum(a, b)) != 0 {
			t.Fatalf("TwoSum(%x, %x) = %x, %x", a, b, sum, err)
		}
	}
}

func TestTwoSumDoesNotFuseWithItsCaller(t *testing.T) {
	for _, x := range []float64{1 + 0x1p-30, 1 - 0x1p-30} {
		sum, err := accum.TwoSum(x*x, -1)
		if want := float64(x*x) - 1; sum != want || err != 0 {
			t.Errorf("got %x, %x; want %x, 0", sum, err, want)
		}
	}
}

func TestTwoProdIsExact(t *testing.T) {
	for seed := range uint64(20000) {
		source := newTermSource(seed)
		a, b := source.Next(), source.Next()
		product, err := accum.TwoProd(a, b)
		if math.IsInf(product, 0) || math.Abs(product) < 0x1p-968 && a != 0 && b != 0 {
			continue
		}
		if product != a*b || bigSum(product, err).Cmp(oracle.Product(a, b)) != 0 {
			t.Fatalf("TwoProd(%x, %x) = %x, %x", a, b, product, err)
		}
	}
}
