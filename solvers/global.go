package solvers

import (
	"context"
	"fmt"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// GlobalSum returns, on every rank, the sum of all ranks' x, rounded once. So it
// does not depend on how the vector is cut, or on the order of its entries. All
// ranks call it together. Any error, even [ErrShape], may be the caller's alone, and
// leaves them out of step as described for a [Grid].
func GlobalSum(ctx context.Context, c comm.Comm, x []float64, options ...Option) (float64, error) {
	return reduce(ctx, c, len(x), options, (*accum.Accumulator).Float64, func(sum *accum.Accumulator, from, to int) {
		sum.AddSum(x[from:to])
	})
}

// GlobalDot is like [GlobalSum] for the dot product of two vectors that are cut alike.
func GlobalDot(ctx context.Context, c comm.Comm, x, y []float64, options ...Option) (float64, error) {
	if len(x) != len(y) {
		return 0, fmt.Errorf("%w: rank %d has %d entries of x and %d of y", ErrShape, c.Rank(), len(x), len(y))
	}
	return reduce(ctx, c, len(x), options, (*accum.Accumulator).Float64, products(x, y))
}

// GlobalNorm is like [GlobalSum] for the Euclidean norm. No square overflows or underflows.
func GlobalNorm(ctx context.Context, c comm.Comm, x []float64, options ...Option) (float64, error) {
	return reduce(ctx, c, len(x), options, (*accum.Accumulator).Sqrt, products(x, x))
}

func products(x, y []float64) func(sum *accum.Accumulator, from, to int) {
	return func(sum *accum.Accumulator, from, to int) { sum.AddDot(x[from:to], y[from:to]) }
}

func reduce(ctx context.Context, c comm.Comm, n int, options []Option, round func(*accum.Accumulator) float64,
	add func(sum *accum.Accumulator, from, to int),
) (result float64, err error) {
	err = run(ctx, options, func(e *engine.Float64, _ settings) error {
		result = round(dist.Accumulate(e, collective.NewGroup(c), n, add))
		return nil
	})
	return result, err
}
