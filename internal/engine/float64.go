package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/kernel"
)

type matrix = kernel.Matrix

// Float64 is the Engine for float64.
type Float64 struct {
	*core[float64]
	arithmetic arith.Arithmetic
	serial     []*Float64
	twin       *Float64 // in the other arithmetic, on the same core
	loan[Float64]
}

var float64Pool pool[Float64]

// NewFloat64 is [New] for callers that need more than an Engine.
func NewFloat64(o Options) *Float64 {
	kept, loan := float64Pool.borrow(o.Threads, buildFloat64)
	kept.reset(&o)
	e := *kept.in(o.Arithmetic)
	e.loan = loan
	return &e
}

// buildFloat64 returns an exact engine that must be reset before use.
func buildFloat64(threads int) *Float64 {
	e := newTwins(newCore[float64](threads))
	for _, c := range e.members {
		member := newTwins(c)
		member.serial, member.twin.serial = []*Float64{member}, []*Float64{member.twin}
		e.serial, e.twin.serial = append(e.serial, member), append(e.twin.serial, member.twin)
	}
	return e
}

func newTwins(c *core[float64]) *Float64 {
	e := &Float64{core: c, arithmetic: arith.Exact}
	e.twin = &Float64{core: c, arithmetic: arith.Ordered, twin: e}
	return e
}

// Kernels returns the kernel set in use.
func (e *Float64) Kernels() *kernel.Set { return e.options.Kernels }

// Arithmetic implements Engine.
func (e *Float64) Arithmetic() arith.Arithmetic { return e.arithmetic }

// In implements Engine.
func (e *Float64) In(a arith.Arithmetic) Engine[float64] { return e.in(a) }

func (e *Float64) in(a arith.Arithmetic) *Float64 {
	if a == e.Arithmetic() {
		return e
	}
	return e.twin
}

// Serial implements Engine.
func (e *Float64) Serial(worker int) Engine[float64] { return e.serial[worker] }

// FirstTiers implements Engine.
func (e *Float64) FirstTiers() []Tier { return e.allowedTiers(doubleTiers) }

// allowedTiers returns those of a type's tiers that the arithmetic and method allow.
func (e *Float64) allowedTiers(all []Tier) []Tier {
	switch {
	case e.Arithmetic() == arith.Exact && e.options.Method == Auto:
		return all
	case e.Arithmetic() == arith.Exact && e.options.Method == Certified:
		return all[:1]
	}
	return all[len(all)-1:]
}

// Start implements Engine.
func (e *Float64) Start(s Sums[float64], a, b matrix) {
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
func (e *Float64) Update(s Sums[float64], a, b matrix, lead func()) {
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
func (e *Float64) addToWords(tier Tier, words matrix, p *product[float64]) {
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
func (e *Float64) Merge(s Sums[float64], words matrix) {
	for i, per := 0, s.Tier.Words(); i < words.Rows; i += per {
		e.Kernels().MergeLine(s.Words.RowRange(i, i+per), words.RowRange(i, i+per))
	}
}

// Finish implements Engine.
func (e *Float64) Finish(line Sums[float64], alpha, beta float64, open []int) []int {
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
