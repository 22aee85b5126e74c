package engine

import (
	"math"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

// byParts is the Engine for float32 and the complex types, whose parts are of type R.
// It turns each product into a real one: in R for chains, and in float64 for exact sums.
type byParts[T view.Number, R kernel.Real] struct {
	*core[R]
	double *doubleEngine // in the engine's arithmetic, on the same threads
	serial []*byParts[T, R]
	twin   *byParts[T, R]
	*partsWorkspace[T, R]
	loan[byParts[T, R]]
}

type partsWorkspace[T view.Number, R kernel.Real] struct {
	rearranged, saved view.Buffer[T]
	rotated           view.Buffer[R]
	words             view.Buffer[float64]
	openParts         []int
	exactSum          exactSum[T]
}

// As variables, these keep each package that calls New from compiling the engines again.
var newFloat32, newComplex64, newComplex128 = pooled[float32, float32](), pooled[complex64, float32](), pooled[complex128, float64]()

func pooled[T view.Number, R kernel.Real]() func(Options) Engine[T] {
	p := new(pool[byParts[T, R]])
	return func(o Options) Engine[T] { return newByParts(p, o) }
}

func newByParts[T view.Number, R kernel.Real](p *pool[byParts[T, R]], o Options) *byParts[T, R] {
	if o.Method.IsOzaki() {
		o.Method = Auto
	}
	kept, loan := p.borrow(o.Threads, buildByParts)
	kept.reset(&o)
	kept.double.reset(&o)
	e := *kept.in(o.Arithmetic)
	e.loan = loan
	return &e
}

// buildByParts returns an exact engine that must be reset before use.
func buildByParts[T view.Number, R kernel.Real](threads int) *byParts[T, R] {
	twins := func(chains *core[R], double *doubleEngine) *byParts[T, R] {
		chains.team, chains.tiers = double.team, double.tiers
		e := &byParts[T, R]{core: chains, double: double, partsWorkspace: new(partsWorkspace[T, R])}
		e.twin = &byParts[T, R]{core: chains, double: double.twin, partsWorkspace: e.partsWorkspace, twin: e}
		return e
	}
	double := buildFloat64(threads)
	chains, same := any(double.core).(*core[R])
	if !same {
		chains = newCore[R](threads)
	}
	e := twins(chains, double)
	for worker, c := range chains.members {
		member := twins(c, double.serial[worker])
		member.serial, member.twin.serial = []*byParts[T, R]{member}, []*byParts[T, R]{member.twin}
		e.serial, e.twin.serial = append(e.serial, member), append(e.twin.serial, member.twin)
	}
	return e
}

// Arithmetic implements Engine.
func (e *byParts[T, R]) Arithmetic() arith.Arithmetic { return e.double.arithmetic }

// In implements Engine.
func (e *byParts[T, R]) In(a arith.Arithmetic) Engine[T] { return e.in(a) }

func (e *byParts[T, R]) in(a arith.Arithmetic) *byParts[T, R] {
	if a == e.Arithmetic() {
		return e
	}
	return e.twin
}

// Serial implements Engine.
func (e *byParts[T, R]) Serial(worker int) Engine[T] { return e.serial[worker] }

// Progress implements Engine. The hook hears of real multiply-adds.
func (e *byParts[T, R]) Progress(work int) {
	e.core.Progress(work * scalar.Width[T]() * scalar.Width[T]())
}

// FirstTiers implements Engine.
func (e *byParts[T, R]) FirstTiers() []Tier {
	if scalar.IsSingle[T]() {
		return e.double.allowedTiers(singleTiers)
	}
	return e.double.FirstTiers()
}

// Multiply implements Engine.
func (e *byParts[T, R]) Multiply(alpha T, a, b view.View[T], beta T, c view.View[T]) {
	switch {
	case c.Empty():
	case (alpha == 0 || a.Cols == 0) && e.Arithmetic() == arith.Ordered:
		scaleOnly(beta, c, scalar.Scale)
	case alpha == 0 || a.Cols == 0:
		scaleOnly(beta, c, e.scaleExactly)
	case e.Arithmetic() == arith.Exact:
		e.multiplyExactly(alpha, a, b, beta, c)
	case suitsDirect(e, a, b), e.needsCommuting(c, a.Cols):
		multiplyDirectly(e, direct.Product[T]{A: a, B: b, C: c, Alpha: alpha, Beta: beta}, nil)
	case scalar.IsComplex[T]():
		e.run(e.complexChains(alpha, a, b, beta, c, true, c.ContiguousRows()))
	default:
		e.multiplyOrdered(realPart[R](alpha), scalar.RealMatrix[R](a), scalar.RealMatrix[R](b), realPart[R](beta), scalar.RealMatrix[R](c))
	}
}

// Start implements Engine.
func (e *byParts[T, R]) Start(s Sums[T], a, b view.View[T]) {
	if e.Arithmetic() == arith.Ordered {
		e.Update(s, a, b, nil)
		return
	}
	p := e.InFloat64(a, b)
	p.begin = clearSums
	e.double.addToWords(s.Tier, s.Words, p)
}

// Update implements Engine.
func (e *byParts[T, R]) Update(s Sums[T], a, b view.View[T], lead func()) {
	switch {
	case e.Arithmetic() == arith.Exact:
		p := e.InFloat64(a, b)
		p.lead = lead
		e.double.addToWords(s.Tier, s.Words, p)
	case subtractDirectly(e, s.Values, a, b, lead):
	case !s.Values.Empty() && a.Cols > 0 && e.needsCommuting(s.Values, a.Cols):
		multiplyDirectly(e, direct.Product[T]{A: a, B: b, C: s.Values, Alpha: -1, Beta: 1}, lead)
	case scalar.IsComplex[T]():
		p := e.complexChains(-1, a, b, 1, s.Values, false, s.Values.ContiguousRows())
		p.lead = lead
		e.run(p)
	default:
		e.subtract(scalar.RealMatrix[R](s.Values), scalar.RealMatrix[R](a), scalar.RealMatrix[R](b), lead)
	}
}

// Merge implements Engine.
func (e *byParts[T, R]) Merge(s Sums[T], words matrix) {
	e.double.Merge(Sums[float64]{Words: s.Words, Tier: s.Tier}, words)
}

// Finish implements Engine.
func (e *byParts[T, R]) Finish(line Sums[T], alpha, beta T, open []int) []int {
	switch values := line.Values.Row(0); {
	case e.Arithmetic() == arith.Ordered:
		e.basics.Canonicalize(scalar.Reals[R](values))
		return open
	case line.Tier == NoWords:
		return appendAll(open, len(values))
	case line.Tier == Magnified:
		return finishMagnified(e, line, alpha, beta, open, &e.double.magnified)
	case scalar.IsComplex[T]():
		return e.certifyComplex(values, line.Words, alpha, beta, open)
	default:
		return e.certifyParts(values, line.Words, realPart[float64](alpha), realPart[float64](beta), open)
	}
}

// Divide implements Engine.
func (e *byParts[T, R]) Divide(x []T, divisor T) { direct.Divide(e.options.Kernels, x, divisor) }

// Pivot implements Engine.
func (e *byParts[T, R]) Pivot(x []T, positions []int) (index int, key uint64) {
	parts := scalar.Reals[R](x)
	if !scalar.IsComplex[T]() {
		return e.core.Pivot(parts, positions)
	}
	magnitudes := e.rotated.Slice(len(x))
	for i := range magnitudes {
		magnitudes[i] = kernel.Canonical(R(math.Abs(float64(parts[2*i]))) + R(math.Abs(float64(parts[2*i+1]))))
	}
	return e.core.Pivot(magnitudes, positions)
}

// Copy implements Engine.
func (e *byParts[T, R]) Copy(dst, src view.View[T]) {
	if e.team.Size() == 1 {
		e.copySerially(dst, src)
		return
	}
	copyOn(e.team, dst, src, e.copySerially)
}

// Swap implements Engine.
func (e *byParts[T, R]) Swap(a view.View[T], i, j int) {
	if a.ContiguousRows() {
		e.basics.Swap(scalar.Reals[R](a.Row(i)), scalar.Reals[R](a.Row(j)))
		return
	}
	swapStrided(a, i, j)
}
