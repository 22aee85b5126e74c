package dist

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// swapper exchanges rows, and keeps its storage.
type swapper[T view.Number] struct{ out outbox[T] }

// swap exchanges row k with row pivots[k], for each k of a step in turn, in some columns.
func (s *swapper[T]) swap(e engine.Engine[T], m Matrix[T], pivots []int, step, cols Span) {
	local := m.part(m.Rows.all(), cols)
	if local.Cols == 0 {
		return
	}
	if m.Grid.Down.Size() > 1 {
		s.exchange(e, m.Rows, local, pivots, step)
		return
	}
	SwapRows(e, local, pivots, step.From, step.To)
}

// SwapRows exchanges row k of m with row pivots[k], for each k from first up, or down, to just short of end.
func SwapRows[T view.Number](e engine.Engine[T], m view.View[T], pivots []int, first, end int) {
	const narrowest = 256
	width, direction := max(narrowest, (m.Cols+e.Team().Size()-1)/e.Team().Size()), cmp.Compare(end, first)
	e.Team().ForRanges(m.Cols, width, func(_, from, to int) {
		strip := m.ColRange(from, to)
		if strip.RowStride == 1 {
			for column := range strip.T().Lines() {
				preload(column[min(first, end+1):], (end-first)*direction)
				for k := first; k != end; k += direction {
					column[k], column[pivots[k]] = column[pivots[k]], column[k]
				}
			}
			return
		}
		for k := first; k != end; k += direction {
			if pivots[k] != k {
				e.Swap(strip, k, pivots[k])
			}
		}
	})
}

// preload reads a column in order, which memory serves far faster than at random, if so many swaps will touch most of it.
func preload[T view.Number](column []T, swaps int) {
	const cacheLine = 64
	var sum T
	perLine := cacheLine / int(unsafe.Sizeof(sum))
	for i := 0; i < len(column) && len(column) <= 4*perLine*swaps; i += perLine {
		sum += column[i]
	}
	runtime.KeepAlive(sum)
}

// exchange moves each row once, straight to where the swaps leave it.
func (s *swapper[T]) exchange(e engine.Engine[T], rows Axis, local view.View[T], pivots []int, step Span) {
	sources := map[int]int{} // by destination
	sourceOf := func(i int) int {
		if source, moved := sources[i]; moved {
			return source
		}
		return i
	}
	for k := step.From; k < step.To; k++ {
		if pivots[k] != k {
			sources[k], sources[pivots[k]] = sourceOf(pivots[k]), sourceOf(k)
		}
	}
	if len(sources) == 0 {
		return
	}
	const widest = 512 // so that the rows in transit stay in the cache
	destinations := slices.Sorted(maps.Keys(sources))
	for strip := range batches(Span{0, local.Cols}, widest) {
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
