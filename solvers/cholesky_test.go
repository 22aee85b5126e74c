package solvers_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/solvers"
)

func ExampleCholesky() {
	l, logDet, err := solvers.Cholesky(context.Background(), mat.NewSymDense(2, []float64{4, 2, 2, 10}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(l))
	fmt.Println(logDet)
	// Output:
	// ⎡2  0⎤
	// ⎣1  3⎦
	// 3.58351893845611
}

// The likelihood of a Gaussian process takes a solve and a log-determinant, here from one factorization.
func ExampleFactors_LogDet() {
	ctx := context.Background()
	covariance, y := mat.NewSymDense(2, []float64{4, 2, 2, 10}), mat.NewVecDense(2, []float64{10, 32})
	factors, err := solvers.Factor(ctx, covariance, solvers.PositiveDefinite(true), solvers.Exact)
	if err != nil {
		log.Fatal(err)
	}
	weights, _, errSolve := factors.Solve(ctx, y)
	logDet, sign, errDet := factors.LogDet(ctx)
	fmt.Println(mat.Formatted(weights.T()), logDet, sign, errors.Join(errSolve, errDet))
	// Output: [1  3] 3.58351893845611 1 <nil>
}

func TestCholeskyNamesWhatIsWrong(t *testing.T) {
	_, _, err := solvers.Cholesky(t.Context(), mat.NewDense(2, 2, []float64{4, 2, 3, 10}))
	if !errors.Is(err, solvers.ErrNotSymmetric) {
		t.Errorf("got %v", err)
	}
	_, _, err = solvers.CholeskyComplex(t.Context(), mat.NewCDense(2, 2, []complex128{4, 2i, 2i, 10}))
	if !errors.Is(err, solvers.ErrNotSymmetric) {
		t.Errorf("got %v", err)
	}
	_, _, err = solvers.Cholesky(t.Context(), mat.NewDense(1, 2, nil))
	if !errors.Is(err, solvers.ErrShape) {
		t.Errorf("got %v", err)
	}
	_, err = solvers.Factor(t.Context(), mat.NewDense(2, 2, []float64{1, 2, 2, 1}), solvers.PositiveDefinite(true))
	if failure, ok := errors.AsType[*solvers.NotPositiveDefiniteError](err); !ok || failure.Column != 1 {
		t.Errorf("got %v", err)
	}
}

func TestHermitianMatrixOnAGrid(t *testing.T) {
	const logOf36 = 3.583518938456110001624954716761
	a, l := mat.NewCDense(2, 2, []complex128{4, -2i, 2i, 10}), mat.NewCDense(2, 2, []complex128{2, 0, 1i, 3})
	alone, logDet, err := solvers.CholeskyComplex(t.Context(), a)
	if err != nil || !mat.CEqual(alone, l) || logDet != logOf36 {
		t.Errorf("alone: %v, %v, %v", alone, logDet, err)
	}
	err = local.Run(t.Context(), 4, func(ctx context.Context, c comm.Comm) error {
		grid, err := solvers.NewGrid(c, solvers.Layout{Block: 1})
		if err != nil {
			return err
		}
		defer grid.Free()
		part, _ := grid.NewComplexMatrix(2, 2)
		part.Fill(a.At)
		factors, err := grid.FactorComplex(ctx, part)
		if err != nil {
			return err
		}
		byLU, sign, errLU := factors.LogDet(ctx)
		logDet, err := grid.CholeskyComplex(ctx, part)
		if byLU != logOf36 || sign != 1 || logDet != logOf36 || part.Local().At(0, 0) != l.At(part.Global(0, 0)) {
			t.Errorf("rank %d: %v, %v, %v, %v", c.Rank(), byLU, sign, logDet, part.Local())
		}
		return errors.Join(errLU, err)
	})
	if err != nil {
		t.Error(err)
	}
}
