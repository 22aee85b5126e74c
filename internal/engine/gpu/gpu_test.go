//go:build cuda && linux

package gpu_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// These tests need a GPU, or the stand-in in testdata.

func open(t *testing.T) engine.Options {
	device, err := gpu.Open(0, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	sets := oracle.Sets(t)
	return engine.Options{Threads: 2, Kernels: sets[len(sets)-1], GPU: device}
}

func drawn[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func eachWay(t *testing.T, test func(t *testing.T, o engine.Options, r *rand.Rand)) {
	ways := []engine.Options{{Arithmetic: arith.Ordered}, {}, {Method: engine.Certified}, {Method: engine.Ozaki}}
	for v := ozaki.CPUVariants; v < ozaki.Variants; v++ {
		ways = append(ways, engine.Options{Method: engine.OzakiMethod(v)})
	}
	for seed, way := range ways {
		t.Run(way.Arithmetic.String()+"-"+way.Method.String(), func(t *testing.T) {
			o := open(t)
			o.Arithmetic, o.Method = way.Arithmetic, way.Method
			test(t, o, rand.New(rand.NewPCG(uint64(seed), 0)))
			if o.GPU.TakeWork() == 0 {
				t.Error("the GPU had no work")
			}
		})
	}
}

func multiply(o engine.Options, alpha float64, a, b kernel.Matrix, beta float64, c kernel.Matrix) engine.Tiers {
	e := engine.NewFloat64(o)
	defer e.Close()
	e.Multiply(alpha, a, b, beta, c)
	return engine.TotalTiers(e)
}

// thinned keeps about one entry in so many, in runs that make rows of different lengths.
func thinned(r *rand.Rand, m kernel.Matrix, every int) kernel.Matrix {
	return oracle.Build(m.Rows, m.Cols, func(i, j int) float64 {
		if every == 1 || (i+j)%every == 0 && r.IntN(4) > 0 {
			return m.At(i, j)
		}
		return 0
	})
}

func TestGPUProductsFollowTheFormula(t *testing.T) {
	eachWay(t, func(t *testing.T, o engine.Options, r *rand.Rand) {
		for trial := range 6 * len(oracle.Families) {
			family, m, n, k := oracle.Families[trial%len(oracle.Families)], 1+r.IntN(20), 1+r.IntN(20), 1+r.IntN(40)
			a, b, c := thinned(r, family.Matrix(r.Uint64(), m, k), drawn(r, []int{1, 1, 10})), family.Matrix(r.Uint64(), k, n), family.Matrix(r.Uint64(), m, n)
			alpha, beta := drawn(r, oracle.Scalars[float64]()), drawn(r, oracle.Scalars[float64]())
			got := oracle.Place(drawn(r, oracle.Layouts), c)
			multiply(o, alpha, oracle.Place(drawn(r, oracle.Layouts), a), oracle.Place(drawn(r, oracle.Layouts), b), beta, got)
			if err := oracle.DiffPlaced(got, oracle.Gemm(oracle.Arithmetic(o.Arithmetic), alpha, a, b, beta, c)); err != nil {
				t.Fatalf("%s, %d×%d×%d, alpha %v, beta %v: %v", family.Name, m, n, k, alpha, beta, err)
			}
		}
	})
}

func sameAsCPU(t *testing.T, o engine.Options, a, b, c kernel.Matrix) engine.Tiers {
	t.Helper()
	got, want, cpu := oracle.Clone(c), oracle.Clone(c), o
	cpu.GPU = nil
	if o.Method.IsOzaki() {
		cpu.Method = engine.Ozaki
	}
	tiers := multiply(o, 0.7, a, b, -1.3, got)
	multiply(cpu, 0.7, a, b, -1.3, want)
	if err := oracle.Diff(got, want); err != nil {
		t.Fatalf("%d×%d×%d, %+v: %v", c.Rows, c.Cols, a.Cols, o.Accuracy, err)
	}
	return tiers
}

func TestGPUTilesGiveTheSameBits(t *testing.T) {
	eachWay(t, func(t *testing.T, o engine.Options, r *rand.Rand) {
		for _, c := range []struct{ m, n, k, budget, staging, every int }{
			{530, 150, 20, 1 << 26, 1 << 25, 1}, {21, 19, 1100, 1 << 26, 1 << 25, 1}, {70, 90, 50, 12000, 3000, 1}, {70, 90, 50, 12000, 3000, 12},
		} {
			o.GPU.Shrink(c.budget, c.staging)
			tiers := sameAsCPU(t, o, thinned(r, oracle.Normal.Matrix(1, c.m, c.k), c.every), oracle.Normal.Matrix(2, c.k, c.n), oracle.Normal.Matrix(3, c.m, c.n))
			if o.Arithmetic == arith.Exact && (tiers.Superaccumulator+tiers.Expansion > 3 || tiers.Certified+tiers.Slices < int64(c.m*c.n-3)) {
				t.Errorf("%+v: the GPU settled too few: %+v", c, tiers)
			}
		}
	})
}

func TestGPUDropsTheSameSlices(t *testing.T) {
	o, r := open(t), rand.New(rand.NewPCG(1, 1))
	for _, family := range oracle.Families {
		o.Method, o.Accuracy.Slices = engine.OzakiMethod(ozaki.CPUVariants+ozaki.Variant(r.IntN(5))), 1+r.IntN(4)
		sameAsCPU(t, o, family.Matrix(1, 9, 33), family.Matrix(2, 33, 40), family.Matrix(3, 9, 40))
	}
}

func TestGPUSlicesWhatItCannotCertify(t *testing.T) {
	a, c := oracle.Normal.Matrix(1, 30, 20), view.New[float64](30, 30)
	cancelling := oracle.Build(40, 30, func(p, j int) float64 { return a.At(j, p%20) * float64(1-2*(p/20)) })
	twice := oracle.Build(30, 40, func(i, p int) float64 { return a.At(i, p%20) })
	if tiers := sameAsCPU(t, open(t), twice, cancelling, c); tiers.Slices != 30*30 {
		t.Errorf("got %+v", tiers)
	}
}

func TestGPUBatchesFollowTheLoop(t *testing.T) {
	o, r := open(t), rand.New(rand.NewPCG(2, 2))
	o.GPU.Shrink(1<<20, 8*2000)
	for trial := range 2 * len(oracle.Families) {
		family, count, m, n, k := oracle.Families[trial/2], 1+r.IntN(60), 1+r.IntN(9), 1+r.IntN(9), r.IntN(9)
		o.Arithmetic = arith.Arithmetic(trial % 2)
		if trial < 2 {
			count, m, n, k = 2, 40, 30, 20 // too large for a lane
		}
		const ld = 40
		data := func(seed uint64) []float64 { return oracle.Clone(family.Matrix(seed, count*ld, ld)).Data }
		a, b, got, want := data(1), data(2), data(3), data(3)
		g := batch.Group[float64]{
			Count: count, ColumnMajor: r.IntN(2) == 0, M: m, N: n, K: k, Alpha: drawn(r, oracle.Scalars[float64]()), Beta: drawn(r, oracle.Scalars[float64]()),
			A: batch.Strided(a, ld, r.IntN(2)*ld*ld), B: batch.Strided(b, ld, ld*ld), C: batch.Strided(got, ld, ld*ld),
		}
		cpu, reference := o, g
		cpu.GPU, reference.C = nil, batch.Strided(want, ld, ld*ld)
		if err := errors.Join(typed.Float64.Batch(&o, batch.Gemm, []batch.Group[float64]{g}, nil, nil), typed.Float64.BatchLoop(&cpu, batch.Gemm, []batch.Group[float64]{reference}, nil, nil),
			oracle.Diff(view.Dense(got, count*ld, ld), view.Dense(want, count*ld, ld))); err != nil {
			t.Fatalf("%s, %d of %d×%d×%d, %v: %v", family.Name, count, m, n, k, o.Arithmetic, err)
		}
	}
	if o.GPU.TakeWork() == 0 {
		t.Error("the GPU had no work")
	}
}

func TestGPUOutlivesAFailedCall(t *testing.T) {
	o := open(t)
	a, stop := oracle.Normal.Matrix(1, 300, 30), errors.New("stop")
	attempt := func(o engine.Options) (err error) {
		defer abort.Catch(&err)
		multiply(o, 1, a, a.T(), 0, view.New[float64](300, 300))
		return nil
	}
	stopped := o
	stopped.Progress = func(int) { abort.Fail(stop) }
	if err := attempt(stopped); err != stop {
		t.Errorf("got %v from a call that was stopped", err)
	}
	sameAsCPU(t, o, a, a.T(), view.New[float64](300, 300))
	o.GPU.Shrink(100, 100)
	if err := attempt(o); err == nil || !strings.Contains(err.Error(), "30 terms are too long") {
		t.Errorf("got %v from a GPU with no room", err)
	}
	if err := errors.Join(o.GPU.Close(), attempt(o)); err == nil || err.Error() != "the GPU is closed" {
		t.Errorf("got %v from a closed GPU", err)
	}
}
