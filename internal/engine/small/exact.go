package small

import (
	"math/bits"

	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

type doubles = kernel.SmallProduct[float64]

// mostWariness bounds how many chunks go straight to the second tier after the first has failed.
const mostWariness = 31

// exactChunk is a few members on their way through the tiers. B and C have contiguous rows.
type exactChunk struct {
	doubles
	// old holds C as it was, unless Beta is 0.
	old kernel.Stack[float64]
}

// multiplyExactly takes each member through three tiers: offsets from norms, offsets
// from magnitudes, and those of package direct. C has contiguous rows.
func multiplyExactly(set *kernel.Set, product *doubles) {
	w, c := borrow(), exactChunk{doubles: *product}
	defer w.release()
	p := &c.doubles
	chunk := chunkOf(p.C.Rows, p.C.Cols, p.A.Cols, p.Members)
	if p.Beta != 0 {
		c.old = dense[float64](&w.saved, chunk, p.C.Rows, p.C.Cols, false)
	}
	var byNorms kernel.NormTier
	wary, wariness := 0, 0
	for {
		count := min(chunk, p.Members)
		b := p.B
		if !b.ContiguousRows() {
			moveTo(set, &w.transposed, &p.B, count, 1)
		}
		var squares kernel.Squares
		if p.Beta != 0 {
			squares.C = kernel.CopyStack(set, count, &c.old, &p.C, 1)
		}
		certified := false
		if wary > 0 {
			wary--
		} else {
			squares.A, squares.B = kernel.SumSquares(set, distinct(&p.A, count), &p.A), kernel.SumSquares(set, distinct(&p.B, count), &p.B)
			certified = byNorms.Multiply(set, p, count, squares)
			if certified {
				wariness = 0
			} else {
				c.restore(set, 0, count)
				wary, wariness = wariness, min(2*wariness+1, mostWariness)
			}
		}
		if !certified {
			c.byLaterTiers(set, &w.ledger, count)
		}
		if count == p.Members {
			return
		}
		p.B = b
		p.Skip(count)
	}
}

func (c *exactChunk) byLaterTiers(set *kernel.Set, ledger *kernel.Ledger, members int) {
	for open := ledger.ByMagnitudes(&c.doubles, members); open != 0; open &= open - 1 {
		member := bits.TrailingZeros64(open)
		c.restore(set, member, 1)
		direct.Multiply(Options{Exact: true, Kernels: set}, &direct.Product[float64]{
			A: c.A.Member(member), B: c.B.Member(member), C: c.C.Member(member), Alpha: c.Alpha, Beta: c.Beta,
		})
	}
}

func (c *exactChunk) restore(set *kernel.Set, first, count int) {
	if c.Beta != 0 {
		to, old := c.C, c.old
		to.Skip(first)
		old.Skip(first)
		kernel.CopyStack(set, count, &to, &old, 1)
	}
}
