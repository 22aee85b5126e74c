package training

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/setup/selector"
)

const (
	fewestRounds, mostRounds = 3, 60
	// stall is what a page fault or another process may add to one run, in seconds.
	stall = 0.02
)

// Candidates returns how many variants are timed under some options.
func Candidates(o engine.Options) int {
	if o.GPU != nil {
		return selector.GPUCandidates
	}
	return selector.Candidates
}

// Measure returns each variant's [Typical] time. A round runs the variants in random order, and leaves out
// those that have fallen far behind; rounds go on for about the effort. Every run must give the same bits.
func (p Product) Measure(ctx context.Context, o engine.Options, effort time.Duration) (sample selector.Sample, err error) {
	defer abort.Catch(&err)
	o.Selector = nil
	o.Progress = func(int) {
		if err := ctx.Err(); err != nil {
			abort.Fail(err)
		}
	}
	e := engine.NewFloat64(o)
	defer e.Close()
	a, b := p.operand(e, p.Seed), p.operand(e, p.Seed+1)
	want, c := view.New[float64](p.Size, p.Size), view.New[float64](p.Size, p.Size)
	slicer := e.Slicer()
	// The lines of the families can all be sliced, so a product needs no Exact.
	slicer.Multiply(ozaki.Product{Alpha: 1, A: a, B: b, C: want, Variant: ozaki.Batched})
	slicer.Multiply(ozaki.Product{Alpha: 1, A: a, B: b, C: c, Variant: ozaki.CRSMulti}) // It touches the rest of the workspace.

	sample.Features = slicer.Choose(a, b).Features
	sample.Seconds = make([]float64, Candidates(o))
	seconds, runs, random := sample.Seconds, make([][]float64, len(sample.Seconds)), rand.New(rand.NewPCG(p.Seed, uint64(effort)))
	for round, begun := 0, time.Now(); round < fewestRounds || (round < mostRounds && time.Since(begun) < effort); round++ {
		behind := floats.Min(seconds) * (1.15 + 0.75/float64(max(round, 1)))
		if round == 1 {
			behind += stall
		}
		for _, place := range random.Perm(len(seconds)) {
			if seconds[place] > behind {
				continue
			}
			c.Clear()
			start := time.Now()
			e.MultiplyBySlices(ozaki.Product{Alpha: 1, A: a, B: b, C: c, Variant: selector.Candidate(place)})
			runs[place] = append(runs[place], max(time.Since(start), time.Nanosecond).Seconds())
			seconds[place] = Typical(runs[place])
			if !slices.EqualFunc(c.Data, want.Data, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }) {
				return sample, fmt.Errorf("%v gives other bits than %v on %+v", selector.Candidate(place), ozaki.Batched, p)
			}
		}
	}
	return sample, nil
}

// Typical returns the geometric mean of the faster half of some times. On a shared
// machine it repeats better than the least of them does, or the median.
func Typical(seconds []float64) float64 {
	return stat.GeometricMean(slices.Sorted(slices.Values(seconds))[:(len(seconds)+1)/2], nil)
}

func (p Product) operand(e *engine.Float64, seed uint64) view.View[float64] {
	g, err := matgen.New(p.Kind, p.Size, seed)
	if err != nil {
		abort.Fail(err)
	}
	m := view.New[float64](p.Size, p.Size)
	e.Team().For(p.Size, func(_, i int) { g.Row(i, 0, m.Row(i)) })
	return m
}
