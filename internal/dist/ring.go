package dist

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// MultiplyThin returns a·x in ordered arithmetic, whole and row by row, for a few columns x whose rows are dealt
// as a's columns are. a stays where it is. The chains go round each row of the grid, and take in a block column from
// each rank in a lap. They go in pieces, so that all ranks work at once, each one piece behind the last.
func MultiplyThin(e engine.Engine[float64], a Matrix[float64], x view.View[float64]) []float64 {
	ring, rows := a.Grid.Across, a.Local.Rows
	chains := view.Dense(make([]float64, rows*x.Cols), rows, x.Cols)
	if ring.Size() == 1 {
		e.Multiply(1, a.Local, x, 1, chains)
		return CollectRows(a.Rows, x.Cols, chains.Data)
	}
	block := min(a.Cols.Block, a.Cols.Len)
	laps := (a.Cols.Len-1)/(block*ring.Size()) + 1
	// A turn is one piece in one lap.
	turns := laps * ring.Size()
	piece := func(turn int) Span {
		if turn < 0 || turn >= turns {
			return Span{}
		}
		k := turn % ring.Size()
		return Span{k * rows / ring.Size(), (k + 1) * rows / ring.Size()}
	}
	storage := func(s Span) []float64 { return chains.Data[s.From*x.Cols : s.To*x.Cols] }
	rankBefore := (ring.Rank() + ring.Size() - 1) % ring.Size()
	for tick := range turns + ring.Size() - 1 {
		turn := tick - ring.Rank()
		own := piece(turn)
		from := turn / ring.Size() * block
		if to := min(from+block, a.Local.Cols); own.Len() > 0 && from < to {
			e.Multiply(1, a.Local.Sub(own.From, from, own.Len(), to-from), x.RowRange(from, to), 1, chains.RowRange(own.From, own.To))
		}
		collective.Shift(ring, storage(own), storage(piece(tick-rankBefore)), 1)
	}
	collective.Broadcast(ring, chains.Data, 0)
	return CollectRows(a.Rows, x.Cols, chains.Data)
}
