package refine

import (
	"math"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
)

// singleCondition is the estimate from which float32 factors are not tried.
const singleCondition = 0x1p26

// singleFactors is A with the ordered float32 LU of Â.
type singleFactors struct {
	scaling
	a                      matrix
	lu                     dist.Matrix[float32]
	pivots                 []int
	pivotGrowth, condition float64
}

// factorSingle returns the factors of a finite matrix, or why they cannot serve.
func factorSingle(e *engine.Float64, a matrix, rowLargest []float64) (*singleFactors, setback) {
	f := &singleFactors{a: a, lu: dist.Blank[float32](a)}
	kernels, scaledLargest := e.Kernels(), make([]float64, a.Local.Rows)
	f.scaling = scale(e, a, rowLargest, func(i int, row []float64, factor float64, colFactors []float64) {
		kernels.Narrow(f.lu.Local.Row(i), row, factor, colFactors)
		scaledLargest[i] = kernels.MaxAbsSingle(f.lu.Local.Row(i))
	})
	single := newSingle(e)
	defer single.Close()
	var zeroPivot int
	f.pivots, zeroPivot = lu.Factor(single, f.lu)
	f.pivotGrowth = largestInUpper(e, f.lu, kernels.MaxAbsSingle) / largestOf(a.Grid.All, scaledLargest)
	if zeroPivot >= 0 || !isFinite(f.pivotGrowth) {
		return nil, badPivot
	}
	inverseNorm, peak := estimateNorm(f.inverse(single))
	if f.condition = f.norm * inverseNorm; !(f.condition < singleCondition) {
		return nil, illConditioned
	}
	if failure := f.probe(e, single, peak); failure != noSetback {
		return nil, failure
	}
	return f, noSetback
}

// probe takes one step toward the column of the inverse that the estimate found. The
// estimate describes the factors, whose rounding errors may hide that A is singular; this
// step then fails to contract, even if the caller's right-hand sides would not.
func (f *singleFactors) probe(e *engine.Float64, single engine.Engine[float32], peak int) setback {
	n := f.a.Rows.Len
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	row, b := inPivotOrder(rows, f.pivots)[peak], make([]float64, n)
	b[row] = math.Ldexp(1, f.rows[row])
	if failure := f.refine(e, single, [][]float64{b}, 1)[0].setback; failure != unsettled {
		return failure
	}
	return noSetback
}

func (f *singleFactors) inverse(single engine.Engine[float32]) inverse[float32] {
	none := make([]int, f.a.Rows.Len)
	return inverse[float32]{e: single, lu: f.lu, before: none, after: none}
}

// correction is the solution for a residual, in the variables of Â and in units of 2^exponent.
type correction struct {
	scaled   []float64
	exponent int
}

// corrections solves for residuals, each scaled to a largest entry in [1, 2).
func (f *singleFactors) corrections(single engine.Engine[float32], residuals [][]float64) []correction {
	result, scaled := make([]correction, len(residuals)), make([][]float64, len(residuals))
	for k, r := range residuals {
		result[k].exponent, scaled[k] = f.exponentOf(r), inPivotOrder(r, f.pivots)
		for i, rowExponent := range inPivotOrder(f.rows, f.pivots) {
			scaled[k][i] = math.Ldexp(scaled[k][i], -rowExponent-result[k].exponent)
		}
	}
	for k, d := range f.inverse(single).times(scaled...) {
		result[k].scaled = d
	}
	return result
}

// exponentOf returns the largest exponent in a right-hand side whose rows are scaled as Â's are.
func (f *singleFactors) exponentOf(r []float64) int {
	largest := belowAll
	for i, x := range r {
		if x != 0 && isFinite(x) {
			largest = max(largest, math.Ilogb(x)-f.rows[i])
		}
	}
	return largest
}

// unscale turns a number in the units of c into one in those of component j of x.
func (f *singleFactors) unscale(c correction, value float64, j int) float64 {
	return math.Ldexp(value, c.exponent-f.cols[j])
}

// newSingle returns the engine of the float32 factors, which are ordered whatever e is.
func newSingle(e *engine.Float64) engine.Engine[float32] {
	o := e.Options()
	o.Arithmetic = arith.Ordered
	return engine.New[float32](o)
}
