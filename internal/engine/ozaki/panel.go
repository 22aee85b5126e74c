package ozaki

import (
	"iter"
	"math"
)

// panel is a run of lines whose slices are stacked: slice 0 of each, then slice 1 of
// those that have one, and so on. The lines take their places by falling number of
// slices, so every slice belongs to the first few places and a missing one costs nothing.
type panel struct {
	values matrix
	lines  []line
	first  int // of the lines, in the operand

	places, byPlace []int // from line to place and back; unsliced lines have none
	slices          int
	starts          [MaxSlices + 1]int // of each slice in the stack
	units           []float64          // by row of the stack
	finest          int                // the least exponent of a unit, or 0
}

// panels cuts the operand into runs that fill a stack.
func (o *operand) panels() iter.Seq[*panel] {
	return func(yield func(*panel) bool) {
		for from, to := 0, 0; from < len(o.lines); from = to {
			for height := 0; to < len(o.lines) && height+MaxSlices <= stackHeight; to++ {
				height += max(1, int(o.lines[to].slices))
			}
			p := &panel{values: o.values.RowRange(from, to), lines: o.lines[from:to], first: from}
			p.arrange()
			if len(p.byPlace) > 0 && !yield(p) {
				return
			}
		}
	}
}

func (p *panel) arrange() {
	for i := range p.lines {
		p.slices = max(p.slices, int(p.lines[i].slices))
	}
	p.places, p.byPlace = make([]int, len(p.lines)), make([]int, 0, len(p.lines))
	for slices := p.slices; slices >= 0; slices-- {
		for i := range p.lines {
			if l := &p.lines[i]; int(l.slices) == slices && !l.unsliced {
				p.places[i], p.byPlace = len(p.byPlace), append(p.byPlace, i)
			}
		}
	}
	for s := range p.slices {
		for _, i := range p.byPlace {
			if l := &p.lines[i]; s < int(l.slices) {
				p.units, p.finest = append(p.units, math.Ldexp(1, int(l.units[s]))), min(p.finest, int(l.units[s]))
			}
		}
		p.starts[s+1] = len(p.units)
	}
}

func (p *panel) height() int { return len(p.units) }

// stack is the digits of a panel's slices, for one stretch of the lines.
type stack struct {
	digits   matrix
	nonzeros []int // by row
}

// cut returns the stack of entries from to to−1 of the panel's lines, in the given storage.
func (t *tile) cut(p *panel, from, to int, storage matrix) stack {
	out := stack{storage.Sub(0, 0, p.height(), to-from), make([]int, p.height())}
	t.eachLine(t.workspace, p.values.ColRange(from, to), func(_, i int, rest []float64) {
		l := &p.lines[i]
		for s, unit := range l.units[:l.slices] {
			row := p.starts[s] + p.places[i]
			_, out.nonzeros[row] = t.Kernels.Peel(out.digits.Row(row), rest, int(unit))
		}
	})
	return out
}
