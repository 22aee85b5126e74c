package solvers_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers"
)

var arithmetics = map[solvers.Arithmetic]oracle.Arithmetic{solvers.Exact: oracle.Exact, solvers.Ordered: oracle.Ordered}

func dense(m oracle.Matrix) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, oracle.Clone(m).Data) }

func entries(m mat.Matrix) oracle.Matrix {
	rows, cols := m.Dims()
	return oracle.Build(rows, cols, m.At)
}

// opaque hides a matrix's storage.
type opaque struct{ mat.Matrix }

// forms returns a matrix in the kinds of storage that gonum has.
func forms(m oracle.Matrix) []mat.Matrix {
	window := dense(oracle.Filled(m.Rows+2, m.Cols+3, math.NaN())).Slice(1, m.Rows+1, 2, m.Cols+2).(*mat.Dense)
	window.Copy(dense(m))
	all := []mat.Matrix{dense(m), window, dense(m.T()).T(), opaque{dense(m)}}
	if m.Cols == 1 {
		all = append(all, window.ColView(0), mat.NewVecDense(m.Rows, oracle.Clone(m).Data))
	}
	return all
}

func check(t *testing.T, got mat.Matrix, err error, want oracle.Matrix) {
	t.Helper()
	if err == nil {
		err = oracle.Diff(entries(got), want)
	}
	if err != nil {
		t.Error(err)
	}
}

func refined(arith oracle.Arithmetic, a, b oracle.Matrix, steps int) oracle.Matrix {
	lu, pivots := arith.Getrf(a)
	x, _ := arith.Refine(a, lu, pivots, b, steps)
	return x
}

func TestSolveTakesEveryStorage(t *testing.T) {
	a := oracle.Normal.Matrix(1, 35, 35)
	for option, arith := range arithmetics {
		for cols, steps := range map[int]int{1: 30, 70: 0} {
			b := oracle.Normal.Matrix(2, 35, cols)
			want := refined(arith, a, b, steps)
			for _, left := range forms(a) {
				for _, right := range forms(b) {
					x, _, err := solvers.Solve(t.Context(), left, right, option, solvers.Refine(steps))
					check(t, x, err, want)
					check(t, left, nil, a)
					check(t, right, nil, b)
				}
			}
		}
	}
}

func TestFactorsServeConcurrentCallersAfterTheMatrixChanges(t *testing.T) {
	a := oracle.Normal.Matrix(1, 40, 40)
	for option, arith := range arithmetics {
		original := dense(a)
		factors, err := solvers.Factor(t.Context(), original, option, solvers.Threads(2))
		if err != nil {
			t.Fatal(err)
		}
		original.Zero()
		var callers sync.WaitGroup
		for seed := range 8 {
			callers.Go(func() {
				b := oracle.Normal.Matrix(uint64(seed), 40, 1+seed%3)
				x, _, err := factors.Solve(t.Context(), dense(b), solvers.Refine(seed%2))
				check(t, x, err, refined(arith, a, b, seed%2))
			})
		}
		callers.Wait()
	}
}

func TestMultiply(t *testing.T) {
	a, b := oracle.Normal.Matrix(1, 17, 17), oracle.Normal.Matrix(2, 17, 17)
	for option, arith := range arithmetics {
		for _, left := range forms(a) {
			for _, right := range forms(b) {
				var c mat.Dense
				check(t, &c, solvers.Multiply(t.Context(), 0.3, left, right, 0, &c, option), arith.Gemm(0.3, a, b, 0, a))
			}
		}
		c := dense(a)
		check(t, c, solvers.Multiply(t.Context(), -1, c, c.T(), 2, c, option), arith.Gemm(-1, a, a.T(), 2, a))
	}
}

func TestConcurrentDotsOnAnyThreads(t *testing.T) {
	const repeats = 1 << 17
	v := slices.Repeat([]float64{0x1p53, 1, -0x1p53, 1}, repeats)
	x, ones := mat.NewVecDense(len(v), v), dense(oracle.Filled(len(v), 2, 1)).ColView(1)
	var callers sync.WaitGroup
	for threads := range 16 {
		callers.Go(func() {
			if got, err := solvers.Dot(t.Context(), x.TVec(), ones, solvers.Threads(1+threads%4)); err != nil || got != 2*repeats {
				t.Errorf("dot = %v, %v", got, err)
			}
		})
	}
	callers.Wait()
}

