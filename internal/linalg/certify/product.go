package certify

import (
	"math"
	"math/big"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
)

// Residuals returns RN(b − A·x) for each x.
func (c *Checker) Residuals(b, x [][]float64) [][]float64 {
	if len(x) == 0 {
		return nil
	}
	g, n, width := c.a.Grid, c.a.Rows.Len, c.parts*len(x)
	result := dist.New[float64](g, n, width, c.a.Rows.Block)
	right := dist.Matrix[float64]{Grid: g, Rows: c.a.Cols, Cols: result.Cols}
	right.Rows.Group = g.Down
	right.Local = view.New[float64](right.Rows.Local(right.Rows.Len), result.Local.Cols)
	for k := range x {
		dist.SetColumns(right, c.parts*k, c.negatedForms(x[k]))
		dist.SetColumns(result, c.parts*k, c.apart(b[k]))
	}
	dist.Multiply(c.e.In(arith.Exact), 1, c.a, right, 1, result)
	return c.joined(dist.Columns(result, result.Cols.All()))
}

// negatedChains returns −A·x for each x, in ordered arithmetic.
func (c *Checker) negatedChains(x [][]float64) [][]float64 {
	width := c.parts * len(x)
	right := view.New[float64](c.a.Local.Cols, width)
	for k := range x {
		for part, form := range c.negatedForms(x[k]) {
			for j, factor := range dist.Mine(c.a.Cols, form) {
				right.Set(j, c.parts*k+part, factor)
			}
		}
	}
	return c.vectorsOf(dist.MultiplyThin(c.e.In(arith.Ordered), c.a, right), len(x))
}

// vectorsOf returns the columns of a whole matrix, which is given row by row.
func (m *Matrix) vectorsOf(rows []float64, count int) [][]float64 {
	vectors, width := make([][]float64, count), m.parts*count
	for k := range vectors {
		vectors[k] = make([]float64, len(m.rows))
		for i := range m.a.Rows.Len {
			for part := range m.parts {
				vectors[k][i*m.parts+part] = rows[i*width+k*m.parts+part]
			}
		}
	}
	return vectors
}

// apart returns a vector for each part of the entries of x.
func (m *Matrix) apart(x []float64) [][]float64 {
	if !m.IsComplex() {
		return [][]float64{x}
	}
	re, im := make([]float64, len(x)/2), make([]float64, len(x)/2)
	for i := range re {
		re[i], im[i] = x[2*i], x[2*i+1]
	}
	return [][]float64{re, im}
}

// joined is the inverse of apart, for several vectors.
func (m *Matrix) joined(parts [][]float64) [][]float64 {
	if !m.IsComplex() {
		return parts
	}
	vectors := make([][]float64, len(parts)/2)
	for k := range vectors {
		for i, re := range parts[2*k] {
			vectors[k] = append(vectors[k], re, parts[2*k+1][i])
		}
	}
	return vectors
}

// BackwardError returns ‖r‖∞ / (‖A‖∞·‖x‖∞ + ‖b‖∞), for the residual r of x.
func (m *Matrix) BackwardError(b, x, r []float64) float64 {
	xNorm, rNorm := NormInf(x), NormInf(r)
	switch {
	case !isFinite(xNorm) || !isFinite(rNorm):
		return math.Inf(1)
	case rNorm == 0:
		return 0
	}
	size := big.NewFloat(xNorm)
	size.Mul(size, m.unscaledNorm)
	size.Add(size, big.NewFloat(NormInf(b)))
	ratio, _ := size.Quo(big.NewFloat(rNorm), size).Float64()
	return ratio
}

// Satisfies reports whether A·x is exactly b.
func (c *Checker) Satisfies(b, x []float64) bool {
	r := &residual{b: b}
	c.subtract([]*residual{r}, []word{{values: x}})
	return NormInf(r.rounded) == 0
}
