package suite

import (
	"fmt"
	"math/rand/v2"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

const callsSuite = "calls"

// shape is a call without its type. It has an m×n result, whose sums have k terms.
type shape struct {
	routine, flags string
	m, n, k        int
}

// everydayShapes are those that LAPACK, sparse solvers and applications send. Calls
// of under a microsecond are left to bench/libraries.c, since Go reaches a peer too slowly to time them.
var everydayShapes = []shape{
	{"gemm", "NN", 24, 24, 24}, {"gemm", "NN", 50, 50, 50}, {"gemm", "TN", 200, 200, 200},
	{"gemm", "NT", 1000, 1000, 8}, {"gemm", "NT", 1000, 1000, 32}, {"gemm", "NN", 1000, 1000, 128},
	{"gemm", "TN", 32, 1000, 1000}, {"gemm", "TN", 1000, 32, 1000}, {"gemm", "NN", 2000, 4, 2000}, {"gemm", "TN", 8, 8, 100000},
	{"gemm", "NN", 100000, 8, 8}, {"gemm", "NN", 3, 20000, 3},
	{"syrk", "LN", 1000, 1000, 64}, {"syrk", "LT", 32, 32, 20000}, {"syr2k", "LN", 1000, 1000, 32},
	{"trsm", "LLNN", 64, 1000, 64}, {"trsm", "RLTN", 1000, 64, 64}, {"trsm", "LUNN", 1000, 4, 1000}, {"trmm", "RUNN", 1000, 32, 32},
	{"gemv", "N", 200, 1, 200}, {"gemv", "T", 200, 1, 200}, {"gemv", "N", 2000, 1, 32}, {"gemv", "T", 32, 1, 2000},
	{"getrf", "", 32, 32, 32}, {"getrf", "", 100, 100, 100}, {"getrf", "", 500, 500, 500},
}

func callProblems() []problem {
	return slices.Concat(callsIn[float64]("d"), callsIn[float32]("s"), callsIn[complex128]("z"), callsIn[complex64]("c"))
}

func callsIn[T view.Number](letter string) (problems []problem) {
	for _, s := range everydayShapes {
		op := routineOf(letter+s.routine, 0, func(n float64) float64 { return s.within(int(n)).flops() }, func(n int) call[T] {
			return spell[T](s.within(n))
		})
		op.name = fmt.Sprintf("%s%s-%dx%dx%d", op.name, s.flags, s.m, s.n, s.k)
		op.words = func(float64) float64 { return float64(16 * (s.m*s.k + s.k*s.n + s.m*s.n)) }
		p := problem{inBursts(op, s.isInPlace()), max(s.m, s.n, s.k), arithmetics}
		if s.routine == "gemv" {
			p.variants = []variant{exact}
		}
		problems = append(problems, p)
	}
	return problems
}

// within shortens the sides that are longer than a size.
func (s shape) within(size int) shape {
	s.m, s.n, s.k = min(s.m, size), min(s.n, size), min(s.k, size)
	return s
}

func (s shape) isInPlace() bool {
	return s.routine == "trsm" || s.routine == "trmm" || s.routine == "getrf"
}

func (s shape) flops() float64 {
	perTerm := map[string]float64{"gemm": 2, "gemv": 2, "syr2k": 2, "syrk": 1, "trsm": 1, "trmm": 1, "getrf": 2.0 / 3}
	return perTerm[s.routine] * float64(s.m) * float64(s.n) * float64(s.k)
}

// spell returns the call on column-major arrays of normal entries, with no gaps between the columns.
func spell[T view.Number](s shape) call[T] {
	m, n, k, flags, routines := s.m, s.n, s.k, s.flags, typed.For[T]()
	a, b, c := normals[T](max(m, n)*k, 1), normals[T](k*n, 2), normals[T](m*n, 3)
	// leading returns the stride of a rows×cols operand that is stored as a flag says.
	leading := func(flag byte, rows, cols int) int {
		if cblas.Transpose(flag) == gonum.NoTrans {
			return rows
		}
		return cols
	}
	spelled := func(idem func(*engine.Options) error, arguments ...peer.Argument) call[T] {
		var letters []peer.Argument
		for _, flag := range []byte(flags) {
			letters = append(letters, peer.Flag(flag))
		}
		return call[T]{idem: idem, peer: append(letters, arguments...), result: c}
	}
	size, array, one := peer.Value[int], peer.Array[T], peer.Value(T(1))
	switch s.routine {
	case "gemm":
		lda, ldb := leading(flags[0], m, k), leading(flags[1], k, n)
		return spelled(func(o *engine.Options) error {
			return routines.Gemm(o, cblas.ColMajor, cblas.Transpose(flags[0]), cblas.Transpose(flags[1]), m, n, k, 1, a, lda, b, ldb, 1, c, m)
		}, size(m), size(n), size(k), one, array(a), size(lda), array(b), size(ldb), one, array(c), size(m))
	case "gemv":
		rows, cols := leading(flags[0], m, k), leading(flags[0], k, m)
		return spelled(func(o *engine.Options) error {
			return routines.Gemv(o, cblas.ColMajor, cblas.Transpose(flags[0]), rows, cols, 1, a, rows, b, 1, 1, c, 1)
		}, size(rows), size(cols), one, array(a), size(rows), array(b), size(1), one, array(c), size(1))
	case "syrk":
		lda := leading(flags[1], n, k)
		return spelled(func(o *engine.Options) error {
			return routines.Syrk(o, cblas.ColMajor, cblas.Uplo(flags[0]), cblas.Transpose(flags[1]), n, k, 1, a, lda, 1, c, n)
		}, size(n), size(k), one, array(a), size(lda), one, array(c), size(n))
	case "syr2k":
		lda := leading(flags[1], n, k)
		return spelled(func(o *engine.Options) error {
			return routines.Syr2k(o, cblas.ColMajor, cblas.Uplo(flags[0]), cblas.Transpose(flags[1]), n, k, 1, a, lda, b, lda, 1, c, n)
		}, size(n), size(k), one, array(a), size(lda), array(b), size(lda), one, array(c), size(n))
	case "getrf":
		pivots, rows := make([]int, n), rand.New(rand.NewPCG(1, 2)).Perm(n)
		for j := 0; scalar.IsSingle[T]() && j < n; j++ {
			// The sides must agree on the pivots, between which float32's errors would else decide at times.
			c[j*n+rows[j]] = scalar.From[T](2*heavyDiagonal(n), 0)
		}
		return spelled(func(o *engine.Options) error {
			_, err := routines.Getrf(o, cblas.ColMajor, n, n, c, n, pivots)
			return err
		}, size(n), size(n), array(c), size(n), peer.Array(make([]int32, 2*n)), size(0))
	}
	for i := range k {
		a[i*k+i] = scalar.From[T](heavyDiagonal(k), 0)
	}
	apply := routines.Trsm
	if s.routine == "trmm" {
		apply = routines.Trmm
	}
	return spelled(func(o *engine.Options) error {
		return apply(o, cblas.ColMajor, cblas.Side(flags[0]), cblas.Uplo(flags[1]), cblas.Transpose(flags[2]), cblas.Diag(flags[3]), m, n, 1, a, k, c, m)
	}, size(m), size(n), one, array(a), size(k), array(c), size(m))
}
