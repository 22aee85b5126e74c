// Package crout factors a matrix that fits the cache, a column and a row at a time. At
// that size the packing and dispatch of the blocked LU cost more than its arithmetic.
package crout

import (
	"math"
	"sync"
	"unsafe"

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

type workspace struct {
	factors view.Buffer[float64]
	rows    []int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// factor is U, or the transpose of L, with zeros for a few entries before the diagonal.
type factor[T view.Number] struct {
	data         []T
	cols, stride int
	sums         direct.Multiplier[T]
}

func perLine[T view.Number]() int { return 64 / int(unsafe.Sizeof(T(0))) }

// strideFor starts rows an odd number of cache lines apart.
func strideFor[T view.Number](cols int) int { return ((cols-1)/perLine[T]() + 1 | 1) * perLine[T]() }

func (f *factor[T]) row(k int) []T { return f.data[k*f.stride:][:f.cols] }

// finishRow takes from row k, from a given column on, the earlier rows times column k of the other factor.
// Long sums start at a cache line, and so run over the zeros before the diagonal too.
func (f *factor[T]) finishRow(k, from int, other *factor[T]) {
	const fewestAligned = 16
	row, aligned := f.row(k), from&^(perLine[T]()-1)
	if k < fewestAligned {
		f.sums.Row(row[from:], other.data[k:], other.stride, f.data[from:], f.stride, k)
	} else if from < f.cols {
		clear(row[aligned:from])
		f.sums.Row(row[aligned:], other.data[k:], other.stride, f.data[aligned:], f.stride, k)
	}
	clear(row[k&^(perLine[T]()-1) : from])
}

// Factor overwrites a matrix, which is not empty, with its L and U. Step k swapped row k with
// row pivots[k]. It returns the first column whose pivot is zero, or −1.
func Factor[T view.Number](o direct.Options, a view.View[T], pivots []int) (zeroPivot int, counts direct.Counts) {
	space := workspaces.Get().(*workspace)
	order := min(a.Rows, a.Cols)
	lT, u := factor[T]{cols: a.Rows, stride: strideFor[T](a.Rows)}, factor[T]{cols: a.Cols, stride: strideFor[T](a.Cols)}
	both := direct.Entries[T](&space.factors, order*(lT.stride+u.stride))
	lT.data, u.data = both[:order*lT.stride], both[order*lT.stride:]
	lT.sums.Start(o, kernel.Form{Commuted: true}, -1, 1)
	u.sums.Start(o, kernel.Form{}, -1, 1)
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
		best := k + largest(column[k:])
		pivots[k], rows[k], rows[best] = best, rows[best], rows[k]
		for at := 0; best != k && at <= k*lT.stride; at += lT.stride {
			lT.data[at+k], lT.data[at+best] = lT.data[at+best], lT.data[at+k]
		}
		pivot := column[k]
		if pivot != 0 {
			direct.Divide(o.Kernels, column[k+1:], pivot)
		} else if zeroPivot < 0 {
			zeroPivot = k
		}
		row := u.row(k)
		for j, at := k+1, rows[k]+(k+1)*a.ColStride; j < len(row); j, at = j+1, at+a.ColStride {
			row[j] = a.Data[at]
		}
		u.finishRow(k, k+1, &lT)
		row[k] = pivot
	}
	if a.ContiguousRows() {
		store(o.Kernels, a, &u, &lT, order, 0)
	} else {
		store(o.Kernels, a.T(), &lT, &u, order, 1)
	}
	workspaces.Put(space)
	counts.ThreeWord = lT.sums.ThreeWord + u.sums.ThreeWord
	counts.Superaccumulator = lT.sums.Superaccumulator + u.sums.Superaccumulator
	return zeroPivot, counts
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

// largest returns the first index of greatest magnitude. A canonical NaN exceeds all others.
func largest[T view.Number](x []T) (index int) {
	var key uint64
	for i, v := range x {
		magnitude, _ := scalar.Parts(v)
		if scalar.IsComplex[T]() {
			magnitude = scalar.Magnitude(v)
		}
		if k := math.Float64bits(magnitude) << 1; k > key {
			index, key = i, k
		}
	}
	return index
}
