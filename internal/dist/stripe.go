package dist

import (
	"iter"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// A stripe is a few rows of a result in the making. The terms of its sums lie on
// all ranks of a group, and its values on one. While it is open, each rank has a
// share of its columns to finish, so none idles. It keeps its storage for the next use.
type stripe[T view.Number] struct {
	lines[T]
	home  view.View[T]
	owner int
	tier  engine.Tier // for the next open

	aligner   aligner[T]
	values    view.Buffer[T]
	words     view.Buffer[float64]
	valuesOut outbox[T]
	wordsOut  outbox[float64]
}

// climb yields the steps, and before each sets the tier that all ranks' results so far favour.
func (s *stripe[T]) climb(e engine.Engine[T], g Grid, steps []Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		picker, before := engine.NewTierPicker(e.FirstTiers()), Tiers(e, g)
		for _, step := range steps {
			if s.tier = picker.Best(); !yield(step) {
				return
			}
			after := Tiers(e, g)
			picker.Observe(s.tier, after.Since(before))
			before = after
		}
	}
}

// openRows opens c[step, cols] with the terms a[step, inner]·b[inner, cols].
func (s *stripe[T]) openRows(e engine.Engine[T], a, b, c Matrix[T], step, inner, cols Span) {
	s.open(e, c.Grid.Down, c.Rows.Owner(step.From), c.part(step, cols), s.aligner.align(e, a, step, inner), b.part(inner, cols))
}

// openAlone opens values that lie on the caller, with no terms yet.
func (s *stripe[T]) openAlone(e engine.Engine[T], home view.View[T]) {
	s.open(e, collective.Self(), 0, home, view.View[T]{Rows: home.Rows}, view.View[T]{Cols: home.Cols})
}

// open starts the sums of a·b, the caller's terms, for the values that owner has at home.
func (s *stripe[T]) open(e engine.Engine[T], g *collective.Group, owner int, home, a, b view.View[T]) {
	s.home, s.owner = home, owner
	s.lines = lines[T]{e: e, group: g, width: b.Cols, alpha: -1, beta: 1, terms: engine.NewDots(e, a, b), depth: a.Cols}
	mine := s.share(g.Rank())
	s.first = mine.From

	whole := engine.NewSums(s.tier, view.View[T]{Rows: a.Rows, Cols: b.Cols}, &s.words)
	if s.tier != engine.NoWords {
		e.Start(whole, a, b)
	}
	s.sums = whole.ColRange(mine.From, mine.To)
	s.mergeWords(whole.Words)
	s.dealValues()
}

// share returns the columns that a rank finishes.
func (s *stripe[T]) share(rank int) Span {
	const unit = 8 // Shares start on cache lines.
	size := (s.width + unit*s.group.Size() - 1) / (unit * s.group.Size()) * unit
	return Span{min(rank*size, s.width), min((rank+1)*size, s.width)}
}

// eachOther calls f for the other ranks of the group.
func (s *stripe[T]) eachOther(f func(rank int, share Span)) {
	for rank := range s.group.Size() {
		if rank != s.group.Rank() {
			f(rank, s.share(rank))
		}
	}
}

func (s *stripe[T]) mergeWords(words view.View[float64]) {
	if s.group.Size() == 1 || words.Rows == 0 {
		return
	}
	const batch = 32 // lines in transit, which need a fraction of the stripe's own storage
	parts := scalar.Width[T]()
	for lines := range batches(Span{0, s.sums.Values.Rows}, batch) {
		mine := s.sums.RowRange(lines.From, lines.To)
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

func (s *stripe[T]) isOwner() bool { return s.group.Rank() == s.owner }

// ownShare returns the part of home that the owner finishes itself, and whether it can do so in place.
func (s *stripe[T]) ownShare() (values view.View[T], inPlace bool) {
	return s.home.ColRange(s.first, s.first+s.sums.Values.Cols), s.home.ContiguousRows()
}

func (s *stripe[T]) dealValues() {
	rows, cols := s.sums.Values.Rows, s.sums.Values.Cols
	s.valuesOut.reset(s.group)
	if !s.isOwner() {
		s.sums.Values = s.values.Matrix(rows, cols)
		s.e.Copy(s.sums.Values, s.valuesOut.exchange().next(s.owner, rows, cols))
		return
	}
	s.eachOther(func(rank int, share Span) {
		s.e.Copy(s.valuesOut.add(rank, rows, share.Len()), s.home.ColRange(share.From, share.To))
	})
	s.valuesOut.exchange()
	values, inPlace := s.ownShare()
	if s.sums.Values = values; !inPlace {
		s.sums.Values = s.values.Matrix(rows, cols)
		s.e.Copy(s.sums.Values, values)
	}
}

// close serves the ranks that are not done, and brings the values home.
func (s *stripe[T]) close() {
	s.drain()
	finished := s.sums.Values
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
