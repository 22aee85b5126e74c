// Package view describes matrices as strided windows on a slice, so that
// transposing, reversing and taking a block cost nothing.
package view

// Number lists the element types that the drivers are written for.
type Number interface {
	float32 | float64 | complex64 | complex128
}

// View is a matrix whose entry (i, j) is Data[Offset + i·RowStride + j·ColStride].
// Strides may be negative.
type View[T Number] struct {
	Data                 []T
	Offset               int
	Rows, Cols           int
	RowStride, ColStride int
}

// RowMajor views data as rows that start stride elements apart.
func RowMajor[T Number](data []T, rows, cols, stride int) View[T] {
	return View[T]{Data: data, Rows: rows, Cols: cols, RowStride: stride, ColStride: 1}
}

// Dense views data as rows with no gaps between them.
func Dense[T Number](data []T, rows, cols int) View[T] {
	return RowMajor(data, rows, cols, cols)
}

// Index returns the place of entry (i, j) in Data.
func (v View[T]) Index(i, j int) int { return v.Offset + i*v.RowStride + j*v.ColStride }

// At returns entry (i, j).
func (v View[T]) At(i, j int) T { return v.Data[v.Index(i, j)] }

// Set stores entry (i, j).
func (v View[T]) Set(i, j int, x T) { v.Data[v.Index(i, j)] = x }

// Empty reports whether the view has no entries.
func (v View[T]) Empty() bool { return v.Rows == 0 || v.Cols == 0 }

// ContiguousRows reports whether Row may be called.
func (v View[T]) ContiguousRows() bool { return v.ColStride == 1 || v.Cols <= 1 }

// Row returns the storage of row i of a view with contiguous rows.
func (v View[T]) Row(i int) []T {
	if v.Cols == 0 {
		return nil
	}
	start := v.Index(i, 0)
	return v.Data[start : start+v.Cols]
}

// Sub returns the rows×cols block whose first entry is (i, j).
func (v View[T]) Sub(i, j, rows, cols int) View[T] {
	v.Offset, v.Rows, v.Cols = v.Index(i, j), rows, cols
	return v
}

// RowRange returns rows from to to−1.
func (v View[T]) RowRange(from, to int) View[T] { return v.Sub(from, 0, to-from, v.Cols) }

// ColRange returns columns from to to−1.
func (v View[T]) ColRange(from, to int) View[T] { return v.Sub(0, from, v.Rows, to-from) }

// T returns the transpose.
func (v View[T]) T() View[T] {
	v.Rows, v.Cols, v.RowStride, v.ColStride = v.Cols, v.Rows, v.ColStride, v.RowStride
	return v
}

// ReverseRows returns the view with its last row first.
func (v View[T]) ReverseRows() View[T] {
	v.Offset, v.RowStride = v.Index(v.Rows-1, 0), -v.RowStride
	return v
}

// ReverseCols returns the view with its last column first.
func (v View[T]) ReverseCols() View[T] {
	v.Offset, v.ColStride = v.Index(0, v.Cols-1), -v.ColStride
	return v
}

// Clear stores +0 in every entry.
func (v View[T]) Clear() {
	if !v.ContiguousRows() {
		v = v.T()
	}
	for i := range v.Rows {
		if v.ContiguousRows() {
			clear(v.Row(i))
			continue
		}
		for j := range v.Cols {
			v.Set(i, j, 0)
		}
	}
}
