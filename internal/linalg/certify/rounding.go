package certify

import (
	"iter"
	"math"
	"slices"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/kernel"
)

const (
	// resolution is the exponent of the radius at which a tie that is still in a part's interval is taken for its value.
	resolution = -1200
	// hopeless is the exponent of a radius that spans all the floats.
	hopeless = 1100
)

// A Solution is the outcome for one right-hand side.
type Solution struct {
	// X is RN(A⁻¹·b) if Rounded, and else the last attempt.
	X       []float64
	Rounded bool
	// Steps counts the corrections after the first solve.
	Steps int
	// Ties counts the parts that lie within 2^-1200 of a tie, and were taken to lie on it.
	Ties int
}

// A Format is the type to which a solution is rounded.
type Format struct {
	bits        int
	leastNormal float64
	round       func(*accum.Accumulator) float64
}

// The formats.
var (
	Float64 = &Format{53, 0x1p-1022, (*accum.Accumulator).Float64}
	Float32 = &Format{24, 0x1p-126, func(sum *accum.Accumulator) float64 { return float64(sum.Float32()) }}
)

// rounding is an iterate with the parts that have been decided.
type rounding struct {
	*iterate
	Solution
	format    *Format
	undecided []int
	// guessDepth is how many bits of x̃ must be known before the next guess.
	guessDepth int
	sum        accum.Accumulator
}

// Round solves for each b, given a bound on the 2-norm or the ∞-norm of Â⁻¹. With a bound of +∞ nothing is Rounded.
func (c *Checker) Round(solve Solver, effort Effort, inverseNorm float64, format *Format, b [][]float64) []Solution {
	// Fewer products are no faster than exact residuals.
	const fewestRounded = 8
	bounded := isFinite(inverseNorm)
	all := make([]*rounding, len(b))
	for k := range b {
		all[k] = c.newRounding(b[k], format)
	}
	if len(b) >= fewestRounded && c.tame && bounded && effort != Brief {
		c.tryRounded(solve, inverseNorm, all)
	}
	if c.graded && bounded {
		c.tryOnGrid(solve, effort, inverseNorm, all)
	}
	isDone := func(x *rounding) bool {
		return len(x.undecided) == 0 || x.hasEnded(effort) || (!bounded && x.steps > 0 && x.exponent < x.top-3*format.bits)
	}
	for active := range untilDone(all, isDone) {
		c.correct(solve, iteratesOf(active))
		if bounded {
			c.decideAll(active, inverseNorm)
			c.guess(active, inverseNorm)
		}
	}
	solutions := make([]Solution, len(b))
	for k, x := range all {
		x.finish(bounded)
		solutions[k] = x.Solution
	}
	return solutions
}

func (c *Checker) newRounding(b []float64, format *Format) *rounding {
	x := &rounding{iterate: c.newIterate(b, false), format: format, guessDepth: format.bits + 24}
	x.X, x.undecided = make([]float64, len(b)), make([]int, len(b))
	for j := range x.undecided {
		x.undecided[j] = j
	}
	return x
}

// untilDone yields the solutions that are not done, again and again until there are none.
func untilDone(all []*rounding, isDone func(*rounding) bool) iter.Seq[[]*rounding] {
	return func(yield func([]*rounding) bool) {
		active := slices.DeleteFunc(slices.Clone(all), isDone)
		for len(active) > 0 && yield(active) {
			active = slices.DeleteFunc(active, isDone)
		}
	}
}

func iteratesOf(active []*rounding) []*iterate {
	iterates := make([]*iterate, len(active))
	for k, x := range active {
		iterates[k] = x.iterate
	}
	return iterates
}

