package cholesky_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

var layouts = oracle.Layouts[:2] // by rows and by columns

// lowerOnly returns a with padding where Factor must not look.
func lowerOnly[T view.Number](a view.View[T]) view.View[T] {
	return oracle.Build(a.Rows, a.Cols, func(i, j int) T {
		switch re, _ := oracle.Parts(a.At(i, j)); {
		case i < j:
			return oracle.Padding[T]()
		case i == j:
			return oracle.From[T](re, math.NaN())
		}
		return a.At(i, j)
	})
}

// check factors a, and solves for b, in each triangle and layout by turns.
func check[T view.Number](t *testing.T, setups []disttest.Setup, turn int, arith oracle.Arithmetic, a, b view.View[T]) (failed int) {
	t.Helper()
	a = lowerOnly(a)
	want, failed := oracle.Potrf(arith, a)
	conjugate := oracle.Build(a.Rows, a.Cols, func(i, j int) T { return oracle.Conj(want.At(i, j)) })
	wantX := map[bool]view.View[T]{false: oracle.Potrs(arith, want, b), true: oracle.Potrs(arith, conjugate, b)}
	checkSmall(t, arith, a, want, failed)
	for i, setup := range setups {
		upper, layout := (turn+i)%2 == 1, layouts[(turn+i)/2%2]
		a, want := a, want
		if upper {
			a, want = a.T(), want.T()
		}
		setup.Run(t, arith, func(r disttest.Rank) error {
			e := engine.New[T](r.Engine.Options())
			defer e.Close()
			factor, x := disttest.DealAs(r, layout, a), disttest.DealAs(r, layout, b)
			name := fmt.Sprintf("%T, %s, upper %t, turn %d", T(0), layout.Name, upper, turn)
			if got := cholesky.Factor(e, factor, upper); got != failed {
				return fmt.Errorf("%s: failed at %d, want %d", name, got, failed)
			}
			cholesky.Solve(e, factor, upper, x)
			return errors.Join(disttest.Diff(name+": factor", factor, want), disttest.Diff(name+": x", x, wantX[upper]))
		})
	}
	return failed
}

func checkSmall[T view.Number](t *testing.T, arith oracle.Arithmetic, a, want view.View[T], failed int) {
	t.Helper()
	for _, set := range oracle.Sets(t) {
		options := small.Options{Exact: arith == oracle.Exact, Kernels: set}
		if !cholesky.IsSmall[T](options, a.Rows) {
			continue
		}
		got, want := oracle.Place(oracle.RowMajor, a), want
		stack, declined := kernel.StackOf(got, 0), false
		cholesky.FactorSmall(options, &stack, 1, func(int) { want, declined = a, true })
		if err := oracle.DiffPlaced(got, want); err != nil || (arith == oracle.Ordered && declined != (failed >= 0)) {
			t.Errorf("small, %s: declined %t, failed at %d: %v", set.Name, declined, failed, err)
		}
	}
}

func TestFactorAndSolveFollowTheFormulas(t *testing.T) {
	t.Run("float64", testType[float64](37, 1))
	t.Run("float32", testType[float32](23, 3))
	t.Run("complex64", testType[complex64](14, 3))
	t.Run("complex128", testType[complex128](14, 3))
}

// testType tries each family on one setup in every so many.
func testType[T view.Number](n, every int) func(*testing.T) {
	return func(t *testing.T) {
		t.Parallel()
		factored := 0
		for i, family := range oracle.FamiliesOf[T]() {
			var setups []disttest.Setup
			for s := i % every; s < len(disttest.Setups); s += every {
				setups = append(setups, disttest.Setups[s])
			}
			a, b := oracle.Hermitian[T](family, 1, n, 1), oracle.Draw[T](family, 2, n, 1+i%2*6)
			for _, arith := range disttest.Arithmetics {
				if check(t, setups, i, arith, a, b) < 0 {
					factored++
				}
			}
		}
		if factored < len(oracle.FamiliesOf[T]()) {
			t.Errorf("only %d matrices were positive definite", factored)
		}
	}
}

func TestFactorStopsAtTheFirstPivotThatIsNotPositive(t *testing.T) {
	const n = 26
	for turn, column := range []int{0, 10, 20, n - 1} {
		a := oracle.Hermitian[float64](oracle.Normal, 1, n, 1)
		a.Set(column, column, []float64{0, -1, math.NaN(), 1e-3}[turn])
		for _, arith := range disttest.Arithmetics {
			if failed := check(t, disttest.Setups, turn, arith, a, oracle.Filled(n, 0, 0)); failed != column {
				t.Errorf("failed at %d, want %d", failed, column)
			}
		}
	}
}

