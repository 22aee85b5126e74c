package node

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/tune/cost"
	"github.com/idem/idem/internal/tune/search"
)

// mostRanks bounds the grid that stands in for a job's.
const mostRanks = 16

// factorization is an LU on a grid of ranks in this process.
type factorization struct {
	arithmetic                arith.Arithmetic
	order, gridRows, gridCols int
}

func (f factorization) ranks() int { return f.gridRows * f.gridCols }

func (f factorization) builtInBlock() int { return dist.DefaultBlock(f.order, f.gridCols) }

func (f factorization) seconds(t *tuner, block int) float64 {
	layout := cost.Layout{GridRows: f.gridRows, GridCols: f.gridCols, Threads: t.CPUs / f.ranks(), Block: block}
	return t.node.LU(t.builtInKernel(f.arithmetic), f.order, f.order, layout)
}

func (f factorization) workload(t *tuner) workload {
	w := workload{
		name:    fmt.Sprintf("%v LU %d", f.arithmetic, f.order),
		bytes:   8 * (4*float64(f.order)*float64(f.order) + float64(f.ranks())*dist.Layout{Block: kernel.MaxBlock, GridRows: f.gridRows, GridCols: f.gridCols}.FactorWorkspace(arith.Exact, f.order, f.order, 1)),
		seconds: f.seconds(t, f.builtInBlock()),
	}
	if f.ranks() > 1 {
		w.name += fmt.Sprintf(", grid %dx%d", f.gridRows, f.gridCols)
	}
	w.open = func() run {
		a, factors := generated[float64]("normal", f.order, 1, t.CPUs), view.New[float64](f.order, f.order)
		storage, seconds := make([]view.Buffer[float64], f.ranks()), make([]float64, f.ranks())
		return func(ctx context.Context, o engine.Options) (float64, [][]byte, error) {
			o.Arithmetic, o.Threads = f.arithmetic, max(1, o.Threads/f.ranks())
			err := local.Run(ctx, f.ranks(), func(_ context.Context, c comm.Comm) (err error) {
				defer abort.Catch(&err)
				seconds[c.Rank()] = f.onRank(c, o, a, factors, &storage[c.Rank()])
				return nil
			})
			return slices.Max(seconds), [][]byte{matfile.LittleEndian(factors.Data)}, err
		}
	}
	return w
}

// onRank times one rank's part, and stores its share of the factors.
func (f factorization) onRank(c comm.Comm, o engine.Options, a, factors view.View[float64], storage *view.Buffer[float64]) float64 {
	grid, e := dist.NewGrid(collective.NewGroup(c), f.gridCols), engine.NewFloat64(o)
	defer grid.Free()
	defer e.Close()
	m := dist.Over(grid, f.order, f.order, lu.Block(e, grid, f.order), view.View[float64]{})
	m.Local = storage.Matrix(m.Rows.Local(f.order), m.Cols.Local(f.order))
	eachRun := func(whole view.View[float64], move func(mine, whole []float64)) {
		e.Team().For(m.Local.Rows, func(_, i int) {
			mine, row := m.Local.Row(i), whole.Row(m.Rows.Global(i))
			for j := 0; j < len(mine); j += m.Cols.Block {
				run := mine[j:min(j+m.Cols.Block, len(mine))]
				move(run, row[m.Cols.Global(j):][:len(run)])
			}
		})
	}
	eachRun(a, func(mine, whole []float64) { copy(mine, whole) })
	collective.AllReduce(grid.All, []int{0}, dist.Max) // The ranks start together.
	seconds := search.Timed(func() { lu.Factor(e, m) })
	eachRun(factors, func(mine, whole []float64) { copy(whole, mine) })
	return seconds
}

// choices returns the list in a tuning that serves f.
func (f factorization) choices(t *kernel.Tuning) *[]kernel.Ranged[kernel.Panel] {
	switch exact := f.arithmetic == arith.Exact; {
	case f.ranks() == 1 && exact:
		return &t.ExactLU
	case f.ranks() == 1:
		return &t.OrderedLU
	case exact:
		return &t.ExactGridLU
	}
	return &t.OrderedGridLU
}

func luKnobs(arithmetic arith.Arithmetic, onGrid bool) func(*tuner) []*knob {
	return func(t *tuner) (knobs []*knob) {
		rows, cols := 1, 1
		if onGrid {
			if t.CPUs == 1 {
				return nil
			}
			// A square, or half of one, as jobs mostly are.
			rows, cols = dist.DefaultGrid(1 << int(math.Log2(float64(min(t.CPUs, mostRanks)))))
		}
		for i, order := range t.LUSizes {
			f, sizes := factorization{arithmetic, order, rows, cols}, around(t.LUSizes, i, math.Sqrt2)
			sizes.From, sizes.To = sizes.From/cols, sizes.To/cols
			if order/cols >= sizes.To {
				continue // Its neighbor stands for it.
			}
			block, blocks, builtIn := numbers("block", f.builtInBlock(), upTo(order/cols/2, 16, 24, 32, 48, 64, 96, 128, 192, kernel.MaxBlock)...)
			knobs = append(knobs, &knob{
				workload: f.workload(t), space: search.Space{block}, baseline: search.Point{builtIn},
				choose: func(t *kernel.Tuning, p search.Point) {
					*f.choices(t) = append(*f.choices(t), kernel.Ranged[kernel.Panel]{Sizes: sizes, Choice: kernel.Panel{Block: blocks[p[0]]}})
				},
				model: func(p search.Point) ([]float64, float64) {
					return []float64{math.Log(float64(blocks[p[0]]))}, f.seconds(t, blocks[p[0]])
				},
			})
		}
		return knobs
	}
}
