package direct

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// The tiniest float64 systems go entry by entry, since their arithmetic takes less time than a Multiplier does to start.
// These work on a copy, and leave the matrix as it was unless they report that they are done. They are not if an exact sum needs a later tier.

const tinyOrder, wordSize = 8, 8

func isTiny[T view.Number](a *view.View[T]) bool {
	return !scalar.IsSingle[T]() && !scalar.IsComplex[T]() && max(a.Rows, a.Cols) <= tinyOrder
}

// FactorTiny is LU, as package crout has it, of a matrix that is not empty.
func FactorTiny[T view.Number](o Options, a *view.View[T], pivots []int) (zeroPivot int, done bool) {
	if !isTiny(a) {
		return -1, false
	}
	return factorTiny(o.Exact, gridOf(a), a.Rows, a.Cols, pivots)
}

func factorTiny(exact bool, a grid, rows, cols int, pivots []int) (zeroPivot int, done bool) {
	var lu [tinyOrder][tinyOrder]float64
	for i := range rows {
		for j := range cols {
			lu[i][j] = *(*float64)(a.at(i, j))
		}
	}
	finish := func(i, j, terms int) bool {
		return eliminateEntry(exact, &lu[i][j], unsafe.Pointer(&lu[i]), unsafe.Pointer(&lu[0][j]), wordSize, wordSize*tinyOrder, terms)
	}
	zeroPivot = -1
	for k := range min(rows, cols) {
		// Magnitudes are ordered as their bits are, and the one NaN comes last.
		best, largest := k, uint64(0)
		for i := k; i < rows; i++ {
			if !finish(i, k, k) {
				return -1, false
			}
			if size := math.Float64bits(math.Abs(lu[i][k])); size > largest {
				best, largest = i, size
			}
		}
		pivots[k], lu[k], lu[best] = best, lu[best], lu[k]
		if largest == 0 && zeroPivot < 0 {
			zeroPivot = k
		}
		for i := k + 1; i < rows && largest != 0; i++ {
			lu[i][k] = kernel.Canonical(lu[i][k] / lu[k][k])
		}
		for j := k + 1; j < cols; j++ {
			if !finish(k, j, k) {
				return -1, false
			}
		}
	}
	for i := range rows {
		for j := range cols {
			*(*float64)(a.at(i, j)) = lu[i][j]
		}
	}
	return zeroPivot, true
}

// solveTiny applies the inverse of a lower triangle to one column.
func solveTiny(exact bool, t, b grid, order int, unit bool) (done bool) {
	var x [tinyOrder]float64
	for i := range order {
		x[i] = *(*float64)(b.at(i, 0))
		if !eliminateEntry(exact, &x[i], t.at(i, 0), unsafe.Pointer(&x), t.across, wordSize, i) {
			return false
		}
		if !unit {
			x[i] = kernel.Canonical(x[i] / *(*float64)(t.at(i, i)))
		}
	}
	for i := range order {
		*(*float64)(b.at(i, 0)) = x[i]
	}
	return true
}

// eliminateEntry takes Σ x·y from an entry, unless it cannot certify that.
func eliminateEntry(exact bool, entry *float64, x, y unsafe.Pointer, xStep, yStep, terms int) bool {
	if !exact {
		*entry = kernel.EliminateOrdered(*entry, x, y, xStep, yStep, terms)
		return true
	}
	rounded, ok := kernel.EliminateExactly(*entry, x, y, xStep, yStep, terms)
	if ok {
		*entry = rounded
	}
	return ok
}
