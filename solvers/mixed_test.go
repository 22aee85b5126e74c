package solvers_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers"
)

// A column of a has a solution with zeros, which needs the float64 factors.
func TestMixedFactorsFallBackForConcurrentCallers(t *testing.T) {
	a, b := oracle.Normal.Matrix(1, 20, 20), oracle.Normal.Matrix(2, 20, 6)
	f, err := solvers.Factor(t.Context(), dense(a), solvers.Mixed)
	if err != nil {
		t.Fatal(err)
	}
	var callers sync.WaitGroup
	for j := range b.Cols {
		callers.Go(func() {
			side := []oracle.Matrix{b, a}[j%2].ColRange(j, j+1)
			x, report, err := f.Solve(t.Context(), dense(side))
			if err == nil {
				err = oracle.Diff(entries(x), refined(oracle.Exact, a, side, 30))
			}
			if err != nil || (report.Fallback != "") != (j%2 == 1) {
				t.Errorf("column %d: %+v: %v", j, report, err)
			}
		})
	}
	callers.Wait()
}

func TestMixedOnAGrid(t *testing.T) {
	a, b := oracle.Normal.Matrix(1, 20, 20), oracle.Normal.Matrix(2, 20, 1)
	want, _, _ := oracle.NewMixed(a).Solve(b, 0)
	err := onGrid(t, 4, solvers.Layout{Block: 3}, func(ctx context.Context, g *solvers.Grid, rank int) error {
		x, _, err := g.Solve(ctx, deal(g, a), deal(g, b), solvers.Mixed, solvers.Refine(0))
		if err != nil {
			return err
		}
		for _, wrong := range []solvers.Precision{2, solvers.Precision(rank % 2)} {
			if _, refusal := g.Factor(ctx, deal(g, a), wrong); refusal == nil {
				err = fmt.Errorf("precision %d was accepted", wrong)
			}
		}
		return errors.Join(err, diff(x, want))
	})
	if err != nil {
		t.Error(err)
	}
}
