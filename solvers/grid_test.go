package solvers_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers"
)

func onGrid(t *testing.T, ranks int, layout solvers.Layout, body func(ctx context.Context, g *solvers.Grid, rank int) error) error {
	return local.Run(t.Context(), ranks, func(ctx context.Context, c comm.Comm) error {
		g, err := solvers.NewGrid(c, layout)
		if err != nil {
			return err
		}
		defer g.Free()
		return body(ctx, g, c.Rank())
	})
}

func deal(g *solvers.Grid, m oracle.Matrix) *solvers.Distributed {
	d, err := g.NewMatrix(m.Rows, m.Cols)
	if err != nil {
		panic(err)
	}
	d.Fill(m.At)
	return d
}

func diff(got *solvers.Distributed, want oracle.Matrix) error {
	if rows, cols := got.Dims(); rows != want.Rows || cols != want.Cols {
		return fmt.Errorf("the result is %d×%d", rows, cols)
	}
	if got.Local() == nil {
		return nil
	}
	mine := entries(got.Local())
	return oracle.Diff(mine, oracle.Build(mine.Rows, mine.Cols, func(i, j int) float64 { return want.At(got.Global(i, j)) }))
}

func TestGridsGiveTheBitsOfOneProcess(t *testing.T) {
	a, b := oracle.Normal.Matrix(1, 30, 30), oracle.Normal.Matrix(2, 30, 9)
	for option, arith := range arithmetics {
		want := refined(arith, a, b, 30)
		wantResidual := arith.Gemm(-1, a, want, 1, b)
		for ranks, layout := range map[int]solvers.Layout{1: {}, 2: {}, 3: {Rows: 3, Cols: 1, Block: 7}, 6: {Block: 4}} {
			err := onGrid(t, ranks, layout, func(ctx context.Context, g *solvers.Grid, _ int) error {
				left, right := deal(g, a), deal(g, b)
				x, _, err := g.Solve(ctx, left, right, option)
				if err != nil {
					return err
				}
				return errors.Join(diff(x, want), g.Multiply(ctx, -1, left, x, 1, right, option), diff(right, wantResidual))
			})
			if err != nil {
				t.Errorf("%d ranks: %v", ranks, err)
			}
		}
	}
}

func TestGridsRefuseMistakes(t *testing.T) {
	nothing := func(context.Context, *solvers.Grid, int) error { return nil }
	solving := func(size func(rank int) int, option func(rank int) solvers.Option) error {
		return onGrid(t, 2, solvers.Layout{}, func(ctx context.Context, g *solvers.Grid, rank int) error {
			n := size(rank)
			_, _, err := g.Solve(ctx, deal(g, oracle.Normal.Matrix(1, n, n)), deal(g, oracle.Filled(n, 1, 1)), option(rank))
			return err
		})
	}
	four, threads := func(int) int { return 4 }, func(rank int) solvers.Option { return solvers.Threads(1 + rank) }
	if err := solving(four, threads); err != nil {
		t.Errorf("different threads: %v", err)
	}
	for name, err := range map[string]error{
		"a grid that does not fit": onGrid(t, 4, solvers.Layout{Rows: 3, Cols: 1}, nothing),
		"a negative block":         onGrid(t, 1, solvers.Layout{Block: -1}, nothing),
		"different sizes":          solving(func(rank int) int { return 4 + rank }, threads),
		"different arithmetics":    solving(four, func(rank int) solvers.Option { return solvers.Arithmetic(rank) }),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestAFreedGridRefusesWork(t *testing.T) {
	err := onGrid(t, 2, solvers.Layout{Block: 2}, func(ctx context.Context, g *solvers.Grid, _ int) error {
		a := deal(g, oracle.Normal.Matrix(1, 4, 4))
		factors, err := g.Factor(ctx, a)
		g.Free()
		_, newErr := g.NewMatrix(1, 1)
		_, _, solveErr := factors.Solve(ctx, a)
		_, _, zeroErr := new(solvers.DistributedFactors).Solve(ctx, a)
		if errs := []error{newErr, solveErr, zeroErr, g.Multiply(ctx, 1, a, a, 0, a)}; slices.Contains(errs, nil) {
			t.Errorf("not all were refused: %v", errs)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAnotherRanksVerdictPromisesNoSolution(t *testing.T) {
	var factored sync.WaitGroup
	factored.Add(2)
	_ = onGrid(t, 2, solvers.Layout{}, func(ctx context.Context, g *solvers.Grid, rank int) error {
		a := deal(g, oracle.Normal.Matrix(1, 4, 4))
		factors, err := g.Factor(ctx, a)
		factored.Done()
		factored.Wait()
		if err != nil {
			t.Error(err)
			return err
		}
		if rank == 1 {
			return solvers.ErrIllConditioned
		}
		if x, _, err := factors.Solve(t.Context(), a); x != nil || err == nil || errors.Is(err, solvers.ErrIllConditioned) {
			t.Errorf("x is %v beside the error %v", x, err)
		}
		return nil
	})
}

func TestGlobalReductionsIgnoreThePartition(t *testing.T) {
	const n = 500
	for _, family := range oracle.Families {
		x, y := family.Vector(1, n), family.Vector(2, n)
		want := []float64{oracle.Dot(x, slices.Repeat([]float64{1}, n)), oracle.Dot(x, y), accum.Nrm2(x)}
		for _, ranks := range []int{1, 2, 3, 7} {
			cuts := append([]int{0, n}, rand.New(rand.NewPCG(1, uint64(ranks))).Perm(n)[:ranks-1]...)
			slices.Sort(cuts)
			if ranks > 2 {
				cuts[1] = 0
			}
			err := local.Run(t.Context(), ranks, func(ctx context.Context, c comm.Comm) error {
				from, to := cuts[c.Rank()], cuts[c.Rank()+1]
				sum, sumErr := solvers.GlobalSum(ctx, c, x[from:to])
				dot, dotErr := solvers.GlobalDot(ctx, c, x[from:to], y[from:to])
				norm, normErr := solvers.GlobalNorm(ctx, c, x[from:to])
				if got := []float64{sum, dot, norm}; !slices.EqualFunc(got, want, oracle.Same) {
					return fmt.Errorf("got %v, want %v", got, want)
				}
				return errors.Join(sumErr, dotErr, normErr)
			})
			if err != nil {
				t.Errorf("%s on %d ranks: %v", family.Name, ranks, err)
			}
		}
	}
}
