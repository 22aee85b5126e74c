package solve_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

type outcome[T certify.Double] struct {
	solve.Report
	err error
	x   view.View[T]
}

// solveOn checks that every rank of every setup has one and the same outcome, and that A is left as it was.
func solveOn[T certify.Double](t *testing.T, setups []disttest.Setup, arithmetic oracle.Arithmetic, a, b view.View[T], o solve.Options) (first outcome[T]) {
	t.Helper()
	var once sync.Once
	for _, setup := range setups {
		setup.Run(t, arithmetic, func(r disttest.Rank) error {
			var got outcome[T]
			matrix, x := disttest.Deal(r, a), disttest.Deal(r, b)
			got.Report, got.err = solve.Once(r.Engine, matrix, x, x, o)
			got.x = oracle.Rows(dist.Columns(x, x.Cols.All())...).T()
			once.Do(func() { first = got })
			if got.Report != first.Report || fmt.Sprint(got.err) != fmt.Sprint(first.err) {
				return fmt.Errorf("%+v, %s here, but %+v, %s before", got.Report, fmt.Sprint(got.err), first.Report, fmt.Sprint(first.err))
			}
			return errors.Join(disttest.Diff("x", x, first.x), disttest.Diff("a", matrix, a))
		})
	}
	return first
}

var alone = disttest.Setups[:1]

// some returns the lone rank, and one other setup in turn.
func some(turn int) []disttest.Setup {
	return []disttest.Setup{alone[0], disttest.Setups[1+turn%(len(disttest.Setups)-1)]}
}

func with(change func(*solve.Options)) solve.Options {
	o := solve.Defaults()
	change(&o)
	return o
}

var (
	byDefault = solve.Defaults()
	mixed     = with(func(o *solve.Options) { o.Precision = solve.Mixed })
	exact     = with(func(o *solve.Options) { o.ArithmeticGiven = true })
	proving   = with(func(o *solve.Options) { o.Prove = true })
	ways      = []solve.Options{byDefault, mixed, exact, proving}
)

func capped(steps int, precision solve.Precision) solve.Options {
	return solve.Options{Goal: solve.Goal{Steps: steps}, Precision: precision}
}

// checkRounded reports whether the solve gave a certificate, which must then be right.
func checkRounded[T certify.Double](t *testing.T, name string, got outcome[T], truth oracle.Solution) bool {
	t.Helper()
	if got.Certificate == solve.None {
		if got.err == nil {
			t.Errorf("%s: no certificate, and no error", name)
		}
		return false
	}
	if truth == nil {
		t.Fatalf("%s: a singular matrix gave %+v", name, got.Report)
	}
	if err := oracle.Diff(got.x, oracle.RoundSolution[T](truth)); err != nil || !got.Rounded {
		t.Errorf("%s: %+v: %v", name, got.Report, err)
	}
	if x, ok := any(got.x).(oracle.Matrix); ok && truth.ErrorOf(x) > got.ForwardError {
		t.Errorf("%s: the error %g exceeds its bound %g", name, truth.ErrorOf(x), got.ForwardError)
	}
	return true
}

func TestCertifiedSolutionsAreTheTrueOnes(t *testing.T) {
	t.Run("real", testFamilies[float64](7))
	t.Run("complex", testFamilies[complex128](3))
}

func testFamilies[T certify.Double](n int) func(*testing.T) {
	return func(t *testing.T) {
		t.Parallel()
		certified, turn := 0, 0
		for i, family := range oracle.Families {
			if family.Name == oracle.Specials.Name {
				continue
			}
			a, b := oracle.Draw[T](family, 1, n, n), oracle.Draw[T](family, 2, n, []int{1, 2, 9}[i%3])
			truth := oracle.Solve(a, b)
			for _, o := range ways {
				turn++
				if checkRounded(t, family.Name, solveOn(t, some(turn+i), oracle.Exact, a, b, o), truth) {
					certified++
				}
			}
		}
		if certified < turn*3/4 {
			t.Errorf("only %d of %d were certified", certified, turn)
		}
	}
}

type vector = []float64

