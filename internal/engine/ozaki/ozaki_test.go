package ozaki_test

import (
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// thinned keeps about one entry in twelve, so that slices are sparse.
func thinned(m oracle.Matrix) oracle.Matrix {
	return oracle.Build(m.Rows, m.Cols, func(i, j int) float64 {
		if (5*i+7*j+i*j/9)%12 != 0 {
			return 0
		}
		return m.At(i, j)
	})
}

func TestEveryVariantGivesTheExactBits(t *testing.T) {
	sets, turn := oracle.Sets(t), 0
	for _, family := range oracle.Families {
		for _, c := range []struct {
			m, k, n     int
			alpha, beta float64
			thin        bool
		}{
			{9, 21, 14, 1, 0, false}, {13, 70, 37, -0.7, 1e-3, true}, {1, 1, 1, 3, -1, false}, {6, 50, 1, math.Inf(1), 0, true},
			{5, 8, 6, 0x1p-900, 1, false}, {5, 3, 6, 0x1p900, math.NaN(), false},
		} {
			a, b, added := family.Matrix(1, c.m, c.k), family.Matrix(2, c.k, c.n), family.Matrix(3, c.m, c.n)
			if c.thin {
				a = thinned(a)
			}
			if c.beta == 0 {
				added = oracle.Filled(c.m, c.n, math.NaN())
			}
			want := oracle.Exact.Gemm(c.alpha, a, b, c.beta, added)
			for v := range ozaki.CPUVariants {
				for _, set := range sets {
					turn++
					place := func(m oracle.Matrix, every int) oracle.Matrix {
						return oracle.Layouts[turn/every%len(oracle.Layouts)].Place(m)
					}
					e := newEngine(t, engine.Options{Method: engine.OzakiMethod(v), Kernels: set, Threads: 1 + turn%3})
					got, gotT := place(added, 1), place(added.T(), 1)
					e.Multiply(c.alpha, place(a, 2), place(b, 5), c.beta, got)
					e.Multiply(c.alpha, b.T(), a.T(), c.beta, gotT)
					if err := errors.Join(oracle.DiffPlaced(got, want), oracle.DiffPlaced(gotT, want.T())); err != nil {
						t.Fatalf("%s, %v, %s, %+v: %v", family.Name, v, set.Name, c, err)
					}
					e.Close()
				}
			}
		}
	}
}

// The shapes take several panels on either side, several stretches, and several tasks of sparse rows.
func TestLargeProductsMatchTheCertifiedMethod(t *testing.T) {
	for _, c := range []struct {
		left, right string
		m, k, n     int
	}{
		{"family2,sparsity=0.97", "normal", 720, 96, 20},
		{"family3,sparsity=0.95", "family1", 12, 64, 330},
		{"family1", "family2", 40, 2100, 20},
	} {
		a, b := generated(t, c.left, 1, c.m, c.k), generated(t, c.right, 2, c.k, c.n)
		want := oracle.Filled(c.m, c.n, 0.1)
		newEngine(t, engine.Options{Method: engine.Certified}).Multiply(3, a, b, -1, want)
		for v := range ozaki.CPUVariants {
			var work atomic.Int64
			e := newEngine(t, engine.Options{Method: engine.OzakiMethod(v), Progress: func(n int) { work.Add(int64(n)) }})
			got := oracle.Filled(c.m, c.n, 0.1)
			e.Multiply(3, a, b, -1, got)
			if err := oracle.Diff(got, want); err != nil {
				t.Errorf("%v, %+v: %v", v, c, err)
			}
			if tiers := engine.TotalTiers(e); tiers != (engine.Tiers{Slices: int64(c.m * c.n)}) || work.Load() != int64(c.m*c.k*c.n) {
				t.Errorf("%v, %+v: tiers %+v, work %d", v, c, tiers, work.Load())
			}
		}
	}
}

// Digits at their limit make sums of exactly 2^53, and products at the ends of the range cancel.
func TestExtremeDigitsAndUnits(t *testing.T) {
	const top, least = math.MaxFloat64, math.SmallestNonzeroFloat64
	rows := [][]float64{{top, -top, least}, {top, top, 1}, {least, least, -least}, {1 - 0x1p-53}, {-1, 1 - 0x1p-26}, {0x1p-537, 0x1p-538, 0x1p-600}}
	for _, k := range []int{2, 3, 8, 9, 32} {
		a := oracle.Build(len(rows), k, func(i, p int) float64 { return rows[i][p%len(rows[i])] })
		for _, alpha := range []float64{1, top, least} {
			oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
				e, got := newEngine(t, engine.Options{Method: engine.Ozaki, Kernels: set}), oracle.Filled(a.Rows, a.Rows, 0)
				want := oracle.Exact.Gemm(alpha, a, a.T(), 0, got)
				e.Multiply(alpha, a, a.T(), 0, got)
				if err := oracle.Diff(got, want); err != nil || engine.TotalTiers(e).Superaccumulator > 0 {
					t.Errorf("k = %d, alpha = %g: %v, %+v", k, alpha, err, engine.TotalTiers(e))
				}
			})
		}
	}
}

