// Package condition estimates a condition number from LU's factors, as LAPACK's gecon does.
package condition

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/triangle"
)

// Estimate returns about κ₁, or κ∞ if byRows, from the factors of a matrix and its norm, which is positive
// and finite. It scales no rows or columns. The estimate is +∞ if a solve with the factors is not finite.
func Estimate(e *engine.Float64, lu dist.Matrix[float64], norm float64, byRows bool) float64 {
	// Right-hand sides of about the norm's square root keep both ends of the solves in range.
	half := math.Ilogb(norm) / 2
	v := inverse{e: e.In(arith.Ordered), lu: lu, before: half}
	if byRows {
		v.lu, v.transposed = lu.T(), true
	}
	estimate := estimateNorm(v)
	if !(estimate <= math.MaxFloat64) {
		return math.Inf(1)
	}
	return estimate * math.Ldexp(norm, -half)
}

// inverse is 2^after·U⁻¹·L⁻¹·2^before. The order of its columns does not change its norm.
type inverse struct {
	e             engine.Engine[float64]
	lu            dist.Matrix[float64]
	before, after int
	transposed    bool
}

func (v inverse) transpose() inverse { return inverse{v.e, v.lu.T(), v.after, v.before, !v.transposed} }

// times returns the products with some vectors, which all ranks hold whole.
func (v inverse) times(vectors ...[]float64) [][]float64 {
	x := dist.New[float64](v.lu.Grid, v.lu.Rows.Len, len(vectors), v.lu.Rows.Block)
	dist.SetColumns(x, 0, vectors)
	scale(x, v.before)
	triangle.Solve(v.e, v.lu, triangle.Shape{Unit: !v.transposed}, x)
	triangle.Solve(v.e, v.lu, triangle.Shape{Upper: true, Unit: v.transposed}, x)
	scale(x, v.after)
	return dist.Columns(x, x.Cols.All())
}

func scale(x dist.Matrix[float64], exponent int) {
	for k, entry := range x.Local.Data {
		x.Local.Data[k] = math.Ldexp(entry, exponent)
	}
}

// estimateNorm returns a lower bound on the 1-norm, by Hager's ascent with Higham's safeguards.
func estimateNorm(v inverse) float64 {
	const ascents = 4
	n := v.lu.Rows.Len
	even, alternating := make([]float64, n), make([]float64, n)
	for i := range n {
		even[i] = 1
		alternating[i] = math.Copysign(1+float64(i)/float64(max(n-1, 1)), float64(1-i%2*2))
	}
	start := v.times(even, alternating)
	y, estimate := start[0], norm1(start[0])/float64(n)
	var signs []float64
	var peak int
	for ascent := 0; ascent < ascents && estimate <= math.MaxFloat64; ascent++ {
		newSigns := signsOf(y)
		if slices.Equal(newSigns, signs) {
			break
		}
		signs = newSigns
		gradient := v.transpose().times(signs)[0]
		steepest := indexOfLargest(gradient)
		if ascent > 0 && gradient[peak] >= math.Abs(gradient[steepest]) {
			break
		}
		unit := make([]float64, n)
		peak, unit[steepest] = steepest, 1
		y = v.times(unit)[0]
		if norm1(y) <= estimate {
			break
		}
		estimate = norm1(y)
	}
	return max(estimate, norm1(start[1])/norm1(alternating))
}

func norm1(x []float64) (sum float64) {
	for _, v := range x {
		sum += math.Abs(v)
	}
	return sum
}

func signsOf(x []float64) []float64 {
	signs := make([]float64, len(x))
	for i, v := range x {
		signs[i] = 1
		if v < 0 {
			signs[i] = -1
		}
	}
	return signs
}

func indexOfLargest(x []float64) (index int) {
	for i, v := range x {
		if math.Abs(v) > math.Abs(x[index]) {
			index = i
		}
	}
	return index
}
