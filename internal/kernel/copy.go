package kernel

import (
	"cmp"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
)

// Copy sets dst to scale·src, for any strides. dst may be src itself.
func (s *Basics[T]) Copy(dst, src view.View[T], scale T) {
	if dst.Empty() {
		return
	}
	if dst.ColStride != 1 || (dst.Cols == 1 && dst.RowStride == 1) {
		dst, src = dst.T(), src.T()
	}
	if src.RowStride == -1 && src.ColStride != 1 {
		dst, src = dst.ReverseRows(), src.ReverseRows()
	}
	rows, cols := 0, dst.Cols&^(lanes[T]()-1) // the part that a vector kernel copies
	if s.takesSIMD(cols) && dst.ColStride == 1 {
		to, from := &dst.Data[dst.Offset], &src.Data[src.Offset]
		switch {
		case src.ColStride == 1:
			rows = dst.Rows
			copyPanelsVector(to, dst.RowStride, from, src.RowStride, rows, cols, scale, 1, 0)
		case src.RowStride == 1:
			rows = dst.Rows &^ 3
			s.transpose(dst.Sub(0, 0, rows, cols), src.Sub(0, 0, rows, cols).T(), scale)
		}
	}
	if cols < dst.Cols {
		copyGo(dst.Sub(0, cols, rows, dst.Cols-cols), src.Sub(0, cols, rows, dst.Cols-cols), scale)
	}
	if rows < dst.Rows {
		copyGo(dst.RowRange(rows, dst.Rows), src.RowRange(rows, dst.Rows), scale)
	}
}

// transpose writes a bounded number of rows of dst at a time, so that their
// cache lines are complete before they leave the L1 cache.
func (s *Basics[T]) transpose(dst, src view.View[T], scale T) {
	const span = 256
	for j := 0; j < src.Cols; j += span {
		transposeVector(&dst.Data[dst.Index(j, 0)], dst.RowStride, &src.Data[src.Index(0, j)], src.RowStride,
			src.Rows, min(span, src.Cols-j), scale)
	}
}

// TransposeWords copies a leading block of a matrix of eight-byte entries, whose columns are contiguous, to one whose
// rows are. The strides count entries. It returns the size of the block.
func (s *Set) TransposeWords(dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, rows, cols int) (doneRows, doneCols int) {
	const span, side, size = 256, 4, 8
	if !s.simd || rows < side || cols < side {
		return 0, 0
	}
	rows, cols = rows&^(side-1), cols&^(side-1)
	for i := 0; i < rows; i += span {
		transposeWordsSIMD((*float64)(unsafe.Add(dst, size*i*dstStride)), dstStride, (*float64)(unsafe.Add(src, size*i)), srcStride, cols, min(span, rows-i))
	}
	return rows, cols
}

func copyGo[T Real](dst, src view.View[T], scale T) {
	if dst.ColStride == 1 && src.ColStride == -1 {
		for i := range dst.Rows {
			copyReversed(dst.Row(i), src.ReverseCols().Row(i), scale)
		}
		return
	}
	for i := range dst.Rows {
		to, from := dst.Index(i, 0), src.Index(i, 0)
		for range dst.Cols {
			dst.Data[to] = scale * src.Data[from]
			to, from = to+dst.ColStride, from+src.ColStride
		}
	}
}

// copyReversed serves upper triangles, whose terms come last to first.
func copyReversed[T Real](dst, src []T, scale T) {
	for ; len(dst) >= 4 && len(src) >= 4; dst, src = dst[4:], src[:len(src)-4] {
		last := src[len(src)-4:]
		dst[0], dst[1], dst[2], dst[3] = scale*last[3], scale*last[2], scale*last[1], scale*last[0]
	}
	for j := range dst {
		dst[j] = scale * src[len(src)-1-j]
	}
}

// PackPanels writes scale·b as row-major panels of width columns, the last one
// filled up with zeros. Rows are never padded: a zero term can change a chain.
func (s *Basics[T]) PackPanels(dst []T, b view.View[T], width int, scale T) {
	j := 0
	if panels := b.Cols / width; s.simd && b.ColStride == 1 && panels > 0 {
		j = panels * width
		_ = dst[j*b.Rows-1]
		copyPanelsVector(&dst[0], width, &b.Data[b.Offset], b.RowStride, b.Rows, width, scale, panels, width*b.Rows)
	}
	for ; j < b.Cols; j += width {
		cols, panel := min(width, b.Cols-j), dst[j*b.Rows:(j+width)*b.Rows]
		if cols < width {
			clear(panel)
		}
		s.Copy(view.View[T]{Data: panel, Rows: b.Rows, Cols: cols, RowStride: width, ColStride: 1}, b.ColRange(j, j+cols), scale)
	}
}

// Swap exchanges the entries of two slices of one length.
func (s *Basics[T]) Swap(x, y []T) {
	y = y[:len(x)]
	done := 0
	if s.takesSIMD(len(x)) {
		done = swapVector(&x[0], &y[0], len(x))
	}
	for j := done; j < len(x); j++ {
		x[j], y[j] = y[j], x[j]
	}
}

// SwapInColumns exchanges row k of m, whose columns are contiguous, with row pivots[k], for each k from first up, or down, to
// just short of end. Those rows lie at random, so the kernel asks memory for them one column ahead.
func SwapInColumns[T view.Number](s *Set, m view.View[T], pivots []int, first, end int) {
	direction, size := cmp.Compare(end, first), int(unsafe.Sizeof(T(0)))
	for k := first; k != end; k += direction {
		if uint(k) >= uint(m.Rows) || uint(pivots[k]) >= uint(m.Rows) {
			panic("kernel: a pivot lies outside the matrix")
		}
	}
	for column := range m.T().Lines() {
		if s.vector && first != end {
			swapInColumnAVX2((*byte)(unsafe.Pointer(&column[0])), size, size*m.ColStride, &pivots[0], first, end, direction)
			continue
		}
		for k := first; k != end; k += direction {
			column[k], column[pivots[k]] = column[pivots[k]], column[k]
		}
	}
}
