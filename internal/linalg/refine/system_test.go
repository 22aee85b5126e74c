package refine_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

type outcome struct {
	report refine.Report
	err    error
}

// solveEverywhere checks that every rank of every setup has the oracle's x and one and the same outcome.
func solveEverywhere(t *testing.T, arith oracle.Arithmetic, a, b oracle.Matrix, steps int) (outcome, oracle.Matrix) {
	t.Helper()
	lu, pivots := arith.Getrf(a)
	want, refinements := arith.Refine(a, lu, pivots, b, steps)
	wantSteps, wantConverged := 0, true
	for _, r := range refinements {
		wantSteps, wantConverged = max(wantSteps, r.Steps), wantConverged && r.Converged
	}
	var first outcome
	var once sync.Once
	for _, setup := range disttest.Setups {
		setup.Run(t, arith, func(r disttest.Rank) error {
			var got outcome
			var system *refine.System
			matrix, x := r.Deal(a), r.Deal(b)
			if system, got.err = refine.Factor(r.Engine, matrix); got.err == nil {
				got.report, got.err = system.Solve(r.Engine, r.Deal(b), x, steps)
			}
			if once.Do(func() { first = got }); !reflect.DeepEqual(got, first) {
				return fmt.Errorf("%+v here, but %+v before", got, first)
			}
			if got.report == (refine.Report{}) {
				return nil
			}
			if got.report.Steps != wantSteps || got.report.Converged != wantConverged {
				return fmt.Errorf("%+v, want %+v", got.report, refinements)
			}
			return errors.Join(disttest.Diff("x", x, want), disttest.Diff("a", matrix, a))
		})
	}
	return first, want
}

func rows(values ...[]float64) oracle.Matrix {
	return oracle.Build(len(values), len(values[0]), func(i, j int) float64 { return values[i][j] })
}

func column(values ...float64) oracle.Matrix { return oracle.Clone(rows(values).T()) }

func TestSolveFollowsTheRule(t *testing.T) {
	disttest.EachCase(t, func(t *testing.T, family oracle.Family, arith oracle.Arithmetic) {
		solveEverywhere(t, arith, family.Matrix(1, 14, 14), family.Matrix(2, 14, 6), refine.DefaultSteps)
		solveEverywhere(t, arith, family.Matrix(3, 23, 23), family.Matrix(4, 23, 1), 0)
	})
}

