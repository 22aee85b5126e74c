package digests

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/solvers"
)

// The blocks are below any default, so that even one rank takes the blocked LU, in several steps.
var layouts = []solvers.Layout{{Rows: 1, Cols: 1, Block: 18}, {Rows: 1, Cols: 2, Block: 8}, {Rows: 3, Cols: 1, Block: 5}, {Rows: 2, Cols: 3, Block: 4}}

const gridOrder = 39

func (cases table) addGrids() {
	addGrids[float32](cases)
	addGrids[float64](cases)
	addGrids[complex64](cases)
	addGrids[complex128](cases)
	for _, kind := range []string{"normal", "graded", "ill-conditioned"} {
		for _, arithmetic := range arithmetics {
			// A default solve's report is left out: what it proves may grow.
			for name, option := range map[string]solvers.Option{"refine-0": solvers.Refine(0), "refine-2": solvers.Refine(2), "default": solvers.Double, "mixed": solvers.Mixed} {
				cases[fmt.Sprintf("grid/solve/%s/%s/%v", name, kind, arithmetic)] = alike(layouts[2:], func(r results, l solvers.Layout) {
					r.solveOnGrid(l, kind, option, solvers.Arithmetic(arithmetic), solvers.Threads(1))
				})
			}
		}
		cases["grid/slices/"+kind] = alike(layouts, func(r results, l solvers.Layout) { r.sliceOnGrid(l, kind) })
		cases["grid/reductions/"+kind] = alike([]int{1, 2, 5}, func(r results, ranks int) { r.reduce(ranks, kind) })
	}
}

func addGrids[T view.Number](cases table) {
	for _, kind := range []string{"normal", "cancelling", "sparse"} {
		for _, arithmetic := range arithmetics {
			name := fmt.Sprintf("grid/lu/%s/%v/%v", kind, matfile.TypeOf[T](), arithmetic)
			cases[name] = alike(layouts, func(r results, l solvers.Layout) { factorOnGrid[T](r, l, kind, arithmetic) })
		}
	}
}

// eachEntry visits the rank's own entries of m, with those of the whole matrix.
func eachEntry[T view.Number](m dist.Matrix[T], whole view.View[T], visit func(own, ofWhole *T)) {
	for i := range m.Local.Rows {
		for j := range m.Local.Cols {
			visit(&m.Local.Data[m.Local.Index(i, j)], &whole.Data[whole.Index(m.Rows.Global(i), m.Cols.Global(j))])
		}
	}
}

func spread[T view.Number](grid dist.Grid, l solvers.Layout, whole view.View[T]) dist.Matrix[T] {
	m := dist.New[T](grid, whole.Rows, whole.Cols, l.Block)
	eachEntry(m, whole, func(own, ofWhole *T) { *own = *ofWhole })
	return m
}

func gather[T view.Number](whole view.View[T], m dist.Matrix[T]) {
	eachEntry(m, whole, func(own, ofWhole *T) { *ofWhole = *own })
}

func onGrid[T view.Number](r results, l solvers.Layout, o engine.Options, body func(dist.Grid, engine.Engine[T])) {
	r.must(local.Run(r.Context(), l.Rows*l.Cols, func(_ context.Context, c comm.Comm) (err error) {
		defer abort.Catch(&err)
		grid, e := dist.NewGrid(collective.NewGroup(c), l.Cols), engine.New[T](o)
		defer grid.Free()
		defer e.Close()
		body(grid, e)
		return nil
	}))
}

