// Package typed holds the routines of packages cblas, lapack and batch in one table for each number type.
//
// Go compiles a generic function, and all that it calls, again in every package that names it. So the
// other packages call through these tables, and the BLAS is compiled once, here. What a call is given
// escapes to the heap: pass options that already live there.
package typed

import (
	"gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/lapack"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"

	// The compiler inlines into an instance of a generic function only from packages that are imported directly.
	_ "github.com/idem/idem/internal/arith/scalar"
	_ "github.com/idem/idem/internal/arith/sums"
	_ "github.com/idem/idem/internal/blas/level1"
	_ "github.com/idem/idem/internal/blas/level2"
	_ "github.com/idem/idem/internal/kernel/vector"
)

// Routines has the functions of packages cblas and lapack whose only type is T, under their own names.
type Routines[T view.Number] struct {
	Dot   func(o *engine.Options, n int, x []T, incX int, y []T, incY int) (T, error)
	Dotc  func(o *engine.Options, n int, x []T, incX int, y []T, incY int) (T, error)
	Iamax func(o *engine.Options, n int, x []T, incX int) (int, error)
	Swap  func(o *engine.Options, n int, x []T, incX int, y []T, incY int) error
	Copy  func(o *engine.Options, n int, x []T, incX int, y []T, incY int) error
	Axpy  func(o *engine.Options, n int, alpha T, x []T, incX int, y []T, incY int) error
	Axpby func(o *engine.Options, n int, alpha T, x []T, incX int, beta T, y []T, incY int) error
	Scal  func(o *engine.Options, n int, alpha T, x []T, incX int) error

	Gemv func(o *engine.Options, layout cblas.Layout, tA cblas.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error
	Gbmv func(o *engine.Options, layout cblas.Layout, tA cblas.Transpose, m, n, kL, kU int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error
	Hemv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error
	Hbmv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n, k int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error
	Hpmv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, alpha T, ap, x []T, incX int, beta T, y []T, incY int) error
	Trmv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, n int, a []T, lda int, x []T, incX int) error
	Tbmv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, n, k int, a []T, lda int, x []T, incX int) error
	Tpmv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, n int, ap, x []T, incX int) error
	Trsv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, n int, a []T, lda int, x []T, incX int) error
	Tbsv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, n, k int, a []T, lda int, x []T, incX int) error
	Tpsv func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, n int, ap, x []T, incX int) error
	Ger  func(o *engine.Options, layout cblas.Layout, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error
	Gerc func(o *engine.Options, layout cblas.Layout, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error
	Her2 func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error
	Hpr2 func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, ap []T) error

	Gemm  func(o *engine.Options, layout cblas.Layout, tA, tB cblas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error
	Symm  func(o *engine.Options, layout cblas.Layout, s cblas.Side, ul cblas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error
	Hemm  func(o *engine.Options, layout cblas.Layout, s cblas.Side, ul cblas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error
	Syrk  func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, t cblas.Transpose, n, k int, alpha T, a []T, lda int, beta T, c []T, ldc int) error
	Syr2k func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, t cblas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error
	Trmm  func(o *engine.Options, layout cblas.Layout, s cblas.Side, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) error
	Trsm  func(o *engine.Options, layout cblas.Layout, s cblas.Side, ul cblas.Uplo, tA cblas.Transpose, d cblas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) error

	Gemmtr func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, tA, tB cblas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error

	Getrf func(o *engine.Options, layout cblas.Layout, m, n int, a []T, lda int, ipiv []int) (info int, err error)
	Getrs func(o *engine.Options, layout cblas.Layout, t cblas.Transpose, n, nrhs int, a []T, lda int, ipiv []int, b []T, ldb int) error
	Gesv  func(o *engine.Options, layout cblas.Layout, n, nrhs int, a []T, lda int, ipiv []int, b []T, ldb int) (info int, err error)
	Potrf func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, a []T, lda int) (info int, err error)
	Potrs func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n, nrhs int, a []T, lda int, b []T, ldb int) error
	Posv  func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n, nrhs int, a []T, lda int, b []T, ldb int) (info int, err error)

	// Batch is [batch.Run], and BatchLoop is [batch.Loop].
	Batch, BatchLoop func(o *engine.Options, r batch.Routine, groups []batch.Group[T], info []int, handle func(batch.Error)) error
}

