package triangle

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// These solve for a b that lies on the first column of the grid. It travels, and t stays.

func (s *triangularSolve[T]) exactThin() {
	e, t, b := s.e, s.t, s.b
	solved := view.New[T](t.Local.Cols, b.Cols.Len) // dealt as the columns of t are
	rowsOf := func(span dist.Span) view.View[T] {
		return solved.RowRange(t.Cols.Local(span.From), t.Cols.Local(span.To))
	}
	s.stripe.StartWith(e.FirstTiers()[0])
	for _, step := range s.steps {
		known, _ := s.shape.around(step, t.Rows.Len)
		if t.Rows.Owns(step.From) {
			diagonal := s.relays.AlongRows.Across(e, t, step, step).Wait()
			s.solveStripe(step, t.Grid.Across, 0, diagonal, t.Part(step, known), rowsOf(known))
		}
		x := s.relays.Everywhere(e, b, step, b.Cols.All())
		if t.Cols.Owns(step.From) {
			e.Copy(rowsOf(step), x)
		}
	}
}

// orderedThin cannot split a row's chain of terms, so x goes round each row of the grid,
// and takes in one block column from each rank in a lap. It goes in pieces, so that
// all ranks work at once, each one piece behind the last.
func (s *triangularSolve[T]) orderedThin() {
	t, ring, cols := s.t, s.t.Grid.Across, s.b.Cols.Len
	x := view.Dense(make([]T, t.Local.Rows*cols), t.Local.Rows, cols) // up to date on a lap's first rank
	s.e.Copy(x.ColRange(0, s.b.Local.Cols), s.b.Local)
	collective.Broadcast(ring, x.Data, 0)
	block, first := max(1, min(t.Cols.Block, t.Cols.Len)), 0
	laps := slices.Collect(dist.Batches(t.Cols.All(), block*ring.Size()))
	if s.shape.Upper {
		slices.Reverse(laps)
		first = ring.Size() - 1
	}
	for _, lap := range laps {
		from := min(lap.From+ring.Rank()*block, lap.To)
		s.runLap(x, lap, dist.Span{From: from, To: min(from+block, lap.To)})
	}
	collective.Broadcast(ring, x.Data, first)
	s.e.Copy(s.b.Local, x.ColRange(0, s.b.Local.Cols))
}

// runLap passes x once round the ring. The caller's block column in the lap may be empty.
func (s *triangularSolve[T]) runLap(x view.View[T], lap, column dist.Span) {
	t, ring := s.t, s.t.Grid.Across
	turn, direction := ring.Rank(), 1
	if s.shape.Upper {
		turn, direction = ring.Size()-1-turn, -1
	}
	pieces := s.piecesOf(lap)
	piece := func(k int) []T {
		if k < 0 || k >= len(pieces) {
			return nil
		}
		return x.Data[pieces[k].From*x.Cols : pieces[k].To*x.Cols]
	}
	var solved view.View[T]
	for tick := range len(pieces) + ring.Size() - 1 {
		switch k := tick - turn; {
		case column.Len() == 0 || k < 0 || k >= len(pieces):
		case k == 0:
			_, active := s.shape.around(column, t.Rows.Len)
			active = dist.Span{From: max(active.From, lap.From), To: min(active.To, lap.To)}
			rows := t.Rows.Places(active)
			solved = s.eliminate(column, t.Part(active, column), x.RowRange(rows.From, rows.To))
		default:
			rows := pieces[k]
			terms := s.entries(t.Part(t.Rows.All(), column).RowRange(rows.From, rows.To), dist.Span{}, &s.conjugates[0])
			s.e.Update(engine.Sums[T]{Values: x.RowRange(rows.From, rows.To)}, inOrder(s.shape, terms.T()).T(), solved, nil)
		}
		turnBefore := (turn + ring.Size() - 1) % ring.Size()
		collective.Shift(ring, piece(tick-turn), piece(tick-turnBefore), direction)
	}
}

// piecesOf returns the places of a lap's own rows, and then of those that are solved for later.
func (s *triangularSolve[T]) piecesOf(lap dist.Span) []dist.Span {
	const piecesPerRank, unit = 4, 64
	rows, later := s.t.Rows, s.t.Rows.From(lap.To)
	if s.shape.Upper {
		later = dist.Span{To: lap.From}
	}
	later = rows.Places(later)
	height := (later.Len()/(piecesPerRank*s.t.Grid.Across.Size()*unit) + 1) * unit
	return slices.AppendSeq([]dist.Span{rows.Places(lap)}, dist.Batches(later, height))
}
