package solve

import (
	"runtime/debug"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
)

// batchWidth returns how many right-hand sides every rank holds whole at once.
func batchWidth(order int) int {
	const entries, fewest, most = 1 << 19, 16, 256
	return min(max(entries/order, fewest), most)
}

// Workspace bounds the float64s that a rank needs beside A, B, X and the workspace of a factorization, if
// it holds so many entries of A, each of so many parts. Factors that prove useless are dropped before the next are made.
func (o Options) Workspace(order, sides, parts int, entries float64) float64 {
	const vectorsPerSide, probes = 24, 16 // words, residuals, their wires, and copies in transit
	copies := 1.0
	if o.Prove && (parts > 1 || o.isCapped() || o.Algorithm != nil) {
		copies += float64(parts)
	}
	width := max(min(sides, batchWidth(max(order, 1))), probes)
	return float64(parts) * (copies*entries + vectorsPerSide*float64(order)*float64(width))
}

// First describes the factors that a solve tries first.
func (o Options) First(arithmetic arith.Arithmetic, onGPU bool, order, sides int) (single bool, theirs arith.Arithmetic) {
	first := o.strategy(arithmetic, order, sides, onGPU).methods(o.Goal, o.Algorithm == nil)[0]
	return first.single, first.arithmetic
}

// Block returns the block size that suits the first factors. It is collective.
func (o Options) Block(e *engine.Float64, g dist.Grid, order, sides int) int {
	single, arithmetic := o.First(e.Arithmetic(), e.Options().GPU != nil, order, sides)
	if single {
		return dist.DefaultBlock(order, max(g.Down.Size(), g.Across.Size()))
	}
	return lu.Block(e.In(arithmetic), g, order)
}

// reserve abandons the solve on all ranks unless each has room for a method's factors.
func (w *worker) reserve(m method) {
	bytes := 8 * w.system.entries
	if m.single {
		bytes /= 2
	}
	dist.Reserve(w.grid, "the factors", bytes)
}

func (w *worker) reserveForProof() {
	bytes := 8 * w.system.entries
	if w.IsComplex() {
		bytes *= 2
	}
	dist.Reserve(w.grid, "the factors for a proof", bytes)
}

// giveBack returns dropped factors to the system, so that the next do not stand beside them.
func (w *worker) giveBack() {
	const worthCollecting = 1 << 23
	if w.system.entries >= worthCollecting {
		debug.FreeOSMemory()
	}
}
