package dist

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// Factor overwrites a, whose local rows or columns are contiguous, with L and U. Every rank
// learns that step k swapped row k with row pivots[k], and the first column whose
// pivot is zero, or −1.
func Factor[T view.Number](e engine.Engine[T], a Matrix[T]) (pivots []int, zeroPivot int) {
	order := min(a.Rows.Len, a.Cols.Len)
	if pivots = make([]int, order); order == 0 {
		return pivots, -1
	}
	// A block below any default was asked for, and so is used.
	if a.Grid.All.Size() == 1 && a.Rows.Block >= narrowestDefault {
		if zeroPivot, done := e.FactorSmall(a.Local, pivots); done {
			return pivots, zeroPivot
		}
	}
	f := &factorization[T]{a: a, steps: a.Cols.steps(order)}
	f.panel.pivots, f.panel.zeroPivot = pivots, -1
	if e.Arithmetic() == arith.Exact {
		f.crout(e)
	} else {
		f.rightLooking(e)
	}
	// Each rank has seen the zero pivots of its own panels.
	distanceFromEnd := []int{0}
	if f.panel.zeroPivot >= 0 {
		distanceFromEnd[0] = order - f.panel.zeroPivot
	}
	if collective.AllReduce(a.Grid.Across, distanceFromEnd, Max); distanceFromEnd[0] == 0 {
		return pivots, -1
	}
	return pivots, order - distanceFromEnd[0]
}

// Workspace bounds the entries that one rank needs beside its operands, for matrices
// with sides of at most rows and cols.
func Workspace(rows, cols, block, gridRows, gridCols int) float64 {
	const stripes, engine = 16, 6 << 20
	longest := float64(max(rows, cols))
	width := float64(min(block, widestStep, rows, cols))
	local := min(longest, longest/float64(min(gridRows, gridCols))+float64(block))
	return stripes*(width+1)*local + min(engine, longest*longest)
}

type factorization[T view.Number] struct {
	a       Matrix[T]
	steps   []Span
	panel   panel[T]
	stripe  stripe[T]
	swapper swapper[T]
}

// crout leaves the trailing matrix as it was until its turn, when one long product
// brings a block column, and then a block row, up to date, so that each entry is
// rounded once. All ranks share both, and the panel, so there is no idle time for a
// look-ahead to fill.
func (f *factorization[T]) crout(e engine.Engine[T]) {
	a, transposed := f.a, f.a.T()
	for step := range f.stripe.climb(e, a.Grid, f.steps) {
		known := Span{0, step.From}
		f.stripe.openRows(e, transposed, transposed, transposed, step, known, a.Rows.from(step.From))
		f.panel.factor(&f.stripe.lines, a.Grid.All, a.Rows, step)
		f.stripe.close()
		f.swapper.swap(e, a, f.panel.pivots, step, a.Cols.all())
		f.panel.storeTop(a)

		f.stripe.openRows(e, a, a, a, step, known, a.Cols.from(step.To))
		f.stripe.substitute(f.panel.top, true)
		f.stripe.close()
	}
}

// rightLooking updates the whole trailing matrix after each panel. It looks ahead:
// the next panel is updated first, and factored and sent during the rest.
func (f *factorization[T]) rightLooking(e engine.Engine[T]) {
	a, pivots := f.a, f.panel.pivots
	var (
		relays   relays[T]
		next     parcel[T]
		pivotsOf = make([]collective.Pending, len(f.steps))
	)
	startPanel := func(e engine.Engine[T], i int) {
		step := f.steps[i]
		f.factorOnOwners(e, step)
		pivotsOf[i] = collective.StartBroadcast(a.Grid.Across, pivots[step.From:step.To], a.Cols.Owner(step.From))
		next = relays.alongRows.across(e, a, a.Rows.from(step.From), step)
	}
	// A panel waits for other ranks, which may be waiting for the same GPU.
	mayLead := e.Options().GPU == nil || a.Grid.All.Size() == 1
	startPanel(e, 0)
	for i, step := range f.steps {
		column := next.wait()
		if !a.Cols.Owns(step.From) {
			pivotsOf[i].Wait()
		}
		pivotsOf[max(i-1, 0)].Wait()
		f.swapper.swap(e, a, pivots, step, Span{0, step.From})
		f.swapper.swap(e, a, pivots, step, a.Cols.from(step.To))
		right := a.part(a.Rows.from(step.From), a.Cols.from(step.To))
		trailing, l, u := eliminateStep(e, &relays.alongCols, a.Rows, step, Triangle{Unit: true}, column, right)
		if i == len(f.steps)-1 {
			break
		}

		ahead := a.Cols.places(f.steps[i+1]).Len()
		e.Update(trailing.ColRange(0, ahead), l, u.ColRange(0, ahead), nil)
		var lead func()
		if mayLead && u.Cols > (e.Team().Size()+1)*ahead {
			lead = func() { startPanel(e.Serial(0), i+1) }
		} else {
			startPanel(e, i+1) // The rest is too little to hide one thread's panel.
		}
		e.Update(trailing.ColRange(ahead, u.Cols), l, u.ColRange(ahead, u.Cols), lead)
	}
	pivotsOf[len(f.steps)-1].Wait()
	relays.finish()
}

// factorOnOwners factors a block column that is up to date, on its column of the grid.
func (f *factorization[T]) factorOnOwners(e engine.Engine[T], step Span) {
	if !f.a.Cols.Owns(step.From) {
		return
	}
	f.stripe.openAlone(e, f.a.part(f.a.Rows.from(step.From), step).T())
	f.panel.factor(&f.stripe.lines, f.a.Grid.Down, f.a.Rows, step)
	f.stripe.close()
	f.swapper.swap(e, f.a, f.panel.pivots, step, step)
	f.panel.storeTop(f.a)
}
