package ozaki

import (
	"math"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/kernel"
)

// underflowCharge is more than twice what all the summands of an entry can lose to underflow.
const underflowCharge = 0x1p-1000

// finish sums the products of slices into C.
func (t *tile) finish() {
	t.Team.ForRanges(len(t.a.byPlace), 1+taskEntries/len(t.b.byPlace), func(worker, from, to int) {
		for place := from; place < to; place++ {
			t.finishRow(&t.workers[worker], place)
		}
		t.Progress(0)
	})
}

// finishRow certifies what it can of one row, and sums the rest exactly.
func (t *tile) finishRow(w *worker, place int) {
	c := t.c.Sub(t.a.first+t.a.byPlace[place], t.b.first, 1, len(t.b.lines))
	values := w.values.Slice(len(t.b.byPlace))
	for at, j := range t.b.byPlace {
		values[at] = oldValue(t.beta, &c, 0, j)
	}
	w.open = t.Kernels.CertifyLine(values, t.sumRow(w, place), t.alpha, t.beta, w.open[:0])
	for _, at := range w.open {
		values[at] = t.sumExactly(w, place, at, values[at])
	}
	for at, j := range t.b.byPlace {
		c.Set(0, j, values[at])
	}
}

// sumRow returns a line of Triples. A summand is exact unless it underflows, which is
// charged, or overflows, which no certificate survives.
func (t *tile) sumRow(w *worker, place int) matrix {
	sums := w.lines.Matrix(kernel.TripleWords, len(t.b.byPlace))
	sums.Clear()
	l := &t.a.lines[t.a.byPlace[place]]
	if l.slices > 0 && int(l.units[l.slices-1])+t.b.finest < minExponent {
		for j := range sums.Cols {
			kernel.MergeAt(&sums, j, kernel.Triple{Bound: underflowCharge})
		}
	}
	for s := range int(l.slices) {
		row := t.a.starts[s] + place
		for u := range t.partners(s) {
			from, to := t.b.starts[u], t.b.starts[u+1]
			t.Kernels.AbsorbScaled(sums, t.products.Row(row)[from:to], t.a.units[row], t.b.units[from:to])
		}
	}
	return sums
}

// sumExactly returns the finished entry at the given places, whose old value is c.
func (t *tile) sumExactly(w *worker, rowPlace, colPlace int, c float64) float64 {
	// A product times its row's unit is exact if finite, and else once the unit is lowered.
	const lowering = 0x1p64
	w.sum.Reset()
	w.huge.Reset()
	colSlices := int(t.b.lines[t.b.byPlace[colPlace]].slices)
	for s := range int(t.a.lines[t.a.byPlace[rowPlace]].slices) {
		row := t.a.starts[s] + rowPlace
		for u := range min(colSlices, t.partners(s)) {
			col := t.b.starts[u] + colPlace
			product := t.products.At(row, col)
			if scaled := product * t.a.units[row]; math.IsInf(scaled, 0) {
				w.huge.AddProduct(product*(t.a.units[row]/lowering), t.b.units[col])
			} else {
				w.sum.AddProduct(scaled, t.b.units[col])
			}
		}
	}
	scale(&w.huge, lowering)
	w.sum.Merge(&w.huge)
	if t.alpha != 1 {
		scale(&w.sum, t.alpha)
	}
	w.sum.AddProduct(t.beta, c)
	return w.sum.Float64()
}

// scale cannot fail, since every sum here is in the range of a sum of products of floats.
func scale(sum *accum.Accumulator, factor float64) {
	if err := sum.Scale(factor); err != nil {
		panic(err)
	}
}
