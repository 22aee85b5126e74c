package dist

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// lines is some columns of a stripe, and the means to finish them as alpha·sum + beta·value.
//
// An entry that the first tier leaves open needs the terms on the group's other
// ranks. These are asked for in rounds, in which every rank of the group states its
// own requests and answers the others'. A rank with none left joins rounds until
// nobody has any.
type lines[T view.Number] struct {
	e           engine.Engine[T]
	worker      int // of the team that terms belongs to, if e is one of its members
	sums        engine.Sums[T]
	alpha, beta T
	transposed  bool // whether the lines are columns, and so the left factors of each other's terms

	group        *collective.Group
	terms        *engine.Dots[T] // the caller's, for the whole stripe
	depth        int             // how many terms those are for each entry
	first, width int             // the stripe's column where sums starts, and how many it has
	columns      []int
}

// request names an entry to every rank of the group.
func (l *lines[T]) request(line, col int) int { return line*l.width + l.first + col }

// certify finishes what the first tier can of one row of sums. It returns the
// columns left open, in storage that the next call reuses.
func (l *lines[T]) certify(line engine.Sums[T]) []int {
	l.columns = l.e.Finish(line, l.alpha, l.beta, l.columns[:0])
	return l.columns
}

func (l *lines[T]) countCertified(entries int) { l.e.Tiers().AddCertified(l.sums.Tier, entries) }

// finishLine certifies one line, and appends its open entries to requests.
func (l *lines[T]) finishLine(line int, requests []int) []int {
	open := l.certify(l.sums.RowRange(line, line+1))
	l.countCertified(l.sums.Values.Cols - len(open))
	for _, col := range open {
		requests = append(requests, l.request(line, col))
	}
	return requests
}

// settle runs a round and finishes the requested entries. Besides the stripe's
// terms, each has those of factors times the first factors.Cols lines.
func (l *lines[T]) settle(requests []int, factors view.View[T]) {
	answers, _ := l.round(requests)
	grain, depth := l.terms.Grain(), factors.Cols
	var starts [][][]byte // of each task's answers
	for from := 0; from < len(requests); from += grain {
		starts = append(starts, slices.Clone(answers))
		for range min(grain, len(requests)-from) {
			takeWires(answers, func([]byte) {})
		}
	}
	values := l.sums.Values
	l.e.Team().ForRanges(len(requests), grain, func(worker, from, to int) {
		x, y := make([]T, depth), make([]T, depth)
		for _, request := range requests[from:to] {
			line, col := request/l.width, request%l.width-l.first
			gather(x, factors.Data, factors.Index(line, 0), factors.ColStride)
			gather(y, values.Data, values.Index(0, col), values.RowStride)
			sum := l.terms.Sum(l.worker+worker, line, l.first+col)
			sum.AddDot(x, y)
			takeWires(starts[from/grain], sum.MergeWire)
			values.Set(line, col, sum.Finish(l.alpha, l.beta, values.At(line, col)))
		}
		l.e.Progress(l.recount(to - from))
	})
}

func gather[T view.Number](into, data []T, at, stride int) {
	for p := range into {
		into[p] = data[at+p*stride]
	}
}

// recount returns the work in summing some entries exactly, unless the first tier has reported it.
func (l *lines[T]) recount(entries int) int {
	if l.sums.Tier != engine.NoWords {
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
func (l *lines[T]) round(requests []int) (answers [][]byte, asked bool) {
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
func (l *lines[T]) answer(requests []int) []byte {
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
func (l *lines[T]) drain() {
	for asked := true; asked; {
		_, asked = l.round(nil)
	}
}
