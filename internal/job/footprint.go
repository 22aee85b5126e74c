package job

import (
	"context"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
)

// A Footprint is what the headers of a job's inputs settle.
type Footprint struct {
	A, Result matfile.Shape
	Block     int
	// RankBytes is the memory of one rank. Rank 0 needs the most.
	RankBytes float64
}

// FootprintOf returns that of a job on rank 0 of a grid, which need not exist.
func FootprintOf(s Settings, footprint func(*Rank) Footprint) (f Footprint, err error) {
	grid, threads := s.Grid, s.Threads
	s.Grid, s.Threads = Grid{1, 1}, 1
	err = local.Run(context.Background(), 1, func(ctx context.Context, c comm.Comm) error {
		return Run(ctx, c, s, func(r *Rank) {
			r.Grid, r.Threads = grid, threads
			f = footprint(r)
		})
	})
	return f, err
}

// standsIn reports whether the rank is alone, in place of rank 0 of a larger grid.
func (r *Rank) standsIn() bool { return r.all().Size() < r.Grid.Ranks() }

// footprint is that of a job that factors, with some more entries of workspace on each rank. It holds the given
// matrices at once, of which the first has A's shape, and the last the result's.
func (r *Rank) footprint(workspace float64, shapes ...matfile.Shape) Footprint {
	rows, cols := longestSides(shapes)
	factoring := r.layoutFor(shapes...).FactorWorkspace(r.Arithmetic, rows, cols, r.Threads)
	return r.holding(workspace/float64(shapes[0].Type.Parts())+factoring, shapes...)
}

func longestSides(shapes []matfile.Shape) (rows, cols int) {
	for _, shape := range shapes {
		rows, cols = max(rows, shape.Rows), max(cols, shape.Cols)
	}
	return rows, cols
}

// layoutFor settles the block size for a job on the given matrices.
func (r *Rank) layoutFor(shapes ...matfile.Shape) dist.Layout {
	if r.Block == 0 {
		r.Block = dist.DefaultBlock(max(longestSides(shapes)), max(r.Grid.Rows, r.Grid.Cols))
	}
	return dist.Layout{Block: r.Block, GridRows: r.Grid.Rows, GridCols: r.Grid.Cols}
}

// holding is footprint for a job with no other workspace, whose entries have a float64 for each part.
func (r *Rank) holding(workspace float64, shapes ...matfile.Shape) Footprint {
	l := r.layoutFor(shapes...)
	bytes := float64(8*shapes[0].Type.Parts()) * (workspace + distio.Workspace)
	for _, shape := range shapes {
		rows := dist.Share(shape.Rows, l.Block, l.GridRows, r.io.Grid.Down.Rank())
		cols := dist.Share(shape.Cols, l.Block, l.GridCols, r.io.Grid.Across.Rank())
		bytes += float64(shape.Type.Bytes()) * float64(rows) * float64(cols)
		if shape.Entries() == 0 { // Loops still walk the other side.
			bytes += 8 * float64(rows+cols)
		}
	}
	return Footprint{A: shapes[0], Result: shapes[len(shapes)-1], Block: l.Block, RankBytes: bytes}
}
