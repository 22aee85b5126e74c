package engine

import (
	"math"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/engine/ozaki"
)

// Multiply implements Engine.
func (e *doubleEngine) Multiply(alpha float64, a, b matrix, beta float64, c matrix) {
	switch {
	case e.options.GPU != nil && e.multiplyOnGPU(alpha, a, b, beta, c):
	case e.Arithmetic() == arith.Ordered && alpha != 0 && suitsDirect(e, a, b):
		multiplyDirectly(e, direct.Product[float64]{A: a, B: b, C: c, Alpha: alpha, Beta: beta}, nil)
	case e.Arithmetic() == arith.Ordered:
		e.multiplyOrdered(alpha, a, b, beta, c)
	case c.Empty():
	case alpha == 0 || a.Cols == 0:
		scaleOnly(beta, c, scaleExactly)
	case e.options.Method.IsOzaki():
		e.MultiplyBySlices(ozaki.Product{Alpha: alpha, A: a, B: b, Beta: beta, C: c, Variant: e.options.Method.variant(), Accuracy: e.options.Accuracy})
	default:
		p := product[float64]{a: a, b: b, scaleA: 1, scaleB: 1}
		e.byRows(&p, c, func(c matrix) {
			r := e.plan(alpha, p.a, p.b, beta, c)
			if r.bySlices {
				e.MultiplyBySlices(ozaki.Product{Alpha: alpha, A: p.a, B: p.b, Beta: beta, C: c})
				return
			}
			multiplyExactly(e, r, half{}, alpha, p.a, p.b, beta, c)
		})
	}
}

// byRows calls multiply on a form of c with contiguous rows, and transposes p to match.
func (e *core[T]) byRows(p *product[T], c view.View[T], multiply func(c view.View[T])) {
	if !c.ContiguousRows() {
		*p, c = p.transposed(), c.T()
	}
	if c.ContiguousRows() {
		multiply(c)
		return
	}
	viaCopy(e.Copy, c, multiply)
}

// viaCopy updates c in a copy that has contiguous rows.
func viaCopy[T view.Number](copyMatrix func(dst, src view.View[T]), c view.View[T], update func(c view.View[T])) {
	result := view.New[T](c.Rows, c.Cols)
	copyMatrix(result, c)
	update(result)
	copyMatrix(c, result)
}

// scaleOnly finishes a product that has no terms, by the arithmetic's formula for beta·c.
func scaleOnly[T view.Number](beta T, c view.View[T], times func(beta, c T) T) {
	switch beta {
	case 0:
		c.Clear()
	case 1:
	default:
		for i := range c.Rows {
			for j := range c.Cols {
				c.Set(i, j, scalar.Canonical(times(beta, c.At(i, j))))
			}
		}
	}
}

// scaleExactly returns RN(beta·c) for a real beta, in which an exact zero is +0.
func scaleExactly[T view.Number](beta, c T) T {
	factor, _ := scalar.Parts(beta)
	times := func(x float64) float64 {
		if x == 0 {
			return math.Abs(factor * x)
		}
		return factor * x
	}
	re, im := scalar.Parts(c)
	return scalar.From[T](times(re), times(im))
}

func (e *core[T]) multiplyOrdered(alpha T, a, b view.View[T], beta T, c view.View[T]) {
	if c.Empty() {
		return
	}
	if alpha == 0 || a.Cols == 0 {
		scaleOnly(beta, c, scalar.Scale)
		return
	}
	p := product[T]{a: a, b: b, scaleA: alpha, scaleB: 1}
	e.byRows(&p, c, func(c view.View[T]) {
		p.sums = c
		switch beta {
		case 0:
			p.begin = clearSums
		case 1:
		default:
			p.begin = func(_ int, sums view.View[T], _, _ int) { e.basics.Copy(sums, sums, beta) }
		}
		p.end = func(_ int, sums view.View[T], _, _ int) {
			for i := range sums.Rows {
				e.basics.Canonicalize(sums.Row(i))
			}
		}
		e.run(&p)
	})
}

// finisher returns the end of a product whose words live in workspace: it finishes their entries of c.
func finisher[T view.Number](e Engine[T], tier Tier, alpha T, a, b view.View[T], beta T, c view.View[T]) func(int, matrix, int, int) {
	dots, per := NewDots(e, a, b), tier.Words()
	return func(worker int, words matrix, i, j int) {
		member, left := e.Serial(worker), j/scalar.Width[T]()
		piece := Sums[T]{c.Sub(i, left, words.Rows/per, words.Cols/scalar.Width[T]()), words, tier}
		var open []int
		for r := range piece.Values.Rows {
			values := piece.Values.Row(r)
			if beta == 0 {
				clear(values)
			}
			open = member.Finish(piece.RowRange(r, r+1), alpha, beta, open[:0])
			certified := len(values)
			for _, col := range open {
				if piece.IsLost(r, col) && dots.HasNaN(worker, i+r, left+col) {
					values[col] = NaN[T]()
					continue
				}
				values[col] = dots.Sum(worker, i+r, left+col).Finish(alpha, beta, values[col])
				certified--
			}
			member.Tiers().AddCertified(tier, certified)
		}
	}
}

// multiplyByDots sends every entry to the last tier, in blocks that reuse their lines.
func multiplyByDots[T view.Number](e Engine[T], alpha T, a, b view.View[T], beta T, c view.View[T]) {
	const side = 32
	dots, blocksDown := NewDots(e, a, b), (c.Rows+side-1)/side
	e.Team().For(blocksDown*((c.Cols+side-1)/side), func(worker, task int) {
		top, left := task%blocksDown*side, task/blocksDown*side
		block := c.Sub(top, left, min(side, c.Rows-top), min(side, c.Cols-left))
		if beta == 0 {
			block.Clear()
		}
		for i := range block.Rows {
			for j, value := range block.Row(i) {
				block.Set(i, j, dots.Sum(worker, top+i, left+j).Finish(alpha, beta, value))
			}
			e.Progress(block.Cols * a.Cols)
		}
	})
}
