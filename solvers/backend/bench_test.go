package backend_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers/backend"
)

// BenchmarkBesideGonum times an unchanged program on gonum's own code and on each arithmetic, in turn.
// It reports the median speed-ups.
func BenchmarkBesideGonum(b *testing.B) {
	const n = 2048
	a, right, column := dense(oracle.Normal.Matrix(1, n, n)), dense(oracle.Normal.Matrix(2, n, n)), dense(oracle.Normal.Matrix(3, n, 1))
	var product, solution mat.Dense
	b.Run("Mul", func(b *testing.B) { besideGonum(b, func() { product.Mul(a, right) }) })
	b.Run("Solve", func(b *testing.B) {
		besideGonum(b, func() {
			if err := solution.Solve(a, column); err != nil {
				b.Fatal(err)
			}
		})
	})
}

func besideGonum(b *testing.B, program func()) {
	seconds := func() float64 {
		runtime.GC()
		start := time.Now()
		program()
		return time.Since(start).Seconds()
	}
	samples := map[string][]float64{}
	for b.Loop() {
		uninstall()
		own := seconds()
		samples["gonum-s"] = append(samples["gonum-s"], own)
		for name, arithmetic := range arithmetics {
			install(b, arithmetic)
			samples[name+"-speedup"] = append(samples[name+"-speedup"], own/seconds())
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, values := range samples {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

// BenchmarkShortCalls times the way in, beside gonum's own code.
func BenchmarkShortCalls(b *testing.B) {
	x, y, z := slices.Repeat([]float64{0.7}, 64), slices.Repeat([]float64{0.3}, 64), make([]float64, 64)
	idem, err := backend.New()
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name string
		call func(blas.Float64)
	}{
		{"ddot-10", func(impl blas.Float64) { impl.Ddot(10, x, 1, y, 1) }},
		{"daxpy-10", func(impl blas.Float64) { impl.Daxpy(10, 0.1, x, 1, z, 1) }},
		{"dgemv-8", func(impl blas.Float64) { impl.Dgemv(blas.NoTrans, 8, 8, 1, x, 8, y, 1, 0, z, 1) }},
		{"dgemm-4", func(impl blas.Float64) { impl.Dgemm(blas.NoTrans, blas.NoTrans, 4, 4, 4, 1, x, 4, y, 4, 0, z, 4) }},
	} {
		for name, impl := range map[string]blas.Float64{"idem": idem.BLAS, "gonum": gonum.Implementation{}} {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					c.call(impl)
				}
			})
		}
	}
}
