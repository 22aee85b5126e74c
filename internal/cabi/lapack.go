package cabi

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/cholesky"
)

// PivotError returns the error that a routine's info means, which is nil for 0.
func PivotError(r signatures.Routine, info int) error {
	switch {
	case info == 0:
		return nil
	case r.HasPivots():
		return &linalg.ZeroPivotError{Column: info - 1}
	}
	return &cholesky.NotPositiveError{Column: info - 1}
}

// Getrf is [lapack.Getrf] with LAPACK's pivots, which count from 1.
func Getrf[T view.Number](o *engine.Options, layout cblas.Layout, m, n int, a []T, lda int, ipiv []int32) (info int, err error) {
	pivots := make([]int, pivotCount(m, n, lda, ipiv))
	info, err = typed.For[T]().Getrf(o, layout, m, n, a, lda, pivots)
	if err == nil {
		storePivots(ipiv, pivots)
	}
	return info, err
}

// Getrs is [lapack.Getrs] with LAPACK's pivots.
func Getrs[T view.Number](o *engine.Options, layout cblas.Layout, t cblas.Transpose, n, nrhs int, a []T, lda int, ipiv []int32, b []T, ldb int) error {
	pivots := make([]int, pivotCount(n, n, lda, ipiv))
	loadPivots(pivots, ipiv)
	return typed.For[T]().Getrs(o, layout, t, n, nrhs, a, lda, pivots, b, ldb)
}

// Gesv is [lapack.Gesv] with LAPACK's pivots.
func Gesv[T view.Number](o *engine.Options, layout cblas.Layout, n, nrhs int, a []T, lda int, ipiv []int32, b []T, ldb int) (info int, err error) {
	pivots := make([]int, pivotCount(n, n, lda, ipiv))
	info, err = typed.For[T]().Gesv(o, layout, n, nrhs, a, lda, pivots, b, ldb)
	if err == nil {
		storePivots(ipiv, pivots)
	}
	return info, err
}

// pivotCount is the number of an m×n matrix's pivots, or 0 for arguments that will be refused.
func pivotCount(m, n, lda int, ipiv []int32) int {
	if ipiv == nil || lda < min(m, n) {
		return 0
	}
	return max(min(m, n), 0)
}

func loadPivots(pivots []int, ipiv []int32) {
	for k := range pivots {
		pivots[k] = int(ipiv[k]) - 1
	}
}

func storePivots(ipiv []int32, pivots []int) {
	for k, row := range pivots {
		ipiv[k] = int32(row + 1)
	}
}
