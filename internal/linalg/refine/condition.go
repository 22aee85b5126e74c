package refine

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/triangle"
)

// inverse is 2^after·U⁻¹·L⁻¹·2^before for diagonal powers of two. That is the inverse
// of the scaled matrix with its rows in pivoted order, which has the same norm.
type inverse[T kernel.Real] struct {
	e             engine.Engine[T]
	lu            dist.Matrix[T]
	before, after []int
	transposed    bool
}

// inPivotOrder returns a copy of x with the row swaps applied.
func inPivotOrder[E int | float64](x []E, pivots []int) []E {
	x = slices.Clone(x)
	for k, pivot := range pivots {
		x[k], x[pivot] = x[pivot], x[k]
	}
	return x
}

func newInverse(e *engine.Float64, lu matrix, pivots []int, s scaling) inverse[float64] {
	rows := inPivotOrder(s.rows, pivots)
	if s.tame {
		return inverse[float64]{e: e.In(arith.Ordered), lu: lu, before: rows, after: s.cols}
	}
	agree.On(lu.Grid.All, host.Check("a scaled copy of the factors", 8*float64(len(lu.Local.Data))))
	scaled, none := lu.Like(), make([]int, len(rows))
	eachRow(e, lu, func(_, place int) {
		i := lu.Rows.Global(place)
		for col, x := range lu.Local.Row(place) {
			j := lu.Cols.Global(col)
			exponent := -rows[i] - s.cols[j]
			if j < i {
				exponent = rows[j] - rows[i]
			}
			scaled.Local.Set(place, col, math.Ldexp(x, exponent))
		}
	})
	return inverse[float64]{e: e.In(arith.Ordered), lu: scaled, before: none, after: none}
}

func (v inverse[T]) transpose() inverse[T] {
	return inverse[T]{v.e, v.lu.T(), v.after, v.before, !v.transposed}
}

// times returns the products with some vectors, which all ranks hold whole.
func (v inverse[T]) times(vectors ...[]float64) [][]float64 {
	x := dist.New[T](v.lu.Grid, v.lu.Rows.Len, len(vectors), v.lu.Rows.Block)
	for place := range x.Local.Rows {
		i := x.Rows.Global(place)
		for col := range x.Local.Cols {
			x.Local.Set(place, col, T(math.Ldexp(vectors[x.Cols.Global(col)][i], v.before[i])))
		}
	}
	triangle.Solve(v.e, v.lu, triangle.Shape{Unit: !v.transposed}, x)
	triangle.Solve(v.e, v.lu, triangle.Shape{Upper: true, Unit: v.transposed}, x)
	products := make([][]float64, len(vectors))
	for j := range products {
		products[j] = make([]float64, x.Rows.Len)
		for i, y := range dist.Column(x, j) {
			products[j][i] = math.Ldexp(float64(y), v.after[i])
		}
	}
	return products
}

// estimateNorm returns a lower bound on the 1-norm, by Hager's ascent with Higham's safeguards,
// and the last column that it tried.
func estimateNorm[T kernel.Real](v inverse[T]) (norm float64, peak int) {
	const ascents = 4
	n := len(v.before)
	even, alternating := make([]float64, n), make([]float64, n)
	for i := range n {
		even[i] = 1
		alternating[i] = math.Copysign(1+float64(i)/float64(max(n-1, 1)), float64(1-i%2*2))
	}
	start := v.times(even, alternating)
	y, estimate := start[0], norm1(start[0])/float64(n)
	var signs []float64
	for ascent := 0; ascent < ascents && isFinite(estimate); ascent++ {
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
	return max(estimate, norm1(start[1])/norm1(alternating)), peak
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
		if signs[i] = 1; v < 0 {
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

// Condition estimates κ₁, or κ∞ if byRows, from the factors of a matrix and its norm, which is positive
// and finite. It scales no rows or columns. The estimate is +∞ if a solve with the factors is not finite.
func Condition(e *engine.Float64, lu matrix, norm float64, byRows bool) float64 {
	// Right-hand sides of about the norm's square root keep both ends of the solves in range.
	n, half := lu.Rows.Len, math.Ilogb(norm)/2
	v := inverse[float64]{e: e.In(arith.Ordered), lu: lu, before: slices.Repeat([]int{half}, n), after: make([]int, n)}
	if byRows {
		v.lu, v.transposed = lu.T(), true
	}
	estimate, _ := estimateNorm(v)
	if !isFinite(estimate) {
		return math.Inf(1)
	}
	return estimate * math.Ldexp(norm, -half)
}
