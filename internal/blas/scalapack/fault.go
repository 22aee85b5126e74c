package scalapack

import (
	"fmt"

	"github.com/idem/idem/internal/dist"
)

// A Culprit is what is wrong with an array.
type Culprit int

// Up to BadStride, these are the numbers of the long descriptor's entries.
const (
	BadType Culprit = iota + 1
	BadContext
	BadRows
	BadCols
	BadFirstRows
	BadFirstCols
	BadRowBlock
	BadColBlock
	BadRowSource
	BadColSource
	BadStride
	BadSize
	BadLocal
	BadRow
	BadCol
	TooManyRows
	TooManyCols
)

// A Fault is the first thing that is wrong with an array.
type Fault struct {
	Culprit
	text string
}

// blame returns a fault of the rows if theirs holds, and else one of the columns.
func blame(ofRows Culprit, theirs bool, format string, arguments ...any) *Fault {
	if !theirs {
		ofRows++
	}
	return faultOf(ofRows, format, arguments...)
}

func faultOf(culprit Culprit, format string, arguments ...any) *Fault {
	return &Fault{culprit, fmt.Sprintf(format, arguments...)}
}

// Fault returns nil if the caller can take rows×cols entries from a. It does not communicate.
func (a Array) Fault(g dist.Grid, rows, cols int) *Fault {
	d := a.Descriptor
	outside := func(source int32, ranks int) bool { return source < replicated || int(source) >= ranks }
	switch gridRows, gridCols := g.Down.Size(), g.Across.Size(); {
	case rows < 0 || cols < 0:
		return faultOf(BadSize, "its size cannot be %d×%d", rows, cols)
	case d == nil:
		return faultOf(BadType, "its descriptor is null")
	case d.Type != ShortType && d.Type != LongType:
		return faultOf(BadType, "its descriptor is of type %d, and only types 1 and 2, dense block-cyclic, are supported", d.Type)
	case a.Row < 1 || a.Col < 1:
		return blame(BadRow, a.Row < 1, "it starts at (%d, %d), but rows and columns count from 1", a.Row, a.Col)
	case d.Rows < 0 || d.Cols < 0:
		return blame(BadRows, d.Rows < 0, "its descriptor has a size of %d×%d", d.Rows, d.Cols)
	case d.FirstRows < 1 || d.FirstCols < 1:
		return blame(BadFirstRows, d.FirstRows < 1, "its descriptor has blocks of %d×%d", d.FirstRows, d.FirstCols)
	case d.RowBlock < 1 || d.ColBlock < 1:
		return blame(BadRowBlock, d.RowBlock < 1, "its descriptor has blocks of %d×%d", d.RowBlock, d.ColBlock)
	case outside(d.RowSource, gridRows) || outside(d.ColSource, gridCols):
		return blame(BadRowSource, outside(d.RowSource, gridRows),
			"its source process (%d, %d) is outside the %d×%d grid", d.RowSource, d.ColSource, gridRows, gridCols)
	case rows == 0 || cols == 0:
		return nil
	}
	if tooTall := a.Row-1+rows > int(d.Rows); tooTall || a.Col-1+cols > int(d.Cols) {
		return blame(TooManyRows, tooTall, "%d×%d entries from (%d, %d) do not fit in a matrix of %d×%d", rows, cols, a.Row, a.Col, d.Rows, d.Cols)
	}
	down, across := operand{Array: a}.lines(g)
	switch held := down.below(int(d.Rows)); {
	case held == 0 || across.below(int(d.Cols)) == 0:
	case int(d.Stride) < held:
		return faultOf(BadStride, "its leading dimension is %d, but this rank holds %d rows: check the grid's shape and order", d.Stride, held)
	case a.Local == nil:
		return faultOf(BadLocal, "its local array is null")
	}
	return nil
}
