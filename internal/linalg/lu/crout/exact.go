package crout

import (
	"math"
	"sync"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Counts tells how many entries the first tier left to each later one.
type Counts struct{ ThreeWord, Superaccumulator int }

// No entry of L exceeds 1, so the 1-norm of a column of U bounds Σ|l·u| for every entry of
// that column. The norms start at leastNorm, and normSlack covers their roundings.
const leastNorm, normSlack = 0x1p-480, 1 + 0x1p-38

type exact struct {
	workspace[float64]
	set                           *kernel.Set
	norms, ones                   []float64
	normStorage, words, moreWords view.Buffer[float64]
	trial, column                 [longest]float64
	scale                         [1]float64
	open, stillOpen               []int
	sum                           accum.Accumulator
	counts                        Counts
}

var exactPool = sync.Pool{New: func() any { return new(exact) }}

// Exact is Ordered in exact arithmetic.
func Exact(set *kernel.Set, a kernel.Matrix, pivots []int) (zeroPivot int, counts Counts) {
	e := exactPool.Get().(*exact)
	defer exactPool.Put(e)
	width := set.Certified.Cols()
	length := max(a.Rows, a.Cols) + width
	both := e.normStorage.Slice(2 * length)
	e.set, e.counts, e.norms, e.ones = set, Counts{}, both[:length], both[length:]
	for j := range length {
		e.norms[j], e.ones[j] = leastNorm, 1
	}
	zeroPivot = e.eliminate(&set.Basics, e, width, a, pivots)
	return zeroPivot, e.counts
}

func (e *exact) FinishColumn(line []float64, from int, x []float64, lT *factor[float64]) {
	e.finish(line, from, x, lT, 3*normSlack*e.norms[from], e.ones)
}

func (e *exact) FinishRow(line []float64, from int, x []float64, u *factor[float64]) {
	e.finish(line, from, x, u, 3*normSlack, e.norms)
	for j := from; j < u.cols; j++ {
		e.norms[j] += math.Abs(line[j])
	}
}

// finish sums entry j on the offset scale·norms[j].
func (e *exact) finish(line []float64, from int, x []float64, f *factor[float64], scale float64, norms []float64) {
	first := f.leftOf(from)
	words, row := view.Dense(e.words.Slice(kernel.TripleWords*(len(line)-first)), kernel.TripleWords, len(line)-first), view.Dense(x, 1, len(x))
	clear(words.Data)
	e.scale[0] = scale
	offsets, tile := kernel.Offsets{Rows: e.scale[:], ErrorRate: kernel.ErrorRate(len(x))}, words.ColRange(0, f.width)
	for left := first; left < f.cols && len(x) > 0; left += f.width {
		tile.Offset, offsets.Cols = left-first, norms[left:]
		e.set.Certified.Run(&tile, &row, f.panel(left), &offsets)
	}
	e.open = e.set.CertifyLine(line[from:f.cols], words.ColRange(from-first, f.cols-first), -1, 1, e.open[:0])
	for open := e.open; len(open) > 0; {
		left, count := f.leftOf(from+open[0]), 0
		for ; count < len(open) && from+open[count] < left+f.width; count++ {
			open[count] += from - left
		}
		e.settle(line[left:], open[:count], x, view.Dense(f.panel(left), len(x), f.width), scale, norms[left:])
		open = open[count:]
	}
}

// settle finishes the open entries of one panel: by a bound that follows each sum and knows
// exact zeros, then in three words, and last by the superaccumulator.
func (e *exact) settle(line []float64, open []int, x []float64, panel kernel.Matrix, scale float64, norms []float64) {
	if len(x) > 0 {
		words := e.moreWords.Matrix(kernel.QuadWords, panel.Cols)
		triples := words.RowRange(0, kernel.TripleWords)
		triples.Clear()
		e.set.AbsorbLine(triples, x, panel)
		if open = e.certifyOpen(line, open, triples); len(open) == 0 {
			return
		}
		e.set.ThreeWordTiles(&words, x, panel.Data, scale, norms)
		before := len(open)
		open = e.certifyOpen(line, open, words)
		e.counts.ThreeWord += before - len(open)
	}
	for _, j := range open {
		column := e.column[:len(x)]
		for p := range column {
			column[p] = -panel.At(p, j)
		}
		e.sum.Reset()
		e.sum.Add(line[j])
		e.sum.AddDot(x, column)
		line[j] = e.sum.Float64()
	}
	e.counts.Superaccumulator += len(open)
}

// certifyOpen finishes those of the open entries that the words allow, and returns the rest.
func (e *exact) certifyOpen(line []float64, open []int, words kernel.Matrix) []int {
	first, end := open[0], open[len(open)-1]+1
	values := e.trial[:end-first]
	copy(values, line[first:])
	e.stillOpen = e.set.CertifyLine(values, words.ColRange(first, end), -1, 1, e.stillOpen[:0])
	for _, j := range e.stillOpen {
		values[j] = math.NaN() // No certified value is.
	}
	rest := open[:0]
	for _, j := range open {
		if value := values[j-first]; math.IsNaN(value) {
			rest = append(rest, j)
		} else {
			line[j] = value
		}
	}
	return rest
}
