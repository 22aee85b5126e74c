package certify

import (
	"math"
	"slices"
)

// ErrorBounds returns, for each x, a bound on ‖x − A⁻¹·b‖∞ / ‖A⁻¹·b‖∞, which may be +∞. It refines a
// copy of x until the corrections, which are nearly its error, outweigh what is left unknown.
func (c *Checker) ErrorBounds(solve Solver, inverseNorm float64, b, x [][]float64) []float64 {
	bounds := slices.Repeat([]float64{math.Inf(1)}, len(b))
	if !isFinite(inverseNorm) {
		return bounds
	}
	active, words := make([]*iterate, len(b)), make([]word, len(b))
	places := map[*iterate]int{}
	for k := range b {
		active[k], words[k] = c.newIterate(b[k], false), word{values: x[k]}
		places[active[k]] = k
	}
	c.advance(active, words)
	for {
		active = slices.DeleteFunc(active, func(y *iterate) bool {
			corrected, unknown := c.distances(y, inverseNorm)
			if distance := (corrected + unknown) * slack; distance < 1 {
				bounds[places[y]] = min(bounds[places[y]], distance/(1-distance)*slack)
			}
			return unknown <= corrected/16 || y.hasEnded(Patient)
		})
		if len(active) == 0 {
			return bounds
		}
		c.correct(solve, active)
	}
}

// distances bounds the ∞-norms of the corrections to an iterate's first word, and of the iterate's error, over that of the word.
func (c *Checker) distances(y *iterate, inverseNorm float64) (corrected, unknown float64) {
	const floor = 0x1p-1000 // covers underflow
	if math.IsNaN(y.norm) {
		return 0, math.Inf(1)
	}
	fraction, scale := math.Frexp(NormInf(y.words[0].values))
	for _, w := range y.words[1:] {
		corrected += ldexp(NormInf(w.values), w.unit-scale)/fraction + floor
	}
	if y.norm > 0 {
		unknown = ldexp(1, y.radius(inverseNorm)-slices.Min(c.cols)-scale)/fraction + floor
	}
	return corrected, unknown
}

// RoundingError bounds the same ratio for an x of this format that is Rounded.
func (f *Format) RoundingError(x []float64) float64 {
	// Below the normal range, a part errs by up to half the least float, and the truth is at least half of a part that is not 0.
	relative, largest := ldexp(1, -f.bits), NormInf(x)
	if largest > f.leastNormal {
		return relative
	}
	return min(1, 2*relative*(f.leastNormal/largest))
}
