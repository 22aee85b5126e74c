package solve_test

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

// The rows of these decay past the grid of the first residuals, and so do some of the solutions.
func TestGradedSystems(t *testing.T) {
	t.Run("real", testGraded[float64](0, []int{0, 1, 2}))
	t.Run("complex", testGraded[complex128](0.25, []int{0}))
}

func testGraded[T certify.Double](twist float64, turns []int) func(*testing.T) {
	return func(t *testing.T) {
		t.Parallel()
		const n = 33
		a := oracle.Build(n, n, func(i, j int) T {
			size := math.Ldexp(1+float64((i+j)%3)/4, -6*max(i-j, j-i))
			return oracle.From[T](size, size*twist*float64(i-j))
		})
		b := oracle.Draw[T](oracle.Normal, 1, n, 3)
		for i := range n {
			b.Set(i, 1, 0)
			b.Set(i, 2, a.At(i, 5))
		}
		b.Set(0, 1, 1)
		truth := oracle.Solve(a, b)
		definite := with(func(o *solve.Options) { o.Algorithm, o.Precision = cholesky.Algorithm, solve.Mixed })
		for _, turn := range turns {
			got := solveOn(t, disttest.Setups, oracle.Exact, a, b, []solve.Options{definite, mixed, byDefault}[turn])
			if !checkRounded(t, "graded", got, truth) || got.err != nil || got.BackwardError > 0x1p-53 || got.BackwardError < 0x1p-64 {
				t.Errorf("%+v: %v", got.Report, got.err)
			}
		}
	}
}

// These residuals lie below what the grid loses.
func TestGradedSystemsReportTinyResiduals(t *testing.T) {
	t.Parallel()
	const n = 33
	a := oracle.Build(n, n, func(i, j int) float64 { return math.Ldexp(1+float64((i+j)%3)/3, -7*max(i-j, j-i)) })
	column := oracle.Build(n, 1, func(i, _ int) float64 { return a.At(i, 5) })
	if got := solveOn(t, disttest.Setups, oracle.Exact, a, column, byDefault); got.BackwardError != 0 || got.ForwardError != 0 {
		t.Errorf("an exact x: %+v", got.Report)
	}
	a = oracle.Build(n, n, func(i, j int) float64 { return map[int]float64{0: 1, 1: 0x1p-200, 2: 0x1p-200}[(j-i+n)%n] })
	ones := oracle.Build(n, 1, func(_, _ int) float64 { return 1 })
	if got := solveOn(t, disttest.Setups, oracle.Exact, a, ones, byDefault); math.Abs(got.BackwardError*0x1p200-1) > 0x1p-20 {
		t.Errorf("an x that errs by 2^-199: %+v", got.Report)
	}
}
