package engine

import "github.com/idem/idem/internal/base/view"

// Dots sums single entries of a·b exactly. Each worker of the engine may use it at once.
type Dots[T view.Number] struct {
	engine     Engine[T]
	a, bT      view.View[T]
	rows, cols []lineCache[T] // by worker
}

// NewDots returns the Dots of a·b. The operands must not change while it is in use.
func NewDots[T view.Number](e Engine[T], a, b view.View[T]) *Dots[T] {
	workers := e.Team().Size()
	return &Dots[T]{e, a, b.T(), make([]lineCache[T], workers), make([]lineCache[T], workers)}
}

// Sum returns entry (i, j) in the worker's accumulator.
func (d *Dots[T]) Sum(worker, i, j int) ExactSum[T] {
	e := d.engine.Serial(worker)
	sum := e.ExactSum()
	from, to := d.overlap(worker, i, j)
	if d.isKnownNotFinite(worker, i, j) {
		d.addNotFinite(sum, worker, i, j)
	} else if from < to {
		sum.AddDot(d.rows[worker].get(e, d.a, i)[from:to], d.cols[worker].get(e, d.bT, j)[from:to])
	}
	return sum
}

// overlap returns terms outside which entry (i, j) has only zeros times finite numbers, unless isKnownNotFinite holds afterwards.
func (d *Dots[T]) overlap(worker, i, j int) (from, to int) {
	const fewestTerms = 64
	last := d.a.Cols - 1
	if last < fewestTerms || (d.a.At(i, 0) != 0 && d.a.At(i, last) != 0 && d.bT.At(j, 0) != 0 && d.bT.At(j, last) != 0) {
		return 0, d.a.Cols
	}
	row, col := d.rowSurvey(worker, i), d.colSurvey(worker, j)
	return max(row.from, col.from), min(row.to, col.to)
}

// Grain returns how many entries make a task worth a thread.
func (d *Dots[T]) Grain() int { return 1 + (1<<15)/(d.a.Cols+256) }

// cachedLines covers a block of the certified kernel, and a panel of the default width.
const cachedLines, linesPerGather = 256, 4

// lineCache keeps contiguous copies of the strided rows of one matrix. Entries
// that need the last tier tend to share rows and columns, or to be neighbours.
type lineCache[T view.Number] struct {
	slots   []gathered[T]
	surveys []survey
}

type gathered[T view.Number] struct {
	first int
	lines view.View[T]
}

func (c *lineCache[T]) get(e Engine[T], m view.View[T], i int) []T {
	if m.ContiguousRows() {
		return m.Row(i)
	}
	if c.slots == nil {
		c.slots = make([]gathered[T], cachedLines/linesPerGather)
	}
	first := i - i%linesPerGather
	slot := &c.slots[first%cachedLines/linesPerGather]
	if slot.lines.Data == nil {
		slot.lines, slot.first = view.New[T](min(linesPerGather, m.Rows), m.Cols), -1
	}
	if slot.first != first {
		source := m.RowRange(first, min(first+linesPerGather, m.Rows))
		e.Copy(slot.lines.RowRange(0, source.Rows), source)
		slot.first = first
	}
	return slot.lines.Row(i - first)
}
