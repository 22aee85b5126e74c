package cholesky

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// diagonal factors the diagonal block of a step, whose columns it holds as lines. It keeps its storage.
type diagonal[T view.Number] struct {
	stripe            dist.Stripe[T]
	lines, conjugates view.Buffer[T]
	requests          []int
}

// factor overwrites the lower triangle of block, which lies on one rank of a group. Each rank has
// some of the earlier columns of the block's rows, and their conjugates. It returns the conjugate of the
// result on the owner, which is the triangle to solve with for the rows below.
func (d *diagonal[T]) factor(e engine.Engine[T], g *collective.Group, owner int, block, earlier, conjugates view.View[T]) view.View[T] {
	n := earlier.Rows
	lines, triangle := d.lines.Matrix(n, n), d.conjugates.Matrix(n, n).T()
	if g.Rank() != owner {
		d.stripe.OpenUpper(e, g, owner, lines, conjugates, earlier.T())
		d.stripe.Close()
		return view.View[T]{}
	}
	copyLower(e, lines.T(), block)
	for k := 0; scalar.IsComplex[T]() && k < n; k++ {
		lines.Set(k, k, certifiable(lines.At(k, k)))
	}
	if !scalar.IsComplex[T]() {
		triangle = lines.T()
	}
	d.stripe.OpenUpper(e, g, owner, lines, conjugates, earlier.T())
	d.stripe.Transposed = true
	positive := true
	d.stripe.Sweep(triangle, dist.Span{To: n}, func(k int) {
		positive = positive && d.finishColumn(e, k, triangle)
		if scalar.IsComplex[T]() {
			engine.CopyConjugate(e, triangle.Sub(k, k, n-k, 1).T(), lines.Sub(k, k, 1, n-k))
		}
	})
	d.stripe.Close()
	copyLower(e, block, lines.T())
	return triangle
}

// finishColumn reports whether the pivot is positive.
func (d *diagonal[T]) finishColumn(e engine.Engine[T], k int, triangle view.View[T]) bool {
	s := &d.stripe
	line := s.Sums.RowRange(k, k+1).ColRange(k, triangle.Rows)
	d.requests = d.requests[:0]
	for _, col := range s.Certify(line) {
		d.requests = append(d.requests, s.Request(k, k+col))
	}
	s.CountCertified(line.Values.Cols - len(d.requests))
	if len(d.requests) > 0 {
		s.Settle(d.requests, triangle.ColRange(0, k))
	}
	column := line.Values.Row(0)
	if !takeRoot(&column[0]) {
		return false
	}
	e.Divide(column[1:], column[0])
	return true
}

// certifiable gives a diagonal entry an imaginary part. That part's terms cancel exactly, which no bound could certify beside a zero.
func certifiable[T view.Number](entry T) T {
	re, _ := scalar.Parts(entry)
	return scalar.From[T](re, re)
}

// takeRoot drops a pivot's imaginary part, and reports whether it is positive. If so, it takes the square root.
func takeRoot[T view.Number](pivot *T) (positive bool) {
	re, _ := scalar.Parts(*pivot)
	positive = re > 0
	if positive {
		re = math.Sqrt(re) // For the root of a float32, rounding twice is rounding once.
	}
	*pivot = scalar.Canonical(scalar.From[T](re, 0))
	return positive
}

// positivePivots returns how many leading columns of a diagonal block were factored.
func positivePivots[T view.Number](triangle view.View[T]) int {
	for k := range triangle.Rows {
		if pivot, _ := scalar.Parts(triangle.At(k, k)); !(pivot > 0) {
			return k
		}
	}
	return triangle.Rows
}

// copyLower copies the lower triangle of a square.
func copyLower[T view.Number](e engine.Engine[T], dst, src view.View[T]) {
	const width = 8
	for strip := range dist.Batches(dist.Span{To: src.Rows}, width) {
		below := src.Rows - strip.To
		e.Copy(dst.Sub(strip.To, strip.From, below, strip.Len()), src.Sub(strip.To, strip.From, below, strip.Len()))
		for i := strip.From; i < strip.To; i++ {
			for j := strip.From; j <= i; j++ {
				dst.Set(i, j, src.At(i, j))
			}
		}
	}
}
