package backend_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	gonumblas "gonum.org/v1/gonum/blas/gonum"
	gonumlapack "gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers"
	"github.com/idem/idem/solvers/backend"
)

var arithmetics = map[string]solvers.Arithmetic{"exact": solvers.Exact, "ordered": solvers.Ordered}

func uninstall() {
	blas32.Use(gonumblas.Implementation{})
	blas64.Use(gonumblas.Implementation{})
	cblas64.Use(gonumblas.Implementation{})
	cblas128.Use(gonumblas.Implementation{})
	lapack64.Use(gonumlapack.Implementation{})
}

func install(t testing.TB, options ...solvers.Option) {
	t.Helper()
	t.Cleanup(uninstall)
	if err := backend.Install(options...); err != nil {
		t.Fatal(err)
	}
}

func dense(m oracle.Matrix) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, oracle.Clone(m).Data) }

func entries(m mat.Matrix) oracle.Matrix {
	rows, cols := m.Dims()
	return oracle.Build(rows, cols, m.At)
}

func TestInstallReachesEveryPackage(t *testing.T) {
	install(t)
	const big = 1 << 60 // A plain sum of big, 1 and −big is 0.
	got := []complex128{
		complex(float64(blas32.Implementation().Sdot(3, []float32{big, 1, -big}, 1, []float32{1, 1, 1}, 1)), 0),
		complex(blas64.Implementation().Ddot(3, []float64{big, 1, -big}, 1, []float64{1, 1, 1}, 1), 0),
		complex128(cblas64.Implementation().Cdotu(3, []complex64{big, 1, -big}, 1, []complex64{1, 1, 1}, 1)),
		cblas128.Implementation().Zdotu(3, []complex128{big, 1, -big}, 1, []complex128{1, 1, 1}, 1),
	}
	if !slices.Equal(got, []complex128{1, 1, 1, 1}) {
		t.Errorf("the dot products are %v, want ones", got)
	}
	const tiny = 0x1p-1030 // Its reciprocal overflows.
	a := blas64.General{Rows: 2, Cols: 2, Stride: 2, Data: []float64{2 * tiny, 0, tiny, 1}}
	if ok := lapack64.Getrf(a, make([]int, 2)); !ok || a.Data[2] != 0.5 {
		t.Errorf("the factors are %v", a.Data)
	}
}

func TestBadOptionsInstallNothing(t *testing.T) {
	t.Cleanup(uninstall)
	for want, option := range map[string]solvers.Option{
		"unknown arithmetic": solvers.Arithmetic(7), "0 threads": solvers.Threads(0), "solvers.Refine": solvers.Refine(1), "<nil>": nil,
	} {
		if err := backend.Install(option); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		if got := reflect.TypeOf(blas64.Implementation()); got != reflect.TypeFor[gonumblas.Implementation]() {
			t.Fatalf("%v is installed", got)
		}
	}
}

// matOperations are those that the manual says follow a formula, each with what it must give.
func matOperations(t *testing.T, arith oracle.Arithmetic, n int) map[string]func() (got mat.Matrix, want oracle.Matrix) {
	a, b := oracle.Normal.Matrix(1, n, n), oracle.Normal.Matrix(2, n, n)
	lu, pivots := arith.Getrf(a)
	column, zeros := oracle.Clone(b.ColRange(0, 1)), view.New[float64](n, n)
	symmetric := oracle.Build(n, n, func(i, j int) float64 { return a.At(min(i, j), max(i, j)) })
	must := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	return map[string]func() (mat.Matrix, oracle.Matrix){
		"Dense.Mul": func() (mat.Matrix, oracle.Matrix) {
			var c mat.Dense
			c.Mul(dense(a).T(), dense(b))
			return &c, arith.Gemm(1, a.T(), b, 0, zeros)
		},
		"Dense.Mul by a SymDense": func() (mat.Matrix, oracle.Matrix) {
			var c mat.Dense
			c.Mul(dense(b), mat.NewSymDense(n, a.Data))
			return &c, arith.Gemm(1, b, symmetric, 0, zeros)
		},
		"VecDense.MulVec": func() (mat.Matrix, oracle.Matrix) {
			var y mat.VecDense
			y.MulVec(dense(a), mat.NewVecDense(n, column.Data))
			return &y, oracle.Exact.Gemm(1, a, column, 0, column)
		},
		"SymDense.SymOuterK": func() (mat.Matrix, oracle.Matrix) {
			var c mat.SymDense
			c.SymOuterK(1, dense(a))
			return &c, arith.Gemm(1, a, a.T(), 0, zeros)
		},
		"Dense.Solve": func() (mat.Matrix, oracle.Matrix) {
			var x mat.Dense
			must(x.Solve(dense(a), dense(b)))
			return &x, arith.Getrs(lu, pivots, b)
		},
		"Dense.Inverse": func() (mat.Matrix, oracle.Matrix) {
			var x mat.Dense
			must(x.Inverse(dense(a)))
			return &x, arith.Getrs(lu, pivots, entries(mat.NewDiagDense(n, oracle.Filled(1, n, 1).Data)))
		},
	}
}

