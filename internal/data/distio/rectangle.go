package distio

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/kernel"
)

// localBlock returns the caller's storage at the given places.
func localBlock[T view.Number](m dist.Matrix[T], rows, cols dist.Span) view.View[T] {
	if rows.Len() == 0 || cols.Len() == 0 {
		return view.View[T]{}
	}
	return m.Local.Sub(rows.From, cols.From, rows.Len(), cols.Len())
}

// copyBlock copies between blocks of one shape.
func copyBlock[T view.Number](dst, src view.View[T]) {
	for i := range dst.Rows {
		if dst.ContiguousRows() && src.ContiguousRows() {
			copy(dst.Row(i), src.Row(i))
			continue
		}
		for j := range dst.Cols {
			dst.Set(i, j, src.At(i, j))
		}
	}
}

// pack returns b's entries in row order, in buffer's storage if they fit.
func pack[T view.Number](buffer []T, b view.View[T]) []T {
	buffer = resize(buffer, b.Rows*b.Cols)
	copyBlock(view.Dense(buffer, b.Rows, b.Cols), b)
	return buffer
}

// unpack is the inverse of pack.
func unpack[T view.Number](b view.View[T], values []T) {
	copyBlock(b, view.Dense(values, b.Rows, b.Cols))
}

func resize[T view.Number](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// dealRow appends each entry of row, which spans cols, to its owner's part.
func dealRow[T view.Number](parts [][]T, row []T, x dist.Axis, cols dist.Span) {
	for s := range stretches(x, cols) {
		part := &parts[x.Owner(s.From)]
		*part = append(*part, row[s.From-cols.From:s.To-cols.From]...)
	}
}

// mergeRow is the inverse of dealRow: it takes the entries from the front of the parts.
func mergeRow[T view.Number](row []T, parts [][]T, x dist.Axis, cols dist.Span) {
	for s := range stretches(x, cols) {
		part := &parts[x.Owner(s.From)]
		*part = (*part)[copy(row[s.From-cols.From:s.To-cols.From], *part):]
	}
}

// converted returns values as another type: themselves if it is the same, else in buffer's storage if they fit.
func converted[To, From kernel.Real](buffer []To, values []From) []To {
	if same, ok := any(values).([]To); ok {
		return same
	}
	buffer = resize(buffer, len(values))
	for k, value := range values {
		buffer[k] = To(value)
	}
	return buffer
}
