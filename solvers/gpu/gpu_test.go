//go:build cuda && linux

package gpu_test

import (
	"context"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers"
	"github.com/idem/idem/solvers/gpu"
)

// This hangs if a rank waits for another while it holds the GPU.
func TestGPUServesRanksThatShareIt(t *testing.T) {
	device, err := gpu.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	const n = 384
	entries := oracle.Normal.Matrix(1, n, n)
	err = local.Run(t.Context(), 2, func(ctx context.Context, c comm.Comm) error {
		g, err := solvers.NewGrid(c, solvers.Layout{Rows: 2, Cols: 1, Block: 64})
		if err != nil {
			return err
		}
		defer g.Free()
		a, err := g.NewMatrix(n, n)
		if err != nil {
			return err
		}
		a.Fill(entries.At)
		_, err = g.Factor(ctx, a, solvers.Ordered, solvers.Threads(1), solvers.On(device))
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
