package matgen

import "math"

const (
	maxGrade         = 30
	halfBandwidth    = 4
	maxInteger       = 9
	smallestSingular = 1e-12
)

func normal(_ int, random source) entryFunc {
	return func(i, j int) float64 { return random.entry(i, j).normal() }
}

func graded(_ int, random source) entryFunc {
	return func(i, j int) float64 {
		exponent := random.row(i).within(maxGrade) + random.column(j).within(maxGrade)
		return random.entry(i, j).normal() * math.Float64frombits(uint64(1023+exponent)<<52)
	}
}

// illConditioned is H·D·H with its rows rotated and random signs on its rows and columns.
//
// D holds the singular values: 1e-12, then 1/(n−1), 2/(n−1), ..., 1. The reflector
// H = I − β·w·wᵀ takes the first axis to a vector whose entries all have magnitude
// r = 1/√n. Both singular vectors of the smallest value are thus flat, so the least
// condition number that scaling can reach, ρ(|A|·|A⁻¹|), stays near 1e12 for every n.
//
// Entries beyond the size are normal, times r.
func illConditioned(n int, random source) entryFunc {
	r := 1 / math.Sqrt(float64(n))
	beta := 1 / (1 + r)
	terms := func(k int) (w, d float64) {
		if k == 0 {
			return 1 + r, smallestSingular
		}
		return r, float64(k) / float64(n-1)
	}
	// β·wᵀ·D·w, in which the terms after the first sum to β/2.
	quadratic := float64(smallestSingular*(1+r)) + float64(beta/2)
	rotation := random.below(n)
	return func(i, j int) float64 {
		if i >= n || j >= n {
			return r * random.entry(i, j).normal()
		}
		k := i - rotation
		if k < 0 {
			k += n
		}
		wk, dk := terms(k)
		wj, dj := terms(j)
		value := float64(beta * wk * wj * (quadratic - dk - dj))
		if k == j {
			value += dk
		}
		return random.row(i).sign() * random.column(j).sign() * value
	}
}

// banded has a diagonal that exceeds the rest of its row by at least 1, so κ∞ ≤ 18.
func banded(_ int, random source) entryFunc {
	return func(i, j int) float64 {
		if max(i-j, j-i) > halfBandwidth {
			return 0
		}
		value := random.entry(i, j).uniform()
		if i == j {
			value += math.Copysign(2*halfBandwidth+1, value)
		}
		return value
	}
}

func integer(_ int, random source) entryFunc {
	return func(i, j int) float64 { return float64(random.entry(i, j).within(maxInteger)) }
}

// definite has a diagonal that exceeds the rest of its row.
func definite(n int, random source) entryFunc {
	return func(i, j int) float64 {
		if i == j {
			return float64(n)
		}
		return random.entry(max(i, j), min(i, j)).uniform()
	}
}

func hilbert(int, source) entryFunc {
	return func(i, j int) float64 { return 1 / (float64(i) + float64(j) + 1) }
}
