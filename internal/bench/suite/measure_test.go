package suite

import (
	"strings"
	"testing"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/engine"
)

func TestOnlyARivalThatComputesIsAccepted(t *testing.T) {
	s, err := newSession(Options{Suite: "node", Repeat: 1}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	for _, op := range []operation{gemm, linearSolve, dot, unblockedLU, trsv} {
		p, l := problem{operation: op, size: 20}, layout{grid: s.idemGrid, block: 3}
		rival := entrant{p.prepare(idemSide{Options: engine.Options{Arithmetic: ordered.arithmetic, Threads: 1, Kernels: s.kernels}}, l, p.size), "rival", l}
		measure := func() (err error) {
			defer abort.Catch(&err)
			s.measureCase(p, exact, 1, []entrant{rival})
			return nil
		}
		if err := measure(); err != nil {
			t.Error(err)
		}
		rival.run = func() {}
		if err := measure(); err == nil || !strings.Contains(err.Error(), "disagree") {
			t.Errorf("%s beside a rival that does nothing: got %v, want a disagreement", p.name, err)
		}
	}
}

func TestPairedRatios(t *testing.T) {
	for _, c := range []struct {
		numerators, denominators []float64
		want                     spread
	}{
		{[]float64{8, 3, 4}, []float64{1, 3, 2}, spread{Median: 2, Min: 1, Max: 8}},
		{[]float64{8, 3, 4, 6}, []float64{1, 3, 2, 2}, spread{Median: 2.5, Min: 1, Max: 8}},
	} {
		if got := pairedRatios(c.numerators, c.denominators); got != c.want {
			t.Errorf("%v over %v: got %+v, want %+v", c.numerators, c.denominators, got, c.want)
		}
	}
}
