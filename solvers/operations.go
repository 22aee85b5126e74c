package solvers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/solvers/internal/call"
)

// These serve real and complex systems alike.

type matrix = dist.Matrix[float64]

// factored is what all kinds of factors hold.
type factored struct {
	system  *solve.System
	order   int
	options []Option
}

var errNoFactors = errors.New("the factors are not from a successful Factor")

func checkSquare(rows, cols int) error {
	if rows != cols {
		return fmt.Errorf("%w: A is %d×%d, not square", ErrShape, rows, cols)
	}
	return nil
}

func checkRightSide(order, rows, cols int) error {
	if rows != order {
		return fmt.Errorf("%w: A has %d rows, but B is %d×%d", ErrShape, order, rows, cols)
	}
	return nil
}

func solveOnce[T certify.Double](ctx context.Context, a, b view.View[T], options []Option) (x view.View[T], report Report, err error) {
	if err := checkRightSide(a.Rows, b.Rows, b.Cols); err != nil {
		return x, report, err
	}
	f, err := factorAlone(ctx, a, b.Cols, false, options)
	if err != nil {
		return x, report, err
	}
	defer f.system.Close()
	return solveAlone(ctx, f, b, nil)
}

func factorAlone[T certify.Double](ctx context.Context, a view.View[T], sides int, outlives bool, options []Option) (factored, error) {
	f := factored{order: a.Rows, options: slices.Clone(options)}
	if err := checkSquare(a.Rows, a.Cols); err != nil {
		return f, err
	}
	err := run(ctx, options, func(e *engine.Float64, s settings) (err error) {
		f.system, err = solve.FactorAlone(e, a, sides, outlives, s.Options)
		return exported(err)
	})
	return f, err
}

// solveAlone returns an empty x if there is no solution.
func solveAlone[T certify.Double](ctx context.Context, f factored, b view.View[T], options []Option) (view.View[T], Report, error) {
	err := cmp.Or(checkRightSide(f.order, b.Rows, b.Cols), call.Reserve(b.Rows, scalar.Width[T]()*b.Cols))
	if err != nil {
		return view.View[T]{}, Report{}, err
	}
	x := view.New[T](b.Rows, b.Cols)
	var report solve.Report
	err = run(ctx, slices.Concat(f.options, options), func(e *engine.Float64, s settings) (err error) {
		report, err = solve.WithAlone(e, f.system, b, x, s.Goal)
		return exported(err)
	})
	if !solve.HasSolution(err) {
		return view.View[T]{}, Report{}, err
	}
	return x, reportOf(report), err
}

func factorOn[T certify.Double](ctx context.Context, g *Grid, a part[T], sides int, options []Option) (factored, error) {
	f := factored{order: a.m.Rows.Len, options: slices.Clone(options)}
	err := g.run(ctx, options, []shape{a.shape()}, func(e *engine.Float64, s settings) (err error) {
		if err := checkSquare(a.m.Rows.Len, a.m.Cols.Len); err != nil {
			return err
		}
		// The right-hand sides choose the first factors, and ranks that differ in them must not part ways before that is found.
		f.system, err = solve.Factor(e, a.m, collective.Max(g.grid.All, sides), s.Options)
		return exported(err)
	})
	return f, err
}

// solveOn returns an x with no grid if there is no solution.
func solveOn[T certify.Double](ctx context.Context, g *Grid, f factored, b part[T], options []Option) (x part[T], report Report, err error) {
	err = g.run(ctx, slices.Concat(f.options, options), []shape{b.shape()}, func(e *engine.Float64, s settings) error {
		if err := checkRightSide(f.order, b.m.Rows.Len, b.m.Cols.Len); err != nil {
			return err
		}
		dist.Reserve(g.grid, "the solution", 8*float64(scalar.Width[T]())*float64(b.m.Local.Rows)*float64(b.m.Local.Cols))
		solution := b.m.Like()
		own, err := solve.With(e, f.system, b.m, solution, s.Goal)
		if solve.HasSolution(err) {
			x, report = part[T]{g, solution}, reportOf(own)
		}
		return exported(err)
	})
	if x.grid == nil && solve.HasSolution(err) {
		// The transport has passed on another rank's verdict, which must promise no solution here.
		err = errors.New(err.Error())
	}
	return x, report, err
}
