package solvers

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/solvers/internal/call"
)

// Solve returns the x for which a·x = b: the true solution, rounded once, with the certificate
// that the report names. b may have any number of columns.
//
// With [ErrNotConverged] or [ErrIllConditioned] it still returns x and the report, but x is not
// to be trusted. [ErrNotProved] comes with them too. With any other error x is nil.
func Solve(ctx context.Context, a, b mat.Matrix, options ...Option) (x *mat.Dense, report Report, err error) {
	left, errA := call.Operand("A", a)
	right, errB := call.Operand("B", b)
	if err := cmp.Or(errB, errA); err != nil {
		return nil, Report{}, err
	}
	solution, report, err := solveOnce(ctx, left.Local, right.Local, options)
	return asDense(solution), report, err
}

// Factors is a factored matrix, from which any number of goroutines may solve at once.
type Factors struct{ factored factored }

// Factor factors a square matrix, and keeps a copy of it for refinement. A solve
// with the result gives the same bits as [Solve].
func Factor(ctx context.Context, a mat.Matrix, options ...Option) (*Factors, error) {
	left, err := call.Operand("A", a)
	if err != nil {
		return nil, err
	}
	f, err := factorAlone(ctx, left.Local, solve.ManySides, true, options)
	if err != nil {
		return nil, err
	}
	return &Factors{f}, nil
}

// Solve is like the function [Solve]. Its options follow those given to [Factor].
func (f *Factors) Solve(ctx context.Context, b mat.Matrix, options ...Option) (x *mat.Dense, report Report, err error) {
	if f == nil || f.factored.system == nil {
		return nil, Report{}, errNoFactors
	}
	right, err := call.Operand("B", b)
	if err != nil {
		return nil, Report{}, err
	}
	solution, report, err := solveAlone(ctx, f.factored, right.Local, options)
	return asDense(solution), report, err
}
