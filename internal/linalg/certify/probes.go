package certify

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A vector that is uniform in the cube lies within threshold of a given hyperplane through
// its centre with a chance below 2^-7.5. All the probes do so with a chance below 2^-120.
const (
	probeCount = 16
	threshold  = 1.0 / 260
)

// longestBrief is the length of a solution beyond which float32 factors cannot shrink its residual.
const longestBrief = 0x1p23

// Inverse is what the probes found of Â⁻¹.
type Inverse struct {
	// Bound is at least ‖Â⁻¹‖₂, but for that chance. It is +∞ if they found none, as they do for a singular matrix.
	Bound float64
	// Estimate is about the Frobenius norm of Â⁻¹.
	Estimate float64
}

// Probe solves for random right-hand sides, which only a matrix with a small inverse lets have small solutions.
func (c *Checker) Probe(solve Solver, effort Effort) Inverse {
	var lengths []float64
	var solved bool
	if c.tame && effort != Utmost {
		lengths, solved = c.probeRounded(solve, effort)
	} else {
		lengths, solved = c.probeExactly(solve, effort)
	}
	// The parts of a probe have a variance of 1/3, and a complex matrix has each singular value twice.
	found := Inverse{Bound: math.Inf(1), Estimate: norm2(lengths) * math.Sqrt(3/float64(probeCount*c.parts))}
	if solved {
		found.Bound = 2 / threshold * slack * NormInf(lengths)
	}
	if math.IsNaN(found.Estimate) {
		return Inverse{math.Inf(1), math.Inf(1)}
	}
	return found
}

// drawProbes returns vectors that depend on all of A and on nothing else. Their parts are odd multiples of 2^-32 in (−1, 1).
func (m *Matrix) drawProbes() [][]float64 {
	random, n := rand.NewChaCha8(m.digest), len(m.rows)
	parts := make([]float64, probeCount*n)
	for i := 0; i < len(parts); i += 2 {
		bits := random.Uint64()
		parts[i], parts[i+1] = (float64(int32(bits))+0.5)*0x1p-31, (float64(int32(bits>>32))+0.5)*0x1p-31
	}
	return slices.Collect(slices.Chunk(parts, n))
}

// gaveUp reports whether the probes' worst residual, which was before a step ago, has stopped shrinking.
func (p *progress) gaveUp(before, worst float64, effort Effort) bool {
	const leastGain = 4
	if !isFinite(worst) || (effort == Brief && worst > before/leastGain) {
		return true
	}
	p.note(exponent(worst))
	return p.stalled(effort)
}

// probeRounded returns bounds on the 2-norms of the probes' solutions, and whether their residuals fell to half the
// threshold. It rounds each residual and charges the loss to it, which lets the engine's fast products serve.
func (c *Checker) probeRounded(solve Solver, effort Effort) (lengths []float64, solved bool) {
	residuals := c.drawProbes()
	lengths, lost := make([]float64, probeCount), 0.0
	var p progress
	for before := largestNorm(residuals); ; {
		corrections := CloneAll(residuals)
		solve(corrections)
		longest := largestNorm(corrections)
		if effort == Brief && !(longest < longestBrief) {
			return slices.Repeat([]float64{longest}, probeCount), false
		}
		for k, d := range corrections {
			lengths[k] += norm2(d)
		}
		lost += slices.Max(c.subtractRounded(residuals, corrections, threshold/64))
		worst := largestNorm(residuals)
		if (worst+lost)*slack <= threshold/2 {
			return lengths, true
		}
		if p.gaveUp(before, worst+lost, effort) {
			return lengths, false
		}
		before = worst
	}
}

func largestNorm(vectors [][]float64) (largest float64) {
	for _, v := range vectors {
		largest = max(largest, norm2(v))
	}
	return largest
}

// probeExactly is probeRounded on exact residuals, for any scales.
func (c *Checker) probeExactly(solve Solver, effort Effort) (lengths []float64, solved bool) {
	drawn := c.drawProbes()
	probes := make([]*iterate, probeCount)
	for k, b := range drawn {
		probes[k] = c.newIterate(b, true)
	}
	lengths = make([]float64, probeCount)
	var p progress
	for before := largestNorm(drawn); ; {
		c.correct(solve, probes)
		worst := 0.0
		for k, y := range probes {
			d := y.words[0]
			scaleEach(d.values, c.cols, 1, d.unit)
			lengths[k] += norm2(d.values)
			y.words = nil
			worst = max(worst, ldexp(y.norm, y.exponent))
		}
		if worst*slack <= threshold/2 {
			return lengths, true
		}
		if p.gaveUp(before, worst, effort) {
			return lengths, false
		}
		before = worst
	}
}
