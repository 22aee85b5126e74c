package accum_test

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestRandomSumsAreExact(t *testing.T) {
	for seed := range uint64(3000) {
		source := newTermSource(seed)
		sum := source.sum(source.IntN(4))
		sum.check(t)
		sum.merge(source.sum(source.IntN(150)))
		sum.check(t)
		sum.scale(t, newTermSource(^seed).Next())
		sum.check(t)
		sum.addProduct(source.Next(), source.Next())
		sum.check(t)
	}
}

func TestCancellationLeavesTheSmallestTerm(t *testing.T) {
	for seed := range uint64(200) {
		source := newTermSource(seed)
		sum := newTrackedSum()
		factors := make([][2]float64, 100)
		for i := range factors {
			factors[i] = [2]float64{source.Next(), source.Next()}
			sum.addProduct(factors[i][0], factors[i][1])
		}
		for _, i := range source.Perm(len(factors)) {
			sum.addProduct(factors[i][1], -factors[i][0])
		}
		checkIEEE(t, &sum.got, 0)
		sum.addProduct(-math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat64)
		sum.check(t)
	}
}

func TestFullDigitsNeverOverflowALimb(t *testing.T) {
	const terms = 1000
	for shift := range 64 {
		for _, sign := range []float64{1, -1} {
			x := math.Ldexp(sign*(1<<53-1), shift)
			var sums, products, part, merged accum.Accumulator
			for range terms {
				sums.Add(x)
				products.AddProduct(x, 1<<53-1)
				part.Add(x)
				merged.Merge(&part)
			}
			checkValue(t, &sums, oracle.Product(x, terms))
			checkValue(t, &products, oracle.Product(x, 1<<53-1, terms))
			checkValue(t, &merged, oracle.Product(x, terms*(terms+1)/2))
		}
	}
}

func TestPromisedRange(t *testing.T) {
	const largest, smallest = math.MaxFloat64, math.SmallestNonzeroFloat64
	for _, sign := range []float64{1, -1} {
		huge := newTrackedSum()
		huge.addProduct(largest, largest)
		for range 63 {
			huge.merge(huge)
		}
		huge.scale(t, sign*largest)
		huge.check(t)

		tiny := newTrackedSum()
		tiny.addProduct(smallest, smallest)
		tiny.scale(t, -sign*smallest)
		tiny.check(t)

		huge.merge(tiny)
		huge.addProduct(largest, largest)
		huge.check(t)
	}
}

func TestDoublingOutOfRangeGivesInfinity(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		sum := newTrackedSum()
		sum.add(sign)
		for range 3191 {
			sum.merge(sum)
		}
		sum.check(t)
		for range 200 {
			sum.merge(sum)
			checkIEEE(t, &sum.got, math.Inf(int(sign)))
		}
	}
}

func TestMergeKeepsItsArgument(t *testing.T) {
	source := newTermSource(1)
	sum, other := source.sum(60), source.sum(60)
	sum.merge(other)
	sum.add(1)
	other.check(t)
}

func TestScaleFailsExactlyOutsideItsRange(t *testing.T) {
	failures := 0
	for seed := range uint64(300) {
		source := newTermSource(seed)
		sum := source.sum(3)
		for range 60 {
			alpha := source.Next()
			result := oracle.Big(alpha)
			result.Mul(result, sum.want)
			top := result.MantExp(nil)
			if top <= 3136 && top-int(result.MinPrec()) >= -3248 {
				sum.scale(t, alpha)
				continue
			}
			if err := sum.got.Scale(alpha); !errors.Is(err, accum.ErrRange) {
				t.Fatalf("seed %d: Scale to %s returned %v", seed, result.Text('p', 0), err)
			}
			failures++
		}
		sum.check(t)
	}
	if failures == 0 {
		t.Fatal("no scaling left the range")
	}
}

func TestNonFiniteTermsFollowIEEE(t *testing.T) {
	for _, x := range specialValues {
		for _, y := range specialValues {
			for _, z := range specialValues {
				var product, sum, addend accum.Accumulator
				product.AddProduct(x, y)
				product.Add(z)
				checkIEEE(t, &product, float64(x*y)+z)

				sum.Add(x)
				addend.Add(y)
				sum.Merge(&addend)
				checkIEEE(t, &sum, x+y)
				if err := sum.Scale(z); err != nil {
					t.Fatal(err)
				}
				checkIEEE(t, &sum, (x+y)*z)
			}
		}
	}
}

func TestScaleByInfinitySeesTheExactSum(t *testing.T) {
	var cancelled, tiny accum.Accumulator
	cancelled.AddProduct(3, 0x1p55)
	cancelled.Add(-0x1p55)
	cancelled.Add(-0x1p56)
	tiny.AddProduct(-0x1p-1000, 0x1p-1000)
	if err := errors.Join(cancelled.Scale(math.Inf(1)), tiny.Scale(math.Inf(1))); err != nil {
		t.Fatal(err)
	}
	checkIEEE(t, &cancelled, math.NaN())
	checkIEEE(t, &tiny, math.Inf(-1))
}

func TestResetForgetsEverything(t *testing.T) {
	for seed := range uint64(50) {
		a := newTermSource(seed).sum(100).got
		a.Add(math.NaN())
		a.Reset()
		if a != (accum.Accumulator{}) {
			t.Fatalf("seed %d: Reset left %v", seed, a)
		}
		checkValue(t, &a, new(big.Float))
	}
}

func TestNothingAllocates(t *testing.T) {
	buffer := make([]byte, 0, 811)
	allocations := testing.AllocsPerRun(10, func() {
		var a, b accum.Accumulator
		var e accum.Expansion
		e.AddProduct(1e300, 1e300)
		e.Add(0.1)
		e.FlushTo(&a)
		data, err := a.AppendBinary(buffer)
		if err != nil || b.UnmarshalBinary(data) != nil || b.Scale(3) != nil {
			t.Error("unexpected error")
		}
		a.Merge(&b)
		_, _, _ = a.Float64(), a.Float32(), a.Sqrt()
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}