// WithParts adds the functions that take or return R, the type of T's parts.
type WithParts[T view.Number, R kernel.Real] struct {
	Routines[T]

	Nrm2     func(o *engine.Options, n int, x []T, incX int) (R, error)
	Asum     func(o *engine.Options, n int, x []T, incX int) (R, error)
	RealScal func(o *engine.Options, n int, alpha R, x []T, incX int) error
	Rot      func(o *engine.Options, n int, x []T, incX int, y []T, incY int, c, s R) error

	Her func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, alpha R, x []T, incX int, a []T, lda int) error
	Hpr func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, n int, alpha R, x []T, incX int, ap []T) error

	Herk  func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, t cblas.Transpose, n, k int, alpha R, a []T, lda int, beta R, c []T, ldc int) error
	Her2k func(o *engine.Options, layout cblas.Layout, ul cblas.Uplo, t cblas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta R, c []T, ldc int) error
}

// Real adds the function that only the real types have.
type Real[R kernel.Real] struct {
	WithParts[R, R]

	Rotm func(o *engine.Options, n int, x []R, incX int, y []R, incY int, flag blas.Flag, h [4]R) error
}

// The tables.
var (
	Float32    = Real[float32]{withParts[float32, float32](), cblas.Rotm[float32]}
	Float64    = Real[float64]{withParts[float64, float64](), cblas.Rotm[float64]}
	Complex64  = withParts[complex64, float32]()
	Complex128 = withParts[complex128, float64]()
)

// For returns the table of T.
func For[T view.Number]() (table *Routines[T]) {
	switch p := any(&table).(type) {
	case **Routines[float32]:
		*p = &Float32.Routines
	case **Routines[float64]:
		*p = &Float64.Routines
	case **Routines[complex64]:
		*p = &Complex64.Routines
	case **Routines[complex128]:
		*p = &Complex128.Routines
	}
	return table
}

func routines[T view.Number]() Routines[T] {
	return Routines[T]{
		Dot: cblas.Dot[T], Dotc: cblas.Dotc[T], Iamax: cblas.Iamax[T], Swap: cblas.Swap[T],
		Copy: cblas.Copy[T], Axpy: cblas.Axpy[T], Axpby: cblas.Axpby[T], Scal: cblas.Scal[T],

		Gemv: cblas.Gemv[T], Gbmv: cblas.Gbmv[T], Hemv: cblas.Hemv[T], Hbmv: cblas.Hbmv[T],
		Hpmv: cblas.Hpmv[T], Trmv: cblas.Trmv[T], Tbmv: cblas.Tbmv[T], Tpmv: cblas.Tpmv[T],
		Trsv: cblas.Trsv[T], Tbsv: cblas.Tbsv[T], Tpsv: cblas.Tpsv[T], Ger: cblas.Ger[T],
		Gerc: cblas.Gerc[T], Her2: cblas.Her2[T], Hpr2: cblas.Hpr2[T],

		Gemm: cblas.Gemm[T], Symm: cblas.Symm[T], Hemm: cblas.Hemm[T], Syrk: cblas.Syrk[T],
		Syr2k: cblas.Syr2k[T], Trmm: cblas.Trmm[T], Trsm: cblas.Trsm[T], Gemmtr: cblas.Gemmtr[T],

		Getrf: lapack.Getrf[T], Getrs: lapack.Getrs[T], Gesv: lapack.Gesv[T],
		Potrf: lapack.Potrf[T], Potrs: lapack.Potrs[T], Posv: lapack.Posv[T],

		Batch: batch.Run[T], BatchLoop: batch.Loop[T],
	}
}

func withParts[T view.Number, R kernel.Real]() WithParts[T, R] {
	return WithParts[T, R]{
		Routines: routines[T](),

		Nrm2: cblas.Nrm2[T, R], Asum: cblas.Asum[T, R], RealScal: cblas.RealScal[T, R], Rot: cblas.Rot[T, R],

		Her: cblas.Her[T, R], Hpr: cblas.Hpr[T, R],

		Herk: cblas.Herk[T, R], Her2k: cblas.Her2k[T, R],
	}
}
