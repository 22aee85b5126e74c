package ozaki

import (
	"cmp"
	"math"
)

// minExponent is that of the last place of a subnormal.
const minExponent = -1074

// line is the plan for a row of A or a column of B: slice s is integers times 2^units[s].
type line struct {
	units    [MaxSlices]int16
	slices   uint8
	unsliced bool // it is not finite, or needs too many slices
}

// operand is a matrix whose rows are the lines, with their plans.
type operand struct {
	values matrix
	lines  []line
	tally  Tally
}

// survey plans every row of m. Unless kept is 0, it plans only that many slices.
func (e Engine) survey(space *workspace, m matrix, kept int) *operand {
	o := &operand{values: m, lines: make([]line, m.Rows)}
	tallies := make([]Tally, e.Team.Size())
	e.eachLine(space, m, func(worker, i int, rest []float64) {
		var nonzeros [MaxSlices]int
		o.lines[i] = e.plan(rest, space.workers[worker].digits.Slice(len(rest)), kept, &nonzeros)
		tallies[worker].addLine(&o.lines[i], len(rest), &nonzeros)
	})
	for _, tally := range tallies {
		o.tally.Add(tally)
	}
	return o
}

// eachLine shows the team a copy of each row of m, which it may overwrite.
func (e Engine) eachLine(space *workspace, m matrix, visit func(worker, i int, values []float64)) {
	grain := gatheredLines * (1 + taskEntries/gatheredLines/(m.Cols+1))
	e.Team.ForRanges(m.Rows, grain, func(worker, from, to int) {
		for first := from; first < to; first += gatheredLines {
			copies := space.workers[worker].lines.Matrix(min(gatheredLines, to-first), m.Cols)
			e.Kernels.Copy(copies, m.RowRange(first, first+copies.Rows), 1)
			for i := range copies.Rows {
				visit(worker, first+i, copies.Row(i))
			}
		}
		e.Progress(0)
	})
}

// plan peels slices off rest, each scaled to the largest entry left, so that gaps
// between magnitudes take no slices.
func (e Engine) plan(rest, digits []float64, kept int, nonzeros *[MaxSlices]int) (l line) {
	largest, width := e.Kernels.MaxAbs(rest), DigitBits(len(rest))
	if !(largest <= math.MaxFloat64) {
		return line{unsliced: true}
	}
	for ; largest > 0 && int(l.slices) < cmp.Or(kept, MaxSlices); l.slices++ {
		unit := max(ceilLog2(largest)-width, minExponent)
		l.units[l.slices] = int16(unit)
		largest, nonzeros[l.slices] = e.Kernels.Peel(digits, rest, unit)
	}
	if largest > 0 && kept == 0 {
		return line{unsliced: true}
	}
	return l
}

func ceilLog2(x float64) int {
	fraction, exponent := math.Frexp(x)
	if fraction == 0.5 {
		return exponent - 1
	}
	return exponent
}