// The entries of this factor cancel heavily, so that ranks must ask each other for exact sums.
func TestFactorWithCancellationAndDelayedMessages(t *testing.T) {
	const n = 21
	root := oracle.Cancelling.Matrix(1, n, n)
	a := oracle.Exact.Gemm(1, root, root.T(), 1, oracle.Hermitian[float64](oracle.Normal, 1, n, 1e-13))
	for i := range n {
		a.Set(i, i, a.At(i, i)+n)
	}
	setups := []disttest.Setup{{Rows: 2, Cols: 3, Block: 3, Threads: 1, Delays: true}, {Rows: 1, Cols: 2, Block: 9, Threads: 1}}
	for turn, arith := range disttest.Arithmetics {
		check(t, setups, turn, arith, a, oracle.Normal.Matrix(2, n, 1))
		check(t, setups, turn, arith, oracle.Filled(0, 0, 0), oracle.Filled(0, 1, 0))
	}
}

// Past the oracle's reach, steps of one column, which the tests above hold to it, stand in.
func TestLargeFactorsMatchTheUnblockedOneInAnyParts(t *testing.T) {
	const n = 560
	a := lowerOnly(oracle.Hermitian[float64](oracle.Normal, 1, n, 0.15))
	for _, arith := range disttest.Arithmetics {
		var want oracle.Matrix
		disttest.Setup{Rows: 1, Cols: 1, Block: 1, Threads: 1}.Run(t, arith, func(r disttest.Rank) error {
			factor := r.Deal(a)
			want = factor.Local
			if failed := cholesky.Factor(r.Engine, factor, false); failed >= 0 {
				return fmt.Errorf("failed at %d", failed)
			}
			return nil
		})
		for i, setup := range []disttest.Setup{
			{Rows: 1, Cols: 1, Block: 1000, Threads: 2},
			{Rows: 1, Cols: 1, Block: 32, Threads: 3},
			{Rows: 2, Cols: 2, Block: 24, Threads: 2},
			{Rows: 2, Cols: 2, Block: 290, Threads: 1},
		} {
			setup.Run(t, arith, func(r disttest.Rank) error {
				factor := disttest.DealAs(r, layouts[i%2], a)
				cholesky.FactorColumns(r.Engine, factor, dist.Span{To: 37 * i})
				cholesky.FactorColumns(r.Engine, factor, dist.Span{From: 37 * i, To: n})
				return disttest.Diff("factor", factor, want)
			})
		}
	}
}

func TestCheckNamesTheFirstEntryThatIsNotHermitian(t *testing.T) {
	const n = 40
	for _, c := range []struct {
		spoiled [][2]int
		want    string
	}{
		{nil, "<nil>"},
		{[][2]int{{35, 2}, {20, 33}, {33, 30}}, "the matrix is not Hermitian: entry (34, 21) is (33+20i), but entry (21, 34) is (0+7i), not its conjugate"},
		{[][2]int{{9, 9}}, "the matrix is not Hermitian: entry (10, 10) is (0+7i), which is not real"},
	} {
		a := oracle.Build(n, n, func(i, j int) complex128 {
			return complex(float64(max(i, j)), float64(min(i, j)*max(-1, min(i-j, 1))))
		})
		a.Set(1, 2, complex(math.NaN(), 0))
		a.Set(2, 1, complex(math.NaN(), 0))
		for _, at := range c.spoiled {
			a.Set(at[0], at[1], 7i)
		}
		for i, setup := range disttest.Setups {
			setup.Run(t, oracle.Exact, func(r disttest.Rank) error {
				e := engine.New[complex128](r.Engine.Options())
				defer e.Close()
				if got := fmt.Sprint(cholesky.CheckHermitian(e, disttest.DealAs(r, layouts[i%2], a))); got != c.want {
					return fmt.Errorf("got %s, want %s", got, c.want)
				}
				return nil
			})
		}
	}
}

func TestDeterminantIsTheSameOnAnyGrid(t *testing.T) {
	const n, logOfTwoToThe60 = 30, 41.58883083359671856503392728749059408453
	// min(i, j) + 1 has a factor of ones.
	a := oracle.Build(n, n, func(i, j int) float64 { return float64(4 * (min(i, j) + 1)) })
	for _, setup := range disttest.Setups {
		setup.Run(t, oracle.Ordered, func(r disttest.Rank) error {
			factor := r.Deal(a)
			cholesky.Factor(r.Engine, factor, false)
			if d := cholesky.Determinant(factor); d.Log != logOfTwoToThe60 || d.Sign != 1 {
				return fmt.Errorf("got %v", d)
			}
			return nil
		})
	}
}
