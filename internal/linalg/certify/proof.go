package certify

import (
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/triangle"
)

const (
	// tiny covers every underflow in a bound, and those in the copy of Â.
	tiny = 0x1p-600
	// mostContraction is the largest spectral radius with which a series is summed.
	mostContraction = 0.9
	// inverseWidth columns of a triangle's inverse are held at a time.
	inverseWidth = 256
)

// These say why there is no proof.
var (
	errZeroPivot = errors.New("a pivot of its exact factors is zero")
	errTriangles = errors.New("the triangular factors are too ill-conditioned to bound their inverses")
	errRounding  = errors.New("the rounding errors of the factors might hide a singular matrix")
)

// A prover bounds products with the magnitudes of L, U and their inverses from above. docs/proofs.md derives each step.
type prover struct {
	e      engine.Engine[float64] // ordered
	lu     dist.Matrix[float64]
	pivots []float64 // their magnitudes
	// inflation covers the roundings of a chain of nonnegative terms, and gamma those of a substitution.
	inflation, gamma float64
	// underflow bounds what underflow adds to a row of the factors' error or of an inverse's residual.
	underflow float64
	storage   view.Buffer[float64]
}

// Prove returns a bound on ‖Â⁻¹‖∞ with no element of chance, or the reason why it found none. factors
// is the exact LU of a float64 [Copy] of a real Â. If it is nil, Prove makes its own.
func (c *Checker) Prove(factors *lu.Factors[float64]) (inverseNorm float64, err error) {
	if factors == nil {
		factors = &lu.Factors[float64]{LU: c.realForm()}
		_, zeroPivot := lu.Factor(c.e.In(arith.Exact), factors.LU)
		if zeroPivot >= 0 {
			return 0, errZeroPivot
		}
	}
	p := newProver(c.e.In(arith.Ordered), factors.LU.On(c.a.Grid))
	return p.boundInverse(p.exactError)
}

// ProveOrdered is Prove for the ordered LU, whose error bound is up to n² times as wide. It gives
// up before the costly part if the probes' estimate of the inverse leaves little hope.
func (c *Checker) ProveOrdered(factors *lu.Factors[float64], estimate float64) (inverseNorm float64, err error) {
	const mostHoped = 2
	p := newProver(c.e.In(arith.Ordered), factors.LU.On(c.a.Grid))
	expected := NormInf(p.orderedError(p.ones())) * estimate * math.Sqrt(float64(len(p.pivots)))
	if !(expected <= mostHoped) {
		return 0, errRounding
	}
	return p.boundInverse(p.orderedError)
}

// boundInverse takes a function that bounds |P·Â − L·U|·v, for 0 < v ≤ 1.
func (p *prover) boundInverse(factorError func(v []float64) []float64) (inverseNorm float64, err error) {
	weights := p.ones()
	const attempts = 3
	for range attempts {
		bounds := p.throughUpper(p.throughLower([][]float64{factorError(weights), p.ones()}))
		if bounds == nil {
			return 0, errTriangles
		}
		if contraction := p.largestRatio(bounds[0], weights); contraction <= mostContraction {
			inverseNorm = p.inflate(p.largestRatio(bounds[1], weights) / (1 - contraction))
			return inverseNorm, nil
		}
		// A step of the power method, toward the weights under which the contraction is least.
		largest := NormInf(bounds[0])
		for i, x := range bounds[0] {
			weights[i] = max(x/largest, 0x1p-200)
		}
	}
	return 0, errRounding
}

// realForm returns a float64 copy of Â, or of the real matrix that acts as it does on the parts of a vector.
func (c *Checker) realForm() dist.Matrix[float64] {
	form := dist.New[float64](c.a.Grid, len(c.rows), len(c.rows), c.a.Cols.Block)
	c.eachScaledRow(func(i int, row []float64, factor float64, colFactors []float64) {
		first := form.Local.Row(c.parts * i)
		applyScales(first, row, factor, colFactors)
		for j := 0; c.IsComplex() && j < len(first); j += 2 {
			second := form.Local.Row(2*i + 1)
			second[j], second[j+1], first[j+1] = first[j+1], first[j], -first[j+1]
		}
	})
	return form
}