func TestHardSystemsAreCertified(t *testing.T) {
	const s, huge = 0x1p-1030, 1e308
	column, rows := oracle.Column[float64], oracle.Rows[float64]
	for name, c := range map[string]struct{ a, b oracle.Matrix }{
		"near overflow":      {rows(vector{huge, huge}, vector{-huge, huge}), column(huge, 0)},
		"a row of huge ones": {rows(vector{2, 1e20, 1e20}, vector{1, 1, 2}, vector{1, 3, 1}), column(2e20, 4, 5)},
		"tiny pivots":        {rows(vector{0, s}, vector{s, 0}), column(s, 2*s)},
		"columns far apart":  {rows(vector{0x1p1000, 0x3p-1000}, vector{0x1p1000, -0x3p-1000}), column(1, 0.3)},
		"ranks with no rows": {column(3), column(1)},
		"a subnormal x":      {rows(vector{3, 1}, vector{1, 7}), column(0x5p-1074, 0x1p-1060)},
		"an x that vanishes": {column(1e300), column(-1e-300)},
		"b is zero":          {rows(vector{3, 1}, vector{1, 7}), column(0, 0)},
		"zeros among thirds": {rows(vector{3, 6, 9}, vector{6, -3, 12}, vector{9, 3, -6}), column(1, 2, 3)},
		"a tie":              {rows(vector{1, 1, 0}, vector{1, -1, 0}, vector{0.3, 0.7, 3}), column(1, 1+0x1p-52, 1)},
		"almost a tie":       {rows(vector{1, 1, 0x1p-900}, vector{1, -1, 0}, vector{0, 0, -3}), column(1, 1+0x1p-52, 1)},
	} {
		for turn, o := range ways {
			got := solveOn(t, some(turn+len(name)), oracle.Exact, c.a, c.b, o)
			if !checkRounded(t, name, got, oracle.Solve(c.a, c.b)) || got.err != nil || got.Ties > 0 || o.Prove != (got.Certificate == solve.Proof) {
				t.Errorf("%s: %+v: %v", name, got.Report, got.err)
			}
		}
	}
}

// No block of the matrix fixes this tie, since the other components are thirds.
func TestAnAssumedTieIsCountedAndIsNoProof(t *testing.T) {
	a, b := oracle.Rows(vector{2, 3, 3}, vector{0, 3, 0}, vector{0, 0, 3}), oracle.Column(2, -1, 1-0x1p-52)
	got := solveOn(t, some(4), oracle.Exact, a, b, byDefault)
	if !checkRounded(t, "probes", got, oracle.Solve(a, b)) || got.Ties != 1 || got.err != nil {
		t.Errorf("%+v: %v", got.Report, got.err)
	}
	got = solveOn(t, alone, oracle.Exact, a, b, proving)
	if got.Certificate != solve.Probes || !errors.Is(got.err, solve.ErrNotProved) {
		t.Errorf("%+v: %v", got.Report, got.err)
	}
}

func TestZerosOfABlockAreFoundEarly(t *testing.T) {
	const n = 12
	a, b := oracle.Draw[complex128](oracle.Normal, 1, n, n), oracle.Draw[complex128](oracle.Normal, 2, n, 1)
	a.Sub(n/2, 0, n/2, n/2).Clear()
	b.RowRange(n/2, n).Clear()
	a.Set(n-1, n-1, 1e-9i) // The block's rows then need pivots from above.
	a.Set(0, n-1, 1)
	got := solveOn(t, some(5), oracle.Exact, a, b, mixed)
	if !checkRounded(t, "block", got, oracle.Solve(a, b)) || got.Steps > 8 || got.Fallback != "" {
		t.Errorf("%+v", got.Report)
	}
}

func TestAProofMovesOnToExactFactors(t *testing.T) {
	const n = 40
	a, b := oracle.Normal.Matrix(1, n, n), oracle.Filled(n, 1, 1)
	for _, want := range []string{"double ordered", "double exact"} {
		got := solveOn(t, some(len(want)), oracle.Exact, a, b, proving)
		if !checkRounded(t, want, got, oracle.Solve(a, b)) || got.Certificate != solve.Proof || got.Factors != want {
			t.Errorf("want %s factors, and got %+v: %v", want, got.Report, got.err)
		}
		for j := range n {
			a.Set(0, j, a.At(1, j)+1e-11*a.At(0, j))
		}
	}
}

func TestGrowthMovesOnToBetterFactors(t *testing.T) {
	a, b := oracle.Wilkinson(110), oracle.Build(110, 1, func(i, _ int) float64 { return float64(i+1) / 10 })
	got := solveOn(t, alone, oracle.Exact, a, b, mixed)
	if !checkRounded(t, "Wilkinson", got, oracle.Solve(a, b)) || got.Fallback == "" || got.PivotGrowth != 0x1p109 {
		t.Errorf("%+v: %v", got.Report, got.err)
	}
}

