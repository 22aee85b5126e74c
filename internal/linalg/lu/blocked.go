package lu

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/triangle"
)

// FactorColumns implements algorithm.
func (algorithmOf[T]) FactorColumns(e engine.Engine[T], a dist.Matrix[T], pivots []int, columns dist.Span) (zeroPivot int) {
	order := len(pivots)
	if columns.Len() == 0 {
		return -1
	}
	// A block below any default was asked for, and so is used.
	if columns.Len() == order && a.Grid.All.Size() == 1 && a.Rows.Block >= dist.NarrowestDefault {
		options := e.Options()
		options.Arithmetic = e.Arithmetic()
		if zeroPivot, done := FactorInCache(&options, e.Tiers(), a.Local, pivots); done {
			return zeroPivot
		}
	}
	f := &factorization[T]{a: a, steps: a.Cols.StepsIn(columns)}
	f.panel.pivots, f.panel.firstZero = pivots, order
	if e.Arithmetic() == arith.Exact {
		f.crout(e)
	} else {
		f.rightLooking(e)
	}
	// Each rank has seen the zero pivots of its own panels.
	firstZero := collective.Min(a.Grid.Across, f.panel.firstZero)
	if firstZero == order {
		return -1
	}
	return firstZero
}

type factorization[T view.Number] struct {
	a       dist.Matrix[T]
	steps   []dist.Span
	panel   panel[T]
	stripe  dist.Stripe[T]
	swapper dist.Swapper[T]
}

// crout leaves the trailing matrix as it was until its turn, when one long product
// brings a block column, and then a block row, up to date, so that each entry is
// rounded once. All ranks share both, and the panel, so there is no idle time for a
// look-ahead to fill.
func (f *factorization[T]) crout(e engine.Engine[T]) {
	a, transposed := f.a, f.a.T()
	for step := range f.stripe.Adapt(e, a.Grid, f.steps) {
		known := dist.Span{To: step.From}
		f.stripe.OpenRows(e, transposed, transposed, transposed, step, known, a.Rows.From(step.From))
		f.panel.factor(e, &f.stripe.StripeShare, a.Grid.All, a.Rows, step)
		f.stripe.Close()
		f.swapper.Swap(e, a, f.panel.pivots, step, a.Cols.All())
		f.panel.storeTop(a)

		f.stripe.OpenRows(e, a, a, a, step, known, a.Cols.From(step.To))
		f.stripe.Substitute(f.panel.top, true)
		f.stripe.Close()
	}
}

// rightLooking updates the whole trailing matrix after each panel. It looks ahead:
// the next panel is updated first, and factored and sent during the rest.
func (f *factorization[T]) rightLooking(e engine.Engine[T]) {
	a, pivots := f.a, f.panel.pivots
	var (
		relay      dist.Relay[T]
		eliminator triangle.Eliminator[T]
		next       dist.Parcel[T]
		pivotsOf   = make([]collective.Pending, len(f.steps))
	)
	startPanel := func(e engine.Engine[T], i int) {
		step := f.steps[i]
		f.factorOnOwners(e, step)
		pivotsOf[i] = collective.StartBroadcast(a.Grid.Across, pivots[step.From:step.To], a.Cols.Owner(step.From))
		next = relay.Across(e, a, a.Rows.From(step.From), step)
	}
	// A panel waits for other ranks, which may be waiting for the same GPU.
	mayLead := e.Options().GPU == nil || a.Grid.All.Size() == 1
	// A column of L takes all its later swaps in one pass, where each step would read it from memory again.
	swapsLast := a.Grid.Down.Size() == 1 && !a.Local.ContiguousRows()
	startPanel(e, 0)
	for i, step := range f.steps {
		column := next.Wait()
		if !a.Cols.Owns(step.From) {
			pivotsOf[i].Wait()
		}
		pivotsOf[max(i-1, 0)].Wait()
		if !swapsLast {
			f.swapper.Swap(e, a, pivots, step, dist.Span{To: step.From})
		}
		f.swapper.Swap(e, a, pivots, step, a.Cols.From(step.To))
		right := a.Part(a.Rows.From(step.From), a.Cols.From(step.To))
		trailing, l, u := eliminator.Step(e, a.Rows, step, triangle.Shape{Unit: true}, column, right)
		if i == len(f.steps)-1 {
			e.Update(trailing, l, u, nil)
			break
		}

		ahead := a.Cols.Places(f.steps[i+1]).Len()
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
	relay.Finish()
	eliminator.Finish()
	if swapsLast {
		f.swapFinishedColumns(e)
	}
}

// swapFinishedColumns gives the columns before each step its swaps, on a grid of one row.
func (f *factorization[T]) swapFinishedColumns(e engine.Engine[T]) {
	first, end := f.steps[0].From, f.steps[len(f.steps)-1].To
	f.swapper.Swap(e, f.a, f.panel.pivots, dist.Span{From: first, To: end}, dist.Span{To: first})
	e.Team().For(len(f.steps)-1, func(worker, i int) {
		dist.SwapRows(e.Serial(worker), f.a.Part(f.a.Rows.All(), f.steps[i]), f.panel.pivots, f.steps[i].To, end)
	})
}

// factorOnOwners factors a block column that is up to date, on its column of the grid.
func (f *factorization[T]) factorOnOwners(e engine.Engine[T], step dist.Span) {
	if !f.a.Cols.Owns(step.From) {
		return
	}
	f.stripe.OpenAlone(e, f.a.Part(f.a.Rows.From(step.From), step).T())
	f.panel.factor(e, &f.stripe.StripeShare, f.a.Grid.Down, f.a.Rows, step)
	f.stripe.Close()
	f.swapper.Swap(e, f.a, f.panel.pivots, step, step)
	f.panel.storeTop(f.a)
}
