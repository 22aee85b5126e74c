//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"fmt"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/setup/launch"
)

// grid is what an idem_grid stands for.
type grid struct {
	dist.Grid
	threads int // the rank's share of its node
}

var gridHandles handles[grid]

// together runs collective work. What unwinds it is MPI's failure, unless the ranks have agreed on it.
func together(work func() error) (err error) {
	failure := func() (failure error) {
		defer abort.Catch(&failure)
		err = work()
		return nil
	}()
	if failure != nil && !has[agree.Error](failure) && !has[host.Shortage](failure) {
		return statusError{C.IDEM_MPI_FAILED, failure}
	}
	return cmp.Or(failure, err)
}

//export goCreateGrid
func goCreateGrid(communicator, order, nprow, npcol C.int, handle *C.uintptr_t) C.int {
	return run(func() error {
		c, err := adopt(int(communicator))
		if err != nil {
			return err
		}
		defer c.Free() //nolint:errcheck // The grid has communicators of its own.
		return together(func() error {
			world := collective.NewGroup(c)
			if handle == nil {
				err = isNull("grid")
			}
			agree.On(world, err)
			if g := newGrid(world, order, int(nprow), int(npcol)); g != nil {
				*handle = C.uintptr_t(gridHandles.add(g))
			}
			return nil
		})
	})
}

// newGrid returns nil on the ranks that are left over.
func newGrid(world *collective.Group, order C.int, rows, cols int) *grid {
	agree.Same(world, []string{fmt.Sprintf("a %d×%d grid in order %d", rows, cols, order)})
	if rows == 0 && cols == 0 {
		rows, cols = dist.DefaultGrid(world.Size())
	}
	switch {
	case order != C.IDEM_ROW_MAJOR && order != C.IDEM_COL_MAJOR:
		agree.On(world, fmt.Errorf("order is %d, not IDEM_ROW_MAJOR or IDEM_COL_MAJOR", order))
	case rows < 1 || cols < 1 || rows*cols > world.Size():
		agree.On(world, fmt.Errorf("a %d×%d grid does not fit %d ranks", rows, cols, world.Size()))
	}
	rank := world.Rank()
	if rank >= rows*cols {
		world.Split(1, 0).Free()
		return nil
	}
	if order == C.IDEM_COL_MAJOR {
		rank = rank%rows*cols + rank/rows
	}
	all := world.Split(0, rank)
	return &grid{dist.NewGrid(all, cols), launch.Threads(all)}
}

// onGrid runs collective work on the grid that a handle stands for.
func onGrid(handle C.uintptr_t, work func(g *grid) error) C.int {
	return run(func() error {
		g, err := gridHandles.get("grid", uintptr(handle))
		if err != nil {
			return err
		}
		return together(func() error { return work(g) })
	})
}

// settle returns the settings of a call, unless any rank has bad options or another fault in its arguments.
func (g *grid) settle(options C.input_options, faults ...error) settings {
	s, err := settingsOf(options)
	agree.On(g.All, cmp.Or(cmp.Or(faults...), err))
	s.Threads = cmp.Or(s.Threads, g.threads)
	return s
}

//export goGridInfo
func goGridInfo(handle C.uintptr_t, nprow, npcol, myrow, mycol *C.int) C.int {
	return onGrid(handle, func(g *grid) error {
		put(nprow, C.int(g.Down.Size()))
		put(npcol, C.int(g.Across.Size()))
		put(myrow, C.int(g.Down.Rank()))
		put(mycol, C.int(g.Across.Rank()))
		return nil
	})
}

//export goFreeGrid
func goFreeGrid(handle C.uintptr_t) C.int {
	return run(func() error {
		g, err := gridHandles.remove("grid", uintptr(handle))
		if err == nil {
			g.Free()
			g.All.Free()
		}
		return err
	})
}
