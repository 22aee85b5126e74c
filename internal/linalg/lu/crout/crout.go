// Package crout factors a matrix that fits the cache, a column and a row at a time. At
// that size the packing and dispatch of the blocked LU cost more than its arithmetic.
package crout

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// longest is the longest side on which this LU beats the blocked one.
const longest = 320

// Fits reports whether a matrix is small enough, and not empty.
func Fits(rows, cols int) bool { return min(rows, cols) > 0 && max(rows, cols) <= longest }

// factor holds U, or the transpose of L, as the panels that the tile kernels read.
type factor[T kernel.Real] struct {
	storage      view.Buffer[T]
	data         []T
	width, depth int
	cols         int
}

func (f *factor[T]) reset(depth, cols, width int) {
	f.width, f.depth, f.cols = width, depth, cols
	f.data = f.storage.Slice(depth * (cols + width))
}

// panel returns the panel whose first column is left.
func (f *factor[T]) panel(left int) []T { return f.data[left*f.depth:][:f.depth*f.width] }

// column returns storage in which every width-th entry is column j's.
func (f *factor[T]) column(j int) []T { return f.panel(f.leftOf(j))[j%f.width:] }

// leftOf returns the first column of the panel that holds column j.
func (f *factor[T]) leftOf(j int) int { return j - j%f.width }

// setRow stores line[k:] as row k.
func (f *factor[T]) setRow(k int, line []T) {
	for left := f.leftOf(k); left < f.cols; left += f.width {
		copy(f.panel(left)[k*f.width:][:f.width], line[left:])
	}
}

// arithmetic finishes line[j] ⊖ Σ x[p]·f[p, j] for each j from a given one on.
// The rest of the line's panels may be overwritten.
type arithmetic[T kernel.Real] interface {
	FinishColumn(line []T, from int, x []T, lT *factor[T])
	FinishRow(line []T, from int, x []T, u *factor[T])
}

type workspace[T kernel.Real] struct {
	lT, u         factor[T]
	line, factors view.Buffer[T]
	byRows        view.Buffer[T]
}

// eliminate overwrites a with L and U, and returns the first column whose pivot is zero, or −1.
func (w *workspace[T]) eliminate(k *kernel.Basics[T], sums arithmetic[T], width int, a view.View[T], pivots []int) (zeroPivot int) {
	const crowded = 96 // From this side on, a row's entries in separate lines outgrow the L1 cache's ways.
	if !a.ContiguousRows() && a.Cols >= crowded {
		byRows := w.byRows.Matrix(a.Rows, a.Cols)
		k.Copy(byRows, a, 1)
		zeroPivot = w.eliminate(k, sums, width, byRows, pivots)
		k.Copy(a, byRows, 1)
		return zeroPivot
	}
	order := min(a.Rows, a.Cols)
	w.lT.reset(order, a.Rows, width)
	w.u.reset(order, a.Cols, width)
	line, x := w.line.Slice(max(a.Rows, a.Cols)+width), w.factors.Slice(order)
	zeroPivot = -1
	for step := range order {
		clear(line[w.u.leftOf(step):])
		gather(line[step:a.Rows], a.Data, a.Index(step, step), a.RowStride)
		gather(x[:step], w.u.column(step), 0, width)
		sums.FinishColumn(line, step, x[:step], &w.lT)
		best := step + largest(line[step:a.Rows])
		pivot := line[best]
		pivots[step], line[best] = best, line[step]
		if pivot != 0 {
			k.Divide(line[step+1:a.Rows], pivot)
		} else if zeroPivot < 0 {
			zeroPivot = step
		}
		w.lT.setRow(step, line)

		// The pivot's row leaves for good, so only the other half of the swap is stored.
		displaced, chosen := w.lT.column(step), w.lT.column(best)
		for p := range step {
			x[p], chosen[p*width] = chosen[p*width], displaced[p*width]
		}
		row := line[step:a.Cols]
		gather(row, a.Data, a.Index(step, step), a.ColStride)
		exchange(k, row, a.Data, a.Index(best, step), a.ColStride)
		clear(line[a.Cols:])
		sums.FinishRow(line, step+1, x[:step], &w.u)
		line[step] = pivot
		w.u.setRow(step, line)
		scatter(x[:step], a.Data, a.Index(step, 0), a.ColStride)
		scatter(row, a.Data, a.Index(step, step), a.ColStride)
	}
	for i := order; i < a.Rows; i++ {
		gather(x, w.lT.column(i), 0, width)
		scatter(x, a.Data, a.Index(i, 0), a.ColStride)
	}
	return zeroPivot
}

func gather[T kernel.Real](into, data []T, at, stride int) {
	if stride == 1 {
		copy(into, data[at:])
		return
	}
	for p := range into {
		into[p] = data[at]
		at += stride
	}
}

func scatter[T kernel.Real](from, data []T, at, stride int) {
	if stride == 1 {
		copy(data[at:], from)
		return
	}
	for _, x := range from {
		data[at] = x
		at += stride
	}
}

func exchange[T kernel.Real](k *kernel.Basics[T], line, data []T, at, stride int) {
	if stride == 1 {
		k.Swap(line, data[at:])
		return
	}
	for p := range line {
		line[p], data[at] = data[at], line[p]
		at += stride
	}
}

// largest returns the first index of greatest magnitude. A canonical NaN exceeds all others.
func largest[T kernel.Real](x []T) (index int) {
	var key uint64
	for i, v := range x {
		if k := kernel.MagnitudeBits(v); k > key {
			index, key = i, k
		}
	}
	return index
}
