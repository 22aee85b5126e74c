package solve

import (
	"sync"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/cholesky"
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
	if o.Prove && (parts > 1 || o.IsCapped() || o.IsHermitian()) {
		copies += float64(parts)
	}
	width := max(min(sides, batchWidth(max(order, 1))), probes)
	return float64(parts) * (copies*entries + vectorsPerSide*float64(order)*float64(width))
}

// First describes the factors that a solve tries first.
func (o Options) First(arithmetic arith.Arithmetic, onGPU bool, order, sides int) (single bool, theirs arith.Arithmetic) {
	first := o.strategy(arithmetic, order, sides, onGPU).methods(o.Goal, !o.IsHermitian())[0]
	return first.single, first.arithmetic
}

// Block returns the block size that suits the first factors. It is collective.
func (o Options) Block(e *engine.Float64, g dist.Grid, order, sides int) int {
	single, arithmetic := o.First(e.Arithmetic(), e.Options().GPU != nil, order, sides)
	switch side := max(g.Down.Size(), g.Across.Size()); {
	case o.IsHermitian():
		return cholesky.DefaultBlock(order, side)
	case single:
		return dist.DefaultBlock(order, side)
	}
	return lu.Block(e.In(arithmetic), g, order)
}

// storage has room for double factors. Single ones touch only half of its pages, and leave it to those that follow them.
type storage struct {
	view.Buffer[float64]
	entries int
}

// storages spares a series of solves the faults of fresh pages, which can take a tenth of each.
var storages sync.Pool

// takeStorage abandons the solve on all ranks unless each has the memory.
func (w *worker) takeStorage() *storage {
	s := w.system
	taken, entries := s.spare, s.rows*s.cols
	s.spare = nil
	if taken == nil {
		taken, _ = storages.Get().(*storage)
	}
	needed := 0
	if taken == nil || taken.entries < entries || taken.entries > 2*entries {
		taken, needed = &storage{entries: entries}, entries
	}
	dist.Reserve(w.grid, "the factors", 8*float64(needed))
	taken.Matrix(s.rows, s.cols)
	return taken
}

// Close hands the factors' storage on to later solves. No goroutine may use the System after it. To call it is optional.
func (s *System) Close() {
	for _, f := range s.made {
		if f.storage != nil {
			storages.Put(f.storage)
		}
	}
	s.made = nil
}

func (w *worker) reserveForProof() {
	bytes := 8 * float64(w.system.rows) * float64(w.system.cols)
	if w.IsComplex() {
		bytes *= 2
	}
	dist.Reserve(w.grid, "the factors for a proof", bytes)
}
