package job

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
)

// RunBesidePlain is Run, but also returns, on rank 0, the digest of Aᵀ·(A·x) for
// the first column x of the solution, as ordinary parallel code computes it on
// the same layout. There is none without a real solution.
func (s Solve) RunBesidePlain(r *Rank) (run *record.Record, plainDigest string) {
	run = s.run(r, func(a, x matrix) {
		if x.Cols.Len == 0 {
			return
		}
		y := plainProduct(a.T(), plainProduct(a, dist.Column(x, 0)))
		// With one block, all of y lies on rank 0.
		plainDigest = distio.Digest(r.io, dist.Over(a.Grid, len(y), 1, max(len(y), 1), view.Dense(y, len(y), 1)))
	})
	return run, plainDigest
}

// plainProduct returns a·x on every rank. Each rank sums its own terms in floating
// point, and the partial sums are added in the order of the ranks.
func plainProduct(a matrix, x []float64) []float64 {
	partial := make([]float64, a.Local.Rows)
	for col := range a.Local.Cols {
		factor := x[a.Cols.Global(col)]
		for row := range partial {
			partial[row] += float64(a.Local.At(row, col) * factor)
		}
	}
	sums := make([]float64, len(partial))
	for _, part := range collective.AllGather(a.Grid.Across, partial) {
		dist.Add(sums, part)
	}
	return dist.Collect(a.Rows, sums)
}
