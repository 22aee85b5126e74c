package lu_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestOtherTypesFollowTheFormulas(t *testing.T) {
	t.Run("float32", testType[float32](23))
	t.Run("complex64", testType[complex64](14))
	t.Run("complex128", testType[complex128](14))
}

// testType checks LU, its solve and a product of order n, for each family on a third of the setups.
func testType[T view.Number](n int) func(*testing.T) {
	return func(t *testing.T) {
		t.Parallel()
		for i, family := range oracle.FamiliesOf[T]() {
			a, b := oracle.Draw[T](family, 1, n, n), oracle.Draw[T](family, 2, n, 1+i%2*9)
			alpha, beta := oracle.Scalars[T]()[1+i%5], oracle.Scalars[T]()[i%6]
			for _, arith := range disttest.Arithmetics {
				wantLU, wantPivots := oracle.Getrf(arith, a)
				wantX, wantC := oracle.Getrs(arith, wantLU, wantPivots, b), oracle.Gemm(arith, alpha, a, b, beta, b)
				for s := i % 3; s < len(disttest.Setups); s += 3 {
					disttest.Setups[s].Run(t, arith, func(r disttest.Rank) error {
						e := engine.New[T](r.Engine.Options())
						defer e.Close()
						factors, x, c := disttest.Deal(r, a), disttest.Deal(r, b), disttest.Deal(r, b)
						dist.Multiply(e, alpha, factors, x, beta, c)
						pivots, _ := lu.Factor(e, factors)
						if !slices.Equal(pivots, wantPivots) {
							return fmt.Errorf("%s: pivots %v, want %v", family.Name, pivots, wantPivots)
						}
						lu.Solve(e, factors, pivots, x)
						return errors.Join(disttest.Diff(family.Name+" product", c, wantC),
							disttest.Diff(family.Name+" LU", factors, wantLU), disttest.Diff(family.Name+" x", x, wantX))
					})
				}
			}
		}
	}
}
