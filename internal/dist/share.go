package dist

import (
	"slices"
	"sync/atomic"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// A StripeShare is some columns of a stripe, and the means to finish them as alpha·sum + beta·value.
//
// An entry that the first tier leaves uncertified needs the terms on the group's other
// ranks. These are asked for in rounds, in which every rank of the group states its
// own requests and answers the others'. A rank with none left joins rounds until
// nobody has any.
type StripeShare[T view.Number] struct {
	e           engine.Engine[T]
	worker      int // of the team that terms belongs to, if e is one of its members
	Sums        engine.Sums[T]
	alpha, beta T
	Transposed  bool // whether the lines are columns, and so the left factors of each other's terms
	upper       bool // whether each line starts on the diagonal

	group            *collective.Group
	terms            *engine.Dots[T] // the caller's, for the whole stripe
	depth            int             // how many terms those are for each entry
	First, width     int             // the stripe's column where sums starts, and how many it has
	columns, unknown []int
	// tiny counts the settled entries for which [engine.IsTiny] holds.
	tiny *atomic.Int64
}

// Request names an entry to every rank of the group.
func (l *StripeShare[T]) Request(line, col int) int { return line*l.width + l.First + col }

// Entry is the inverse of Request, for an entry in the caller's share.
func (l *StripeShare[T]) Entry(request int) (line, col int) {
	return request / l.width, request%l.width - l.First
}

// Certify finishes what the first tier can of one row of sums. It returns the
// columns left uncertified, in storage that the next call reuses.
func (l *StripeShare[T]) Certify(line engine.Sums[T]) []int {
	l.columns = l.e.Finish(line, l.alpha, l.beta, l.columns[:0])
	return l.columns
}

// CountCertified credits the first tier with some entries.
func (l *StripeShare[T]) CountCertified(entries int) { l.e.Tiers().AddCertified(l.Sums.Tier, entries) }

// finishLine certifies one line, and appends its uncertified entries to requests.
func (l *StripeShare[T]) finishLine(line int, requests []int) []int {
	uncertified := l.Certify(l.Sums.RowRange(line, line+1))
	l.CountCertified(l.Sums.Values.Cols - len(uncertified))
	for _, col := range uncertified {
		requests = append(requests, l.Request(line, col))
	}
	return requests
}

// Settle runs a round and finishes the requested entries. Besides the stripe's
// terms, each has those of factors times the first factors.Cols lines.
func (l *StripeShare[T]) Settle(requests []int, factors view.View[T]) {
	requests = l.settleNaNs(requests, factors)
	answers, _ := l.round(requests)
	grain, depth := l.terms.Grain(), factors.Cols
	var starts [][][]byte // of each task's answers
	for from := 0; from < len(requests); from += grain {
		starts = append(starts, slices.Clone(answers))
		for range min(grain, len(requests)-from) {
			takeWires(answers, func([]byte) {})
		}
	}
	values := l.Sums.Values
	l.e.Team().ForRanges(len(requests), grain, func(worker, from, to int) {
		x, y := make([]T, depth), make([]T, depth)
		for _, request := range requests[from:to] {
			line, col := l.Entry(request)
			gather(x, factors.Data, factors.Index(line, 0), factors.ColStride)
			gather(y, values.Data, values.Index(0, col), values.RowStride)
			sum := l.terms.Sum(l.worker+worker, line, l.First+col)
			sum.AddDot(x, y)
			takeWires(starts[from/grain], sum.MergeWire)
			result := sum.Finish(l.alpha, l.beta, values.At(line, col))
			values.Set(line, col, result)
			if engine.IsTiny(result) {
				l.tiny.Add(1)
			}
		}
		l.e.Progress(l.recount(to - from))
	})
}

// settleNaNs finishes the entries that the caller can see to be NaNs, and returns the other requests.
// Of the terms within the stripe it looks only at the last, which NaNs soon reach.
func (l *StripeShare[T]) settleNaNs(requests []int, factors view.View[T]) []int {
	values, last := &l.Sums.Values, factors.Cols-1
	isNaN := func(x T) bool { return x != x }
	l.unknown = l.unknown[:0]
	if l.group.Size() > 1 && len(requests) > 0 {
		// A round with no requests would tell the other ranks that this one is done.
		l.unknown, requests = append(l.unknown, requests[0]), requests[1:]
	}
	nans := 0
	for _, request := range requests {
		line, col := l.Entry(request)
		lastIsNaN := last >= 0 && (isNaN(factors.At(line, last)) || isNaN(values.At(last, col)))
		if l.Sums.IsLost(line, col) && (lastIsNaN || l.terms.HasNaN(l.worker, line, l.First+col)) {
			values.Set(line, col, engine.NaN[T]())
			nans++
		} else {
			l.unknown = append(l.unknown, request)
		}
	}
	l.CountCertified(nans)
	return l.unknown
}

func gather[T view.Number](into, data []T, at, stride int) {
	for p := range into {
		into[p] = data[at+p*stride]
	}
}

// recount returns the work in summing some entries exactly, unless the first tier has reported it.
func (l *StripeShare[T]) recount(entries int) int {
	if l.Sums.Tier != engine.NoWords {
		return 0
	}
	return entries * l.depth
}

// takeWires moves each rank's answers on by one, which it shows to f.
func takeWires(answers [][]byte, f func(wire []byte)) {
	for rank, wires := range answers {
		if len(wires) > 0 {
			f(wires)
			answers[rank] = wires[engine.WireLength(wires):]
		}
	}
}

// round returns the other ranks' sums for the requests, and whether any rank asked for one.
func (l *StripeShare[T]) round(requests []int) (answers [][]byte, asked bool) {
	if l.group.Size() == 1 {
		return nil, false
	}
	replies := make([][]byte, l.group.Size())
	for rank, theirs := range collective.AllGather(l.group, requests) {
		asked = asked || len(theirs) > 0
		if rank != l.group.Rank() {
			replies[rank] = l.answer(theirs)
		}
	}
	if !asked {
		return nil, false
	}
	return slices.Clone(collective.AllToAll(l.group, replies)), true
}

// answer returns the caller's sum for each request, or nothing if it has no terms.
func (l *StripeShare[T]) answer(requests []int) []byte {
	if l.depth == 0 {
		return nil
	}
	grain := l.terms.Grain()
	pieces := make([][]byte, (len(requests)+grain-1)/grain)
	l.e.Team().ForRanges(len(requests), grain, func(worker, from, to int) {
		var wires []byte
		for _, request := range requests[from:to] {
			wires = l.terms.Sum(worker, request/l.width, request%l.width).AppendWire(wires)
		}
		pieces[from/grain] = wires
		l.e.Progress(l.recount(to - from))
	})
	return slices.Concat(pieces...)
}

// drain answers the other ranks until they are all draining.
func (l *StripeShare[T]) drain() {
	for asked := true; asked; {
		_, asked = l.round(nil)
	}
}
