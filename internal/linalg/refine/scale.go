package refine

import (
	"math"
	"math/big"
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// tameExponent bounds the scales that can be applied as plain factors, and to the
// vectors of a solve rather than to its matrix, with no overflow or underflow.
const tameExponent = 400

// scaling describes Â, whose entries are a_ij / 2^(rows[i] + cols[j]). Its rows, and
// then its columns, have their largest magnitude in [1, 2).
type scaling struct {
	rows, cols   []int // for all of the matrix
	tame         bool
	norm         float64    // ‖Â‖₁
	unscaledNorm *big.Float // ‖A‖∞
}

// scale measures a finite matrix. Sums are taken on a fixed grid, which makes them exact and so the same in any order.
// Unless visit is nil, it sees each local row of Â as row[j]·factor·colFactors[j], on any thread.
func scale(e *engine.Float64, a matrix, rowLargest []float64, visit func(i int, row []float64, factor float64, colFactors []float64)) scaling {
	s := scaling{rows: exponents(dist.Collect(a.Rows, rowLargest))}
	s.tame = areTame(s.rows)
	scratch := view.New[float64](e.Team().Size(), a.Local.Cols)
	// scaledRow returns a local row and the factor that scales it. Wild scales are applied at once.
	scaledRow := func(worker, i int, cols []int) (row []float64, factor float64) {
		exponent := s.rows[a.Rows.Global(i)]
		if s.tame {
			return a.Local.Row(i), math.Ldexp(1, -exponent)
		}
		for j, x := range a.Local.Row(i) {
			scratch.Set(worker, j, math.Ldexp(x, -exponent-cols[a.Cols.Global(j)]))
		}
		return scratch.Row(worker), 1
	}

	rowSums, unscaled := make([]float64, a.Local.Rows), make([]int, a.Cols.Len)
	s.cols = exponents(dist.Collect(a.Cols, byColumns(e, a, 0, dist.Max, func(worker, i int, largest []float64) {
		row, factor := scaledRow(worker, i, unscaled)
		rowSums[i] = e.Kernels().RaiseColumns(largest, row, factor)
	})))
	collective.AllReduce(a.Grid.Across, rowSums, dist.Add)
	s.unscaledNorm = largestScaled(dist.Collect(a.Rows, rowSums), s.rows)
	if s.tame = s.tame && areTame(s.cols); !s.tame {
		s.cols = wildColumnExponents(e, a, s.rows)
	}

	colFactors := slices.Repeat([]float64{1}, a.Local.Cols)
	for j := 0; s.tame && j < len(colFactors); j++ {
		colFactors[j] = math.Ldexp(1, -s.cols[a.Cols.Global(j)])
	}
	s.norm = largestOf(a.Grid.Across, byColumns(e, a, 0, dist.Add, func(worker, i int, sums []float64) {
		row, factor := scaledRow(worker, i, s.cols)
		e.Kernels().AddToColumns(sums, row, factor, colFactors)
		if visit != nil {
			visit(i, row, factor, colFactors)
		}
	}))
	return s
}

// belowAll is an exponent below that of any quotient of two float64s.
const belowAll = -4096

func exponent(x float64) int { return max(math.Ilogb(x), belowAll) }

func exponents(magnitudes []float64) []int {
	result := make([]int, len(magnitudes))
	for i, x := range magnitudes {
		result[i] = exponent(x)
	}
	return result
}

func areTame(exponents []int) bool {
	return !slices.ContainsFunc(exponents, func(e int) bool { return e < -tameExponent || e > tameExponent })
}

// wildColumnExponents subtracts exponents, since a scaled row's small entries may underflow.
func wildColumnExponents(e *engine.Float64, a matrix, rows []int) []int {
	local := byColumns(e, a, belowAll, dist.Max, func(_, i int, largest []float64) {
		for j, x := range a.Local.Row(i) {
			largest[j] = max(largest[j], float64(exponent(x)-rows[a.Rows.Global(i)]))
		}
	})
	cols := make([]int, a.Cols.Len)
	for j, largest := range dist.Collect(a.Cols, local) {
		cols[j] = int(largest)
	}
	return cols
}

// largestScaled returns the largest values[i]·2^exponents[i].
func largestScaled(values []float64, exponents []int) *big.Float {
	largest, scaled := big.NewFloat(0), big.NewFloat(0)
	for i, value := range values {
		if scaled.SetMantExp(scaled.SetFloat64(value), exponents[i]).Cmp(largest) > 0 {
			largest.Set(scaled)
		}
	}
	return largest
}
