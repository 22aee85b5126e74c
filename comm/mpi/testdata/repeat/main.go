//go:build mpi

// Repeat solves one system again and again, and has Go release its idle pages in between.
package main

import (
	"context"
	"errors"
	"math"
	"runtime/debug"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/mpi"
	"github.com/idem/idem/solvers"
)

func main() { mpi.Main(repeat) }

func repeat(world comm.Comm) error {
	const order = 600
	grid, err := solvers.NewGrid(world, solvers.Layout{Block: 128})
	if err != nil {
		return err
	}
	defer grid.Free()
	a, errA := grid.NewMatrix(order, order)
	b, errB := grid.NewMatrix(order, 1)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	a.Fill(func(i, j int) float64 { return math.Sin(float64(i*i*order + j*j*i + j)) })
	b.Fill(func(int, int) float64 { return 1 })

	var first *mat.Dense
	for step := range 6 {
		x, _, err := grid.Solve(context.Background(), a, b)
		if err != nil {
			return err
		}
		if step == 0 {
			first = x.Local()
		}
		if first != nil && !mat.Equal(first, x.Local()) {
			return errors.New("the solution changed")
		}
		debug.FreeOSMemory()
	}
	return nil
}
