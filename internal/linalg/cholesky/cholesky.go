// Package cholesky factors a Hermitian positive definite matrix into L·Lᴴ, in either arithmetic and on any
// grid, and solves with the factor. Its functions are collective. A matrix's local rows or columns are contiguous.
//
// An upper factor, for which A = Uᴴ·U, is the lower factor of the transposed view.
package cholesky

import (
	"fmt"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
)

// Factor overwrites one triangle of a with its factor. The other triangle is not touched, and the
// imaginary parts of the diagonal count for nothing. Every rank learns the first column whose pivot is not
// positive, or −1. That pivot then stands on the diagonal, and the rest of the triangle from there on is +0.
func Factor[T view.Number](e engine.Engine[T], a dist.Matrix[T], upper bool) (failed int) {
	if upper {
		a = a.T()
	}
	return FactorColumns(e, a, a.Cols.All())
}

// FactorColumns takes some steps of Factor for a lower triangle, after those before them. What it
// leaves in a depends on no layout, so the next call may have another.
func FactorColumns[T view.Number](e engine.Engine[T], a dist.Matrix[T], columns dist.Span) (failed int) {
	return view.Pick[algorithm[T]](algorithms).FactorColumns(e, a, columns)
}

// DefaultBlock returns the block size for a matrix of order n, on a grid whose longest side is gridSide.
func DefaultBlock(n, gridSide int) int { return dist.DefaultBlock(4*n, gridSide) }

// Solve overwrites b with the solution for the result of Factor.
func Solve[T view.Number](e engine.Engine[T], factor dist.Matrix[T], upper bool, b dist.Matrix[T]) {
	view.Pick[algorithm[T]](algorithms).Solve(e, factor, upper, b)
}

// CheckHermitian returns an [ErrNotHermitian] unless the square a equals its conjugate transpose.
// That names the first entry of the lower triangle, row by row, that differs.
func CheckHermitian[T view.Number](e engine.Engine[T], a dist.Matrix[T]) error {
	return view.Pick[algorithm[T]](algorithms).CheckHermitian(e, a)
}

// Determinant returns that of the matrix which was factored.
func Determinant[T view.Number](factor dist.Matrix[T]) linalg.Determinant {
	d := linalg.Product(dist.Diagonal(factor))
	d.Log *= 2
	return d
}

// ClearUpper stores +0 above the diagonal.
func ClearUpper[T view.Number](a dist.Matrix[T]) {
	for place := range a.Local.Rows {
		i := a.Rows.Global(place)
		a.Part(dist.Span{From: i, To: i + 1}, a.Cols.From(i+1)).Clear()
	}
}

// NotPositiveError is the first column whose pivot is not positive.
type NotPositiveError struct {
	Column int // from 0
}

func (e *NotPositiveError) Error() string {
	return fmt.Sprintf("the matrix is not positive definite: the pivot in column %d is not positive", e.Column+1)
}

type algorithm[T view.Number] interface {
	FactorColumns(e engine.Engine[T], a dist.Matrix[T], columns dist.Span) (failed int)
	Solve(e engine.Engine[T], factor dist.Matrix[T], upper bool, b dist.Matrix[T])
	CheckHermitian(e engine.Engine[T], a dist.Matrix[T]) error
}

type algorithmOf[T view.Number] struct{}

var algorithms = view.ByType{algorithmOf[float32]{}, algorithmOf[float64]{}, algorithmOf[complex64]{}, algorithmOf[complex128]{}}
