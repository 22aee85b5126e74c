//go:build cuda && linux

package gpu

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/idem/idem/internal/engine/gpu/cuda"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/testkit/oracle"
)

var benchSize = flag.Int("size", 8192, "the order of the matrices in BenchmarkBesideCuBLAS")

// BenchmarkBesideCuBLAS reports each method's time over DGEMM's, in turn, on normal data that stay on the GPU.
func BenchmarkBesideCuBLAS(b *testing.B) {
	c, err := Open(0, 1)
	if err != nil {
		b.Fatal(err)
	}
	defer c.Close()
	n := *benchSize
	p := Product{Alpha: 1, A: oracle.Normal.Matrix(1, n, n), B: oracle.Normal.Matrix(2, n, n)}
	b.Run("ordered", func(b *testing.B) { c.race(b, &p, chains(&p)) })
	b.Run("certified", func(b *testing.B) { c.race(b, &p, certified(&p)) })
	for _, p.Variant = range []ozaki.Variant{ozaki.GPUBatched, ozaki.GPUDense} {
		b.Run(p.Variant.String(), func(b *testing.B) { c.race(b, &p, bySlices(&p)) })
	}
}

func (c *Device) race(b *testing.B, p *Product, s scheme) {
	defer c.enter()()
	n, l := p.A.Rows, &c.lanes[0]
	var left, right lines
	var out cuda.Address
	lay := func(room *arena) (prepare, compute func(*lane)) {
		left, right, out = lines{room.take(n * n), n}, lines{room.take(n * n), n}, room.take(n*n)
		strip := s(room, right)
		return strip.prepare, strip.tile(room, left, out)
	}
	var measure arena
	lay(&measure)
	prepare, compute := lay(&arena{base: c.memory.reserve(c.api, measure.used)})
	host := Host{Copy: func(dst, src matrix) { copy(dst.Data, oracle.Clone(src).Data) }}
	c.sendLines(host, left.address, p.A)
	c.sendLines(host, right.address, p.B.T())
	seconds := func(steps ...func(*lane)) float64 {
		start := time.Now()
		for _, step := range steps {
			if step != nil {
				step(l)
			}
		}
		l.AwaitStream(l.stream)
		return time.Since(start).Seconds()
	}
	dgemm := func(l *lane) {
		n := int32(n)
		l.Gemm(l.blas, cuda.Transposed, cuda.Plain, n, n, n, new(1.0), left.address, n, right.address, n, new(0.0), out, n)
	}
	seconds(prepare, compute, dgemm)
	var ratios []float64
	for b.Loop() {
		ratios = append(ratios, seconds(prepare, compute)/seconds(dgemm))
	}
	slices.Sort(ratios)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ratios[len(ratios)/2], "×dgemm")
}
