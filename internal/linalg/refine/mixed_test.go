package refine_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

// byMixedRule returns the oracle's x, each column solved alone, and those parts of the report that the rule fixes.
func byMixedRule(arith oracle.Arithmetic, a, b oracle.Matrix, steps int) (x oracle.Matrix, all oracle.Refinement, fellBack bool, condition float64) {
	mixed := oracle.NewMixed(a)
	lu, pivots := arith.Getrf(a)
	columns := make([]oracle.Matrix, b.Cols)
	all.Converged = true
	for j := range columns {
		solution, one, fallsBack := mixed.Solve(b.ColRange(j, j+1), steps)
		if columns[j] = solution; fallsBack {
			refined, outcomes := arith.Refine(a, lu, pivots, b.ColRange(j, j+1), steps)
			columns[j], one, fellBack = refined, outcomes[0], true
		}
		all = oracle.Refinement{Steps: max(all.Steps, one.Steps), Converged: all.Converged && one.Converged}
	}
	return oracle.Build(b.Rows, b.Cols, func(i, j int) float64 { return columns[j].At(i, 0) }), all, fellBack, mixed.Condition
}

// solveMixedEverywhere is solveEverywhere in mixed precision.
func solveMixedEverywhere(t *testing.T, arith oracle.Arithmetic, a, b oracle.Matrix, steps int) (first outcome, want oracle.Matrix) {
	t.Helper()
	want, refinement, fellBack, condition := byMixedRule(arith, a, b, steps)
	var once sync.Once
	for _, setup := range disttest.Setups {
		setup.Run(t, arith, func(r disttest.Rank) error {
			var got outcome
			var system refine.Solver
			matrix, x := r.Deal(a), r.Deal(b)
			if system, got.err = refine.Mixed.Factor(r.Engine, matrix); got.err == nil {
				got.report, got.err = system.Solve(r.Engine, r.Deal(b), x, steps)
			}
			once.Do(func() { first = got })
			switch report := got.report; {
			case !reflect.DeepEqual(got, first):
				return fmt.Errorf("%+v here, but %+v before", got, first)
			case report == refine.Report{}:
				return nil
			case report.Steps != refinement.Steps, report.Converged != refinement.Converged,
				(report.Fallback != "") != fellBack, !fellBack && report.Condition != condition:
				return fmt.Errorf("%+v, want %+v, fallback %v, condition %v", report, refinement, fellBack, condition)
			}
			return errors.Join(disttest.Diff("x", x, want), disttest.Diff("a", matrix, a))
		})
	}
	return first, want
}

func exactSolution(a, b oracle.Matrix) oracle.Matrix {
	lu, pivots := oracle.Exact.Getrf(a)
	x, _ := oracle.Exact.Refine(a, lu, pivots, b, refine.DefaultSteps)
	return x
}

func timesPowers(m oracle.Matrix, exponent func(i, j int) int) oracle.Matrix {
	return oracle.Build(m.Rows, m.Cols, func(i, j int) float64 { return math.Ldexp(m.At(i, j), exponent(i, j)) })
}

func TestMixedFollowsTheRule(t *testing.T) {
	for i, family := range oracle.Families {
		t.Run(family.Name, func(t *testing.T) {
			arith := disttest.Arithmetics[i%2]
			solveMixedEverywhere(t, arith, family.Matrix(1, 13, 13), family.Matrix(2, 13, 3), refine.DefaultSteps)
			solveMixedEverywhere(t, arith, family.Matrix(3, 9, 9), family.Matrix(4, 9, 1), i%3)
		})
	}
}

func TestMixedReachesTheExactSolve(t *testing.T) {
	const n = 22
	a, b := oracle.Normal.Matrix(1, n, n), oracle.Normal.Matrix(2, n, 1)
	graded := timesPowers(b, func(i, _ int) int { return -i * 3 / 2 })
	byRow := func(i, _ int) int { return 40*i - 700 }
	for name, c := range map[string]struct{ a, b oracle.Matrix }{
		"normal":           {a, b},
		"many columns":     {a.Sub(0, 0, 5, 5), oracle.Normal.Matrix(3, 5, 35)},
		"small components": {a, oracle.Exact.Gemm(1, a, graded, 0, b)},
		"wild rows":        {timesPowers(a, byRow), timesPowers(b, byRow)},
		"wild columns":     {timesPowers(a, func(_, j int) int { return -30 * j }), b},
		"huge":             {timesPowers(a, func(int, int) int { return 1000 }), timesPowers(b, func(int, int) int { return 1010 })},
		"exact at once":    {rows([]float64{0, 1}, []float64{2, 0}), rows([]float64{3, 0}, []float64{0, 0})},
	} {
		got, x := solveMixedEverywhere(t, oracle.Ordered, c.a, c.b, refine.DefaultSteps)
		err, r := errors.Join(got.err, oracle.Diff(x, exactSolution(c.a, c.b))), got.report
		if err != nil || r.Fallback != "" || !r.Converged || r.BackwardError > 0x1p-53 || r.ForwardError > 0x1p-52 {
			t.Errorf("%s: %+v: %v", name, r, err)
		}
	}
}

