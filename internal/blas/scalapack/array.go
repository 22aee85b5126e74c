// Package scalapack runs package dist on ScaLAPACK's local arrays, descriptors and
// pivots. Its functions are collective. A bad argument on any rank unwinds all of
// them with an [agree.Error], before any entry changes.
package scalapack

import (
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
)

// Descriptor is that of a dense matrix, in the PBLAS's long form. Its context is not read.
type Descriptor struct {
	Type, Context int32
	Rows, Cols    int32
	// The first block may have a size of its own.
	FirstRows, FirstCols int32
	RowBlock, ColBlock   int32
	// A source of −1 gives every rank of that direction all the rows, or all the columns.
	RowSource, ColSource int32
	Stride               int32
}

// The types of descriptor. A short one has no entries for the first block.
const (
	ShortType = 1
	LongType  = 2
)

const replicated = -1

// DescriptorAt returns a copy of a program's descriptor, or nil for a null one.
// It reads only the type and the context unless it knows the type.
func DescriptorAt(address unsafe.Pointer) *Descriptor {
	if address == nil {
		return nil
	}
	head := (*[2]int32)(address)
	switch head[0] {
	case ShortType:
		d := (*[9]int32)(address)
		return &Descriptor{d[0], d[1], d[2], d[3], d[4], d[5], d[4], d[5], d[6], d[7], d[8]}
	case LongType:
		return new(*(*Descriptor)(address))
	}
	return &Descriptor{Type: head[0], Context: head[1]}
}

// Array is the part of a distributed matrix that starts at Row and Col, which count from 1.
type Array struct {
	// Local is the first of the caller's entries of the whole matrix, which are column-major.
	Local      unsafe.Pointer
	Row, Col   int
	Descriptor *Descriptor
}

// Corner returns the place in the grid that holds the first entry of a checked array, or the least such place.
func (a Array) Corner(g dist.Grid) (row, col int) {
	rows, cols := operand{Array: a}.lines(g)
	row, _ = rows.single().locate(0)
	col, _ = cols.single().locate(0)
	return row, col
}

// operand is an array with the name and the size that a routine gives it.
type operand struct {
	Array
	name       string
	rows, cols int
}

// check fails on all ranks unless they state the same facts, and have good operands that agree.
func check(g dist.Grid, facts []string, operands ...operand) {
	var err error
	for _, x := range operands {
		if fault := x.Fault(g, x.rows, x.cols); fault != nil {
			err = fmt.Errorf("%s: %s", x.name, fault.text)
			break
		}
		d := x.Descriptor
		facts = append(facts, fmt.Sprintf("%s as %d×%d entries at (%d, %d) of %d×%d, in %d×%d blocks after one of %d×%d on process (%d, %d)",
			x.name, x.rows, x.cols, x.Row, x.Col, d.Rows, d.Cols, d.RowBlock, d.ColBlock, d.FirstRows, d.FirstCols, d.RowSource, d.ColSource))
	}
	agree.On(g.All, err)
	agree.Same(g.All, facts)
}

func (x operand) lines(g dist.Grid) (rows, cols line) {
	d := x.Descriptor
	rows = line{length: x.rows, offset: x.Row - 1, first: int(d.FirstRows), block: int(d.RowBlock), source: int(d.RowSource)}
	cols = line{length: x.cols, offset: x.Col - 1, first: int(d.FirstCols), block: int(d.ColBlock), source: int(d.ColSource)}
	return rows.on(g, g.Down), cols.on(g, g.Across)
}

// layoutIn returns where the entries of a checked operand lie.
func layoutIn[T view.Number](g dist.Grid, x operand) (l layout[T]) {
	l.rows, l.cols = x.lines(g)
	rows, cols, stride := l.rows.places().To, l.cols.places().To, int(x.Descriptor.Stride)
	l.local = view.RowMajor[T](nil, cols, rows, stride).T()
	if x.rows > 0 && x.cols > 0 && !l.local.Empty() {
		l.local.Data = unsafe.Slice((*T)(x.Local), (cols-1)*stride+rows)
	}
	return l
}
