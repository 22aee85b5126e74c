package solvers_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers"
)

func trueSolution[T view.Number](a, b view.View[T]) view.View[T] {
	return oracle.RoundSolution[T](oracle.Solve(a, b))
}

// Each goal needs factors of its own, which the callers make as they go.
func TestConcurrentCallersWithDifferentGoals(t *testing.T) {
	a, b := oracle.Normal.Matrix(1, 12, 12), oracle.Normal.Matrix(2, 12, 1)
	f, err := solvers.Factor(t.Context(), dense(a))
	if err != nil {
		t.Fatal(err)
	}
	var callers sync.WaitGroup
	for _, c := range slices.Repeat([]struct {
		option      solvers.Option
		x           oracle.Matrix
		certificate solvers.Certificate
	}{
		{solvers.Prove(false), trueSolution(a, b), solvers.Probes},
		{solvers.Prove(true), trueSolution(a, b), solvers.Proof},
		{solvers.Refine(0), refined(oracle.Exact, a, b, 0), solvers.Probes},
	}, 2) {
		callers.Go(func() {
			x, report, err := f.Solve(t.Context(), dense(b), c.option)
			check(t, x, err, c.x)
			if report.Certificate != c.certificate || report.Rounded == (c.option == solvers.Refine(0)) {
				t.Errorf("%v: %+v", c.option, report)
			}
		})
	}
	callers.Wait()
}

func TestMixedOnAGrid(t *testing.T) {
	a, b := oracle.Normal.Matrix(1, 12, 12), oracle.Normal.Matrix(2, 12, 1)
	want := trueSolution(a, b)
	err := onGrid(t, 4, solvers.Layout{Block: 3}, func(ctx context.Context, g *solvers.Grid, rank int) error {
		x, _, err := g.Solve(ctx, deal(g, a), deal(g, b), solvers.Mixed)
		if err != nil {
			return err
		}
		for _, wrong := range []solvers.Option{solvers.Precision(2), solvers.Precision(rank % 2), solvers.Prove(rank == 1)} {
			if _, refusal := g.Factor(ctx, deal(g, a), wrong); refusal == nil {
				err = fmt.Errorf("%#v was accepted", wrong)
			}
		}
		return errors.Join(err, diff(x, want))
	})
	if err != nil {
		t.Error(err)
	}
}

func TestComplexSystems(t *testing.T) {
	const n = 7
	a, b := oracle.Draw[complex128](oracle.Graded, 1, n, n), oracle.Draw[complex128](oracle.Normal, 2, n, 2)
	want := trueSolution(a, b)
	left, right := mat.NewCDense(n, n, oracle.Clone(a.T()).Data).T(), mat.NewCDense(n, 2, b.Data)
	once, report, err := solvers.SolveComplex(t.Context(), left, right, solvers.Prove(true))
	f, errFactor := solvers.FactorComplex(t.Context(), left)
	again, _, errAgain := f.Solve(t.Context(), right)
	if err := errors.Join(err, errFactor, errAgain); err != nil || report.Certificate != solvers.Proof {
		t.Fatalf("%+v: %v", report, err)
	}
	errGrid := onGrid(t, 4, solvers.Layout{Block: 2}, func(ctx context.Context, g *solvers.Grid, _ int) error {
		left, _ := g.NewComplexMatrix(n, n)
		right, _ := g.NewComplexMatrix(n, 2)
		left.Fill(a.At)
		right.Fill(b.At)
		x, _, err := g.SolveComplex(ctx, left, right)
		if err != nil || x.Local() == nil {
			return err
		}
		rows, cols := x.Local().Dims()
		return oracle.Diff(oracle.Build(rows, cols, x.Local().At), oracle.Build(rows, cols, func(i, j int) complex128 { return want.At(x.Global(i, j)) }))
	})
	if err := errors.Join(errGrid, oracle.Diff(oracle.Build(n, 2, once.At), want), oracle.Diff(oracle.Build(n, 2, again.At), want)); err != nil {
		t.Error(err)
	}
	if x, _, err := solvers.SolveComplex(t.Context(), right, right); x != nil || !errors.Is(err, solvers.ErrShape) {
		t.Errorf("a matrix that is not square gave %v", err)
	}
}
