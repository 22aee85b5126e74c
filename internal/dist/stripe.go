package dist

import (
	"iter"
	"sync/atomic"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// A Stripe is a few rows of a result in the making. The terms of its sums lie on
// all ranks of a group, and its values on one. While it is open, each rank has a
// share of its columns to finish, so none idles. It keeps its storage for the next use.
type Stripe[T view.Number] struct {
	StripeShare[T]
	home  view.View[T]
	owner int
	tier  engine.Tier // for the next open

	tinyEntries atomic.Int64
	aligner     aligner[T]
	values      view.Buffer[T]
	words       view.Buffer[float64]
	valuesOut   outbox[T]
	wordsOut    outbox[float64]
}

// Adapt yields the steps, and before each sets the tier that all ranks' results so far favour.
func (s *Stripe[T]) Adapt(e engine.Engine[T], g Grid, steps []Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		picker, before := engine.NewTierPicker(e.FirstTiers()), Tiers(e, g)
		for _, step := range steps {
			s.tier = picker.Best()
			if !yield(step) {
				return
			}
			after := Tiers(e, g)
			tiny := []int64{s.tinyEntries.Swap(0)}
			collective.AllReduce(g.All, tiny, Add)
			picker.Observe(s.tier, after.Since(before), tiny[0])
			before = after
		}
	}
}

// StartWith fixes the first tier, for a user that does not Adapt it.
func (s *Stripe[T]) StartWith(tier engine.Tier) { s.tier = tier }

// Tier returns the one that the next open starts with.
func (s *Stripe[T]) Tier() engine.Tier { return s.tier }

// OpenRows opens c[step, cols] with the terms a[step, inner]·b[inner, cols].
func (s *Stripe[T]) OpenRows(e engine.Engine[T], a, b, c Matrix[T], step, inner, cols Span) {
	s.Open(e, c.Grid.Down, c.Rows.Owner(step.From), c.Part(step, cols), s.aligner.align(e, a, step, inner), b.Part(inner, cols))
}

// Align returns m[step, cols], with its columns dealt as a matrix's rows are. It is valid until the next call.
func (s *Stripe[T]) Align(e engine.Engine[T], m Matrix[T], step, cols Span) view.View[T] {
	return s.aligner.align(e, m, step, cols)
}

// ScaleValues makes the open stripe subtract its sums from beta times its values.
func (s *Stripe[T]) ScaleValues(beta T) { s.beta = beta }

// OpenAlone opens values that lie on the caller, with no terms yet.
func (s *Stripe[T]) OpenAlone(e engine.Engine[T], home view.View[T]) {
	s.Open(e, collective.Self(), 0, home, view.View[T]{Rows: home.Rows}, view.View[T]{Cols: home.Cols})
}

// Open starts the sums of a·b, the caller's terms, for the values that owner has at home.
func (s *Stripe[T]) Open(e engine.Engine[T], g *collective.Group, owner int, home, a, b view.View[T]) {
	s.open(e, g, owner, home, a, b, false)
}

// OpenUpper is Open for the upper triangle of a square, all of which the owner finishes.
func (s *Stripe[T]) OpenUpper(e engine.Engine[T], g *collective.Group, owner int, home, a, b view.View[T]) {
	s.open(e, g, owner, home, a, b, true)
}

func (s *Stripe[T]) open(e engine.Engine[T], g *collective.Group, owner int, home, a, b view.View[T], upper bool) {
	s.home, s.owner = home, owner
	s.StripeShare = StripeShare[T]{e: e, group: g, upper: upper, width: b.Cols, alpha: -1, beta: 1, tiny: &s.tinyEntries, terms: engine.NewDots(e, a, b), depth: a.Cols}
	mine := s.share(g.Rank())
	s.First = mine.From

	whole := engine.NewSums(s.tier, view.View[T]{Rows: a.Rows, Cols: b.Cols}, &s.words)
	switch {
	case s.tier == engine.NoWords:
	case upper:
		startUpper(e, whole, a, b)
	default:
		e.Start(whole, a, b)
	}
	s.Sums = whole.ColRange(mine.From, mine.To)
	s.mergeWords(whole.Words)
	s.dealValues()
}

