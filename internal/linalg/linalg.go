// Package linalg says what a factorization is to its users. Each algorithm has a folder below it,
// and works on any grid; one rank is the 1×1 grid.
package linalg

import (
	"fmt"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// Factors is a square matrix in a form that solves. Its methods are collective, and do not change it.
type Factors[T view.Number] interface {
	// Solve overwrites b with the solution, in e's arithmetic. The grid of b has the shape of the
	// factors' own, but may be another, since a grid serves one goroutine at a time.
	Solve(e engine.Engine[T], b dist.Matrix[T])
	// Growth returns the largest magnitude among the parts of the entries that elimination left in its pivots' rows.
	Growth(e engine.Engine[T]) float64
	// Determinant returns that of the matrix which was factored.
	Determinant() Determinant
}

// A Factorizer overwrites a square matrix with its factors, in e's arithmetic. Its error,
// which is the same on all ranks, says why the factors cannot solve.
type Factorizer[T view.Number] func(e engine.Engine[T], a dist.Matrix[T]) (Factors[T], error)

// An Algorithm is a factorization in the four types.
type Algorithm struct {
	// Hermitian holds if it is only for Hermitian matrices, whose scaling must keep them so.
	Hermitian bool

	Float32    Factorizer[float32]
	Float64    Factorizer[float64]
	Complex64  Factorizer[complex64]
	Complex128 Factorizer[complex128]
}

// FactorizerOf returns an algorithm's form for one type.
func FactorizerOf[T view.Number](a *Algorithm) Factorizer[T] {
	return view.Pick[Factorizer[T]](view.ByType{a.Float32, a.Float64, a.Complex64, a.Complex128})
}

// ZeroPivotError is the first column in which a factorization found no pivot.
type ZeroPivotError struct {
	Column int // from 0
}

func (e *ZeroPivotError) Error() string {
	return fmt.Sprintf("the matrix is singular: the pivot in column %d is zero", e.Column+1)
}
