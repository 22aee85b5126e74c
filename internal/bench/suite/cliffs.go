package suite

import (
	"math"
	"slices"
)

const cliffsSuite = "cliffs"

// cliffProblems have data that people have, and that lie far from where the bounds are easy.
func cliffProblems() (problems []problem) {
	withSelf := func(m entries) func(int) (a, b entries) { return func(int) (a, b entries) { return m, m } }
	withNormal := func(m entries) func(int) (a, b entries) { return func(int) (a, b entries) { return m, normal(2) } }
	for _, op := range []operation{
		gemmOf("gaussian", withSelf(gaussianKernel)), gemmOf("radial", withSelf(radialKernel())), gemmOf("halving", withSelf(halving)),
		gemmOf("huge", withNormal(scaled(1e200))), gemmOf("tiny", withNormal(scaled(1e-200))), gemmOf("subnormal", withNormal(scaled(1e-312))),
		withNaNs(gemmOf("nans", withNormal(holes(100)))),
		luOf("lu-gaussian", func() entries { return plusIdentity(gaussianKernel) }),
		luOf("lu-huge", func() entries { return scaled(1e200) }), luOf("lu-tiny", func() entries { return scaled(1e-200) }),
	} {
		problems = append(problems, problem{op, 1000, []variant{exact}})
	}
	return slices.Concat(problems, vectorCliffs(), tieCliffs())
}

// gaussianKernel is the covariance of points on a line. It underflows 386 places from the diagonal.
func gaussianKernel(i, j int) float64 { return math.Exp(-float64((i-j)*(i-j)) / 200) }

// radialKernel is that of scattered points in a plane.
func radialKernel() entries {
	place := normal(3)
	return func(i, j int) float64 {
		x, y := place(0, i)-place(0, j), place(1, i)-place(1, j)
		return math.Exp(-100 * (x*x + y*y))
	}
}

func halving(i, j int) float64 { return math.Ldexp(1, -max(i-j, j-i)) }

func scaled(factor float64) entries {
	entry := normal(1)
	return func(i, j int) float64 { return factor * entry(i, j) }
}

func plusIdentity(m entries) entries {
	return func(i, j int) float64 {
		if i == j {
			return m(i, j) + 1
		}
		return m(i, j)
	}
}

// holes has a NaN in about one entry of so many, in all rows but the first.
func holes(spacing int) entries {
	entry := normal(1)
	return func(i, j int) float64 {
		if i > 0 && (31*i+j)%spacing == 0 {
			return math.NaN()
		}
		return entry(i, j)
	}
}

// withNaNs has the sides agree on the first row of a result, which is finite.
func withNaNs(op operation) operation {
	op.summary = func(c matrix) []float64 {
		row := make([]float64, c.Cols.Len)
		for j := range row {
			row[j] = c.Local.At(0, j)
		}
		return row
	}
	return op
}
