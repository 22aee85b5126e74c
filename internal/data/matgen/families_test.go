package matgen

import (
	"math"
	"testing"
)

func TestFamiliesScatterValuesOverTheirBackground(t *testing.T) {
	const size = 200
	isPower := func(x float64) bool { return x == 1 || x == 10 || x == 100 }
	inUnitInterval := func(x float64) bool { return x > 0 && x < 1 }
	for _, c := range []struct {
		kind       string
		scattered  func(x float64) bool
		background func(diagonal bool, x float64) bool
	}{
		{"family1,phi=3,sparsity=0.75", isPower, func(_ bool, x float64) bool { return inUnitInterval(x) }},
		{"family2,sparsity=0.75", inUnitInterval, func(_ bool, x float64) bool { return math.Float64bits(x) == 0 }},
		{"Family3,Sparsity=.75,PHI=3", isPower, func(diagonal bool, x float64) bool { return !diagonal && x == 0 }},
	} {
		scattered := 0.0
		for k, x := range entries(square(t, c.kind, size, 1)) {
			if c.scattered(x) {
				scattered++
			} else if !c.background(k/size == k%size, x) {
				t.Fatalf("%s: entry (%d, %d) is %v", c.kind, k/size, k%size, x)
			}
		}
		if share := scattered / (size * size); math.Abs(share-0.25) > 0.012 {
			t.Errorf("%s: %.3f of the entries are scattered", c.kind, share)
		}
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	for _, kind := range []string{
		"normal,phi=3", "normal,sparsity=0.5", "family2,phi=3", "family1,", "family1,phi", "family1,phi=0", "family1,phi=301",
		"family3,sparsity=98", "family3,sparsity=nan", "family3,sparsity=-0.1",
	} {
		if _, err := New(kind, 5, 1); err == nil {
			t.Errorf("%s was accepted", kind)
		}
	}
}
