package refine

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// eachRow calls f for the local rows of m, on the engine's threads.
func eachRow[T kernel.Real](e *engine.Float64, m dist.Matrix[T], f func(worker, i int)) {
	const entriesPerTask = 1 << 17
	e.Team().ForRanges(m.Local.Rows, 1+entriesPerTask/(m.Local.Cols+1), func(worker, from, to int) {
		for i := from; i < to; i++ {
			f(worker, i)
		}
	})
}

// byColumns lets f fold each row into a value for each local column, and combines those of all threads and ranks.
func byColumns(e *engine.Float64, m matrix, start float64, combine func(into, other []float64), f func(worker, i int, columns []float64)) []float64 {
	columns := make([][]float64, e.Team().Size())
	for worker := range columns {
		columns[worker] = slices.Repeat([]float64{start}, m.Local.Cols)
	}
	eachRow(e, m, func(worker, i int) { f(worker, i, columns[worker]) })
	for _, other := range columns[1:] {
		combine(columns[0], other)
	}
	collective.AllReduce(m.Grid.Down, columns[0], combine)
	return columns[0]
}

// measureRows returns the largest magnitude in each whole row that the caller has a part
// of, and in all of a, which must be finite. Unless visit is nil, it sees each local row too.
func measureRows(e *engine.Float64, a matrix, visit func(i int)) (rowLargest []float64, largest float64, err error) {
	rowLargest = make([]float64, a.Local.Rows)
	eachRow(e, a, func(_, i int) {
		if visit != nil {
			visit(i)
		}
		rowLargest[i] = e.Kernels().MaxAbs(a.Local.Row(i))
	})
	collective.AllReduce(a.Grid.Across, rowLargest, dist.Max)
	if largest = largestOf(a.Grid.Down, rowLargest); !isFinite(largest) {
		return nil, 0, firstNotFinite("A", a)
	}
	return rowLargest, largest, nil
}

// columnNorms returns the largest magnitude in each whole column that the caller has a part of.
func columnNorms(e *engine.Float64, m matrix) []float64 {
	return byColumns(e, m, 0, dist.Max, func(_, i int, norms []float64) {
		for j, x := range m.Local.Row(i) {
			norms[j] = max(norms[j], math.Abs(x))
		}
	})
}

// largestOf returns the largest of a group's magnitudes, or NaN if there is one.
func largestOf(g *collective.Group, magnitudes []float64) float64 {
	largest := []float64{0}
	for _, x := range magnitudes {
		largest[0] = max(largest[0], x)
	}
	collective.AllReduce(g, largest, dist.Max)
	return largest[0]
}

func largestInUpper[T kernel.Real](e *engine.Float64, lu dist.Matrix[T], maxAbs func([]T) float64) float64 {
	largest := make([]float64, lu.Local.Rows)
	eachRow(e, lu, func(_, i int) {
		largest[i] = maxAbs(lu.Local.Row(i)[lu.Cols.Local(lu.Rows.Global(i)):])
	})
	return largestOf(lu.Grid.All, largest)
}

// firstNotFinite returns the error for a matrix that has such an entry.
func firstNotFinite(name string, m matrix) error {
	first := []int{m.Rows.Len, 0}
	for i := range m.Local.Rows {
		if j := slices.IndexFunc(m.Local.Row(i), func(x float64) bool { return !isFinite(x) }); j >= 0 {
			first = []int{m.Rows.Global(i), m.Cols.Global(j)}
			break
		}
	}
	first = slices.MinFunc(collective.AllGather(m.Grid.All, first), slices.Compare)
	return &NotFiniteError{name, first[0], first[1]}
}