func newProver(e engine.Engine[float64], factors dist.Matrix[float64]) *prover {
	n := factors.Rows.Len
	p := &prover{e: e, lu: factors, pivots: dist.Diagonal(factors)}
	copyMagnitudes(p.pivots, p.pivots)
	p.storage.Matrix(max(factors.Local.Rows, factors.Local.Cols), min(inverseWidth, n)) // at once, since the needs rise
	p.inflation = 1 + float64(float64(2*n+16)*unitRoundoff)
	p.gamma = 1.01 * float64(n+2) * unitRoundoff
	size := 1 + NormInf(p.pivots)
	p.underflow = tiny * size * size
	return p
}

func (p *prover) ones() []float64 { return slices.Repeat([]float64{1}, len(p.pivots)) }

// inflate turns the result of at most n + 4 roundings of nonnegative numbers into a bound on the true one.
func (p *prover) inflate(x float64) float64 { return float64(x*p.inflation) + tiny }

func (p *prover) inflateAll(vectors [][]float64) [][]float64 {
	for _, v := range vectors {
		for i, x := range v {
			v[i] = p.inflate(x)
		}
	}
	return vectors
}

// largestRatio bounds the largest x[i] / weights[i]. It is NaN if a ratio is.
func (p *prover) largestRatio(x, weights []float64) (largest float64) {
	for i, w := range weights {
		largest = max(largest, x[i]/w)
	}
	return p.inflate(largest)
}

// exactError charges each entry of the factors one rounding, and one more for a quotient.
func (p *prover) exactError(v []float64) []float64 {
	scaled := make([]float64, len(v))
	for i, pivot := range p.pivots {
		scaled[i] = p.inflate(pivot * v[i])
	}
	bound, upper := p.times(false, scaled), p.times(true, v)
	for i, lower := range bound {
		bound[i] = p.inflate(float64(unitRoundoff*(float64(2.0001*lower)+upper[i])) + p.underflow)
	}
	return bound
}

// orderedError charges each term in row i with i + 1 roundings.
func (p *prover) orderedError(v []float64) []float64 {
	upper := p.times(true, v)
	bound := p.times(false, upper)
	for i, lower := range bound {
		gamma := 1.01 * float64(i+1) * unitRoundoff
		bound[i] = p.inflate(float64(gamma*(lower+upper[i])) + p.underflow)
	}
	return bound
}

// throughLower bounds |L⁻¹|·y for each y, from X·L = I + F. It returns nil if F is too large.
func (p *prover) throughLower(vectors [][]float64) [][]float64 {
	rowSums := p.times(false, p.ones())
	for i, x := range rowSums {
		rowSums[i] = p.inflate(x + 1)
	}
	vectors = append(vectors, rowSums)
	products := p.zeros(len(vectors))
	for span, transposed := range p.inverse(p.lu.T(), true) {
		p.addProducts(transposed.T(), parts(vectors, dist.Span{To: span.To}), parts(products, span))
	}
	p.inflateAll(products)
	products, residual := products[:len(products)-1], p.residualOf(products[len(products)-1])
	contraction := NormInf(residual)
	if !(contraction <= mostContraction) {
		return nil
	}
	for _, z := range products {
		p.addMultiple(z, p.inflate(NormInf(z)/(1-contraction)), residual)
	}
	return products
}

// throughUpper bounds |U⁻¹|·y for each y, from U·X = I + F. It returns nil if F is too large, or for nil.
func (p *prover) throughUpper(vectors [][]float64) [][]float64 {
	if vectors == nil {
		return nil
	}
	vectors = append(vectors, p.pivots)
	products := p.zeros(len(vectors))
	for span, columns := range p.inverse(p.lu, false) {
		p.addProducts(columns, parts(vectors, span), parts(products, dist.Span{To: span.To}))
	}
	p.inflateAll(products)
	products, ofPivots := products[:len(products)-1], products[len(products)-1]
	contraction := p.largestRatio(p.residualOf(p.times(true, ofPivots)), p.pivots)
	if !(contraction <= mostContraction) {
		return nil
	}
	for k, z := range products {
		p.addMultiple(z, p.inflate(p.largestRatio(vectors[k], p.pivots)*contraction/(1-contraction)), ofPivots)
	}
	return products
}

