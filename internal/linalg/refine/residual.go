package refine

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// product is A·x, exactly, for an x that grows by vectors. It is kept from step to step,
// so that head plus tail costs one dot product for each row, as a single word would.
type product struct {
	sums    [][]byte    // the encoded sum of the caller's terms in each local row
	pending [][]float64 // the caller's parts of the vectors that sums lacks
}

// add adds whole vectors to x.
func (p *product) add(cols dist.Axis, vectors ...[]float64) {
	for _, whole := range vectors {
		part := make([]float64, cols.Local(cols.Len))
		for place := range part {
			part[place] = whole[cols.Global(place)]
		}
		if !isZero(part) {
			p.pending = append(p.pending, part)
		}
	}
}

// exactResiduals returns RN(b − A·x) for each iterate, whole on every rank, from one pass over a.
func exactResiduals(e *engine.Float64, a matrix, iterates []*iterate) [][]float64 {
	updateProducts(e, a, iterates)
	residuals := make([][]float64, len(iterates))
	for k, x := range iterates {
		residuals[k] = subtractProduct(e.In(arith.Exact), a, x, 1)
	}
	return residuals
}

// vanishes reports whether x's residual r is zero before its rounding. A sum that
// underflows keeps its sign, so either it or its negative gives −0.
func vanishes(e *engine.Float64, a matrix, x *iterate, r []float64) bool {
	return isZero(r) && !slices.ContainsFunc(slices.Concat(r, subtractProduct(e.In(arith.Exact), a, x, -1)), math.Signbit)
}

func updateProducts(e *engine.Float64, a matrix, iterates []*iterate) {
	for _, x := range iterates {
		if x.ax.sums == nil {
			x.ax.sums = make([][]byte, a.Local.Rows)
		}
	}
	eachRow(e, a, func(worker, i int) {
		for _, x := range iterates {
			sum, wire := e.In(arith.Exact).Serial(worker).ExactSum(), x.ax.sums[i]
			if wire != nil {
				sum.MergeWire(wire)
			}
			for _, vector := range x.ax.pending {
				sum.AddDot(a.Local.Row(i), vector)
			}
			x.ax.sums[i] = sum.AppendWire(wire[:0])
		}
		e.Progress(len(iterates) * a.Local.Cols)
	})
	for _, x := range iterates {
		x.ax.pending = nil
	}
}

// subtractProduct returns RN(sign·(b − A·x)). A row of the grid shares its local rows, and each rank rounds its share.
func subtractProduct(e engine.Engine[float64], a matrix, x *iterate, sign float64) []float64 {
	across := a.Grid.Across
	start := func(rank int) int { return rank * a.Local.Rows / across.Size() }
	out := make([][]byte, across.Size())
	for rank := range out {
		out[rank] = slices.Concat(x.ax.sums[start(rank):start(rank+1)]...)
	}
	in := slices.Clone(collective.AllToAll(across, out))
	var share []float64
	for i := start(across.Rank()); i < start(across.Rank()+1); i++ {
		sum := e.ExactSum()
		for rank, wires := range in {
			sum.MergeWire(wires)
			in[rank] = wires[engine.WireLength(wires):]
		}
		share = append(share, sum.Finish(-sign, sign, x.b[a.Rows.Global(i)]))
	}
	return dist.Collect(a.Rows, slices.Concat(collective.AllGather(across, share)...))
}
