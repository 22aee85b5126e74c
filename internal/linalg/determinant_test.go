package linalg_test

import (
	"math"
	"slices"
	"testing"

	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/testkit/oracle"
)

// The logarithms are from 45-digit decimal arithmetic.
func TestProductIsRoundedOnce(t *testing.T) {
	inf, nan := math.Inf(1), math.Float64frombits(0x7FF8<<48)
	for _, c := range []struct {
		factors []complex128
		log     float64
		sign    complex128
	}{
		{nil, 0, 1},
		{[]complex128{0.25, -4}, 0, -1},
		{slices.Repeat([]complex128{-3}, 2000), 2197.224577336219382790490473845, 1},
		{[]complex128{1 + 0x1p-52, 1 - 0x1p-52}, -0x1p-104, 1},
		{[]complex128{0x1p-1074, 0x1p-1074}, -1488.880143842762524628214596892, 1},
		{[]complex128{3 + 4i, 5i}, 3.218875824868200749201518666452, -0.8 + 0.6i},
		{[]complex128{2, 0}, -inf, 0},
		{[]complex128{2, complex(-inf, 0)}, inf, -1},
		{[]complex128{0, complex(inf, 0)}, nan, complex(nan, 0)},
	} {
		if got := linalg.Product(c.factors); !oracle.Same(got.Log, c.log) || !oracle.Same(got.Sign, c.sign) {
			t.Errorf("%v: got %v, want %v and %v", c.factors[:min(2, len(c.factors))], got, c.log, c.sign)
		}
	}
}