// residualOf turns |X|·|T|·w, or |T|·|X|·w, into a bound on |F|·w.
func (p *prover) residualOf(product []float64) []float64 {
	for i, x := range product {
		product[i] = p.inflate(float64(p.gamma*x) + p.underflow)
	}
	return product
}

func (p *prover) addMultiple(z []float64, factor float64, x []float64) {
	for i := range z {
		z[i] = p.inflate(z[i] + float64(factor*x[i]))
	}
}

func (p *prover) zeros(count int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, count*len(p.pivots)), len(p.pivots)))
}

func parts(vectors [][]float64, s dist.Span) (cut [][]float64) {
	for _, v := range vectors {
		cut = append(cut, v[s.From:s.To])
	}
	return cut
}

// inverse yields some columns at a time of |X|, for the ordered solution X of T·X = I with the upper triangle of t.
// The rows past a span hold zeros, and are left out.
func (p *prover) inverse(t dist.Matrix[float64], unit bool) iter.Seq2[dist.Span, dist.Matrix[float64]] {
	return func(yield func(dist.Span, dist.Matrix[float64]) bool) {
		for span := range dist.Batches(t.Cols.All(), inverseWidth) {
			known := dist.Span{To: span.To}
			x := dist.Over(t.Grid, span.To, span.Len(), t.Rows.Block, view.View[float64]{})
			x.Local = p.storage.Matrix(x.Rows.Local(span.To), x.Cols.Local(span.Len()))
			x.Local.Clear()
			for j := range x.Local.Cols {
				if i := span.From + x.Cols.Global(j); x.Rows.Owns(i) {
					x.Local.Set(x.Rows.Local(i), j, 1)
				}
			}
			triangle.Solve(p.e, dist.Over(t.Grid, span.To, span.To, t.Rows.Block, t.Part(known, known)), triangle.Shape{Upper: true, Unit: unit}, x)
			for i := range x.Local.Rows {
				copyMagnitudes(x.Local.Row(i), x.Local.Row(i))
			}
			if !yield(span, x) {
				return
			}
		}
	}
}

func copyMagnitudes(into, x []float64) {
	into = into[:len(x)]
	for j, part := range x {
		into[j] = math.Abs(part)
	}
}

// addProducts continues the chains of some vectors with the terms of m·x.
func (p *prover) addProducts(m dist.Matrix[float64], x, chains [][]float64) {
	right, result := dist.New[float64](m.Grid, m.Cols.Len, len(x), m.Rows.Block), dist.New[float64](m.Grid, m.Rows.Len, len(x), m.Rows.Block)
	dist.SetColumns(right, 0, x)
	dist.SetColumns(result, 0, chains)
	dist.Multiply(p.e, 1, m, right, 1, result)
	for k, chain := range dist.Columns(result, result.Cols.All()) {
		copy(chains[k], chain)
	}
}

// times bounds |U|·v, or |L − I|·v.
func (p *prover) times(upper bool, v []float64) []float64 {
	rows := p.lu.Rows
	chains := view.New[float64](p.lu.Local.Rows, 1)
	var relay dist.Relay[float64]
	for _, step := range p.lu.Cols.Steps(rows.Len) {
		reach := rows.From(step.From)
		if upper {
			reach = dist.Span{To: step.To}
		}
		block, places := relay.Across(p.e, p.lu, reach, step).Wait(), rows.Places(reach)
		magnitudes := p.storage.Matrix(block.Rows, block.Cols)
		for i := range block.Rows {
			row := magnitudes.Row(i)
			copyMagnitudes(row, block.Row(i))
			diagonal := min(max(rows.Global(places.From+i)-step.From, 0), len(row))
			if upper {
				clear(row[:diagonal])
			} else {
				clear(row[diagonal:])
			}
		}
		p.e.Multiply(1, magnitudes, view.Dense(v[step.From:step.To], step.Len(), 1), 1, chains.RowRange(places.From, places.To))
	}
	relay.Finish()
	return p.inflateAll([][]float64{dist.Collect(rows, chains.Data[:chains.Rows])})[0]
}
