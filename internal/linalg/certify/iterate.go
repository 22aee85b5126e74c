package certify

import (
	"math"
	"slices"
)

// Effort says how long to go on with some factors.
type Effort int

const (
	// Brief suits factors that have better ones behind them at about their own price.
	Brief Effort = iota
	// Patient goes on while the residuals shrink at all.
	Patient
	// Utmost is Patient, and also waits out probes whose first residuals are huge.
	Utmost
)

// mostSteps is enough for the whole range of float64 at three bits a step.
func (e Effort) mostSteps() int {
	if e == Brief {
		return 40
	}
	return 1200
}

// progress tells when residuals have stopped shrinking.
type progress struct {
	best, misses, steps int
}

// note takes the exponent of the latest residual's norm.
func (p *progress) note(size int) {
	p.steps++
	p.misses++
	if p.steps == 1 || size < p.best {
		p.best, p.misses = size, 0
	}
}

func (p *progress) stalled(e Effort) bool { return p.misses >= 3 || p.steps >= e.mostSteps() }

// An iterate is x̃, the unrounded sum of all corrections, with its residual.
type iterate struct {
	residual
	progress
	words []word
	// norm·2^exponent bounds the residual's 2-norm, to within slack. It is NaN once x̃ has overflowed.
	norm float64
	// lost·2^exponent bounds the 2-norm of the residual's error. It is 0 for an exact one.
	lost float64
	// top is the exponent of the largest part of any word, in Â's variables.
	top int
}

func (c *Checker) newIterate(b []float64, scaled bool) *iterate {
	x := &iterate{residual: residual{b: b, scaledB: scaled, rounded: slices.Clone(b)}, top: belowAll}
	if !scaled {
		x.exponent = c.exponentOf(b)
		scaleEach(x.rounded, c.rows, -1, -x.exponent)
	}
	x.normalize()
	return x
}

// normalize takes the rounded residual to a largest part in [1, 2), and measures it.
func (x *iterate) normalize() {
	largest := NormInf(x.rounded)
	switch {
	case largest == 0:
		x.norm = 0
	case !isFinite(largest):
		x.norm = math.NaN()
	default:
		k := exponent(largest)
		for i, part := range x.rounded {
			x.rounded[i] = ldexp(part, -k)
		}
		x.exponent += k
		x.lost = ldexp(x.lost, -k)
		// Each part may have lost 2^-1074 to underflow, which counts where even the largest was subnormal.
		x.norm = norm2(x.rounded) + ldexp(math.Sqrt(float64(len(x.rounded))), -1074-k)
	}
}

// hasEnded reports whether no further step can help.
func (x *iterate) hasEnded(e Effort) bool { return x.norm == 0 || math.IsNaN(x.norm) || x.stalled(e) }

// isExact reports whether x̃ is the solution.
func (x *iterate) isExact() bool { return x.norm == 0 && x.lost == 0 }

// radius returns a k for which no part of x̃ is further than 2^k from the truth, in Â's variables.
func (x *iterate) radius(inverseNorm float64) int {
	fraction, scale := math.Frexp(inverseNorm)
	return exponent(fraction*(x.norm+x.lost)*slack) + 1 + scale + x.exponent
}

// correct adds a word to each iterate.
func (c *Checker) correct(solve Solver, iterates []*iterate) {
	corrections := make([][]float64, len(iterates))
	for k, x := range iterates {
		corrections[k] = x.rounded
	}
	solve(corrections)
	words := make([]word, len(iterates))
	for k, x := range iterates {
		x.raiseTop(corrections[k])
		words[k] = c.wordOf(corrections[k], x.exponent, x.unit)
	}
	c.advance(iterates, words)
}

// wordOf takes d·2^exponent from Â's variables to A's. It keeps the present unit if it can, which spares rescaling the sums.
func (m *Matrix) wordOf(d []float64, exponent, unit int) word {
	const widestDrift = 300
	if !m.tame || max(exponent-unit, unit-exponent) > widestDrift {
		unit = exponent + m.shift
	}
	scaleEach(d, m.cols, -1, exponent-unit)
	return word{d, unit}
}

func (c *Checker) advance(iterates []*iterate, words []word) {
	residuals := make([]*residual, len(iterates))
	for k, x := range iterates {
		residuals[k] = &x.residual
		x.words = append(x.words, words[k])
		if x.onGrid {
			x.lost += c.gridLoss(words[k], x.exponent)
		}
	}
	c.subtract(residuals, words)
	for _, x := range iterates {
		x.measure()
	}
}

// measure notes the residual after a step.
func (x *iterate) measure() {
	x.normalize()
	if x.norm > 0 {
		x.note(exponent(x.norm) + x.exponent)
	}
}

func (x *iterate) raiseTop(correction []float64) {
	if largest := NormInf(correction); isFinite(largest) {
		x.top = max(x.top, exponent(largest)+x.exponent)
	}
}
