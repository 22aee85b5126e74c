package accum_test

import (
	"math"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestExpansionIsExact(t *testing.T) {
	var e accum.Expansion // shared, so that a flush that leaves anything behind fails
	for seed := range uint64(2000) {
		source := newTermSource(seed)
		sum := source.sum(2)
		for range source.IntN(60) {
			x, y := source.Next(), 1.0
			if source.IntN(2) == 0 {
				e.Add(x)
			} else {
				y = source.Next()
				e.AddProduct(x, y)
			}
			sum.want.Add(sum.want, oracle.Product(x, y))
		}
		e.FlushTo(&sum.got)
		sum.check(t)
	}
}

// Here the sum is finite, but a later step of TwoSum overflows.
func TestExpansionSurvivesOverflowInsideTwoSum(t *testing.T) {
	const x, y = math.MaxFloat64, -0x3p970
	var e accum.Expansion
	e.Add(x)
	e.Add(y)
	var a accum.Accumulator
	e.FlushTo(&a)
	checkValue(t, &a, bigSum(x, y))
}

func TestExpansionFollowsIEEE(t *testing.T) {
	var e accum.Expansion
	for _, x := range specialValues {
		for _, y := range specialValues {
			for _, z := range specialValues {
				e.Add(z)
				e.AddProduct(x, y)
				var a accum.Accumulator
				e.FlushTo(&a)
				checkIEEE(t, &a, float64(x*y)+z)
			}
		}
	}
}
