package backend_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/testkit/oracle"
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