func TestConcurrentMatOperationsFollowTheFormulas(t *testing.T) {
	for name, arithmetic := range arithmetics {
		install(t, arithmetic, solvers.Threads(2))
		var callers sync.WaitGroup
		for operation, run := range matOperations(t, oracle.Arithmetic(arithmetic), 37) {
			callers.Go(func() {
				got, want := run()
				if err := oracle.Diff(entries(got), want); err != nil {
					t.Errorf("%s in %s: %v", operation, name, err)
				}
			})
		}
		callers.Wait()
	}
}

func TestConcurrentSolvesEqualUnrefinedOnes(t *testing.T) {
	const n = 200
	a, b := dense(oracle.Normal.Matrix(1, n, n)), dense(oracle.Normal.Matrix(2, n, 60))
	for name, arithmetic := range arithmetics {
		want, _, err := solvers.Solve(context.Background(), a, b, arithmetic, solvers.Refine(0))
		if err != nil {
			t.Fatal(err)
		}
		install(t, arithmetic, solvers.Threads(3))
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				var x mat.Dense
				if err := errors.Join(x.Solve(a, b), oracle.Diff(entries(&x), entries(want))); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			})
		}
		callers.Wait()
	}
}

func TestConditionKeepsItsRange(t *testing.T) {
	install(t)
	for _, scale := range []float64{1, 0x1p-1010, 0x1p1010} {
		// The row sums of this matrix and of its inverse reach 4098 and 2048.5; its column sums differ.
		var lu mat.LU
		lu.Factorize(mat.NewDense(3, 3, []float64{2 * scale, 2048 * scale, 2048 * scale, 0, scale, 0, 0, 0, scale}))
		if got, want := lu.Cond(), 4098*2048.5; math.Abs(got/want-1) > 1e-12 {
			t.Errorf("at scale %g the condition number is %v, want %v", scale, got, want)
		}
	}
	for _, data := range [][]float64{{1, 2, 2, 4}, {1, 2, 3, 4, 5, 6, 7, 8, 9}} {
		n := int(math.Sqrt(float64(len(data))))
		var x mat.Dense
		if _, ok := errors.AsType[mat.Condition](x.Inverse(mat.NewDense(n, n, data))); !ok {
			t.Errorf("the singular matrix %v has an inverse", data)
		}
	}
}

func TestScalByZeroStoresZerosAsGonumDoes(t *testing.T) {
	install(t)
	x, z := []float64{math.NaN(), 7, math.Inf(1), 7, -1}, []complex128{complex(math.NaN(), -1)}
	blas64.Scal(0, blas64.Vector{N: 3, Data: x, Inc: 2})
	cblas128.Dscal(0, cblas128.Vector{N: 1, Data: z, Inc: 1})
	if !slices.EqualFunc(x, []float64{0, 7, 0, 7, 0}, oracle.Same) || !oracle.Same(z[0], 0) {
		t.Errorf("got %v and %v", x, z)
	}
}
