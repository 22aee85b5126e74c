package certify

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/dist"
)

// No interval settles a part that is a tie, and only one below 2^-1075 settles a zero. So those are
// guessed, along with the parts that seem to be floats. If some rows of A hold exactly for the guesses, and
// have nonzeros in no more columns than there are such rows, they are a square block of a nonsingular
// matrix. The guesses in those columns are then the solution. A wrong guess can only fail this test.

// A trial guesses (below[j] + above[j]) / 2 for part j.
type trial struct {
	*rounding
	below, above []float64
	check        residual
}

// guess tries that for the iterates that have come far enough since their last trial.
func (c *Checker) guess(active []*rounding, inverseNorm float64) {
	var trials []*trial
	for _, x := range active {
		if len(x.undecided) == 0 || !(x.norm > 0) {
			continue
		}
		radius := x.radius(inverseNorm)
		if depth := x.top - radius; depth >= x.guessDepth {
			x.guessDepth = 2 * depth
			trials = append(trials, c.newTrial(x, radius))
		}
	}
	if len(trials) == 0 {
		return
	}
	c.checkTrials(trials)
	for _, t := range trials {
		fixed := c.fixedBy(t.check.rounded)
		t.undecided = slices.DeleteFunc(t.undecided, func(j int) bool {
			if fixed[j] {
				t.X[j] = t.midpoint(t.below[j], t.above[j])
			}
			return fixed[j]
		})
	}
}

func (c *Checker) newTrial(x *rounding, scaledRadius int) *trial {
	t := &trial{x, make([]float64, len(x.b)), make([]float64, len(x.b)), residual{b: x.b}}
	for j := range x.b {
		radius := min(max(scaledRadius-c.cols[j], resolution), hopeless)
		x.gather(j)
		below, above := x.ends(radius)
		x.sum.Add(-below)
		switch {
		case below <= 0 && above >= 0:
			below, above = 0, 0
		case !isFinite(below) || !isFinite(above) || (below == above && math.Abs(roundScaled(&x.sum, -radius)) > 1):
			// This part is no float. A value at random keeps the rows that it enters from holding by chance.
			below = float64(mix(uint64(j))>>11) * 0x1p-53
			above = below
		}
		t.below[j], t.above[j] = below, above
	}
	return t
}

// checkTrials takes the exact residuals of the guesses.
func (c *Checker) checkTrials(trials []*trial) {
	hasTies := slices.ContainsFunc(trials, func(t *trial) bool { return !slices.Equal(t.below, t.above) })
	checks, lower, upper := make([]*residual, len(trials)), make([]word, len(trials)), make([]word, len(trials))
	for k, t := range trials {
		checks[k], lower[k] = &t.check, word{values: t.below}
		if hasTies {
			lower[k].unit, upper[k] = -1, word{t.above, -1}
		}
	}
	c.subtract(checks, lower)
	if hasTies {
		c.subtract(checks, upper)
	}
}

// fixedBy marks the parts of x that are fixed by the rows whose residual is zero.
func (c *Checker) fixedBy(residual []float64) []bool {
	rows := 0
	for _, r := range residual {
		if r == 0 {
			rows++
		}
	}
	if rows == 0 || rows == len(residual) {
		return slices.Repeat([]bool{rows > 0}, len(residual))
	}
	fixed, columns := make([]bool, len(residual)), 0
	for part := range c.parts {
		largest := c.byColumns(0, dist.Max, func(_, i int, largest []float64) {
			if residual[c.parts*c.a.Rows.Global(i)+part] == 0 {
				c.e.Kernels().RaiseColumns(largest, c.a.Local.Row(i), 1)
			}
		})
		for j, x := range largest {
			// In an imaginary row, each part of an entry multiplies the other part of x.
			if x != 0 && !fixed[j^part] {
				fixed[j^part] = true
				columns++
			}
		}
	}
	if columns > rows {
		clear(fixed)
	}
	return fixed
}