func TestErrors(t *testing.T) {
	ctx, square, ones := t.Context(), dense(oracle.Normal.Matrix(1, 3, 3)), dense(oracle.Filled(3, 1, 1))
	solve := func(a, b mat.Matrix, options ...solvers.Option) error {
		x, _, err := solvers.Solve(ctx, a, b, options...)
		if untrusted := errors.Is(err, solvers.ErrIllConditioned) || errors.Is(err, solvers.ErrNotConverged); (x != nil) != untrusted {
			t.Errorf("x is %v beside the error %v", x, err)
		}
		return err
	}
	_, dotErr := solvers.Dot(ctx, ones.ColView(0), mat.NewVecDense(2, nil))
	for want, errs := range map[error][]error{
		solvers.ErrShape: {
			solve(ones, ones), solve(square, ones.T()), solve(nil, ones), solve(square, &mat.Dense{}), dotErr,
			solve(square, (*mat.VecDense)(nil)),
			solvers.Multiply(ctx, 1, ones, square, 0, &mat.Dense{}), solvers.Multiply(ctx, 1, square, ones, 1, &mat.Dense{}),
			solvers.Multiply(ctx, 1, square, ones, 0, dense(oracle.Filled(3, 3, 0))), solvers.Multiply(ctx, 1, square, ones, 0, nil),
		},
		solvers.ErrNotFinite:      {solve(dense(oracle.Filled(3, 3, math.NaN())), ones), solve(square, dense(oracle.Filled(3, 1, math.Inf(1))))},
		solvers.ErrIllConditioned: {solve(mat.NewDense(5, 5, []float64{4, 0, 0, -4, -4, -1, -7, 5, -1, -1, 3, -1, 1, -3, -5, 0, -6, 4, -2, 0, -2, 3, -2, 3, 4}), mat.NewVecDense(5, nil))},
		solvers.ErrNotConverged:   {solve(mat.NewDense(1, 1, []float64{1e-300}), mat.NewDense(1, 1, []float64{1e300}))},
	} {
		for i, err := range errs {
			if !errors.Is(err, want) {
				t.Errorf("case %d: got %v, want %v", i, err, want)
			}
		}
	}
	if singular, ok := errors.AsType[*solvers.SingularError](solve(dense(oracle.Filled(3, 3, 1)), ones)); !ok || singular.Column != 1 {
		t.Errorf("a zero pivot gave %v", singular)
	}
	for _, option := range []solvers.Option{solvers.Threads(0), solvers.Refine(-1), solvers.Arithmetic(7), nil} {
		if solve(square, ones, option) == nil {
			t.Errorf("%#v was accepted", option)
		}
	}
	if _, err := solvers.Factor(ctx, mat.NewDiagDense(1<<23, nil)); err == nil {
		t.Error("a matrix of 512 TiB was accepted")
	}
	for _, none := range []*solvers.Factors{nil, {}} {
		if _, _, err := none.Solve(ctx, ones); err == nil || errors.Is(err, solvers.ErrShape) {
			t.Errorf("a solve with no factors gave %v", err)
		}
	}
}

// endsAfter is a context that ends once it has been asked a number of times.
type endsAfter struct {
	context.Context
	left atomic.Int64
}

func (c *endsAfter) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtAnyPointLeavesLaterCallsRight(t *testing.T) {
	a, b := dense(oracle.Normal.Matrix(1, 200, 200)), dense(oracle.Normal.Matrix(2, 200, 1))
	for option := range arithmetics {
		const plenty = 1 << 40
		counting := &endsAfter{Context: t.Context()}
		counting.left.Store(plenty)
		want, _, err := solvers.Solve(counting, a, b, option, solvers.Threads(3))
		asked := plenty - counting.left.Load()
		if err != nil || asked < 50 {
			t.Fatalf("after %d checks: %v", asked, err)
		}
		// The count varies a little with the threads' pace.
		for checks := int64(0); checks < asked*3/4; checks = 3*checks + 1 {
			ctx := &endsAfter{Context: t.Context()}
			ctx.left.Store(checks)
			if x, _, err := solvers.Solve(ctx, a, b, option, solvers.Threads(3)); x != nil || !errors.Is(err, context.Canceled) {
				t.Errorf("after %d checks: %v", checks, err)
			}
			x, _, err := solvers.Solve(t.Context(), a, b, option, solvers.Threads(3))
			check(t, x, err, entries(want))
		}
	}
}