// factorOnGrid notes the factors of a square matrix, the solutions for a few right-hand sides and for many,
// and the factors of a tall and a wide matrix.
func factorOnGrid[T view.Number](r results, l solvers.Layout, kind string, arithmetic arith.Arithmetic) {
	const n = gridOrder
	square, tall, wide := operand[T](r, kind, n, n, 1), operand[T](r, kind, n, 13, 2), operand[T](r, kind, 13, n, 3)
	few, many := operand[T](r, kind, n, 1, 4), operand[T](r, kind, n, 11, 5)
	onGrid(r, l, r.options(arithmetic), func(grid dist.Grid, e engine.Engine[T]) {
		factor := func(whole view.View[T]) (dist.Matrix[T], []int) {
			m := spread(grid, l, whole)
			pivots, zeroPivot := lu.Factor(e, m)
			gather(whole, m)
			if grid.All.Rank() == grid.All.Size()-1 {
				r.noteIndices(append([]int{zeroPivot}, pivots...)...)
			}
			return m, pivots
		}
		factor(tall)
		factor(wide)
		factors, pivots := factor(square)
		for _, whole := range []view.View[T]{few, many} {
			b := spread(grid, l, whole)
			lu.Solve(e, factors, pivots, b)
			gather(whole, b)
		}
	})
	note(r, slices.Concat(square.Data, tall.Data, wide.Data, few.Data, many.Data)...)
}

// solveOnGrid notes x and 0.3·A·x − 1.7·b.
func (r results) solveOnGrid(l solvers.Layout, kind string, options ...solvers.Option) {
	const n, columns = gridOrder, 2
	a, b := r.generate(kind, n, n, 1), r.generate("normal", n, columns, 2)
	solution, product := mat.NewDense(n, columns, nil), mat.NewDense(n, columns, nil)
	r.must(local.Run(r.Context(), l.Rows*l.Cols, func(ctx context.Context, c comm.Comm) error {
		grid, err := solvers.NewGrid(c, l)
		if err != nil {
			return err
		}
		defer grid.Free()
		fill := func(whole *mat.Dense) *solvers.Distributed {
			m, _ := grid.NewMatrix(whole.Dims()) // The sizes are good.
			m.Fill(whole.At)
			return m
		}
		ownA, ownB := fill(a), fill(b)
		x, _, err := grid.Solve(ctx, ownA, ownB, options...)
		if err != nil {
			return err
		}
		collect(solution, x)
		err = grid.Multiply(ctx, 0.3, ownA, x, -1.7, ownB, options[1:]...)
		collect(product, ownB)
		return err
	}))
	r.noteMatrix(solution)
	r.noteMatrix(product)
}

// sliceOnGrid notes a product on two Ozaki slices, for which each rank gathers whole rows and columns.
func (r results) sliceOnGrid(l solvers.Layout, kind string) {
	const n = gridOrder
	a, c := view.Dense(r.generate(kind, n, n, 1).RawMatrix().Data, n, n), view.Dense(make([]float64, n*n), n, n)
	o := r.options(arith.Exact)
	o.Method, o.Accuracy.Slices = engine.Ozaki, 2
	onGrid(r, l, o, func(grid dist.Grid, e engine.Engine[float64]) {
		ownA, ownC := spread(grid, l, a), spread(grid, l, c)
		dist.Multiply(e, 1, ownA, ownA, 0, ownC)
		gather(c, ownC)
	})
	note(r, c.Data...)
}

func collect(whole *mat.Dense, m *solvers.Distributed) {
	if m.Local() == nil {
		return
	}
	rows, cols := m.Local().Dims()
	for i := range rows {
		for j := range cols {
			row, col := m.Global(i, j)
			whole.Set(row, col, m.Local().At(i, j))
		}
	}
}

func (r results) reduce(ranks int, kind string) {
	x, y := r.generate(kind, gridOrder, gridOrder, 1).RawMatrix().Data, r.generate(kind, gridOrder, gridOrder, 2).RawMatrix().Data
	r.must(local.Run(r.Context(), ranks, func(ctx context.Context, c comm.Comm) error {
		from, to := len(x)*c.Rank()/ranks, len(x)*(c.Rank()+1)/ranks
		sum, sumErr := solvers.GlobalSum(ctx, c, x[from:to])
		dot, dotErr := solvers.GlobalDot(ctx, c, x[from:to], y[from:to])
		norm, normErr := solvers.GlobalNorm(ctx, c, x[from:to])
		if c.Rank() == ranks-1 {
			note(r, sum, dot, norm)
		}
		return errors.Join(sumErr, dotErr, normErr)
	}))
}
