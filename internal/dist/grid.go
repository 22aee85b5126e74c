// Package dist holds matrices that are dealt in square blocks, cyclically, over a grid of ranks,
// their product, and the tools from which factorizations are built: steps, relays, stripes and row swaps.
// One rank is the 1×1 grid.
//
// Every function that takes a Matrix is collective: all ranks of its grid make the
// same calls, on matrices with one block size and shapes that fit. A failure
// unwinds to the caller's [abort.Catch].
package dist

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// Grid is one rank's place in a grid of ranks, which are numbered row by row.
type Grid struct {
	All *collective.Group
	// Down is the rank's column of the grid, over which a matrix's rows are dealt,
	// and Across is its row.
	Down, Across *collective.Group
}

// NewGrid arranges the ranks of all in a grid with the given number of columns,
// which must divide their number. The caller frees it.
func NewGrid(all *collective.Group, cols int) Grid {
	row, col := all.Rank()/cols, all.Rank()%cols
	return Grid{All: all, Down: all.Split(col, row), Across: all.Split(row, col)}
}

// Alone returns a grid of one rank.
func Alone() Grid { return NewGrid(collective.Self(), 1) }

// Free releases what NewGrid made.
func (g Grid) Free() {
	g.Down.Free()
	g.Across.Free()
}

// T returns the transposed grid, which shares g's groups.
func (g Grid) T() Grid { return Grid{All: g.All, Down: g.Across, Across: g.Down} }

// DefaultGrid returns the squarest grid, which sends the fewest bytes. It is never
// taller than wide, since pivoting talks along the columns.
func DefaultGrid(ranks int) (rows, cols int) {
	for divisor := 1; divisor*divisor <= ranks; divisor++ {
		if ranks%divisor == 0 {
			rows = divisor
		}
	}
	return rows, ranks / rows
}

// NarrowestDefault is the least block size that DefaultBlock returns.
const NarrowestDefault = 32

// DefaultBlock returns the block size for matrices whose longest side is n, on a
// grid whose longest side is gridSide. Wide blocks suit the kernels, but a rank
// needs many to keep its share of a shrinking matrix.
func DefaultBlock(n, gridSide int) int {
	const blocksPerRank = 16
	block := WidestStep
	if gridSide > 1 {
		block /= 2 // Messages need several times the workspace of a lone rank.
	}
	for block > NarrowestDefault && n < block*gridSide*blocksPerRank {
		block /= 2
	}
	return block
}

// Tiers returns how many entries each tier has settled on all ranks together.
func Tiers[T view.Number](e engine.Engine[T], g Grid) engine.Tiers {
	mine := engine.TotalTiers(e)
	counts := []int64{mine.Certified, mine.ThreeWord, mine.Slices, mine.Expansion, mine.Superaccumulator}
	collective.AllReduce(g.All, counts, Add)
	return engine.Tiers{Certified: counts[0], ThreeWord: counts[1], Slices: counts[2], Expansion: counts[3], Superaccumulator: counts[4]}
}
