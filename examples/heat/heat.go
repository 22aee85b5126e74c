// Heat cools a square plate with a poorly conducting core, by backward Euler steps on
// a grid of ranks. It factors the step's matrix once, and prints the same lines on any
// number of ranks.
//
//	go run . -ranks 4
//	CC=mpicc go build -tags mpi . && mpirun -n 4 ./heat
package main

import (
	"context"
	"fmt"
	"hash/crc32"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/solvers"
)

const (
	side     = 20 // cells along an edge, beyond which the temperature is 0
	cells    = side * side
	timeStep = 1e-3
	steps    = 40
)

func conductivity(x, y int) float64 {
	if min(x, y) >= side/3 && max(x, y) < 2*side/3 {
		return 0.05
	}
	return 1
}

// coupling is the share of a temperature difference that crosses a cell's face in one step.
func coupling(x, y, dx, dy int) float64 {
	resistance := 1/conductivity(x, y) + 1/conductivity(x+dx, y+dy)
	return 2 * timeStep * side * side / resistance
}

// stepMatrix is an entry of I − Δt·∇·k∇.
func stepMatrix(row, col int) float64 {
	x, y := row%side, row/side
	switch dx, dy := col%side-x, col/side-y; dx*dx + dy*dy {
	case 0:
		return 1 + coupling(x, y, 1, 0) + coupling(x, y, -1, 0) + coupling(x, y, 0, 1) + coupling(x, y, 0, -1)
	case 1:
		return -coupling(x, y, dx, dy)
	}
	return 0
}

func simulate(ctx context.Context, c comm.Comm) error {
	grid, err := solvers.NewGrid(c, solvers.Layout{Block: 32})
	if err != nil {
		return err
	}
	defer grid.Free()
	a, err := grid.NewMatrix(cells, cells)
	if err != nil {
		return err
	}
	a.Fill(stepMatrix)
	factors, err := grid.Factor(ctx, a)
	if err != nil {
		return err
	}
	temperature, err := grid.NewMatrix(cells, 1)
	if err != nil {
		return err
	}
	temperature.Fill(func(int, int) float64 { return 100 })
	for step := 1; step <= steps && err == nil; step++ {
		temperature, _, err = factors.Solve(ctx, temperature)
		if err == nil && step%10 == 0 {
			err = describe(ctx, c, step, temperature)
		}
	}
	return err
}

// describe prints the mean temperature, and a checksum of every cell's bits.
func describe(ctx context.Context, c comm.Comm, step int, temperature *solvers.Distributed) error {
	var values, hashes []float64
	if local := temperature.Local(); local != nil {
		for i := range local.RawMatrix().Rows {
			cell, _ := temperature.Global(i, 0)
			values = append(values, local.At(i, 0))
			hashes = append(hashes, float64(crc32.ChecksumIEEE(fmt.Appendf(nil, "%d %x", cell, local.At(i, 0)))))
		}
	}
	total, err := solvers.GlobalSum(ctx, c, values)
	if err != nil {
		return err
	}
	checksum, err := solvers.GlobalSum(ctx, c, hashes)
	if err == nil && c.Rank() == 0 {
		fmt.Printf("t = %.3f  mean temperature %.17g  checksum %x\n", float64(step)*timeStep, total/cells, int64(checksum))
	}
	return err
}
