package dist

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/direct"
)

// leafLines is the most lines that are updated one by one.
const leafLines = 8

// halves cuts a span of more than leafLines in two.
func halves(s Span) (first, second Span) {
	const unit = 6 // Register tiles have 2, 4 or 6 rows.
	middle := s.From + (s.Len()/2+unit/2)/unit*unit
	return Span{s.From, middle}, Span{middle, s.To}
}

// Sweep calls finish for each line of s in turn, once the line has taken in
// factors[line, p] times each earlier line p of s, in order. By halving, nearly all
// of that is done in matrix products.
func (l *StripeShare[T]) Sweep(factors view.View[T], s Span, finish func(line int)) {
	if s.Len() > leafLines {
		first, second := halves(s)
		l.Sweep(factors, first, finish)
		l.takeIn(factors, second, first)
		l.Sweep(factors, second, finish)
		return
	}
	for line := s.From; line < s.To; line++ {
		l.takeIn(factors, Span{line, line + 1}, Span{s.From, line})
		finish(line)
	}
}

// Behind calls f for the lines after the given one, at the time when a sweep of s
// finishes it, in runs that have taken in all lines below known.
func Behind(s Span, line int, f func(run Span, known int)) {
	for s.Len() > leafLines {
		first, second := halves(s)
		s = second
		if line < first.To {
			f(second, first.From)
			s = first
		}
	}
	f(Span{line + 1, s.To}, s.From)
}

func (l *StripeShare[T]) takeIn(factors view.View[T], into, from Span) {
	if from.Len() == 0 {
		return
	}
	sums := l.Sums.RowRange(into.From, into.To)
	a, b := factors.Sub(into.From, from.From, into.Len(), from.Len()), l.Sums.Values.RowRange(from.From, from.To)
	if l.upper {
		sums, b = sums.ColRange(into.From, b.Cols), b.ColRange(into.From, b.Cols)
	}
	if l.Transposed && scalar.IsComplex[T]() && l.e.Arithmetic() == arith.Ordered {
		// The one step whose factors do not commute.
		sums.Values, a, b = sums.Values.T(), b.T(), a.T()
	}
	l.e.Update(sums, a, b, nil)
}

// Substitute solves with a lower triangle for the lines. Where no other rank can be
// needed, each thread takes strips of columns that fit its cache.
func (l *StripeShare[T]) Substitute(triangle view.View[T], unit bool) {
	const narrowest, widest = 48, 240
	cols, threads := l.Sums.Values.Cols, l.e.Team().Size()
	if l.group.Size() > 1 || cols <= narrowest {
		l.substituteWhole(triangle, unit)
		return
	}
	tasks := (cols + threads*widest - 1) / (threads * widest) * threads
	width := (cols + tasks*narrowest - 1) / (tasks * narrowest) * narrowest
	l.e.Team().ForRanges(cols, width, func(worker, from, to int) {
		strip := *l
		strip.e, strip.worker, strip.columns, strip.unknown = l.e.Serial(worker), worker, nil, nil
		strip.Sums, strip.First = l.Sums.ColRange(from, to), l.First+from
		strip.substituteWhole(triangle, unit)
	})
}

func (l *StripeShare[T]) substituteWhole(triangle view.View[T], unit bool) {
	inverse := direct.Triangle[T]{View: triangle, Unit: unit, Inverse: true, Commuted: l.Transposed}
	if l.Sums.Values.Empty() || (l.e.Arithmetic() == arith.Ordered && l.e.ApplyTriangle(inverse, 1, l.Sums.Values)) {
		return
	}
	var requests []int
	l.Sweep(triangle, Span{0, triangle.Rows}, func(line int) {
		requests = l.finishLine(line, requests[:0])
		if len(requests) > 0 {
			l.Settle(requests, triangle.ColRange(0, line))
		}
		if !unit {
			l.e.Divide(l.Sums.Values.Row(line), triangle.At(line, line))
		}
	})
}

// SubstituteLocal overwrites x, which has contiguous rows, with its ordered solution for a lower triangle.
func SubstituteLocal[T view.Number](e engine.Engine[T], x, triangle view.View[T], unit bool) {
	whole := StripeShare[T]{e: e, group: collective.Self(), Sums: engine.Sums[T]{Values: x}}
	whole.Substitute(triangle, unit)
}