// startUpper starts the sums in bands of lines, each from the diagonal on.
func startUpper[T view.Number](e engine.Engine[T], sums engine.Sums[T], a, b view.View[T]) {
	const height = 96
	for band := range Batches(Span{0, a.Rows}, height) {
		lines := sums.RowRange(band.From, band.To)
		lines.ColRange(0, band.From).Words.Clear()
		e.Start(lines.ColRange(band.From, b.Cols), a.RowRange(band.From, band.To), b.ColRange(band.From, b.Cols))
	}
}

// share returns the columns that a rank finishes.
func (s *Stripe[T]) share(rank int) Span {
	switch {
	case s.upper && rank == s.owner:
		return Span{0, s.width}
	case s.upper:
		return Span{}
	}
	const unit = 8 // Shares start on cache lines.
	size := (s.width + unit*s.group.Size() - 1) / (unit * s.group.Size()) * unit
	return Span{min(rank*size, s.width), min((rank+1)*size, s.width)}
}

// eachOther calls f for the other ranks of the group.
func (s *Stripe[T]) eachOther(f func(rank int, share Span)) {
	for rank := range s.group.Size() {
		if rank != s.group.Rank() {
			f(rank, s.share(rank))
		}
	}
}

func (s *Stripe[T]) mergeWords(words view.View[float64]) {
	if s.group.Size() == 1 || words.Rows == 0 {
		return
	}
	const batch = 32 // lines in transit, which need a fraction of the stripe's own storage
	parts := scalar.Width[T]()
	for lines := range Batches(Span{0, s.Sums.Values.Rows}, batch) {
		mine := s.Sums.RowRange(lines.From, lines.To)
		s.wordsOut.reset(s.group)
		s.eachOther(func(rank int, share Span) {
			theirs := words.Sub(lines.From*s.tier.Words(), share.From*parts, mine.Words.Rows, share.Len()*parts)
			block := s.wordsOut.add(rank, theirs.Rows, theirs.Cols)
			for i := range block.Rows {
				copy(block.Row(i), theirs.Row(i))
			}
		})
		in := s.wordsOut.exchange()
		s.eachOther(func(rank int, _ Span) { s.e.Merge(mine, in.next(rank, mine.Words.Rows, mine.Words.Cols)) })
	}
}

func (s *Stripe[T]) isOwner() bool { return s.group.Rank() == s.owner }

// ownShare returns the part of home that the owner finishes itself, and whether it can do so in place.
func (s *Stripe[T]) ownShare() (values view.View[T], inPlace bool) {
	return s.home.ColRange(s.First, s.First+s.Sums.Values.Cols), s.home.ContiguousRows()
}

func (s *Stripe[T]) dealValues() {
	rows, cols := s.Sums.Values.Rows, s.Sums.Values.Cols
	s.valuesOut.reset(s.group)
	if !s.isOwner() {
		s.Sums.Values = s.values.Matrix(rows, cols)
		s.e.Copy(s.Sums.Values, s.valuesOut.exchange().next(s.owner, rows, cols))
		return
	}
	s.eachOther(func(rank int, share Span) {
		s.e.Copy(s.valuesOut.add(rank, rows, share.Len()), s.home.ColRange(share.From, share.To))
	})
	s.valuesOut.exchange()
	values, inPlace := s.ownShare()
	s.Sums.Values = values
	if !inPlace {
		s.Sums.Values = s.values.Matrix(rows, cols)
		s.e.Copy(s.Sums.Values, values)
	}
}

// Close serves the ranks that are not done, and brings the values home.
func (s *Stripe[T]) Close() {
	s.drain()
	finished := s.Sums.Values
	s.valuesOut.reset(s.group)
	if !s.isOwner() {
		s.e.Copy(s.valuesOut.add(s.owner, finished.Rows, finished.Cols), finished)
		s.valuesOut.exchange()
		return
	}
	in := s.valuesOut.exchange()
	s.eachOther(func(rank int, share Span) {
		s.e.Copy(s.home.ColRange(share.From, share.To), in.next(rank, finished.Rows, share.Len()))
	})
	if values, inPlace := s.ownShare(); !inPlace {
		s.e.Copy(values, finished)
	}
}
