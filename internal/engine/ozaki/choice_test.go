package ozaki_test

import (
	"slices"
	"testing"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/testkit/oracle"
)

// witness always selects one variant, and notes what it is asked.
type witness struct {
	variant ozaki.Variant
	asked   []ozaki.Features
}

func (w *witness) Select(f ozaki.Features) ozaki.Variant {
	w.asked = append(w.asked, f)
	return w.variant
}

func TestChoices(t *testing.T) {
	const n = 48
	dense, sparse := generated(t, "normal", 1, n, n), generated(t, "family2,sparsity=0.95", 2, n, n)
	for name, c := range map[string]struct {
		a, b               oracle.Matrix
		byRule             ozaki.Variant
		transposed, narrow bool
	}{
		"integers":   {generated(t, "integer", 1, n, n), generated(t, "integer", 2, n, n), ozaki.Batched, false, false},
		"sparse A":   {sparse, dense, ozaki.CRSBlocked, false, false},
		"sparse B":   {dense, sparse, ozaki.CRSBlocked, true, false},
		"one column": {sparse, dense.ColRange(0, 1), ozaki.Batched, false, true},
	} {
		slicer := newEngine(t, engine.Options{}).Slicer()
		census := slicer.Census(c.a, c.b)
		if c.transposed {
			census = slicer.Census(c.b.T(), c.a.T())
		}
		want := ozaki.Choice{Variant: c.byRule, Transposed: c.transposed, Narrow: c.narrow, Features: census.Features(n)}
		if got := slicer.Choose(c.a, c.b); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}

		w, questions := &witness{variant: ozaki.ELLOuter}, []ozaki.Features{want.Features}
		if c.narrow {
			questions = nil
		}
		newEngine(t, engine.Options{Method: engine.Ozaki, Selector: w}).Multiply(1, c.a, c.b, 0, oracle.Filled(n, c.b.Cols, 0))
		if !slices.Equal(w.asked, questions) {
			t.Errorf("%s: the selector was asked %+v, want %+v", name, w.asked, questions)
		}
	}
}

// The variants show in how many plain GEMMs they call.
func TestTheSelectedVariantRuns(t *testing.T) {
	const n = 48
	a := generated(t, "family2,sparsity=0.95", 1, n, n)
	calls := func(asked ozaki.Variant, s ozaki.Selector) (count int) {
		slicer := newEngine(t, engine.Options{Selector: s}).Slicer()
		slicer.Plain = func(_, _ oracle.Matrix, _ float64, c oracle.Matrix) { c.Clear(); count++ }
		slicer.Multiply(ozaki.Product{Alpha: 1, A: a, B: a.T(), C: oracle.Filled(n, n, 0), Variant: asked})
		return count
	}
	for v, want := range map[ozaki.Variant]int{ozaki.Dense: 9, ozaki.Batched: 1, ozaki.CRSMulti: 0} {
		if selected, named := calls(ozaki.Auto, &witness{variant: v}), calls(v, &witness{variant: ozaki.Dense}); selected != want || named != want {
			t.Errorf("%v: %d GEMMs when selected and %d when named, want %d", v, selected, named, want)
		}
	}
}
