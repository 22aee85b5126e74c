package small

import (
	"math/bits"

	"github.com/idem/idem/internal/kernel"
)

type doubles = kernel.SmallProduct[float64]

// mostWariness bounds how many chunks go straight to the second tier after the first has failed.
const mostWariness = 31

// exactChunk is a few members on their way through the tiers. B and C have contiguous rows.
type exactChunk struct {
	*doubles
	// old holds C as it was, unless Beta is 0.
	old kernel.Stack[float64]
}

// multiplyExactly takes each member through three tiers: offsets from norms, offsets
// from magnitudes, and the superaccumulator. C has contiguous rows. It uses p up.
func multiplyExactly(set *kernel.Set, p *doubles, decline func(member int)) {
	w, c, chunk := borrow(), exactChunk{doubles: p}, chunkOf(p.C.Rows, p.C.Cols, p.A.Cols, p.Members)
	defer w.release()
	if p.Beta != 0 {
		c.old = dense[float64](&w.saved, chunk, p.C.Rows, p.C.Cols, false)
	}
	var byNorms kernel.NormTier
	wary, wariness := 0, 0
	for first := 0; ; first += chunk {
		count := min(chunk, p.Members)
		b := p.B
		if !b.ContiguousRows() {
			moveTo(&w.transposed, &p.B, count, 1)
		}
		var squares kernel.Squares
		if p.Beta != 0 {
			squares.C = kernel.CopyStack(count, &c.old, &p.C, 1)
		}
		certified := false
		if wary > 0 {
			wary--
		} else {
			squares.A, squares.B = kernel.SumSquares(distinct(&p.A, count), &p.A), kernel.SumSquares(distinct(&p.B, count), &p.B)
			if certified = byNorms.Multiply(set, p, count, squares); certified {
				wariness = 0
			} else {
				c.restore(0, count)
				wary, wariness = wariness, min(2*wariness+1, mostWariness)
			}
		}
		if !certified {
			c.byLaterTiers(&w.ledger, count, func(member int) { decline(first + member) })
		}
		if count == p.Members {
			return
		}
		p.B = b
		p.Skip(count)
	}
}

func (c *exactChunk) byLaterTiers(ledger *kernel.Ledger, members int, decline func(member int)) {
	for open := ledger.ByMagnitudes(c.doubles, members); open != 0; open &= open - 1 {
		if member := bits.TrailingZeros64(open); !c.settle(member) {
			decline(member)
		}
	}
}

func (c *exactChunk) restore(first, count int) {
	if c.Beta != 0 {
		to, old := c.C, c.old
		to.Skip(first)
		old.Skip(first)
		kernel.CopyStack(count, &to, &old, 1)
	}
}

// settle computes a member's NaNs by the superaccumulator. If an engine's
// further tiers would be faster, it restores the member instead.
func (c *exactChunk) settle(member int) bool {
	const engineTerms = 2048 // An engine's start costs about as much as this many terms.
	a, b, result := c.A.Member(member), c.B.Member(member), c.C.Member(member)
	entries := 0
	for i := range result.Rows {
		for _, x := range result.Row(i) {
			if x != x {
				entries++
			}
		}
	}
	if entries*a.Cols > engineTerms && 16*entries > result.Rows*result.Cols {
		c.restore(member, 1)
		return false
	}
	old := result
	if c.Beta != 0 {
		old = c.old.Member(member)
	}
	for i := range result.Rows {
		for j, x := range result.Row(i) {
			if x != x {
				sum := terms[float64]{x: rowOf(&a, i), y: columnOf(&b, j), count: a.Cols}
				result.Set(i, j, sum.slowly(c.Alpha, c.Beta, old.At(i, j)))
			}
		}
	}
	return true
}
