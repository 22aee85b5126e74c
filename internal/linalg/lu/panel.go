package lu

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// panel factors the columns of one step, which it holds as lines. It moves no
// rows: each keeps its slot in the lines and has a position in the pivoted order.
// A pivot's row leaves its slot for top, which all voters keep.
type panel[T view.Number] struct {
	pivots    []int
	firstZero int // the first column with a zero pivot, or the order

	*dist.StripeShare[T]
	e         engine.Engine[T]
	voters    *collective.Group
	step      dist.Span
	top       view.View[T] // the step's rows of L and U
	positions []int        // by slot
	live      int          // slots that are not retired

	topStorage, rowStorage view.Buffer[T]
	rowWords               view.Buffer[float64]
	requests               []int
	ballot                 [3]uint64
}

// retired is the position of a slot whose row has been a pivot.
const retired = -1

// factor finishes the lines, whose slots are the caller's share of the rows from the step's first on.
func (p *panel[T]) factor(e engine.Engine[T], l *dist.StripeShare[T], voters *collective.Group, rows dist.Axis, step dist.Span) {
	p.StripeShare, p.voters, p.step, p.live = l, voters, step, l.Sums.Values.Cols
	p.e = e
	l.Transposed = true
	p.top = p.topStorage.Matrix(step.Len(), step.Len())
	p.positions = p.positions[:0]
	for place := rows.Local(step.From) + l.First; len(p.positions) < p.live; place++ {
		p.positions = append(p.positions, rows.Global(place))
	}
	l.Sweep(p.top.T(), dist.Span{To: step.Len()}, p.eliminate)
}

// eliminate finishes column j of L and row j of U, as far as the panel reaches.
func (p *panel[T]) eliminate(j int) {
	slot, position, winner := p.choosePivot(j)
	p.sharePivotRow(j, slot, winner)
	k := p.step.From + j
	p.pivots[k] = position
	if displaced := slices.Index(p.positions, k); displaced >= 0 {
		p.positions[displaced] = position
	}
	if p.voters.Rank() == winner {
		p.positions[slot] = retired
		p.live--
		// Zeros stay zeros, which cost no tier anything.
		gone := p.Sums.ColRange(slot, slot+1)
		clearColumns(gone.Values)
		clearColumns(gone.RowRange(j+1, p.step.Len()).Words)
	}
	if pivot := p.top.At(j, j); pivot != 0 {
		p.e.Divide(p.Sums.Values.Row(j), pivot)
	} else {
		p.firstZero = min(p.firstZero, k)
	}
}

// clearColumns is Clear for a tall view with contiguous rows.
func clearColumns[T view.Number](v view.View[T]) {
	for col := range v.Cols {
		for i, at := 0, v.Offset+col; i < v.Rows; i, at = i+1, at+v.RowStride {
			v.Data[at] = 0
		}
	}
}

// undecided is the key of a rank that has entries to settle before it can vote.
const undecided = math.MaxUint64

// choosePivot finishes line j and returns its pivot. The slot has meaning on the winner only.
func (p *panel[T]) choosePivot(j int) (slot, position, winner int) {
	p.requests = p.requests[:0]
	for _, col := range p.Certify(p.Sums.RowRange(j, j+1)) {
		if p.positions[col] != retired {
			p.requests = append(p.requests, p.Request(j, col))
		}
	}
	p.CountCertified(p.live - len(p.requests))
	slot = p.vote(j, len(p.requests) == 0)
	if p.ballot[0] == undecided {
		p.Settle(p.requests, p.top.T().ColRange(0, j))
		slot = p.vote(j, true)
	}
	return slot, int(p.ballot[1]), int(p.ballot[2])
}

// vote leaves the best key of all voters in the ballot, with its position and rank.
func (p *panel[T]) vote(j int, decided bool) (slot int) {
	p.ballot = [3]uint64{undecided, math.MaxUint64, uint64(p.voters.Rank())}
	if decided {
		slot, p.ballot[0] = p.e.Pivot(p.Sums.Values.Row(j), p.positions)
		if slot >= 0 {
			p.ballot[1] = uint64(p.positions[slot])
		}
	}
	collective.AllReduce(p.voters, p.ballot[:], keepBetterBallot)
	return slot
}

func keepBetterBallot(into, other []uint64) {
	if other[0] > into[0] || (other[0] == into[0] && slices.Compare(other, into) < 0) {
		copy(into, other)
	}
}

// sharePivotRow fills row j of top. The message ends in a flag that the winner needs a round first.
func (p *panel[T]) sharePivotRow(j, slot, winner int) {
	width := p.step.Len()
	message := p.rowStorage.Slice(width + 1)
	p.requests, message[width] = p.requests[:0], 0
	if p.voters.Rank() == winner {
		p.finishPivotRow(j, slot, view.Dense(message, 1, width))
	}
	if len(p.requests) > 0 {
		message[width] = 1
	}
	collective.Broadcast(p.voters, message, winner)
	if message[width] != 0 {
		p.Settle(p.requests, p.top.T().ColRange(0, j))
		for _, request := range p.requests {
			line, _ := p.Entry(request)
			message[line] = p.Sums.Values.At(line, slot)
		}
		collective.Broadcast(p.voters, message, winner)
	}
	copy(p.top.Row(j), message)
}

// finishPivotRow copies a slot to row, and gives its entries after j the terms that their lines still lack.
func (p *panel[T]) finishPivotRow(j, slot int, row view.View[T]) {
	sums := engine.NewSums(p.Sums.Tier, row, &p.rowWords)
	p.e.Copy(row, p.Sums.Values.ColRange(slot, slot+1).T())
	per, parts := sums.Tier.Words(), scalar.Width[T]()
	for word := range per {
		words := sums.Words.Row(word)
		for col := parts * (j + 1); col < len(words); col++ {
			words[col] = p.Sums.Words.At(col/parts*per+word, parts*slot+col%parts)
		}
	}
	dist.Behind(dist.Span{To: row.Cols}, j, func(run dist.Span, known int) {
		if run.Len() > 0 && known < j {
			p.e.Update(sums.ColRange(run.From, run.To), row.ColRange(known, j), p.top.Sub(known, run.From, j-known, run.Len()), nil)
		}
	})
	uncertified := p.Certify(sums.ColRange(j+1, row.Cols))
	p.CountCertified(row.Cols - j - 1 - len(uncertified))
	for _, col := range uncertified {
		p.requests = append(p.requests, p.Request(j+1+col, slot))
	}
}

// storeTop writes the step's diagonal block, once the rows have been swapped.
func (p *panel[T]) storeTop(a dist.Matrix[T]) {
	if a.Rows.Owns(p.step.From) && a.Cols.Owns(p.step.From) {
		p.e.Copy(a.Part(p.step, p.step), p.top)
	}
}
