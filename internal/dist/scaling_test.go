package dist_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

type operation struct {
	name     string
	matrices int
	run      func(e engine.Engine[float64], m []dist.Matrix[float64])
}

var operations = []operation{
	{"lu", 1, func(e engine.Engine[float64], m []dist.Matrix[float64]) { lu.Factor(e, m[0]) }},
	{"gemm", 3, func(e engine.Engine[float64], m []dist.Matrix[float64]) { dist.Multiply(e, 1, m[0], m[1], 0, m[2]) }},
}

// cost is what an operation takes on a square grid.
type cost struct {
	sent, mostSent float64 // bytes by one rank, on average and at most
	held           float64 // the peak of live bytes, per rank
	imbalance      float64 // the most multiply-adds on one rank, over the mean
}

func liveBytes() float64 {
	runtime.GC()
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}

// peakLiveBytes samples the heap while f runs.
func peakLiveBytes(f func()) (peak float64) {
	runtime.GC() // Pooled workspaces take two collections to go.
	before, done := liveBytes(), make(chan struct{})
	var sampler sync.WaitGroup
	defer sampler.Wait()
	defer close(done)
	sampler.Go(func() {
		for start := time.Now(); ; {
			select {
			case <-done:
				return
			case <-time.After(time.Millisecond + time.Since(start)/4):
				peak = max(peak, liveBytes()-before)
			}
		}
	})
	f()
	return
}

func (o operation) cost(t testing.TB, arith oracle.Arithmetic, n, side, block int) cost {
	ranks := side * side
	sent, work := make([]float64, ranks), make([]float64, ranks)
	held := peakLiveBytes(func() {
		disttest.Setup{Rows: side, Cols: side, Block: block, Threads: 1}.Run(t, arith, func(r disttest.Rank) error {
			rank := r.Grid.All.Rank()
			random, matrices := rand.New(rand.NewPCG(1, uint64(rank))), make([]dist.Matrix[float64], o.matrices)
			for i := range matrices {
				matrices[i] = dist.New[float64](r.Grid, n, n, block)
				for j := range matrices[i].Local.Data {
					matrices[i].Local.Data[j] = random.NormFloat64()
				}
			}
			o.run(r.Engine, matrices)
			sent[rank], work[rank] = float64(r.Sent.Bytes), float64(r.Work.Load())
			return nil
		})
	})
	return cost{mean(sent), slices.Max(sent), held / float64(ranks), slices.Max(work) / mean(work)}
}

func mean(x []float64) (m float64) {
	for _, v := range x {
		m += v / float64(len(x))
	}
	return m
}

func TestCostsPerRankFallWithTheGrid(t *testing.T) {
	const n, block = 512, 4
	for _, o := range operations {
		for _, arithmetic := range disttest.Arithmetics {
			for _, side := range []int{2, 4, 8} {
				c := o.cost(t, arithmetic, n, side, block)
				share := 8.0 * n * n / float64(side*side)
				mayHold := 1.1*share*float64(o.matrices) + 8*dist.Layout{Block: block, GridRows: side, GridCols: side}.FactorWorkspace(arith.Exact, n, n, 1)
				if c.mostSent > 7*share*float64(side) || c.held > mayHold || c.imbalance > 1.25 {
					t.Errorf("%s, %v, %d ranks: %+v, with %.0f bytes of each matrix", o.name, arith.Arithmetic(arithmetic), side*side, c, share)
				}
			}
		}
	}
}

// BenchmarkCostsPerRank reports the counts in docs/clusters.md.
func BenchmarkCostsPerRank(b *testing.B) {
	const n, block = 4096, 32
	for _, o := range operations {
		for _, arithmetic := range disttest.Arithmetics {
			for _, side := range []int{2, 4, 8} {
				b.Run(fmt.Sprintf("%s/%v/%d", o.name, arith.Arithmetic(arithmetic), side*side), func(b *testing.B) {
					var c cost
					for b.Loop() {
						c = o.cost(b, arithmetic, n, side, block)
					}
					share := 8.0 * n * n / float64(side*side)
					b.ReportMetric(c.sent/1e6, "MB-sent")
					b.ReportMetric(c.sent/share/float64(side), "sent/(8n²/√P)")
					b.ReportMetric(c.held/1e6, "MB-held")
					b.ReportMetric(c.held/share, "held/(8n²/P)")
					b.ReportMetric(c.imbalance, "most/mean-flops")
				})
			}
		}
	}
}
