package solvers

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/solvers/internal/call"
)

// Cholesky returns the lower l for which a = l·lᵀ, and the logarithm of the determinant of a. The errors
// about the values of a are [ErrNotSymmetric] and [*NotPositiveDefiniteError].
func Cholesky(ctx context.Context, a mat.Matrix, options ...Option) (l *mat.TriDense, logDet float64, err error) {
	operand, err := call.Operand("A", a)
	if err != nil {
		return nil, 0, err
	}
	factor, logDet, err := choleskyAlone(ctx, operand.Local, options)
	if err != nil {
		return nil, 0, err
	}
	return mat.NewTriDense(factor.Rows, mat.Lower, factor.Data), logDet, nil
}

// CholeskyComplex is [Cholesky] for a Hermitian matrix, with a = l·lᴴ.
func CholeskyComplex(ctx context.Context, a mat.CMatrix, options ...Option) (l *mat.CDense, logDet float64, err error) {
	operand, err := complexOperand("A", a)
	if err != nil {
		return nil, 0, err
	}
	factor, logDet, err := choleskyAlone(ctx, operand, options)
	if err != nil {
		return nil, 0, err
	}
	return asCDense(factor), logDet, nil
}

// Cholesky is like the function [Cholesky], and gives the same bits. It overwrites a with l,
// and leaves it spoiled if it is not positive definite.
func (g *Grid) Cholesky(ctx context.Context, a *Distributed, options ...Option) (logDet float64, err error) {
	return choleskyOn(ctx, g, a.operand(), options)
}

// CholeskyComplex is [Grid.Cholesky] for a Hermitian matrix.
func (g *Grid) CholeskyComplex(ctx context.Context, a *DistributedComplex, options ...Option) (logDet float64, err error) {
	return choleskyOn(ctx, g, a.operand(), options)
}

// choleskyAlone returns a factor whose rows have no gaps between them.
func choleskyAlone[T certify.Double](ctx context.Context, a view.View[T], options []Option) (l view.View[T], logDet float64, err error) {
	n := a.Rows
	err = run(ctx, options, func(e *engine.Float64, _ settings) (err error) {
		if err := checkSquare(n, a.Cols); err != nil {
			return err
		}
		if err := call.Reserve(n, scalar.Width[T]()*n); err != nil {
			return err
		}
		typed, release := engine.Like[T](e, e.Arithmetic())
		defer release()
		l = view.Dense(view.Make[T](n*n), n, n)
		typed.Copy(l, a)
		logDet, err = choleskyInPlace(typed, dist.Over(dist.Alone(), n, n, cholesky.DefaultBlock(n, 1), l))
		return err
	})
	return l, logDet, err
}

func choleskyOn[T certify.Double](ctx context.Context, g *Grid, a part[T], options []Option) (logDet float64, err error) {
	err = g.run(ctx, options, []shape{a.shape()}, func(e *engine.Float64, _ settings) (err error) {
		if err := checkSquare(a.m.Rows.Len, a.m.Cols.Len); err != nil {
			return err
		}
		typed, release := engine.Like[T](e, e.Arithmetic())
		defer release()
		logDet, err = choleskyInPlace(typed, a.m)
		return err
	})
	return logDet, err
}

func choleskyInPlace[T certify.Double](e engine.Engine[T], a dist.Matrix[T]) (logDet float64, err error) {
	err = cholesky.CheckHermitian(e, a)
	if err != nil {
		return 0, exported(err)
	}
	factors, err := cholesky.FactorsOf(a, cholesky.Factor(e, a, false))
	if err != nil {
		return 0, exported(err)
	}
	cholesky.ClearUpper(a)
	return factors.Determinant().Log, nil
}
