package ozaki_test

import (
	"cmp"
	"testing"

	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

// newEngine returns one with the fastest kernels and two threads, unless the options say otherwise.
func newEngine(t testing.TB, o engine.Options) *engine.Float64 {
	if sets := oracle.Sets(t); o.Kernels == nil {
		o.Kernels = sets[len(sets)-1]
	}
	o.Threads = cmp.Or(o.Threads, 2)
	e := engine.NewFloat64(o)
	t.Cleanup(e.Close)
	return e
}

func generated(t testing.TB, kind string, seed uint64, rows, cols int) oracle.Matrix {
	g, err := matgen.New(kind, max(rows, cols), seed)
	if err != nil {
		t.Fatal(err)
	}
	return oracle.Build(rows, cols, g.At)
}
