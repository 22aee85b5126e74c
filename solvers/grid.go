package solvers

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/solvers/internal/call"
)

// Grid arranges the ranks of a communicator row by row, and deals matrices over them
// in square blocks, cyclically, as ScaLAPACK does.
//
// All ranks make the same calls in the same order, each from one goroutine. Errors
// about shapes, options that differ, and the matrices' values are the same on every
// rank. After any other, such as the context's, the ranks are out of step, and the
// program must end them all; comm/local and comm/mpi do so when a rank's function fails.
type Grid struct {
	comm  comm.Comm
	grid  dist.Grid
	block int
}

// Layout is the shape of a grid and its block size. None of them changes a result.
type Layout struct {
	// Rows times Cols is the number of ranks. If both are 0, the grid is the squarest.
	Rows, Cols int
	// Block is the side of a block, or 0 for 128.
	Block int
}

// NewGrid returns the caller's place in a grid of c's ranks. The caller frees it.
func NewGrid(c comm.Comm, layout Layout) (g *Grid, err error) {
	defer abort.Catch(&err)
	if layout.Rows == 0 && layout.Cols == 0 {
		layout.Rows, layout.Cols = dist.DefaultGrid(c.Size())
	}
	if layout.Block == 0 {
		layout.Block = 128
	}
	all := collective.NewGroup(c)
	agree.Same(all, []string{fmt.Sprintf("layout %+v", layout)})
	switch {
	case layout.Rows < 1 || c.Size()%layout.Rows != 0 || layout.Cols != c.Size()/layout.Rows:
		return nil, fmt.Errorf("a %d×%d grid does not fit %d ranks", layout.Rows, layout.Cols, c.Size())
	case layout.Block < 0:
		return nil, fmt.Errorf("a block cannot have a side of %d", layout.Block)
	}
	return &Grid{c, dist.NewGrid(all, layout.Cols), layout.Block}, nil
}

// Free releases the grid's communicators. The one given to [NewGrid] stays the caller's.
func (g *Grid) Free() {
	if g.check() == nil {
		g.grid.Free()
		*g = Grid{}
	}
}

func (g *Grid) check() error {
	if g == nil || g.grid.All == nil {
		return errors.New("the grid has been freed, or is not from NewGrid")
	}
	return nil
}

// part is one rank's part of a matrix of either type.
type part[T certify.Double] struct {
	grid *Grid
	m    dist.Matrix[T]
}

func newPart[T certify.Double](g *Grid, rows, cols int) (part[T], error) {
	if err := g.check(); err != nil {
		return part[T]{}, err
	}
	if rows < 0 || cols < 0 {
		return part[T]{}, fmt.Errorf("%w: a matrix cannot be %d×%d", ErrShape, rows, cols)
	}
	m := dist.Over(g.grid, rows, cols, g.block, view.View[T]{})
	if err := call.Reserve(m.Rows.Local(rows), scalar.Width[T]()*m.Cols.Local(cols)); err != nil {
		return part[T]{}, err
	}
	return part[T]{g, m.Like()}, nil
}

func (p part[T]) fill(entry func(row, col int) T) {
	for i := range p.m.Local.Rows {
		for j := range p.m.Local.Cols {
			p.m.Local.Set(i, j, entry(p.m.Rows.Global(i), p.m.Cols.Global(j)))
		}
	}
}

// shape is what the ranks must agree on about an operand.
type shape struct {
	grid       *Grid
	rows, cols int
}

func (p part[T]) shape() shape { return shape{p.grid, p.m.Rows.Len, p.m.Cols.Len} }

// Distributed is one rank's part of a matrix on a [Grid].
type Distributed struct{ part[float64] }

// NewMatrix returns a matrix of zeros. It does not communicate.
func (g *Grid) NewMatrix(rows, cols int) (*Distributed, error) {
	p, err := newPart[float64](g, rows, cols)
	if err != nil {
		return nil, err
	}
	return &Distributed{p}, nil
}

// operand gives a nil matrix no grid.
func (d *Distributed) operand() part[float64] {
	if d == nil {
		return part[float64]{}
	}
	return d.part
}

// Dims returns the size of the whole matrix.
func (d *Distributed) Dims() (rows, cols int) { return d.m.Rows.Len, d.m.Cols.Len }

// Local returns the caller's entries, to read or change, or nil if it has none.
func (d *Distributed) Local() *mat.Dense { return asDense(d.m.Local) }

// Global returns the place in the whole matrix of entry (i, j) of [Distributed.Local].
func (d *Distributed) Global(i, j int) (row, col int) { return d.m.Rows.Global(i), d.m.Cols.Global(j) }

// Fill sets each of the caller's entries from its place in the whole matrix.
func (d *Distributed) Fill(entry func(row, col int) float64) { d.fill(entry) }

// run is the function run, once the ranks have agreed on what they compute.
func (g *Grid) run(ctx context.Context, options []Option, operands []shape, work func(*engine.Float64, settings) error) error {
	if err := g.check(); err != nil {
		return err
	}
	return run(ctx, options, func(e *engine.Float64, s settings) error {
		facts := append([]string{fmt.Sprint("arithmetic ", e.Arithmetic())}, s.Facts()...)
		for _, d := range operands {
			if d.grid != g {
				return errors.New("a matrix does not belong to this grid")
			}
			facts = append(facts, fmt.Sprintf("a matrix of %d×%d", d.rows, d.cols))
		}
		agree.Same(g.grid.All, facts)
		return work(e, s)
	})
}

// Multiply is like the function [Multiply].
func (g *Grid) Multiply(ctx context.Context, alpha float64, a, b *Distributed, beta float64, c *Distributed, options ...Option) error {
	return g.run(ctx, options, []shape{a.operand().shape(), b.operand().shape(), c.operand().shape()}, func(e *engine.Float64, _ settings) error {
		return call.Multiply(e, alpha, a.m, b.m, beta, c.m)
	})
}

// Solve is like the function [Solve], and gives the same bits.
func (g *Grid) Solve(ctx context.Context, a, b *Distributed, options ...Option) (x *Distributed, report Report, err error) {
	f, err := factorOn(ctx, g, a.operand(), b.operand().m.Cols.Len, options)
	if err != nil {
		return nil, Report{}, err
	}
	defer f.system.Close()
	return (&DistributedFactors{g, f}).Solve(ctx, b)
}

// DistributedFactors is a factored matrix on a [Grid].
type DistributedFactors struct {
	grid     *Grid
	factored factored
}

// Factor factors a square matrix. To save memory it keeps a itself for refinement,
// so a must not change while the result is in use.
func (g *Grid) Factor(ctx context.Context, a *Distributed, options ...Option) (*DistributedFactors, error) {
	f, err := factorOn(ctx, g, a.operand(), solve.ManySides, options)
	if err != nil {
		return nil, err
	}
	return &DistributedFactors{g, f}, nil
}

// Solve is like [Factors.Solve].
func (f *DistributedFactors) Solve(ctx context.Context, b *Distributed, options ...Option) (x *Distributed, report Report, err error) {
	if f == nil || f.factored.system == nil {
		return nil, Report{}, errNoFactors
	}
	solution, report, err := solveOn(ctx, f.grid, f.factored, b.operand(), options)
	if solution.grid == nil {
		return nil, Report{}, err
	}
	return &Distributed{solution}, report, err
}