func TestSmallSystemsFromTheField(t *testing.T) {
	const s = 0x1p-1030
	for name, c := range map[string]struct{ a, b, x oracle.Matrix }{
		"tiny pivot":         {rows([]float64{0, s}, []float64{s, 0}), column(s, 2*s), column(2, 1)},
		"ranks with no rows": {column(2), column(6), column(3)},
		"swap between ranks": {rows([]float64{0, 1}, []float64{2, 0}), column(3, 4), column(2, 3)},
	} {
		for _, arith := range disttest.Arithmetics {
			got, x := solveEverywhere(t, arith, c.a, c.b, refine.DefaultSteps)
			if err := errors.Join(got.err, oracle.Diff(x, c.x)); err != nil || got.report.BackwardError != 0 {
				t.Errorf("%s: %+v: %v", name, got.report, err)
			}
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	square := oracle.Normal.Matrix(1, 12, 12)
	holed, infinite, ones := oracle.Clone(square), oracle.Clone(square), oracle.Filled(12, 1, 1)
	holed.ColRange(7, 8).Clear()
	infinite.Set(9, 2, math.NaN())
	infinite.Set(5, 11, math.Inf(-1))
	for _, arith := range disttest.Arithmetics {
		for _, c := range []struct {
			a, b oracle.Matrix
			want error
		}{
			{holed, ones, &refine.ZeroPivotError{Column: 7}},
			{infinite, ones, &refine.NotFiniteError{Matrix: "A", Row: 5, Col: 11}},
			{square, infinite, &refine.NotFiniteError{Matrix: "B", Row: 5, Col: 11}},
		} {
			if got, _ := solveEverywhere(t, arith, c.a, c.b, 1); !reflect.DeepEqual(got.err, c.want) {
				t.Errorf("got %v, want %v", got.err, c.want)
			}
		}
	}
}

func TestUntrustedSolutions(t *testing.T) {
	singular := rows([]float64{1, 2, 3}, []float64{4, 5, 6}, []float64{7, 8, 9})
	for _, arith := range disttest.Arithmetics {
		for _, steps := range []int{0, refine.DefaultSteps} {
			for _, b := range []oracle.Matrix{column(1, 0, 0), column(1, 1, 1)} {
				got, _ := solveEverywhere(t, arith, singular, b, steps)
				if _, zero := errors.AsType[*refine.ZeroPivotError](got.err); !zero && !errors.Is(got.err, refine.ErrIllConditioned) {
					t.Errorf("a singular matrix gave %+v", got)
				}
			}
			if got, _ := solveEverywhere(t, arith, column(1e-300), column(1e300), steps); !errors.Is(got.err, refine.ErrNotConverged) {
				t.Errorf("an overflow gave %+v", got)
			}
		}
	}
}

// Wilkinson's matrix is well conditioned, but its pivots double at each step.
func TestPivotGrowthAndTheCapOnSteps(t *testing.T) {
	const n = 40
	a := oracle.Build(n, n, func(i, j int) float64 {
		switch {
		case j == i || j == n-1:
			return 1
		case j < i:
			return -1
		}
		return 0
	})
	b := oracle.Normal.Matrix(1, n, 1)
	unrefined, x := solveEverywhere(t, oracle.Exact, a, b, 0)
	refined, best := solveEverywhere(t, oracle.Exact, a, b, refine.DefaultSteps)
	if unrefined.err != nil || refined.err != nil || unrefined.report.PivotGrowth != 1<<(n-1) || refined.report.BackwardError > 0x1p-53 {
		t.Fatalf("unrefined %+v, refined %+v", unrefined, refined)
	}
	residual := oracle.Exact.Gemm(-1, a, x, 1, b)
	difference := oracle.Build(n, 1, func(i, _ int) float64 { return x.At(i, 0) - best.At(i, 0) })
	inf := math.Inf(1)
	checkClose(t, "backward error", unrefined.report.BackwardError, norm(residual, inf)/(norm(a, inf)*norm(x, inf)+norm(b, inf)), 1+1e-6)
	checkClose(t, "forward error", unrefined.report.ForwardError, norm(difference, inf)/norm(x, inf), 1.01)
}

func dense(m oracle.Matrix) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, oracle.Clone(m).Data) }

func norm(m oracle.Matrix, kind float64) float64 { return mat.Norm(dense(m), kind) }

func checkClose(t *testing.T, name string, got, want, factor float64) {
	t.Helper()
	if !(got <= want*factor && got >= want/factor) {
		t.Errorf("%s is %g, want %g", name, got, want)
	}
}

func TestConditionIgnoresScaling(t *testing.T) {
	const n = 24
	// Its rows and columns are scaled already, and its dominant diagonal makes pivoting harmless.
	a := oracle.Build(n, n, func(i, j int) float64 { return math.Pow(0.9, math.Abs(float64(i-j))) })
	var inverse mat.Dense
	if err := inverse.Inverse(dense(a)); err != nil {
		t.Fatal(err)
	}
	want := norm(a, 1) * mat.Norm(&inverse, 1)
	for _, rowStep := range []int{0, -3, -40} {
		for _, overall := range []int{0, 900} {
			scaled := oracle.Build(n, n, func(i, j int) float64 { return math.Ldexp(a.At(i, j), overall+rowStep*i) })
			got, _ := solveEverywhere(t, oracle.Exact, scaled, oracle.Clone(scaled.ColRange(0, 1)), 0)
			if got.err != nil {
				t.Fatal(got.err)
			}
			checkClose(t, "condition", got.report.Condition, want, 1.5)
		}
	}
	for _, tiny := range []float64{0x1p-100, 0x1p-1000} {
		columns := rows([]float64{0x1p60, tiny}, []float64{0x1p60, -tiny})
		got, _ := solveEverywhere(t, oracle.Exact, columns, column(1, 1), 0)
		checkClose(t, "condition with a tiny column", got.report.Condition, 2, 1.01)
	}
}
