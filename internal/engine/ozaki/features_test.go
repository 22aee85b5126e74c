package ozaki_test

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestFeatures(t *testing.T) {
	// Each row of A is a lone large entry, a zero, and integers.
	a := oracle.Build(5, 16, func(i, j int) float64 {
		return [16]float64{-0x1p90, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4}[(i+j)%16]
	})
	census := newEngine(t, engine.Options{}).Slicer().Census(a, oracle.Filled(16, 3, 0.1))
	want := ozaki.Features{Size: 16, Sparsity: 1. / 16, Largest: 0x1p90, SparseSlices: 1, DenseSlices: 1, SlicesOfB: 3}
	if got := census.Features(16); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCostFollowsTheSlices(t *testing.T) {
	const n = 400
	slicer := newEngine(t, engine.Options{}).Slicer()
	for _, c := range []struct {
		kind        string
		least, most float64
	}{{"integer", 1, 2}, {"family2,sparsity=0", 9, 13}, {"family2,sparsity=0.99", 0.5, 3}, {"family1,phi=300", 100, 200}} {
		if got := slicer.Cost(generated(t, c.kind, 1, n, n), generated(t, c.kind, 2, n, n)); !(got >= c.least && got <= c.most) {
			t.Errorf("%s costs %.1f GEMMs, want %v to %v", c.kind, got, c.least, c.most)
		}
	}
	if got := slicer.Cost(oracle.Filled(3, 2, math.NaN()), oracle.Filled(2, 0, 1)); got != 0 {
		t.Errorf("an empty product costs %v", got)
	}
}
