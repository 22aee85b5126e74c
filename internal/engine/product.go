package engine

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// product asks for (scaleA·a)·(scaleB·b) to be added to some sums.
type product[T kernel.Real] struct {
	a, b           view.View[T]
	scaleA, scaleB T
	// loadA and loadB are both nil, or make the entries of an a and b that have only shapes.
	loadA, loadB loader[T]
	// inPlace, if set, can add to the words of a tier without packing.
	inPlace *inPlaceProduct
	// sums has contiguous rows: running chains, or the words of a tier.
	// Certified sums may be absent, and then live in workspace until end has seen them.
	sums   view.View[T]
	summer boundedSummer[T] // nil for chains
	// begin and end see each piece of the sums before its first term and after its
	// last, while it is in the cache. The piece starts at entry (i, j). Any of these may be nil.
	begin, end func(worker int, sums view.View[T], i, j int)
	lead       func()
	// half, if set, is all that begin and end see. The sums must then live in workspace.
	half half
}

// loader fills dst with the block of an operand that starts at entry (i, j), on the given worker.
type loader[T kernel.Real] func(worker int, dst view.View[T], i, j int)

// boundedSummer is a way to sum with an error bound, which the loop nests run in place of chains.
type boundedSummer[T kernel.Real] interface {
	// Words returns the rows of sums for each row of a.
	Words() int
	Tiles() *kernel.Tiles[T]
	// Measure sees some packed rows of a slice, on any thread. Begin comes before
	// the chunk's first such call, and Balance after its last.
	Begin(c *chunk[T], pieces int)
	Measure(c *chunk[T], slice, piece, from int, rows view.View[T])
	Balance(e *core[T], c *chunk[T])
	// Adder returns the function that adds a few rows of a slice times a packed block of b to their sums,
	// which start at the panel whose first column is col.
	Adder(member *core[T], c *chunk[T], slice int, panels []T) func(sums view.View[T], row, rows, col int)
	// ThinKernel returns the kernel for a thin product, or nil.
	ThinKernel(p *product[T]) thinKernel[T]
}

func (p *product[T]) certified() bool { return p.summer != nil }

// subtract continues the chains in values with the terms of −a·b.
func (e *core[T]) subtract(values, a, b view.View[T], lead func()) {
	p := product[T]{a: a, b: b, scaleA: -1, scaleB: 1}
	e.byRows(&p, values, func(values view.View[T]) {
		p.sums, p.lead = values, lead
		e.run(&p)
	})
}

func clearSums[T kernel.Real](_ int, sums view.View[T], _, _ int) { sums.Clear() }

func (p *product[T]) transposed() product[T] {
	return product[T]{a: p.b.T(), b: p.a.T(), scaleA: p.scaleB, scaleB: p.scaleA}
}

// rowsPerLine returns the rows of sums for each row of a.
func (p *product[T]) rowsPerLine() int {
	if p.certified() {
		return p.summer.Words()
	}
	return 1
}

// block is a rectangle of entries of the product.
type block struct{ top, left, rows, cols int }

// sumsOf returns a block's sums, in the member's workspace if the product has none.
func (p *product[T]) sumsOf(b block, member *core[T]) view.View[T] {
	per := p.rowsPerLine()
	if p.sums.Data == nil {
		return member.pending.Matrix(per*b.rows, b.cols)
	}
	return p.sums.Sub(per*b.top, b.left, per*b.rows, b.cols)
}

// ParallelWork is the fewest multiply-adds worth sharing among threads, unless the node is tuned.
const ParallelWork = 1 << 16

// run picks the loop nest for a product.
func (e *core[T]) run(p *product[T]) {
	m, n, k := p.a.Rows, p.b.Cols, p.a.Cols
	thin := p.thinKernel()
	p.confine()
	if m > 0 && n > 0 && k > 0 && thin == nil {
		e.runPacked(p)
		return
	}
	if p.lead != nil {
		p.lead()
	}
	if m > 0 && n > 0 {
		e.runThin(p, thin)
	}
}