// tryRounded refines until the loss in the residuals outweighs them, which is enough for most
// solutions of a well-conditioned system. The others start again, with the parts that are decided.
func (c *Checker) tryRounded(solve Solver, inverseNorm float64, all []*rounding) {
	isDone := func(x *rounding) bool { return len(x.undecided) == 0 || !(x.norm > x.lost) || x.misses > 0 }
	// The loss is a rounding of the first residual, so the first word had better be good.
	next := c.polished(solve)
	for active := range untilDone(all, isDone) {
		c.correctRounded(next, iteratesOf(active))
		c.decideAll(active, inverseNorm)
		next = solve
	}
	for _, x := range all {
		if len(x.undecided) > 0 {
			x.iterate = c.newIterate(x.b, false)
		}
	}
}

func (c *Checker) decideAll(active []*rounding, inverseNorm float64) {
	c.e.Team().For(len(active), func(_, k int) { c.decide(active[k], inverseNorm) })
}

// finish rounds x̃ in the parts that are left.
func (x *rounding) finish(bounded bool) {
	for _, j := range x.undecided {
		x.gather(j)
		x.X[j] = x.format.round(&x.sum)
	}
	for j, part := range x.X {
		switch {
		case part == 0:
			x.X[j] = 0
		case math.IsNaN(part):
			x.X[j] = kernel.NaN()
		}
	}
	isZero := len(x.words) == 0
	x.Rounded = bounded && (len(x.undecided) == 0 || isZero) && isFinite(NormInf(x.X))
	x.Steps = max(len(x.words)-1, 0)
}

// gather sets the sum to part j of x̃, and reports whether no term was too small for it.
func (x *rounding) gather(j int) (exact bool) {
	x.sum.Reset()
	exact = true
	for _, w := range x.words {
		exact = addScaled(&x.sum, w.values[j], w.unit) && exact
	}
	return exact
}

// roundQuickly decides part j in two words, if those are enough. It decides none that [rounding.ends] would not.
func (x *rounding) roundQuickly(j, radius int) (rounded float64, ok bool) {
	if x.format != Float64 {
		return 0, false
	}
	// The floor covers terms that underflow.
	sum := kernel.Triple{Bound: ldexp(2, max(radius, -1000))}
	for _, w := range x.words {
		sum.Merge(kernel.Triple{Hi: ldexp(w.values[j], w.unit)})
	}
	return kernel.Round[float64](sum)
}

// ends returns the roundings of sum ± 2^radius. It leaves the sum as it was.
func (x *rounding) ends(radius int) (below, above float64) {
	addScaled(&x.sum, -1, radius)
	below = x.format.round(&x.sum)
	addScaled(&x.sum, 2, radius)
	above = x.format.round(&x.sum)
	addScaled(&x.sum, -1, radius)
	return below, above
}

// midpoint returns the rounding of the mean of two floats.
func (x *rounding) midpoint(below, above float64) float64 {
	x.sum.Reset()
	x.sum.AddProduct(below, 0.5)
	x.sum.AddProduct(above, 0.5)
	return x.format.round(&x.sum)
}

// decide settles the parts whose whole interval rounds to one float.
func (c *Checker) decide(x *rounding, inverseNorm float64) {
	if !isFinite(x.norm + x.lost) {
		return
	}
	scaledRadius := 2 * belowAll
	if !x.isExact() {
		scaledRadius = x.radius(inverseNorm)
	}
	if x.top-scaledRadius < x.format.bits {
		return // Not even the largest part is known well enough.
	}
	x.undecided = slices.DeleteFunc(x.undecided, func(j int) bool {
		// The floor covers the terms that gather leaves out.
		radius := max(scaledRadius-c.cols[j], resolution)
		if radius > hopeless {
			return false
		}
		if rounded, ok := x.roundQuickly(j, radius); ok {
			x.X[j] = rounded
			return true
		}
		if x.gather(j) && x.isExact() {
			x.X[j] = x.format.round(&x.sum)
			return true
		}
		below, above := x.ends(radius)
		switch {
		case below == above:
			x.X[j] = below
		case radius == resolution && x.lost == 0:
			x.X[j] = x.midpoint(below, above)
			x.Ties++
		default:
			return false
		}
		return true
	})
}
