package dist

import (
	"cmp"
	"maps"
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// Swapper exchanges rows, and keeps its storage.
type Swapper[T view.Number] struct{ out outbox[T] }

// Swap exchanges row k with row pivots[k], for each k of a step in turn, in some columns.
func (s *Swapper[T]) Swap(e engine.Engine[T], m Matrix[T], pivots []int, step, cols Span) {
	s.run(e, m, pivots, step.From, step.To, cols)
}

// SwapAll makes all the swaps, in all columns.
func (s *Swapper[T]) SwapAll(e engine.Engine[T], m Matrix[T], pivots []int) {
	for step := range Batches(Span{0, len(pivots)}, swapsAtOnce(m)) {
		s.Swap(e, m, pivots, step, m.Cols.All())
	}
}

// UndoAll is the inverse of SwapAll.
func (s *Swapper[T]) UndoAll(e engine.Engine[T], m Matrix[T], pivots []int) {
	steps := slices.Collect(Batches(Span{0, len(pivots)}, swapsAtOnce(m)))
	for _, step := range slices.Backward(steps) {
		s.run(e, m, pivots, step.To-1, step.From-1, m.Cols.All())
	}
}

// swapsAtOnce bounds the rows in transit.
func swapsAtOnce[T view.Number](m Matrix[T]) int {
	if m.Grid.Down.Size() == 1 {
		return max(m.Rows.Len, 1)
	}
	return WidestStep
}

// run makes the swaps from first up, or down, to just short of end.
func (s *Swapper[T]) run(e engine.Engine[T], m Matrix[T], pivots []int, first, end int, cols Span) {
	local := m.Part(m.Rows.All(), cols)
	switch {
	case local.Cols == 0:
	case m.Grid.Down.Size() > 1:
		s.exchange(e, m.Rows, local, pivots, first, end)
	default:
		SwapRows(e, local, pivots, first, end)
	}
}

// SwapRows exchanges row k of m with row pivots[k], for each k from first up, or down, to just short of end.
func SwapRows[T view.Number](e engine.Engine[T], m view.View[T], pivots []int, first, end int) {
	const narrowest = 256
	width, direction := max(narrowest, (m.Cols+e.Team().Size()-1)/e.Team().Size()), cmp.Compare(end, first)
	e.Team().ForRanges(m.Cols, width, func(_, from, to int) {
		strip := m.ColRange(from, to)
		if strip.RowStride == 1 {
			kernel.SwapInColumns(e.Options().Kernels, strip, pivots, first, end)
			return
		}
		for k := first; k != end; k += direction {
			if pivots[k] != k {
				e.Swap(strip, k, pivots[k])
			}
		}
	})
}

// exchange moves each row once, straight to where the swaps leave it.
func (s *Swapper[T]) exchange(e engine.Engine[T], rows Axis, local view.View[T], pivots []int, first, end int) {
	sources := map[int]int{} // by destination
	sourceOf := func(i int) int {
		if source, moved := sources[i]; moved {
			return source
		}
		return i
	}
	for k := first; k != end; k += cmp.Compare(end, first) {
		if pivots[k] != k {
			sources[k], sources[pivots[k]] = sourceOf(pivots[k]), sourceOf(k)
		}
	}
	if len(sources) == 0 {
		return
	}
	const widest = 512 // so that the rows in transit stay in the cache
	destinations := slices.Sorted(maps.Keys(sources))
	for strip := range Batches(Span{0, local.Cols}, widest) {
		row := func(i int) view.View[T] { return local.Sub(rows.Local(i), strip.From, 1, strip.Len()) }
		s.out.reset(rows.Group)
		for _, to := range destinations {
			if rows.Owns(sources[to]) {
				e.Copy(s.out.add(rows.Owner(to), 1, strip.Len()), row(sources[to]))
			}
		}
		in := s.out.exchange()
		for _, to := range destinations {
			if rows.Owns(to) {
				e.Copy(row(to), in.next(rows.Owner(sources[to]), 1, strip.Len()))
			}
		}
	}
}
