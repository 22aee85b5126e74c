package collective

import (
	"fmt"
	"math/bits"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/base/abort"
)

// AllReduce replaces buf, of the same length on every rank, by the combination
// of all the ranks' bufs, in O(log P) steps. combine folds other into into and
// keeps neither. It must be associative and commutative, bit for bit: the order
// of combination differs from rank to rank.
func AllReduce[T Word](g *Group, buf []T, combine func(into, other []T)) {
	// Recursive doubling over the largest power of two of ranks. Each rank
	// beyond those is represented by the one that many below it.
	core := 1 << (bits.Len(uint(g.size)) - 1)
	twin := g.rank ^ core
	mine := Bytes(buf)
	if g.rank >= core {
		copy(mine, g.swapOperand(mine, twin, twin))
		return
	}
	if twin < g.size {
		combine(buf, words[T](g.swapOperand(mine, comm.NoRank, twin)))
	}
	for bit := 1; bit < core; bit *= 2 {
		partner := g.rank ^ bit
		combine(buf, words[T](g.swapOperand(mine, partner, partner)))
	}
	if twin < g.size {
		g.sendRecv(mine, twin, nil, comm.NoRank)
	}
}

// swapOperand sends mine to rank to, and returns as many bytes from rank from.
func (g *Group) swapOperand(mine []byte, to, from int) []byte {
	g.operand = g.sendRecv(mine, to, g.operand, from)
	if len(g.operand) != len(mine) {
		abort.Fail(fmt.Errorf("collective: AllReduce of %d bytes on rank %d and %d on rank %d", len(mine), g.rank, len(g.operand), from))
	}
	return g.operand
}
