// Package ozaki multiplies matrices by the Ozaki scheme, which cuts them into slices
// whose products a plain GEMM gets exactly. By default the result has the bits of
// solvers.Multiply. [Slices] and [Tolerance] trade accuracy for time under a proven
// bound, and the bits still depend on no variant, CPU, thread count or release.
// docs/ozaki.md has the definitions.
//
// Any number of goroutines may call at once. Contexts, the environment and errors that
// match solvers.ErrShape are as in package solvers.
package ozaki

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/solvers/internal/call"
)

// Multiply sets c to alpha·a·b + beta·c, each entry rounded once. If beta is 0 it does not
// read c, which may then be an empty Dense, and is sized to fit. c may share storage with
// a or b. After the context's error, c holds unspecified values.
//
// The bound is 0 unless an option drops products of slices. Before alpha and the rounding,
// entry (i, j) of a·b errs by at most the bound, times the largest magnitude in row i of
// a, times the largest in column j of b.
func Multiply(ctx context.Context, alpha float64, a, b mat.Matrix, beta float64, c *mat.Dense, options ...Option) (bound float64, err error) {
	err = run(ctx, options, func(e *engine.Float64) error {
		left, right, result, err := call.ProductOperands(a, b, beta, c)
		if err == nil {
			err = call.Multiply(e, alpha, left, right, beta, result)
		}
		if err == nil {
			bound = e.Options().Accuracy.Bound(left.Cols.Len)
		}
		return err
	})
	return bound, err
}

// Features are seven numbers of a product A·B, from which its fastest variant can be predicted.
type Features struct {
	// Size is the number of columns of A, and Sparsity the share of A's entries that are zero.
	Size     int
	Sparsity float64
	// Largest and Smallest are the extreme magnitudes in A, zeros included.
	Largest, Smallest float64
	// SparseSlices and DenseSlices count those of A, and SlicesOfB all those of B.
	SparseSlices, DenseSlices, SlicesOfB int
}

// FeaturesOf returns the features of a·b, in a few passes over each. No option changes them.
func FeaturesOf(ctx context.Context, a, b mat.Matrix, options ...Option) (features Features, err error) {
	err = run(ctx, options, func(e *engine.Float64) error {
		left, right, err := call.Factors(a, b)
		if err == nil {
			features = Features(dist.Features(e, left, right))
		}
		return err
	})
	return features, err
}