func TestOnlyUnsliceableLinesGoToTheLastTier(t *testing.T) {
	const m, k, n = 7, 40, 9
	a, b, c := oracle.Normal.Matrix(1, m, k), oracle.Normal.Matrix(2, k, n), oracle.Filled(m, n, 0)
	for p := range k {
		a.Set(2, p, math.Ldexp(a.At(2, p), 40*(p-20)))
	}
	b.Set(3, 4, math.Inf(1))
	e := newEngine(t, engine.Options{Method: engine.Ozaki})
	e.Multiply(1, a, b, 0, c)
	if got, want := engine.TotalTiers(e), (engine.Tiers{Slices: (m - 1) * (n - 1), Superaccumulator: m + n - 1}); got != want {
		t.Errorf("tiers %+v, want %+v", got, want)
	}
}

// plainWork returns the multiply-adds of a·b that go through Plain, in plain GEMMs, and the calls.
func plainWork(t *testing.T, v ozaki.Variant, accuracy ozaki.Accuracy, a, b oracle.Matrix) (gemms float64, calls int) {
	slicer := newEngine(t, engine.Options{}).Slicer()
	plain := slicer.Plain
	slicer.Plain = func(x, y oracle.Matrix, beta float64, c oracle.Matrix) {
		gemms, calls = gemms+float64(c.Rows*c.Cols*x.Cols), calls+1
		plain(x, y, beta, c)
	}
	slicer.Multiply(ozaki.Product{Alpha: 1, A: a, B: b, C: oracle.Filled(a.Rows, b.Cols, 0), Variant: v, Accuracy: accuracy})
	return gemms / float64(a.Rows*a.Cols*b.Cols), calls
}

func TestVariantsDoOnlyTheWorkTheyNeed(t *testing.T) {
	const n = 64
	full, sparse := generated(t, "family2,sparsity=0", 1, n, n), thinned(generated(t, "family2,sparsity=0", 2, n, n))
	halfZero, gapped := oracle.Clone(full), oracle.Build(n, n, func(_, j int) float64 { return math.Ldexp(1, 900*(j%2)) })
	halfZero.RowRange(0, n/2).Clear()
	oneFullRow := oracle.Build(n, n, func(i, j int) float64 { return map[bool]float64{true: 1}[i == j || i == 0] })
	for _, c := range []struct {
		name    string
		variant ozaki.Variant
		slices  int
		a, b    oracle.Matrix
		gemms   float64
		calls   int
	}{
		{"three slices each", ozaki.Dense, 0, full, full, 9, 9},
		{"one batch", ozaki.Batched, 0, full, full, 9, 1},
		{"two slices kept", ozaki.Batched, 2, full, full, 3, 2},
		{"zero rows", ozaki.Dense, 0, halfZero, full, 4.5, 9},
		{"a gap", ozaki.Dense, 0, gapped, gapped.T(), 4, 4},
		{"dense slices", ozaki.CRSMulti, 0, full, full, 9, 1},
		{"sparse A", ozaki.Auto, 0, sparse, full, 0, 0},
		{"sparse B", ozaki.CRSInner, 0, full, sparse, 0, 0},
		{"one full row in CRS", ozaki.CRSOuter, 0, oneFullRow, full, 0, 0},
		{"one full row in ELL", ozaki.ELLOuter, 0, oneFullRow, full, 3, 1},
	} {
		if gemms, calls := plainWork(t, c.variant, ozaki.Accuracy{Slices: c.slices}, c.a, c.b); gemms != c.gemms || calls != c.calls {
			t.Errorf("%s: %v GEMMs in %d calls, want %v in %d", c.name, gemms, calls, c.gemms, c.calls)
		}
	}
}

func TestWorkspaceIsWithinItsBound(t *testing.T) {
	const m, k, n = 1500, 40, 1500
	a, b, c := thinned(oracle.Normal.Matrix(1, m, k)), oracle.Normal.Matrix(2, k, n), oracle.Filled(m, n, 0)
	slicer := newEngine(t, engine.Options{}).Slicer()
	slicer.Plain = func(_, _ oracle.Matrix, _ float64, c oracle.Matrix) { c.Clear() }
	var before, after runtime.MemStats
	runtime.GC() // Two collections empty the pool.
	runtime.GC()
	runtime.ReadMemStats(&before)
	slicer.Multiply(ozaki.Product{Alpha: 1, A: a, B: b, C: c, Variant: ozaki.CRSBlocked})
	runtime.GC()
	runtime.ReadMemStats(&after)
	if held, bound := float64(after.HeapAlloc)-float64(before.HeapAlloc), 8*ozaki.Workspace(m, k, n, 2); held > bound {
		t.Errorf("%.0f bytes are held, more than %.0f", held, bound)
	}
	runtime.KeepAlive([]oracle.Matrix{a, b, c})
}

func BenchmarkMultiply(b *testing.B) {
	const n = 1024
	for _, kind := range []string{"normal", "family2,sparsity=0.98"} {
		x, y, c := generated(b, kind, 1, n, n), generated(b, kind, 2, n, n), oracle.Filled(n, n, 0)
		for v := range ozaki.CPUVariants {
			b.Run(kind+"/"+v.String(), func(b *testing.B) {
				e := newEngine(b, engine.Options{Method: engine.OzakiMethod(v), Threads: 1})
				for b.Loop() {
					e.Multiply(1, x, y, 0, c)
				}
			})
		}
	}
}