func TestNothingIsClaimedOfSingularSystems(t *testing.T) {
	hidden := oracle.Rows(vector{4, 0, 0, -4, -4}, vector{-1, -7, 5, -1, -1}, vector{3, -1, 1, -3, -5}, vector{0, -6, 4, -2, 0}, vector{-2, 3, -2, 3, 4})
	for turn, o := range append(ways, capped(0, solve.Auto), capped(5, solve.Mixed)) {
		for _, b := range []oracle.Matrix{oracle.Filled(5, 1, 1), oracle.Filled(5, 1, 0), oracle.Clone(hidden.ColRange(1, 2))} {
			got := solveOn(t, some(turn), oracle.Exact, hidden, b, o)
			_, zeroPivot := errors.AsType[*linalg.ZeroPivotError](got.err)
			if got.Certificate != solve.None || (!zeroPivot && !errors.Is(got.err, solve.ErrIllConditioned)) {
				t.Errorf("%+v gave %+v: %v", o, got.Report, got.err)
			}
		}
		got := solveOn(t, alone, oracle.Exact, oracle.Column(1e-300), oracle.Column(1e300), o)
		if !errors.Is(got.err, solve.ErrNotConverged) || !math.IsInf(got.ForwardError, 1) {
			t.Errorf("an overflow gave %+v: %v", got.Report, got.err)
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	square := oracle.Normal.Matrix(1, 12, 12)
	holed, infinite, ones := oracle.Clone(square), oracle.Clone(square), oracle.Filled(12, 1, 1)
	holed.ColRange(7, 8).Clear()
	infinite.Set(9, 2, math.NaN())
	infinite.Set(5, 11, math.Inf(-1))
	for _, o := range []solve.Options{mixed, capped(1, solve.Auto)} {
		for _, c := range []struct {
			a, b oracle.Matrix
			want error
		}{
			{holed, ones, &linalg.ZeroPivotError{Column: 7}},
			{infinite, ones, &certify.NotFiniteError{Matrix: "A", Row: 5, Col: 11}},
			{square, infinite, &certify.NotFiniteError{Matrix: "B", Row: 5, Col: 11}},
		} {
			if got := solveOn(t, disttest.Setups, oracle.Exact, c.a, c.b, o); !reflect.DeepEqual(got.err, c.want) {
				t.Errorf("got %v, want %v", got.err, c.want)
			}
		}
	}
}

func TestCappedSolvesFollowTheRuleAndBoundTheirError(t *testing.T) {
	turn := 0
	disttest.EachCase(t, func(t *testing.T, family oracle.Family, arithmetic oracle.Arithmetic) {
		a, b := family.Matrix(1, 7, 7), family.Matrix(2, 7, 3)
		for _, steps := range []int{0, solve.DefaultSteps - 1} {
			turn++
			got := solveOn(t, some(turn/2), arithmetic, a, b, capped(steps, solve.Auto))
			if !solve.HasSolution(got.err) {
				return
			}
			factors, pivots := arithmetic.Getrf(a)
			want, refinements := arithmetic.Refine(a, factors, pivots, b, steps)
			wantSteps, wantConverged := 0, true
			for _, r := range refinements {
				wantSteps, wantConverged = max(wantSteps, r.Steps), wantConverged && r.Converged
			}
			if err := oracle.Diff(got.x, want); err != nil || got.Steps != wantSteps || got.Converged != wantConverged || got.Rounded {
				t.Errorf("%+v, want %+v: %v", got.Report, refinements, err)
			}
			if got.err == nil && steps == 0 {
				checkBound(t, got, oracle.Solve(a, b).ErrorOf(got.x))
			}
		}
	})
}

// checkBound asks for a bound that holds and is close.
func checkBound(t *testing.T, got outcome[float64], trueError float64) {
	t.Helper()
	if !(got.ForwardError >= trueError && got.ForwardError <= 4*trueError+0x1p-900) {
		t.Errorf("the error is %g, and its bound %g", trueError, got.ForwardError)
	}
}

func TestReportOfAnUnrefinedSolve(t *testing.T) {
	const n = 40
	a, b := oracle.Wilkinson(n), oracle.Normal.Matrix(1, n, 1)
	got := solveOn(t, some(6), oracle.Exact, a, b, capped(0, solve.Auto))
	checkBound(t, got, oracle.Solve(a, b).ErrorOf(got.x))
	norm := func(column oracle.Matrix) float64 { return certify.NormInf(oracle.Clone(column).Data) }
	backward := norm(oracle.Exact.Gemm(-1, a, got.x, 1, b)) / (n*norm(got.x) + norm(b))
	if got.err != nil || got.PivotGrowth != 1<<(n-1) || math.Abs(got.BackwardError/backward-1) > 1e-6 {
		t.Errorf("%+v, want a backward error of %g: %v", got.Report, backward, got.err)
	}
	wrong := solveOn(t, alone, oracle.Exact, oracle.Rows(vector{2, 1e20}, vector{1, 1}), oracle.Column(1e20, 2), capped(0, solve.Auto))
	if !errors.Is(wrong.err, solve.ErrNotConverged) {
		t.Errorf("x = %v gave %+v: %v", wrong.x.Data, wrong.Report, wrong.err)
	}
}

func TestCappedMixedSolvesGainWithEachStep(t *testing.T) {
	a, b := oracle.Graded.Matrix(1, 12, 12), oracle.Normal.Matrix(2, 12, 2)
	truth := oracle.Solve(a, b)
	for steps, most := range []float64{1e-3, 1e-8, 1e-13} {
		got := solveOn(t, some(steps+3), oracle.Exact, a, b, capped(steps, solve.Mixed))
		checkBound(t, got, truth.ErrorOf(got.x))
		if got.err != nil || got.ForwardError > most || got.Factors != "single ordered" {
			t.Errorf("%d steps: %+v: %v", steps, got.Report, got.err)
		}
	}
}

func TestConditionIgnoresScaling(t *testing.T) {
	const n = 24
	for _, rowStep := range []int{0, -3, -40} {
		for _, overall := range []int{0, 900} {
			// κ₁ and κ₂ are near 260.
			a := oracle.Build(n, n, func(i, j int) float64 { return math.Ldexp(math.Pow(0.9, math.Abs(float64(i-j))), overall+rowStep*i) })
			got := solveOn(t, alone, oracle.Exact, a, oracle.Clone(a.ColRange(0, 1)), byDefault)
			if got.err != nil || got.Condition < 260/2 || got.Condition > 260*math.Sqrt(n) || got.ForwardError != 0 {
				t.Errorf("%+v: %v", got.Report, got.err)
			}
		}
	}
}

// This passes the widths of a batch of right-hand sides and of a part of the proof's inverses.
func TestLargeSystemWithAKnownSolution(t *testing.T) {
	const n, sides = 270, 258
	whole := func(seed uint64, cols int) oracle.Matrix {
		m := oracle.Normal.Matrix(seed, n, cols)
		return oracle.Build(n, cols, func(i, j int) float64 { return math.Floor(4*m.At(i, j)) + 0.5 })
	}
	a, x := whole(1, n), whole(2, sides)
	b := oracle.Build(n, sides, func(i, j int) (sum float64) {
		for p := range n {
			sum += a.At(i, p) * x.At(p, j)
		}
		return sum
	})
	setups := []disttest.Setup{alone[0], {Rows: 2, Cols: 2, Block: 24, Threads: 2}}
	for o, cols := range map[solve.Options]int{byDefault: sides, mixed: 2, proving: 1} {
		got := solveOn(t, setups, oracle.Exact, a, b.ColRange(0, cols), o)
		if err := errors.Join(got.err, oracle.Diff(got.x, x.ColRange(0, cols))); err != nil || got.Fallback != "" {
			t.Errorf("%+v: %v", got.Report, err)
		}
	}
}

func TestFirstFactorsFollowTheSizesAndTheUser(t *testing.T) {
	for _, c := range []struct {
		o            solve.Options
		order, sides int
		onGPU        bool
		want         string
	}{
		{byDefault, 4096, 1, false, "true ordered"},
		{byDefault, 4096, 1, true, "false ordered"},
		{byDefault, 4096, 1000, false, "false ordered"},
		{byDefault, 100, 1, false, "false ordered"},
		{mixed, 100, 1000, false, "true ordered"},
		{exact, 4096, 1, false, "false exact"},
		{proving, 4096, 1, false, "false ordered"},
		{proving, 8192, 1, false, "false exact"},
		{capped(3, solve.Auto), 4096, 1, false, "false exact"},
	} {
		if got := fmt.Sprint(c.o.First(arith.Exact, c.onGPU, c.order, c.sides)); got != c.want {
			t.Errorf("%+v starts with %s", c, got)
		}
	}
}
