package engine

import (
	"cmp"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
)

const (
	// directWorkFactor times the parallel work of the packed kernels is that of package direct, which has less else to share.
	directWorkFactor = 16
	// taskWork bounds the multiply-adds between two reports of progress.
	taskWork = 1 << 26
)

// AllowsSmall reports whether packages direct and small may take calls. A method named by the user runs at every size.
func (o *Options) AllowsSmall() bool { return o.Method == Auto }

// Direct returns the options for packages direct and small.
func (o *Options) Direct() direct.Options {
	return direct.Options{Exact: o.Arithmetic == arith.Exact, Kernels: o.Kernels}
}

func (o *Options) parallelWork() int { return cmp.Or(o.Kernels.Tuning.ParallelWork, ParallelWork) }

// NeedsNoEngine reports whether a call of so many real multiply-adds, which suits package direct,
// would gain nothing from an engine's threads, probe, GPU or reports of progress.
func (o *Options) NeedsNoEngine(work int) bool {
	most := directProbeWork
	if o.Threads > 1 || o.GPU != nil {
		most = min(most, directWorkFactor*o.parallelWork())
	}
	return o.AllowsSmall() && work < most
}

// directOptions also reports whether the method lets package direct run.
func directOptions[T view.Number](e Engine[T]) (o direct.Options, allowed bool) {
	options := e.Options()
	o = direct.Options{Exact: e.Arithmetic() == arith.Exact, Kernels: options.Kernels}
	return o, !o.Exact || options.AllowsSmall()
}

func suitsDirect[T view.Number](e Engine[T], a, b view.View[T]) bool {
	o, allowed := directOptions(e)
	return allowed && direct.SuitsProduct[T](o, a.Rows, b.Cols, a.Cols)
}

// AddCounts counts so many exact entries, of which package direct has left some to later tiers.
func (t *Tiers) AddCounts(entries int, later direct.Counts) {
	t.Certified += int64(max(0, entries-later.ThreeWord-later.Superaccumulator))
	t.ThreeWord += int64(later.ThreeWord)
	t.Superaccumulator += int64(later.Superaccumulator)
}

// shareDirect cuts some independent lines, of so many entries and multiply-adds in all, among the threads.
func shareDirect[T view.Number](e Engine[T], lead func(), lines, entries, work int, do func(o direct.Options, from, to int) direct.Counts) {
	const unit = 64 // Shares fill whole strips.
	o, _ := directOptions(e)
	options, realWork := e.Options(), work*scalar.Width[T]()*scalar.Width[T]()
	tasks := 1 + realWork/taskWork
	if threads := e.Team().Size(); threads > 1 && realWork >= directWorkFactor*options.parallelWork() {
		tasks = max(tasks, threads*min(4, 1+realWork/(4*directWorkFactor*options.parallelWork())))
	}
	grain := roundUp((lines+tasks-1)/tasks, unit)
	e.Team().ForAlongside(lead, (lines+grain-1)/grain, func(worker, task int) {
		from, to := task*grain, min(lines, (task+1)*grain)
		share := func(total int) int { return total/lines*(to-from) + total%lines*to/lines - total%lines*from/lines }
		later := do(o, from, to)
		if o.Exact {
			e.Serial(worker).Tiers().AddCounts(share(entries), later)
		}
		e.Progress(share(work))
	})
}

// multiplyDirectly does a product that suits package direct.
func multiplyDirectly[T view.Number](e Engine[T], p direct.Product[T], lead func()) {
	rows, cols := p.C.Rows, p.C.Cols
	entries := rows * cols
	if p.Half != direct.Whole {
		entries = rows * (rows + 1) / 2
	}
	byRows := rows > 4*cols || (4*rows >= cols && p.C.ContiguousRows())
	lines := cols
	if byRows {
		lines = rows
	}
	shareDirect(e, lead, lines, entries, entries*p.A.Cols, func(o direct.Options, from, to int) direct.Counts {
		block := p.Block(0, from, rows, to-from)
		if byRows {
			block = p.Block(from, 0, to-from, cols)
		}
		return direct.Multiply(o, &block)
	})
}

// subtractDirectly continues the chains in values with the terms of −a·b, if that suits package direct, and reports whether it does.
func subtractDirectly[T view.Number](e Engine[T], values, a, b view.View[T], lead func()) bool {
	suits := suitsDirect(e, a, b)
	if suits {
		multiplyDirectly(e, direct.Product[T]{A: a, B: b, C: values, Alpha: -1, Beta: 1}, lead)
	}
	return suits
}

func applyTriangle[T view.Number](e Engine[T], t direct.Triangle[T], alpha T, b view.View[T]) bool {
	o, allowed := directOptions(e)
	if !allowed || !direct.SuitsTriangle(o, &t, b.Cols) {
		return false
	}
	shareDirect(e, nil, b.Cols, b.Rows*b.Cols, b.Cols*b.Rows*(b.Rows-1)/2, func(o direct.Options, from, to int) direct.Counts {
		return direct.Apply(o, &t, alpha, b.ColRange(from, to))
	})
	return true
}

// ApplyTriangle implements Engine.
func (e *doubleEngine) ApplyTriangle(t direct.Triangle[float64], alpha float64, b matrix) bool {
	return applyTriangle(e, t, alpha, b) || (e.Arithmetic() == arith.Ordered && e.substituteThin(t, alpha, b))
}

// ApplyTriangle implements Engine.
func (e *byParts[T, R]) ApplyTriangle(t direct.Triangle[T], alpha T, b view.View[T]) bool {
	if applyTriangle(e, t, alpha, b) {
		return true
	}
	if e.Arithmetic() == arith.Exact || scalar.IsComplex[T]() {
		return false
	}
	reals := direct.Triangle[R]{View: scalar.RealMatrix[R](t.View), Upper: t.Upper, Unit: t.Unit, Inverse: t.Inverse}
	return e.substituteThin(reals, realPart[R](alpha), scalar.RealMatrix[R](b))
}

// substituteThin stands in for the strip kernels on a few columns, whose rows would each cost more to dispatch than to compute.
func (e *core[T]) substituteThin(t direct.Triangle[T], alpha T, x view.View[T]) bool {
	if e.options.Kernels.HasStrips() || x.Cols > thinCols || !t.Inverse || t.Upper || alpha != 1 {
		return false
	}
	for j := range x.Cols {
		e.basics.SubstituteColumn(x.ColRange(j, j+1), t.View, t.Unit, e.factors.Slice(x.Rows))
	}
	e.Progress(x.Cols * x.Rows * (x.Rows - 1) / 2)
	return true
}
