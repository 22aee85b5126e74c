package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/kernel"
)

type matrix = kernel.Matrix

// doubleEngine is the Engine for float64.
type doubleEngine struct {
	*core[float64]
	arithmetic arith.Arithmetic
	serial     []*doubleEngine
	twin       *doubleEngine // in the other arithmetic, on the same core
	loan[doubleEngine]
}

var float64Pool pool[doubleEngine]

func newDouble(o Options) *doubleEngine {
	kept, loan := float64Pool.borrow(o.Threads, buildFloat64)
	kept.reset(&o)
	e := *kept.in(o.Arithmetic)
	e.loan = loan
	return &e
}

// buildFloat64 returns an exact engine that must be reset before use.
func buildFloat64(threads int) *doubleEngine {
	e := newTwins(newCore[float64](threads))
	for _, c := range e.members {
		member := newTwins(c)
		member.serial, member.twin.serial = []*doubleEngine{member}, []*doubleEngine{member.twin}
		e.serial, e.twin.serial = append(e.serial, member), append(e.twin.serial, member.twin)
	}
	return e
}

func newTwins(c *core[float64]) *doubleEngine {
	e := &doubleEngine{core: c, arithmetic: arith.Exact}
	e.twin = &doubleEngine{core: c, arithmetic: arith.Ordered, twin: e}
	return e
}

// Kernels returns the kernel set in use.
func (e *doubleEngine) Kernels() *kernel.Set { return e.options.Kernels }

// Arithmetic implements Engine.
func (e *doubleEngine) Arithmetic() arith.Arithmetic { return e.arithmetic }

// In implements Engine.
func (e *doubleEngine) In(a arith.Arithmetic) Engine[float64] { return e.in(a) }

func (e *doubleEngine) in(a arith.Arithmetic) *doubleEngine {
	if a == e.Arithmetic() {
		return e
	}
	return e.twin
}

// Serial implements Engine.
func (e *doubleEngine) Serial(worker int) Engine[float64] { return e.serial[worker] }

// FirstTiers implements Engine.
func (e *doubleEngine) FirstTiers() []Tier { return e.allowedTiers(doubleTiers) }

// allowedTiers returns those of a type's tiers that the arithmetic and method allow.
func (e *doubleEngine) allowedTiers(all []Tier) []Tier {
	switch {
	case e.Arithmetic() == arith.Exact && e.options.Method == Auto:
		return all
	case e.Arithmetic() == arith.Exact && e.options.Method == Certified:
		return all[:1]
	}
	return all[len(all)-1:]
}

// Start implements Engine.
func (e *doubleEngine) Start(s Sums[float64], a, b matrix) {
	switch {
	case e.Arithmetic() == arith.Ordered:
		e.Update(s, a, b, nil)
	case s.Tier == Norms && e.updatesOnGPU(a, b):
		e.options.GPU.Words(e.host(nil), s.Words, a, b)
	default:
		p := e.InFloat64(a, b)
		p.begin = clearSums
		e.addToWords(s.Tier, s.Words, p)
	}
}

// Update implements Engine.
func (e *doubleEngine) Update(s Sums[float64], a, b matrix, lead func()) {
	switch {
	case e.Arithmetic() == arith.Exact:
		p := e.InFloat64(a, b)
		p.lead = lead
		e.addToWords(s.Tier, s.Words, p)
	case e.updatesOnGPU(a, b):
		e.options.GPU.Chain(e.host(lead), gpu.Product{Alpha: -1, A: a, B: b, Beta: 1, C: s.Values})
	case subtractDirectly(e, s.Values, a, b, lead):
	default:
		e.subtract(s.Values, a, b, lead)
	}
}

// addToWords runs a product on a tier.
func (e *doubleEngine) addToWords(tier Tier, words matrix, p *product[float64]) {
	if tier == NoWords {
		p = &product[float64]{lead: p.lead} // The last tier does all the work.
	} else {
		p.scaleA, p.scaleB, p.sums, p.summer = 1, 1, words, e.certifierOf(tier)
	}
	if tier == Magnified {
		p.scaleA, p.scaleB = kernel.Magnification, kernel.Magnification
	}
	e.run(p)
}

// Merge implements Engine.
func (e *doubleEngine) Merge(s Sums[float64], words matrix) {
	for i, per := 0, s.Tier.Words(); i < words.Rows; i += per {
		e.Kernels().MergeLine(s.Words.RowRange(i, i+per), words.RowRange(i, i+per))
	}
}

// Finish implements Engine.
func (e *doubleEngine) Finish(line Sums[float64], alpha, beta float64, open []int) []int {
	values := line.Values.Row(0)
	switch {
	case e.Arithmetic() == arith.Ordered:
		e.Kernels().Canonicalize(values)
	case line.Tier == NoWords:
		open = appendAll(open, len(values))
	case line.Tier == Magnified:
		open = finishMagnified(e, line, alpha, beta, open, &e.magnified)
	default:
		open = e.Kernels().CertifyLine(values, line.Words, alpha, beta, open)
	}
	return open
}

func appendAll(open []int, n int) []int {
	for j := range n {
		open = append(open, j)
	}
	return open
}
