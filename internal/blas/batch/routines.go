package batch

import (
	"slices"
	"strings"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/lapack"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// Routine is what each member of a batch does.
type Routine int

// The routines. Their values are public.
const (
	Gemm Routine = iota
	Symm
	Hemm
	Syrk
	Herk
	Syr2k
	Her2k
	Trmm
	Trsm
	Gemv
	Dot
	Axpy
	Getrf
	Getrs
	Gesv
	Potrf
	Potrs
	Posv
)

// signature has a routine's name, a Fortran routine with its parameters, and their names for A, B and C.
type signature struct {
	name, fortran string
	operands      [3]string
}

var matrices = [3]string{"a", "b", "c"}

var declared = [...]signature{
	Gemm: {"gemm", "zgemm", matrices}, Symm: {"symm", "zsymm", matrices}, Hemm: {"hemm", "zhemm", matrices},
	Syrk: {"syrk", "zsyrk", matrices}, Herk: {"herk", "zherk", matrices},
	Syr2k: {"syr2k", "zsyr2k", matrices}, Her2k: {"her2k", "zher2k", matrices},
	Trmm: {"trmm", "ztrmm", matrices}, Trsm: {"trsm", "ztrsm", matrices},
	Gemv: {"gemv", "zgemv", [3]string{"a", "x", "y"}},
	Dot:  {"dot", "ddot", [3]string{"x", "y", "result"}}, Axpy: {"axpy", "zaxpy", [3]string{"x", "y"}},
	Getrf: {"getrf", "dgetrf", matrices}, Getrs: {"getrs", "dgetrs", matrices}, Gesv: {"gesv", "dgesv", matrices},
	Potrf: {"potrf", "dpotrf", matrices}, Potrs: {"potrs", "dpotrs", matrices}, Posv: {"posv", "dposv", matrices},
}

// Named returns the routine with a name, in any case of letters.
func Named(name string) (r Routine, known bool) {
	r = Routine(slices.IndexFunc(declared[:], func(s signature) bool { return strings.EqualFold(s.name, name) }))
	return r, r.known()
}

func (r Routine) known() bool { return r >= 0 && int(r) < len(declared) }

func (r Routine) String() string {
	if !r.known() {
		return "unknown routine"
	}
	return declared[r].name
}

// arguments are one member's.
type arguments[T view.Number] struct {
	a, b, c []T
	pivots  []int
}

// call runs one member by package cblas. It returns the first pivot that failed, counting from 1.
func call[T view.Number](o *engine.Options, r Routine, g *Group[T], m *arguments[T]) (info int, err error) {
	l, lda, ldb, ldc := g.layout(), g.A.ld, g.B.ld, g.C.ld
	switch r {
	case Gemm:
		err = cblas.Gemm(o, l, g.transA(), g.transB(), g.M, g.N, g.K, g.Alpha, m.a, lda, m.b, ldb, g.Beta, m.c, ldc)
	case Symm:
		err = cblas.Symm(o, l, g.Side, g.Uplo, g.M, g.N, g.Alpha, m.a, lda, m.b, ldb, g.Beta, m.c, ldc)
	case Hemm:
		err = cblas.Hemm(o, l, g.Side, g.Uplo, g.M, g.N, g.Alpha, m.a, lda, m.b, ldb, g.Beta, m.c, ldc)
	case Syrk:
		err = cblas.Syrk(o, l, g.Uplo, g.transA(), g.N, g.K, g.Alpha, m.a, lda, g.Beta, m.c, ldc)
	case Syr2k:
		err = cblas.Syr2k(o, l, g.Uplo, g.transA(), g.N, g.K, g.Alpha, m.a, lda, m.b, ldb, g.Beta, m.c, ldc)
	case Herk, Her2k:
		if scalar.IsSingle[T]() {
			return 0, callHermitian[T, float32](o, r, g, m)
		}
		err = callHermitian[T, float64](o, r, g, m)
	case Trmm:
		err = cblas.Trmm(o, l, g.Side, g.Uplo, g.transA(), g.diag(), g.M, g.N, g.Alpha, m.a, lda, m.b, ldb)
	case Trsm:
		err = cblas.Trsm(o, l, g.Side, g.Uplo, g.transA(), g.diag(), g.M, g.N, g.Alpha, m.a, lda, m.b, ldb)
	case Gemv:
		err = cblas.Gemv(o, l, g.transA(), g.M, g.N, g.Alpha, m.a, lda, m.b, ldb, g.Beta, m.c, ldc)
	case Dot:
		dot := cblas.Dot[T]
		if g.TransA == gonum.ConjTrans {
			dot = cblas.Dotc[T]
		}
		var sum T
		sum, err = dot(o, g.N, m.a, lda, m.b, ldb)
		if m.c != nil {
			m.c[0] = sum
		}
	case Axpy:
		err = cblas.Axpy(o, g.N, g.Alpha, m.a, lda, m.b, ldb)
	case Getrf:
		return lapack.Getrf(o, l, g.M, g.N, m.a, lda, m.pivots)
	case Getrs:
		err = lapack.Getrs(o, l, g.transA(), g.N, g.K, m.a, lda, m.pivots, m.b, ldb)
	case Gesv:
		return lapack.Gesv(o, l, g.N, g.K, m.a, lda, m.pivots, m.b, ldb)
	case Potrf:
		return lapack.Potrf(o, l, g.Uplo, g.N, m.a, lda)
	case Potrs:
		err = lapack.Potrs(o, l, g.Uplo, g.N, g.K, m.a, lda, m.b, ldb)
	case Posv:
		return lapack.Posv(o, l, g.Uplo, g.N, g.K, m.a, lda, m.b, ldb)
	}
	return 0, err
}

func callHermitian[T view.Number, R kernel.Real](o *engine.Options, r Routine, g *Group[T], m *arguments[T]) error {
	alpha, _ := scalar.Parts(g.Alpha)
	beta, _ := scalar.Parts(g.Beta)
	if r == Herk {
		return cblas.Herk(o, g.layout(), g.Uplo, g.transA(), g.N, g.K, R(alpha), m.a, g.A.ld, R(beta), m.c, g.C.ld)
	}
	return cblas.Her2k(o, g.layout(), g.Uplo, g.transA(), g.N, g.K, g.Alpha, m.a, g.A.ld, m.b, g.B.ld, R(beta), m.c, g.C.ld)
}

// Flops returns the floating-point operations of one member, to leading order.
func Flops[T view.Number](r Routine, g *Group[T]) float64 {
	m, n, k := float64(max(g.M, 0)), float64(max(g.N, 0)), float64(max(g.K, 0))
	var products float64
	switch order := float64(max(g.order(), 0)); r {
	case Gemm:
		products = m * n * k
	case Symm, Hemm:
		products = m * n * order
	case Syrk, Herk:
		products = n * n * k / 2
	case Syr2k, Her2k, Getrs, Potrs:
		products = n * n * k
	case Trmm, Trsm:
		products = m * n * order / 2
	case Gemv:
		products = m * n
	case Dot, Axpy:
		products = n
	case Getrf:
		products = min(m, n) * min(m, n) * (max(m, n) - min(m, n)/3) / 2
	case Gesv:
		products = n * n * (n/3 + k)
	case Potrf:
		products = n * n * n / 6
	case Posv:
		products = n * n * (n/6 + k)
	}
	return 2 * products * float64(scalar.Width[T]()*scalar.Width[T]())
}
