// Package fortran serves ScaLAPACK's own argument lists, on a program's BLACS contexts. It numbers bad arguments as ScaLAPACK does.
package fortran

import (
	"errors"
	"unsafe"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/blas/scalapack"
	"github.com/idem/idem/internal/blas/scalapack/blacs"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// A Process is one rank of a program.
type Process struct {
	Options *engine.Options
	// Open returns nil if the caller is not in a context.
	Open func(context int) *blacs.Context
}

// An Outcome is what the program's handler of errors must hear.
type Outcome struct {
	Context int
	// Bad is 0, or the position of a bad argument, or 100 times that of a descriptor plus the number of its bad entry.
	Bad int
}

var errArithmetics = errors.New("the ranks have different arithmetics: give them all the same IDEM_ARITH")

// Serve runs a routine, such as "gemm", in the type with the given letter. After an error the program cannot go on.
func (p Process) Serve(routine string, letter byte, arguments []unsafe.Pointer) (outcome Outcome, err error) {
	c := &call{Routines: scalapack.For[letter], letter: letter, arguments: arguments, bad: none}
	work := routines[routine](c)
	first := c.operands[0]
	outcome.Context = int(first.Descriptor.Context)
	if context := p.Open(outcome.Context); context == nil {
		c.bad = c.codeOf(first, scalapack.BadContext)
	} else {
		err = c.run(p.Options, context, work)
	}
	if _, ok := errors.AsType[agree.Error](err); ok { // Only the pivots are checked so late.
		c.bad, err = c.pivotsCode, nil
	}
	outcome.Bad = c.bad.number()
	if c.info != nil && outcome.Bad != 0 {
		*c.info = int32(-outcome.Bad)
	}
	return outcome, err
}

func (c *call) run(o *engine.Options, context *blacs.Context, work func(scalapack.Call)) (err error) {
	defer abort.Catch(&err)
	grid := context.Grid(0, 0)
	c.checkOperands(grid)
	if c.main != nil {
		c.agree(grid.All, int(o.Arithmetic))
	}
	if c.bad != none {
		return nil
	}
	if c.main != nil {
		grid = c.startAt(context, grid)
	}
	work(scalapack.Call{Options: o, Grid: grid, Checked: true, Among: context.Among})
	context.Finish()
	return nil
}

// agree gives all ranks the first argument that is bad on any, or that differs among them.
func (c *call) agree(all *collective.Group, arithmetic int) {
	extremes := []int{-int(c.bad), arithmetic, -arithmetic}
	for _, s := range c.shared {
		extremes = append(extremes, s.value, -s.value)
	}
	collective.AllReduce(all, extremes, dist.Max)
	if extremes[1] != -extremes[2] {
		abort.Fail(errArithmetics)
	}
	c.bad = code(-extremes[0])
	if c.bad != none {
		return
	}
	for i, s := range c.shared {
		if extremes[3+2*i] != -extremes[4+2*i] {
			c.blame(s.code)
		}
	}
}

// startAt numbers the grid from the main operand's first entry, which may spare that a copy.
func (c *call) startAt(context *blacs.Context, grid dist.Grid) dist.Grid {
	row, col := c.main.Corner(grid)
	if row == 0 && col == 0 {
		return grid
	}
	shift := func(source *int32, by, ranks int) {
		if *source >= 0 {
			*source = int32((int(*source) - by + ranks) % ranks)
		}
	}
	for _, x := range c.operands {
		shift(&x.Descriptor.RowSource, row, context.Rows)
		shift(&x.Descriptor.ColSource, col, context.Cols)
	}
	return context.Grid(row, col)
}
