package dist

import (
	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// Accumulate returns, on every rank, the exact total of all ranks' terms. The
// caller has n of them, and add takes in some of those, on any thread.
func Accumulate(e engine.Engine[float64], g *collective.Group, n int, add func(sum *accum.Accumulator, from, to int)) *accum.Accumulator {
	const grain = 1 << 17
	partial := make([]accum.Accumulator, e.Team().Size())
	e.Team().ForRanges(n, grain, func(worker, from, to int) {
		add(&partial[worker], from, to)
		e.Progress(to - from)
	})
	total := &partial[0]
	for worker := 1; worker < len(partial); worker++ {
		total.Merge(&partial[worker])
	}
	MergeAll(g, total)
	return total
}

// MergeAll replaces each rank's sum by the exact total of all.
func MergeAll(g *collective.Group, total *accum.Accumulator) {
	if g.Size() == 1 {
		return
	}
	message := collective.AlignedBytes(frameBytes)
	sums.AppendFrame(message[:0], total)
	var other accum.Accumulator
	collective.AllReduce(g, message, func(into, theirs []byte) {
		sums.ReadFrame(&other, theirs)
		total.Merge(&other)
		sums.AppendFrame(into[:0], total)
	})
	sums.ReadFrame(total, message)
}

// frameBytes holds a length and the longest encoding of an accumulator.
const frameBytes = 816

// Dot returns the dot product of two vectors that are cut alike among a group, rounded once.
func Dot(e engine.Engine[float64], g *collective.Group, x, y []float64) float64 {
	return Accumulate(e, g, len(x), func(sum *accum.Accumulator, from, to int) { sum.AddDot(x[from:to], y[from:to]) }).Float64()
}
