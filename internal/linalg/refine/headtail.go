package refine

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

const (
	// slowestContraction is the largest ratio of a correction to the one before. Up to
	// it, the corrections still to come add up to no more than the last.
	slowestContraction = 0.5
	// finestStep is the relative size of a correction at which head plus tail has no more bits to give.
	finestStep = 0x1p-100
	// lowestExponent keeps tails and residuals of that size from underflowing.
	lowestExponent = -900
	// lowestResidual keeps what a residual's other rows lose to underflow below its own last place.
	lowestResidual = -1022
)

// setback is a reason to fall back to float64 factors.
type setback int

const (
	noSetback setback = iota
	unsettled
	slowContraction
	outOfRange
	illConditioned
	badPivot
)

func (s setback) String() string {
	return [...]string{
		noSetback:       "",
		unsettled:       "the rounding of a component did not settle",
		slowContraction: "refinement contracts too slowly",
		outOfRange:      "the data are too near underflow or overflow",
		illConditioned:  "the condition number is too large for float32",
		badPivot:        "a float32 pivot is zero or not finite",
	}[s]
}

// iterate is the solution head + tail for one right-hand side. Every rank holds all of it.
type iterate struct {
	b, head, tail       []float64
	ax                  product
	firstSize, lastSize float64 // of its corrections, in the variables of Â
	steps               int
	converged           bool
	setback             setback
}

func (x *iterate) stopped() bool { return x.converged || x.setback != noSetback }

// refine solves for each right-hand side, and corrects it until it stops or has had the given steps.
func (f *singleFactors) refine(e *engine.Float64, single engine.Engine[float32], sides [][]float64, steps int) []*iterate {
	var all, active []*iterate
	var residuals [][]float64
	for _, b := range sides {
		x := &iterate{b: b, head: make([]float64, len(b)), tail: make([]float64, len(b))}
		if x.converged = isZero(b); !x.converged && f.lowestUnit(b) < lowestExponent {
			x.setback = outOfRange
		}
		if all = append(all, x); !x.stopped() {
			active, residuals = append(active, x), append(residuals, b)
		}
	}
	for step := 0; len(active) > 0; step++ {
		for k, d := range f.corrections(single, residuals) {
			f.correct(active[k], d, step)
		}
		if step == steps {
			break
		}
		active = slices.DeleteFunc(active, (*iterate).stopped)
		residuals = nil
		for k, r := range exactResiduals(e, f.a, active) {
			switch x := active[k]; {
			case vanishes(e, f.a, x, r):
				x.converged = true
			case f.lowestUnit(r) < lowestResidual:
				x.setback = outOfRange
			default:
				residuals = append(residuals, r)
			}
		}
		active = slices.DeleteFunc(active, (*iterate).stopped)
	}
	return all
}

// lowestUnit returns the exponent that a right-hand side's largest scaled entry would have in the smallest row.
func (f *singleFactors) lowestUnit(r []float64) int {
	return f.exponentOf(r) + min(0, slices.Min(f.rows))
}

// correct adds a correction to x, and judges the result. Step 0 is the first solution.
func (f *singleFactors) correct(x *iterate, d correction, step int) {
	largest, settled := normInf(d.scaled), true
	// Head plus tail moves by exactly added + rounding, and rounding is seldom anything but zero.
	added, rounding := make([]float64, len(x.b)), make([]float64, len(x.b))
	for j, scaled := range d.scaled {
		added[j] = f.unscale(d, scaled, j)
		sum, err := kernel.TwoSum(x.head[j], added[j])
		rest, lost := kernel.TwoSum(err, x.tail[j])
		head, tail := kernel.TwoSum(sum, rest)
		doubt := f.unscale(d, largest, j)
		settled = settled && head+(tail+doubt) == head && head+(tail-doubt) == head
		x.head[j], x.tail[j], rounding[j] = head, tail, -lost
	}
	x.ax.add(f.a.Cols, added, rounding)
	size := math.Ldexp(largest, d.exponent)
	switch {
	case !isFinite(size) || !isFinite(normInf(x.head)):
		x.setback = outOfRange
	case step == 0:
		x.firstSize = size
	case size > slowestContraction*x.lastSize:
		x.setback = slowContraction
	case settled:
		x.converged = true
	case size <= finestStep*x.firstSize:
		x.setback = unsettled
	}
	x.lastSize, x.steps = size, step
}

// normInf returns NaN if x has one.
func normInf(x []float64) (largest float64) {
	for _, v := range x {
		largest = max(largest, math.Abs(v))
	}
	return largest
}

func isZero(x []float64) bool { return !slices.ContainsFunc(x, func(v float64) bool { return v != 0 }) }
