package solve_test

import (
	"errors"
	"math"
	"testing"

	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/testkit/oracle"
)

func definite(o solve.Options) solve.Options {
	o.Algorithm = cholesky.Algorithm
	return o
}

func TestDefiniteSystemsHaveTheTrueSolution(t *testing.T) {
	t.Run("real", testDefinite[float64](7))
	t.Run("complex", testDefinite[complex128](3))
}

// testDefinite scales its matrices by powers of two, up to the ends of the range.
func testDefinite[T certify.Double](n int) func(*testing.T) {
	return func(t *testing.T) {
		for i, spread := range []int{0, 30, 450} {
			unscaled, b := oracle.Hermitian[T](oracle.Normal, 1, n, 1), oracle.Draw[T](oracle.Normal, 2, n, 1+i%2)
			a := oracle.Build(n, n, func(i, j int) T {
				return oracle.Scale(oracle.From[T](math.Ldexp(1, spread*(i%3+j%3-2)), 0), unscaled.At(i, j))
			})
			truth := oracle.Solve(a, b)
			for turn, o := range ways {
				got := solveOn(t, some(4*i+turn), oracle.Exact, a, b, definite(o))
				if !checkRounded(t, "definite", got, truth) || got.err != nil || got.Fallback != "" {
					t.Errorf("spread %d, %+v: %+v, %v", spread, o, got.Report, got.err)
				}
			}
			for _, arithmetic := range []oracle.Arithmetic{oracle.Exact, oracle.Ordered} {
				factor, _ := oracle.Potrf(arithmetic, a)
				got := solveOn(t, some(i), arithmetic, a, b, definite(capped(0, solve.Double)))
				if err := oracle.Diff(got.x, oracle.Potrs(arithmetic, factor, b)); err != nil {
					t.Errorf("spread %d, no refinement: %v", spread, err)
				}
			}
		}
	}
}

func TestMatricesThatAreNotDefiniteAreNamed(t *testing.T) {
	b := oracle.Filled(3, 1, 1)
	for turn, o := range append(ways, capped(1, solve.Mixed)) {
		for _, c := range []struct {
			a      oracle.Matrix
			column int
		}{
			{oracle.Rows([]float64{1, 0, 2}, []float64{0, 1, 0}, []float64{2, 0, 1}), 2},
			{oracle.Rows([]float64{1e-300, 1e300, 0}, []float64{1e300, 1e-300, 0}, []float64{0, 0, 1}), 1},
			{oracle.Filled(3, 3, 0), 0},
			{oracle.Filled(3, 3, -1), 0},
		} {
			err := solveOn(t, some(turn), oracle.Exact, c.a, b, definite(o)).err
			if failure, ok := errors.AsType[*cholesky.NotPositiveError](err); !ok || failure.Column != c.column {
				t.Errorf("%v: got %v", c.a.Data, err)
			}
		}
		err := solveOn(t, some(turn), oracle.Exact, oracle.Normal.Matrix(1, 3, 3), b, definite(o)).err
		if !errors.Is(err, cholesky.ErrNotHermitian) {
			t.Errorf("got %v", err)
		}
	}
}
