package oracle

import (
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/internal/base/view"
)

// padding is a signalling NaN, so that even multiplying it by 1 leaves a trace.
var padding = math.Float64frombits(0x7FF0_0000_0BAD_0BAD)

// Padding returns the number that Place puts around entries.
func Padding[T view.Number]() T {
	x, single := From[T](padding, padding), math.Float32frombits(singlePadding)
	switch p := any(&x).(type) {
	case *float32:
		*p = single
	case *complex64:
		*p = complex(single, single)
	}
	return x
}

// Layout is one way to lay a matrix out in memory.
type Layout struct {
	Name                     string
	step                     int // between neighbours in a line
	byColumns                bool
	reverseRows, reverseCols bool
}

// RowMajor is the first of Layouts.
var RowMajor = Layout{Name: "row-major", step: 1}

// Layouts covers every sign and kind of stride.
var Layouts = []Layout{
	RowMajor,
	{Name: "column-major", step: 1, byColumns: true},
	{Name: "row-major, rows reversed", step: 1, reverseRows: true},
	{Name: "row-major, columns reversed", step: 1, reverseCols: true},
	{Name: "row-major, both reversed", step: 1, reverseRows: true, reverseCols: true},
	{Name: "column-major, rows reversed", step: 1, byColumns: true, reverseRows: true},
	{Name: "column-major, columns reversed", step: 1, byColumns: true, reverseCols: true},
	{Name: "column-major, both reversed", step: 1, byColumns: true, reverseRows: true, reverseCols: true},
	{Name: "spread", step: 2},
}

// Place returns a copy of m in this layout, with NaNs around and between its entries.
func (l Layout) Place(m Matrix) Matrix { return Place(l, m) }

// Place is the method of that name, for any number type.
func Place[T view.Number](l Layout, m view.View[T]) view.View[T] {
	const margin, gap = 33, 3
	placed := view.View[T]{Offset: margin, Rows: m.Rows, Cols: m.Cols}
	if l.byColumns {
		placed = placed.T()
	}
	placed.RowStride, placed.ColStride = l.step*placed.Cols+gap, l.step
	placed.Data = slices.Repeat([]T{Padding[T]()}, placed.Rows*placed.RowStride+2*margin)
	if l.byColumns {
		placed = placed.T()
	}
	if l.reverseRows {
		placed = placed.ReverseRows()
	}
	if l.reverseCols {
		placed = placed.ReverseCols()
	}
	assign(placed, m.At)
	return placed
}

func assign[T view.Number](m view.View[T], entry func(i, j int) T) {
	for i := range m.Rows {
		for j := range m.Cols {
			m.Set(i, j, entry(i, j))
		}
	}
}

// DiffPlaced is Diff for a matrix from Place, whose padding must also be intact.
func DiffPlaced[T view.Number](got, want view.View[T]) error {
	rest, padding := got, Padding[T]()
	rest.Data = slices.Clone(got.Data)
	assign(rest, func(int, int) T { return padding })
	if at := slices.IndexFunc(rest.Data, func(x T) bool { return !Same(x, padding) }); at >= 0 {
		return fmt.Errorf("%x was written outside the matrix, %d elements from its first entry", rest.Data[at], at-got.Offset)
	}
	return Diff(got, want)
}
