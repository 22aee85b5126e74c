package certify

import (
	"math"
	"slices"
)

// With many vectors, the engine's products are several times faster than exact residuals. Their results are
// rounded, so the loss is kept beside each residual. That is for matrices whose scales are tame.

// subtractRounded takes Â·d from each residual, and leaves d in A's variables. It returns bounds on the 2-norms of the
// errors, and takes the cheapest product that adds no more than tolerance to them. With none, it rounds each residual once.
func (c *Checker) subtractRounded(residuals, corrections [][]float64, tolerance float64) (lost []float64) {
	const underflow = 0x1p-500 // also of the squares in a norm
	n := float64(len(c.rows))
	// A chain errs by at most about n·u·|Â|·|d|, and the 2-norm of |Â| is well below 4n.
	extra := (n + 2) * unitRoundoff * 4 * n * largestNorm(corrections)
	for _, d := range corrections {
		scaleEach(d, c.cols, -1, 0)
	}
	var changes [][]float64
	switch {
	case tolerance == 0:
		extra = 0
		c.replaceByResiduals(residuals, corrections)
	case extra <= tolerance:
		changes = c.negatedChains(corrections)
		for _, change := range changes {
			scaleEach(change, c.rows, -1, 0)
		}
	default:
		// Beside an offset, a product that cancels needs only its leading bits, which the engine's first tier can give.
		const offset = 0x1p26
		extra = math.Sqrt(n) * offset * unitRoundoff
		if extra <= tolerance {
			changes = c.negatedProducts(corrections, offset)
		} else {
			extra, changes = 0, c.negatedProducts(corrections, 0)
		}
	}
	lost = make([]float64, len(residuals))
	for k, r := range residuals {
		changed := 0.0
		if changes != nil {
			changed = norm2(changes[k])
			for i, part := range changes[k] {
				r[i] += part
			}
		}
		lost[k] = float64(extra) + float64(unitRoundoff*(2*changed+norm2(r))) + underflow
	}
	return lost
}

// replaceByResiduals sets each r, which is in Â's rows, to RN(r − A·x).
func (c *Checker) replaceByResiduals(r, x [][]float64) {
	for _, v := range r {
		scaleEach(v, c.rows, 1, 0)
	}
	for k, v := range c.Residuals(r, x) {
		scaleEach(v, c.rows, -1, 0)
		copy(r[k], v)
	}
}

// negatedProducts returns RN(RN(offset − A·x) − offset), in Â's rows.
func (c *Checker) negatedProducts(x [][]float64, offset float64) [][]float64 {
	products := make([][]float64, len(x))
	for k := range products {
		products[k] = slices.Repeat([]float64{offset}, len(c.rows))
	}
	c.replaceByResiduals(products, x)
	for _, product := range products {
		for i := range product {
			product[i] -= offset
		}
	}
	return products
}

// polished returns a Solver that takes one step of refinement, and so leaves a residual like that of the rounded solution.
func (c *Checker) polished(solve Solver) Solver {
	return func(vectors [][]float64) {
		residuals := CloneAll(vectors)
		solve(vectors)
		c.subtractRounded(residuals, CloneAll(vectors), math.SmallestNonzeroFloat64)
		solve(residuals)
		for k, d := range residuals {
			for j, part := range d {
				vectors[k][j] += part
			}
		}
	}
}

// correctRounded is correct on rounded residuals. The first step sets the loss, and the others add about as much each.
func (c *Checker) correctRounded(solve Solver, iterates []*iterate) {
	residuals, tolerance := make([][]float64, len(iterates)), math.Inf(1)
	for k, x := range iterates {
		residuals[k], tolerance = x.rounded, min(tolerance, x.lost)
	}
	corrections := CloneAll(residuals)
	solve(corrections)
	for k, x := range iterates {
		x.raiseTop(corrections[k])
	}
	for k, lost := range c.subtractRounded(residuals, corrections, tolerance) {
		x := iterates[k]
		x.words = append(x.words, word{corrections[k], x.exponent})
		x.lost += lost
		x.measure()
	}
}
