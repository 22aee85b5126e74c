package oracle

import (
	"math"
	"slices"
)

// estimateInverse returns the estimate of ‖U⁻¹·L⁻¹‖₁ for float32 factors, and the last column tried.
func estimateInverse(lu Matrix) (estimate float64, column int) {
	n := lu.Rows
	vector := func(entry func(i int) float64) Matrix {
		return Build(n, 1, func(i, _ int) float64 { return entry(i) })
	}
	solve := func(v Matrix) Matrix { return Single.Getrs(lu, nil, Rounded(v)) }
	y := solve(Filled(n, 1, 1))
	estimate = sumOfMagnitudes(y) / float64(n)
	var previous Matrix
	for round := 0; round < 4 && Finite(estimate); round++ {
		signs := vector(func(i int) float64 { return map[bool]float64{true: -1, false: 1}[y.At(i, 0) < 0] })
		if slices.Equal(signs.Data, previous.Data) {
			break
		}
		previous = signs
		z := Single.Trsm(lu.T(), false, signs).ReverseRows()
		z = Single.Trsm(lu.T().ReverseRows().ReverseCols(), true, z).ReverseRows()
		best := 0
		for i := range n {
			if math.Abs(z.At(i, 0)) > math.Abs(z.At(best, 0)) {
				best = i
			}
		}
		if round > 0 && z.At(column, 0) >= math.Abs(z.At(best, 0)) {
			break
		}
		column = best
		if y = solve(unitColumn(n, column, 1)); sumOfMagnitudes(y) <= estimate {
			break
		}
		estimate = sumOfMagnitudes(y)
	}
	ramp := vector(func(i int) float64 { return math.Pow(-1, float64(i)) * (1 + float64(i)/float64(max(n-1, 1))) })
	return max(estimate, sumOfMagnitudes(solve(ramp))/sumOfMagnitudes(ramp)), column
}

func unitColumn(n, i int, value float64) Matrix {
	column := Filled(n, 1, 0)
	column.Set(i, 0, value)
	return column
}

func sumOfMagnitudes(column Matrix) (sum float64) {
	for i := range column.Rows {
		sum += math.Abs(column.At(i, 0))
	}
	return sum
}
