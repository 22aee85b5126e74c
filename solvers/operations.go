package solvers

import (
	"fmt"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/solvers/internal/call"
)

// These serve one process and many alike: a process alone is a grid of one rank.

type matrix = dist.Matrix[float64]

func factor(e *engine.Float64, s settings, a matrix) (refine.Solver, error) {
	if a.Rows.Len != a.Cols.Len {
		return nil, fmt.Errorf("%w: A is %s, not square", ErrShape, call.ShapeOf(a))
	}
	cols := a.Local.Cols
	if s.precision == Mixed {
		cols += cols / 2 // A fallback holds factors of both types.
	}
	if err := call.Reserve(a.Local.Rows, cols); err != nil {
		return nil, err
	}
	system, err := refine.Precision(s.precision).Factor(e, a)
	return system, exported(err)
}

func checkRightSide(order int, b matrix) error {
	if b.Rows.Len != order {
		return fmt.Errorf("%w: A has %d rows, but B is %s", ErrShape, order, call.ShapeOf(b))
	}
	return call.Reserve(b.Local.Rows, 2*b.Local.Cols)
}

func solve(e *engine.Float64, s settings, system refine.Solver, b matrix) (matrix, Report, error) {
	x := b.Like()
	report, err := system.Solve(e, b, x, s.steps)
	return x, Report(report), exported(err)
}
