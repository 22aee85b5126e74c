package cholesky

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// FactorColumns implements algorithm.
func (algorithmOf[T]) FactorColumns(e engine.Engine[T], a dist.Matrix[T], columns dist.Span) (failed int) {
	if columns.Len() == 0 {
		return -1
	}
	f := &factorization[T]{a: a, steps: a.Cols.StepsIn(columns)}
	if e.Arithmetic() == arith.Exact {
		failed = f.leftLooking(e)
	} else {
		failed = f.rightLooking(e)
	}
	f.relays.Finish()
	f.rows.Finish()
	if failed >= 0 {
		f.clearFrom(failed)
	}
	return failed
}

type factorization[T view.Number] struct {
	a          dist.Matrix[T]
	steps      []dist.Span
	diagonal   diagonal[T]
	below      dist.Stripe[T]
	relays     dist.Relays[T]
	rows       dist.Relay[T] // for the earlier columns of a step's rows
	conjugates view.Buffer[T]
}

// clearFrom stores +0 after a pivot that failed, where what is left would depend on the block size.
func (f *factorization[T]) clearFrom(failed int) {
	for i := failed + 1; i < f.a.Rows.Len; i++ {
		f.a.Part(dist.Span{From: i, To: i + 1}, dist.Span{From: failed, To: i + 1}).Clear()
	}
}

// conjugate returns the conjugate of m, which is valid until the next call.
func (f *factorization[T]) conjugate(e engine.Engine[T], m view.View[T]) view.View[T] {
	if !scalar.IsComplex[T]() {
		return m
	}
	conjugate := f.conjugates.Matrix(m.Rows, m.Cols)
	engine.CopyConjugate(e, conjugate, m)
	return conjugate
}

// leftLooking leaves each block column as it was until its turn, when one long product
// brings it up to date, so that each entry is rounded once.
func (f *factorization[T]) leftLooking(e engine.Engine[T]) (failed int) {
	a := f.a
	for step := range f.below.Adapt(e, a.Grid, f.steps) {
		known, later := dist.Span{To: step.From}, a.Rows.From(step.To)
		rowOwner, colOwner := a.Rows.Owner(step.From), a.Cols.Owner(step.From)
		earlier := f.rows.Down(e, a, step, known).Wait()
		conjugates := f.conjugate(e, earlier)
		var sent dist.Parcel[T]
		if a.Rows.Owns(step.From) {
			f.diagonal.stripe.StartWith(f.below.Tier())
			triangle := f.diagonal.factor(e, a.Grid.Across, colOwner, a.Part(step, step), earlier, conjugates)
			sent = f.relays.AlongRows.Start(e, a.Grid.Across, colOwner, triangle, step.Len(), step.Len())
		}
		f.below.Open(e, a.Grid.Across, colOwner, a.Part(later, step).T(), conjugates, a.Part(later, known).T())
		triangle := f.relays.AlongCols.Start(e, a.Grid.Down, rowOwner, sent.Wait(), step.Len(), step.Len()).Wait()
		done := positivePivots(triangle)
		f.below.Substitute(triangle.Sub(0, 0, done, done), false)
		f.below.Close()
		if done < step.Len() {
			return step.From + done
		}
	}
	return -1
}

// rightLooking updates the whole trailing triangle after each panel. It looks ahead:
// the next panel is updated first, and factored and sent during the rest.
func (f *factorization[T]) rightLooking(e engine.Engine[T]) (failed int) {
	a := f.a
	var (
		turner dist.Turner[T]
		next   dist.Parcel[T]
		done   = make([]int, len(f.steps)) // the columns that each panel has factored
		doneOf = make([]collective.Pending, len(f.steps))
	)
	startPanel := func(e engine.Engine[T], i int) {
		step := f.steps[i]
		if a.Cols.Owns(step.From) {
			done[i] = f.factorPanel(e, step)
		}
		doneOf[i] = collective.StartBroadcast(a.Grid.Across, done[i:i+1], a.Cols.Owner(step.From))
		next = f.relays.AlongRows.Across(e, a, a.Rows.From(step.To), step)
	}
	// A panel waits for other ranks, which may be waiting for the same GPU.
	mayLead := e.Options().GPU == nil || a.Grid.All.Size() == 1
	startPanel(e, 0)
	for i, step := range f.steps {
		column, later := next.Wait(), a.Rows.From(step.To)
		if !a.Cols.Owns(step.From) {
			doneOf[i].Wait()
		}
		doneOf[max(i-1, 0)].Wait()
		if done[i] < step.Len() {
			doneOf[i].Wait()
			return step.From + done[i]
		}
		u := update[T]{e: e, a: a, first: step.To, left: column, right: f.conjugate(e, turner.Turn(e, a, later, column))}
		if i == len(f.steps)-1 {
			doneOf[i].Wait()
			u.triangle(later)
			break
		}

		ahead := f.steps[i+1]
		rest := a.Rows.From(ahead.To)
		u.triangle(ahead)
		u.rectangle(rest, ahead)
		if mayLead && a.Cols.Places(rest).Len() > 2*(e.Team().Size()+1)*ahead.Len() {
			u.lead = func() { startPanel(e.Serial(0), i+1) }
		} else {
			startPanel(e, i+1) // The rest is too little to hide one thread's panel.
		}
		u.triangle(rest)
		if u.lead != nil {
			u.lead()
		}
	}
	return -1
}

// factorPanel factors a block column that is up to date, on its column of the grid. It returns the number of positive pivots.
func (f *factorization[T]) factorPanel(e engine.Engine[T], step dist.Span) (done int) {
	a := f.a
	var triangle view.View[T]
	if a.Rows.Owns(step.From) {
		none := view.View[T]{Rows: step.Len()}
		triangle = f.diagonal.factor(e, collective.Self(), 0, a.Part(step, step), none, none)
	}
	triangle = f.relays.AlongCols.Start(e, a.Grid.Down, a.Rows.Owner(step.From), triangle, step.Len(), step.Len()).Wait()
	done = positivePivots(triangle)
	f.below.OpenAlone(e, a.Part(a.Rows.From(step.To), dist.Span{From: step.From, To: step.From + done}).T())
	f.below.Transposed = true
	f.below.Substitute(triangle.Sub(0, 0, done, done), false)
	f.below.Close()
	return done
}
