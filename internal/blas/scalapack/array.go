// Package scalapack runs package dist on ScaLAPACK's local arrays, descriptors and
// pivots. Its functions are collective. A bad argument on any rank unwinds all of
// them with an [agree.Error], before any entry changes.
package scalapack

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
)

// Descriptor is ScaLAPACK's, for a dense matrix. Its context is not read.
type Descriptor struct {
	Type, Context        int32
	Rows, Cols           int32
	RowBlock, ColBlock   int32
	RowSource, ColSource int32
	Stride               int32
}

const denseType = 1

// Array is the part of a distributed matrix that starts at Row and Col, which count from 1.
type Array struct {
	// Local is the first of the caller's entries of the whole matrix, which are column-major.
	Local      unsafe.Pointer
	Row, Col   int
	Descriptor *Descriptor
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
		if err = x.fault(g); err != nil {
			err = fmt.Errorf("%s: %w", x.name, err)
			break
		}
		d := x.Descriptor
		facts = append(facts, fmt.Sprintf("%s as %d×%d entries at (%d, %d) of %d×%d, in %d×%d blocks from process (%d, %d)",
			x.name, x.rows, x.cols, x.Row, x.Col, d.Rows, d.Cols, d.RowBlock, d.ColBlock, d.RowSource, d.ColSource))
	}
	agree.On(g.All, err)
	agree.Same(g.All, facts)
}

func (x operand) fault(g dist.Grid) error {
	d := x.Descriptor
	switch {
	case x.rows < 0 || x.cols < 0:
		return fmt.Errorf("its size cannot be %d×%d", x.rows, x.cols)
	case d == nil:
		return errors.New("its descriptor is null")
	case d.Type != denseType:
		return fmt.Errorf("its descriptor is of type %d, and only type 1, dense block-cyclic, is supported", d.Type)
	case d.Rows < 0 || d.Cols < 0:
		return fmt.Errorf("its descriptor has a size of %d×%d", d.Rows, d.Cols)
	case d.RowBlock < 1 || d.ColBlock < 1:
		return fmt.Errorf("its descriptor has blocks of %d×%d", d.RowBlock, d.ColBlock)
	case d.RowSource == -1 || d.ColSource == -1:
		return errors.New("a replicated matrix, with a source process of -1, is not supported")
	case uint(d.RowSource) >= uint(g.Down.Size()) || uint(d.ColSource) >= uint(g.Across.Size()):
		return fmt.Errorf("its source process (%d, %d) is outside the %d×%d grid", d.RowSource, d.ColSource, g.Down.Size(), g.Across.Size())
	case x.Row < 1 || x.Col < 1:
		return fmt.Errorf("it starts at (%d, %d), but rows and columns count from 1", x.Row, x.Col)
	case x.rows == 0 || x.cols == 0:
		return nil
	case x.Row-1+x.rows > int(d.Rows) || x.Col-1+x.cols > int(d.Cols):
		return fmt.Errorf("%d×%d entries from (%d, %d) do not fit in a matrix of %d×%d", x.rows, x.cols, x.Row, x.Col, d.Rows, d.Cols)
	}
	rows, cols := x.lines(g)
	switch held := rows.below(int(d.Rows)); {
	case held == 0 || cols.below(int(d.Cols)) == 0:
	case int(d.Stride) < held:
		return fmt.Errorf("its leading dimension is %d, but this rank holds %d rows: check the grid's shape and order", d.Stride, held)
	case x.Local == nil:
		return errors.New("its local array is null")
	}
	return nil
}

func (x operand) lines(g dist.Grid) (rows, cols line) {
	d := x.Descriptor
	return rowsOf(g, x.rows, x.Row-1, int(d.RowBlock), int(d.RowSource)), colsOf(g, x.cols, x.Col-1, int(d.ColBlock), int(d.ColSource))
}

// layoutIn returns where the entries of a checked operand lie.
func layoutIn[T view.Number](g dist.Grid, x operand) (l layout[T]) {
	l.rows, l.cols = x.lines(g)
	rows, cols, stride := l.rows.below(l.rows.end()), l.cols.below(l.cols.end()), int(x.Descriptor.Stride)
	l.local = view.RowMajor[T](nil, cols, rows, stride).T()
	if x.rows > 0 && x.cols > 0 && !l.local.Empty() {
		l.local.Data = unsafe.Slice((*T)(x.Local), (cols-1)*stride+rows)
	}
	return l
}
