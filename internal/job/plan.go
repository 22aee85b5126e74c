package job

import (
	"context"
	"errors"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/data/matfile"
)

// A Plan is what a job has settled when it checks its memory.
type Plan struct {
	A, Result matfile.Shape
	Block     int
	// RankBytes is what the check asks for rank 0, which holds the most.
	RankBytes float64
}

// Error lets a plan unwind its job.
func (*Plan) Error() string { return "the job was only planned" }

// PlanOf runs a job up to its memory check, which it leaves out. So it reads only the
// headers of the inputs, and writes nothing. The grid need not exist.
func PlanOf(s Settings, body func(*Rank)) (*Plan, error) {
	grid := s.Grid
	s.Grid = Grid{1, 1}
	err := local.Run(context.Background(), 1, func(ctx context.Context, c comm.Comm) error {
		return Run(ctx, c, s, func(r *Rank) {
			r.Grid, r.planning = grid, true
			body(r)
		})
	})
	if plan, ok := errors.AsType[*Plan](err); ok {
		return plan, nil
	}
	return nil, err
}
