// Package crout factors a matrix that fits the cache, a column and a row at a time. At
// that size the packing and dispatch of the blocked LU cost more than its arithmetic.
package crout

import (
	"sync"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

// Fits reports whether a matrix is small enough, and not empty.
func Fits[T view.Number](o direct.Options, rows, cols int) bool {
	longest := o.Limits().LU
	return min(rows, cols) > 0 && rows*cols*scalar.Width[T]() <= longest*longest && max(rows, cols) <= 4*longest
}

// leastByNorms is the order from which keeping norms costs less than a pass over the magnitudes of each sum.
const leastByNorms = 96

// From the order leastToGiveUp on, an engine's later tiers are faster, if a quarter of the entries in the trialSteps need them.
const leastToGiveUp, trialSteps = 192, 32

type workspace struct {
	factors, norms view.Buffer[float64]
	rows           []int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Factor overwrites a matrix, which is not empty, with its L and U. Step k swapped row k with
// row pivots[k]. It returns the first column whose pivot is zero, or −1. It gives up, and leaves
// the matrix as it was, if the first steps show that the sums of a large one cancel.
func Factor[T view.Number](o direct.Options, a view.View[T], pivots []int) (zeroPivot int, counts direct.Counts, done bool) {
	if zeroPivot, done = direct.FactorTiny(o, &a, pivots); done {
		return zeroPivot, counts, true
	}
	space := workspaces.Get().(*workspace)
	order := min(a.Rows, a.Cols)
	lT, u := factor[T]{cols: a.Rows, stride: strideFor[T](a.Rows)}, factor[T]{cols: a.Cols, stride: strideFor[T](a.Cols)}
	both := direct.Entries[T](&space.factors, order*(lT.stride+u.stride))
	lT.data, u.data = both[:order*lT.stride], both[order*lT.stride:]
	lT.sums.Start(o, kernel.Form{Commuted: true}, -1, 1)
	u.sums.Start(o, kernel.Form{}, -1, 1)
	if o.Exact && order >= leastByNorms {
		down := scalar.Width[T]()*a.Rows + direct.SpareNorms
		norms := space.norms.Slice(down + scalar.Width[T]()*a.Cols + direct.SpareNorms)
		clear(norms)
		lT.norms, u.norms = norms[:down], norms[down:]
	}
	// The rows of a stay where they are, and rows has their offsets in the pivoted order.
	space.rows = space.rows[:0]
	for i := range a.Rows {
		space.rows = append(space.rows, a.Index(i, 0))
	}
	rows, zeroPivot := space.rows, -1
	for k := range order {
		column := lT.row(k)
		for i, at := k, k*a.ColStride; i < len(column); i++ {
			column[i] = a.Data[rows[i]+at]
		}
		lT.finishRow(k, k, &u)
		best, _ := direct.Largest(o.Kernels, column[k:], -1)
		best += k
		pivots[k], rows[k], rows[best] = best, rows[best], rows[k]
		if best != k {
			lT.swapColumns(k, best, k+1)
		}
		pivot := column[k]
		if pivot != 0 {
			direct.Divide(o.Kernels, column[k+1:], pivot)
		} else if zeroPivot < 0 {
			zeroPivot = k
		}
		lT.raiseNorms(k, false)
		row := u.row(k)
		for j, at := k+1, rows[k]+(k+1)*a.ColStride; j < len(row); j, at = j+1, at+a.ColStride {
			row[j] = a.Data[at]
		}
		u.finishRow(k, k+1, &lT)
		row[k] = pivot
		u.raiseNorms(k, true)
		if k == trialSteps && order >= leastToGiveUp && 4*(u.sums.ThreeWord+lT.sums.ThreeWord) > k*(a.Rows+a.Cols) {
			workspaces.Put(space)
			return -1, counts, false
		}
	}
	switch {
	case a.Rows*a.Cols <= fewEntries:
		storeEntries(&a, &u, &lT)
	case a.ContiguousRows():
		store(o.Kernels, a, &u, &lT, order, 0)
	default:
		store(o.Kernels, a.T(), &lT, &u, order, 1)
	}
	workspaces.Put(space)
	counts.ThreeWord = lT.sums.ThreeWord + u.sums.ThreeWord
	counts.Superaccumulator = lT.sums.Superaccumulator + u.sums.Superaccumulator
	return zeroPivot, counts, true
}

// fewEntries are stored sooner one by one than by rows.
const fewEntries = 256

func storeEntries[T view.Number](a *view.View[T], u, lT *factor[T]) {
	for k := range min(a.Rows, a.Cols) {
		at := a.Offset + k*(a.RowStride+a.ColStride)
		for j, x := range u.row(k)[k:] {
			a.Data[at+j*a.ColStride] = x
		}
		for i, x := range lT.row(k)[k+1:] {
			a.Data[at+(i+1)*a.RowStride] = x
		}
	}
}

// store sets a to the transpose of one factor, and then to the rows of the other, from so far past the diagonal.
func store[T view.Number](set *kernel.Set, a view.View[T], byRows, transposed *factor[T], order, past int) {
	dst, src := a.ColRange(0, order), view.RowMajor(transposed.data, order, transposed.cols, transposed.stride).T()
	direct.Copy(set, &dst, &src)
	for k := range order {
		row := byRows.row(k)
		if a.ContiguousRows() {
			copy(a.Row(k)[k+past:], row[k+past:])
			continue
		}
		for j := k + past; j < len(row); j++ {
			a.Set(k, j, row[j])
		}
	}
}
