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
	grid := s.Grid
	s.Grid = Grid{1, 1}
	err = local.Run(context.Background(), 1, func(ctx context.Context, c comm.Comm) error {
		return Run(ctx, c, s, func(r *Rank) {
			r.Grid = grid
			f = footprint(r)
		})
	})
	return f, err
}

// standsIn reports whether the rank is alone, in place of rank 0 of a larger grid.
func (r *Rank) standsIn() bool { return r.all().Size() < r.Grid.Ranks() }

// footprint settles the block size for a job that holds the given matrices at once, and some more
// entries of workspace on each rank. The first has A's shape, and the last the result's.
func (r *Rank) footprint(workspace float64, shapes ...matfile.Shape) Footprint {
	var rows, cols int
	for _, shape := range shapes {
		rows, cols = max(rows, shape.Rows), max(cols, shape.Cols)
	}
	if r.Block == 0 {
		r.Block = dist.DefaultBlock(max(rows, cols), max(r.Grid.Rows, r.Grid.Cols))
	}
	// Entries count as float64s, which the workspace holds for the parts of any type.
	entries := workspace + float64(shapes[0].Type.Parts())*(distio.Workspace+dist.Workspace(rows, cols, r.Block, r.Grid.Rows, r.Grid.Cols))
	for _, shape := range shapes {
		entries += float64(shape.Type.Bytes()) / 8 * float64(dist.Share(shape.Rows, r.Block, r.Grid.Rows, r.io.Grid.Down.Rank())) *
			float64(dist.Share(shape.Cols, r.Block, r.Grid.Cols, r.io.Grid.Across.Rank()))
	}
	return Footprint{A: shapes[0], Result: shapes[len(shapes)-1], Block: r.Block, RankBytes: 8 * entries}
}
