// Package disttest runs a test on grids of in-process ranks.
package disttest

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/commtest"
	"github.com/idem/idem/internal/testkit/oracle"
)

// Setup is everything that must not change a result.
type Setup struct {
	Rows, Cols, Block, Threads int
	Method                     engine.Method
	Accuracy                   ozaki.Accuracy
	// Delays makes the ranks meet in unusual orders.
	Delays bool
}

// Setups covers lone ranks, each orientation of grid, and blocks from one entry to more than a matrix.
var Setups = []Setup{
	{Rows: 1, Cols: 1, Block: 1000, Threads: 1},
	{Rows: 1, Cols: 1, Block: 20, Threads: 3},
	{Rows: 1, Cols: 1, Block: 1, Threads: 1, Method: engine.Certified},
	{Rows: 1, Cols: 2, Block: 1, Threads: 1},
	{Rows: 2, Cols: 1, Block: 11, Threads: 2},
	{Rows: 2, Cols: 2, Block: 4, Threads: 1, Method: engine.Expansions},
	{Rows: 2, Cols: 3, Block: 5, Threads: 1},
	{Rows: 3, Cols: 2, Block: 16, Threads: 1, Method: engine.Superaccumulator},
	{Rows: 1, Cols: 3, Block: 32, Threads: 2},
}

// Rank is one rank of a run.
type Rank struct {
	Engine *engine.Float64
	Grid   dist.Grid
	Block  int
	// Sent counts the rank's messages, and Work its multiply-adds.
	Sent *commtest.Traffic
	Work *atomic.Int64
}

// Run calls body on every rank, and fails the test on any error. Neighbouring ranks
// use different kernels, as on a cluster of mixed nodes.
func (s Setup) Run(t testing.TB, arithmetic oracle.Arithmetic, body func(r Rank) error) {
	t.Helper()
	sets := oracle.Sets(t)
	err := local.Run(t.Context(), s.Rows*s.Cols, func(_ context.Context, c comm.Comm) (err error) {
		defer abort.Catch(&err)
		r := Rank{Block: s.Block, Sent: new(commtest.Traffic), Work: new(atomic.Int64)}
		c = commtest.WithCounter(c, r.Sent)
		if s.Delays {
			c = commtest.WithDelays(c, 1)
		}
		r.Engine = engine.NewFloat64(engine.Options{
			Arithmetic: arith.Arithmetic(arithmetic), Method: s.Method, Accuracy: s.Accuracy, Threads: s.Threads, Kernels: fastestFirst(sets, c.Rank()),
			Progress: func(work int) { r.Work.Add(int64(work)) },
		})
		defer r.Engine.Close()
		r.Grid = dist.NewGrid(collective.NewGroup(c), s.Cols)
		defer r.Grid.Free()
		return body(r)
	})
	if err != nil {
		t.Fatalf("%v, %+v: %v", arith.Arithmetic(arithmetic), s, err)
	}
}

func fastestFirst(sets []*kernel.Set, rank int) *kernel.Set { return sets[len(sets)-1-rank%len(sets)] }

// partOf returns the rank's entries of a matrix that is laid out like m.
func partOf[T view.Number](whole view.View[T], m dist.Matrix[T]) view.View[T] {
	return oracle.Build(m.Rows.Local(whole.Rows), m.Cols.Local(whole.Cols), func(i, j int) T {
		return whole.At(m.Rows.Global(i), m.Cols.Global(j))
	})
}

// Deal returns the rank's part of a matrix, with NaNs around it.
func (r Rank) Deal(whole oracle.Matrix) dist.Matrix[float64] { return Deal(r, whole) }

// Deal is the method of that name, for any number type.
func Deal[T view.Number](r Rank, whole view.View[T]) dist.Matrix[T] {
	return DealAs(r, oracle.RowMajor, whole)
}

// DealAs is Deal with a layout for the rank's part.
func DealAs[T view.Number](r Rank, layout oracle.Layout, whole view.View[T]) dist.Matrix[T] {
	m := dist.Over(r.Grid, whole.Rows, whole.Cols, r.Block, view.View[T]{})
	m.Local = oracle.Place(layout, partOf(whole, m))
	return m
}

// Diff returns an error unless a matrix from Deal now holds the rank's part of want, and the NaNs are intact.
func Diff[T view.Number](name string, got dist.Matrix[T], want view.View[T]) error {
	if err := oracle.DiffPlaced(got.Local, partOf(want, got)); err != nil {
		return fmt.Errorf("%s on rank %d: %w", name, got.Grid.All.Rank(), err)
	}
	return nil
}

// EachCase runs a subtest for each family of inputs in each arithmetic.
func EachCase(t *testing.T, test func(t *testing.T, family oracle.Family, arithmetic oracle.Arithmetic)) {
	for _, family := range oracle.Families {
		for _, arithmetic := range Arithmetics {
			t.Run(family.Name+"/"+arith.Arithmetic(arithmetic).String(), func(t *testing.T) { test(t, family, arithmetic) })
		}
	}
}

// Arithmetics lists both.
var Arithmetics = []oracle.Arithmetic{oracle.Exact, oracle.Ordered}
