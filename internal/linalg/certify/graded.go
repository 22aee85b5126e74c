package certify

import (
	"math"
	"slices"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/kernel"
)

// The rows of a covariance or kernel matrix decay over hundreds of binades, and exact sums of such terms are slow.
// So their residuals first round each term to a fine grid, which depends on no layout, and keep the loss beside them.

// isGraded reports whether many entries in a sample of rows lie far below their row's largest.
func (c *Checker) isGraded() bool {
	const sampledRows, rarity, depth, smallest = 16, 64, 20, 32
	n := c.a.Rows.Len
	if !c.tame || n < smallest {
		return false
	}
	count := int64(0)
	for k := range sampledRows {
		i := (2*k + 1) * n / (2 * sampledRows)
		if !c.a.Rows.Owns(i) {
			continue
		}
		low := ldexp(1, c.rows[c.parts*i]-depth)
		for _, x := range c.a.Local.Row(c.a.Rows.Local(i)) {
			if x != 0 && math.Abs(x) < low {
				count++
			}
		}
	}
	return collective.Sum(c.a.Grid.All, count)*rarity > int64(sampledRows*c.a.Cols.Len)
}

// ceilingOf returns a k for which no product of row i of A with some values exceeds 2^(k + rows[i]).
func (m *Matrix) ceilingOf(values []float64) int {
	largest := belowAll
	for j, x := range values {
		if !isFinite(x) {
			return -belowAll
		}
		if x != 0 {
			largest = max(largest, exponent(x)+m.cols[j])
		}
	}
	return largest + 2
}

// gridLoss bounds the 2-norm of what a word's terms lose to their grids, in Â's rows and over 2^exponent.
func (m *Matrix) gridLoss(w word, exponent int) float64 {
	n := float64(len(m.rows))
	return ldexp(2*kernel.GridQuantum*n*math.Sqrt(n), m.ceilingOf(w.values)+w.unit-exponent) + math.SmallestNonzeroFloat64
}

// addOnGrid adds products that do not exceed 2^ceiling, exactly if the kernel cannot take that.
func addOnGrid(set *kernel.Set, sum *accum.Accumulator, row, form []float64, ceiling int) {
	const lowest, highest = -740, 1000
	if ceiling < lowest || ceiling > highest {
		sum.AddDot(row, form)
		return
	}
	for block := range dist.Batches(dist.Span{To: len(row)}, kernel.BinTerms) {
		for _, part := range set.GridDot(row[block.From:block.To], form[block.From:block.To], powerOfTwo(ceiling)) {
			sum.Add(part)
		}
	}
}

// tryOnGrid refines until the loss outweighs the residuals. The solutions that this leaves start again, unless they have stalled.
func (c *Checker) tryOnGrid(solve Solver, effort Effort, inverseNorm float64, all []*rounding) {
	for _, x := range all {
		x.onGrid = true
	}
	isDone := func(x *rounding) bool { return len(x.undecided) == 0 || !(x.norm > x.lost) || x.stalled(effort) }
	for active := range untilDone(all, isDone) {
		c.correct(solve, iteratesOf(active))
		c.decideAll(active, inverseNorm)
	}
	for _, x := range all {
		if len(x.undecided) > 0 && !x.stalled(effort) {
			x.iterate = c.newIterate(x.b, false)
		}
	}
}

// NearResiduals is [Checker.Residuals], to within 2^-64 of each one's norm before it is rounded.
func (c *Checker) NearResiduals(b, x [][]float64) [][]float64 {
	const margin = 64
	if !c.graded || len(x) == 0 {
		return c.Residuals(b, x)
	}
	residuals, words := make([]*residual, len(x)), make([]word, len(x))
	for k := range x {
		residuals[k], words[k] = &residual{b: b[k], onGrid: true, exponent: c.exponentOf(b[k])}, word{values: x[k]}
	}
	c.subtract(residuals, words)
	vectors := make([][]float64, len(x))
	var small []int
	for k, r := range residuals {
		scaleEach(r.rounded, c.rows, 1, r.exponent)
		vectors[k] = r.rounded
		if !(NormInf(r.rounded) > c.gridLoss(words[k], -margin-slices.Max(c.rows))) {
			small = append(small, k)
		}
	}
	for place, exact := range c.Residuals(Pick(b, small), Pick(x, small)) {
		vectors[small[place]] = exact
	}
	return vectors
}