// growing is Wilkinson's matrix with an irregular last column, so that float32 loses a bit at each step.
func growing(n int) oracle.Matrix {
	return oracle.Build(n, n, func(i, j int) float64 {
		switch {
		case j == n-1:
			return 1 + 1/float64(i+3)
		case j == i:
			return 1
		case j < i:
			return -1
		}
		return 0
	})
}

func TestMixedFallsBack(t *testing.T) {
	near := func(gap float64) oracle.Matrix { return rows([]float64{1, 1}, []float64{1, 1 + gap}) }
	a, b := oracle.Normal.Matrix(1, 7, 7), oracle.Normal.Matrix(2, 7, 5)
	withZeros := oracle.Build(7, 5, func(i, j int) float64 { return []oracle.Matrix{b, a}[j%2].At(i, j) })
	for _, c := range []struct {
		a, b   oracle.Matrix
		reason string
	}{
		{near(0x1p-30), column(1, 3), "pivot is zero"},
		{oracle.Build(8, 8, func(i, j int) float64 { return 1 / float64(i+j+1) }), oracle.Filled(8, 1, 1), "condition"},
		{a, timesPowers(b, func(_, j int) int { return -250 * j }), "underflow"},
		{rows([]float64{1, 0}, []float64{0, 0x3p-100}), column(0x1p-800+0x1p-840, 0x5p-1074), "underflow"},
		{rows([]float64{1, 0}, []float64{0, 0x3p-100}), column(0x1p-800+0x1p-840, -0x5p-1074), "underflow"},
		{
			rows([]float64{1, 0, 0}, []float64{0, 0x3p-100, 0}, []float64{0x1p-250, 0, 1}),
			column(0x1p-800+0x1p-840, 0x5p-1074, 0x1p-800), "underflow",
		},
		{a, withZeros, "settle"},
		{rows([]float64{3, 0}, []float64{0x1p-200, 1}), column(1, 0), "settle"},
	} {
		got, x := solveMixedEverywhere(t, oracle.Exact, c.a, c.b, refine.DefaultSteps)
		if err := errors.Join(got.err, oracle.Diff(x, exactSolution(c.a, c.b))); err != nil || !strings.Contains(got.report.Fallback, c.reason) {
			t.Errorf("want a fallback for %q, got %+v: %v", c.reason, got.report, err)
		}
	}
}

// Pivot growth hides from the float32 estimate that this matrix is singular, and b = 0 never fails to converge.
func TestProbeExposesASingularMatrix(t *testing.T) {
	const n = 22
	a := oracle.Rounded(growing(n))
	for i := range n {
		a.Set(i, n-2, float64(float32(1.5+0.4/float64(i*i%7+1))))
		a.Set(i, n-3, (a.At(i, n-2)+a.At(i, n-1))/2)
	}
	got, _ := solveMixedEverywhere(t, oracle.Exact, a, oracle.Filled(n, 1, 0), refine.DefaultSteps)
	if estimate := oracle.NewMixed(a).Condition; estimate > 1e4 || !strings.Contains(got.report.Fallback, "slowly") {
		t.Errorf("the float32 estimate is %g, and the outcome %+v", estimate, got)
	}
}

func TestMixedKeepsTheVerdictsOfDouble(t *testing.T) {
	singular := rows([]float64{1, 2, 3}, []float64{4, 5, 6}, []float64{7, 8, 9})
	for _, c := range [][2]oracle.Matrix{
		{singular, column(1, 0, 0)},
		{singular, column(6, 15, 24)},
		{rows([]float64{1, 0}, []float64{2, 0}), column(1, 1)},
		{rows([]float64{1, 2}, []float64{0, 0}), column(1, 1)},
		{column(math.NaN()), column(1)},
		{column(1), column(math.Inf(1))},
		{column(1e-200), column(1e200)},
	} {
		for _, steps := range []int{0, refine.DefaultSteps} {
			want, _ := solveEverywhere(t, oracle.Exact, c[0], c[1], steps)
			if got, _ := solveMixedEverywhere(t, oracle.Exact, c[0], c[1], steps); got.err == nil || !reflect.DeepEqual(got.err, want.err) {
				t.Errorf("%v: got %v, want %v", c[0].Data, got.err, want.err)
			}
		}
	}
}

func TestMixedReportsOnAnUnrefinedSolution(t *testing.T) {
	const n = 12
	a, b, inf := growing(n), oracle.Normal.Matrix(1, n, 1), math.Inf(1)
	got, x := solveMixedEverywhere(t, oracle.Exact, a, b, 0)
	best := exactSolution(a, b)
	double, _ := solveEverywhere(t, oracle.Exact, a, b, 0)
	difference := oracle.Build(n, 1, func(i, _ int) float64 { return x.At(i, 0) - best.At(i, 0) })
	residual := oracle.Exact.Gemm(-1, a, x, 1, b)
	checkClose(t, "backward error", got.report.BackwardError, norm(residual, inf)/(norm(a, inf)*norm(x, inf)+norm(b, inf)), 1+1e-6)
	checkClose(t, "forward error", got.report.ForwardError, norm(difference, inf)/norm(x, inf), 1.01)
	checkClose(t, "pivot growth", got.report.PivotGrowth, double.report.PivotGrowth, 1.01)
	checkClose(t, "condition", got.report.Condition, double.report.Condition, 1.01)
}
