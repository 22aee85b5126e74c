package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
)

// half is a triangle of a product's entries, with its diagonal. The zero value is all of them.
type half struct {
	parts int // the real columns of each entry
	upper bool
}

func (h half) direct() direct.Half {
	switch {
	case h.parts == 0:
		return direct.Whole
	case h.upper:
		return direct.Upper
	}
	return direct.Lower
}

// within returns the columns of a block, counted from its left edge, in which some row
// has entries of the half. It rounds them outward to whole units.
func (h half) within(b block, unit int) (from, to int) {
	switch from, to = 0, b.cols; {
	case h.parts == 0:
		return from, to
	case h.upper:
		from = max(from, h.parts*b.top-b.left)
	default:
		to = min(to, h.parts*(b.top+b.rows)-b.left)
	}
	if from >= to {
		return 0, 0
	}
	return from - from%unit, min(roundUp(to, unit), b.cols)
}

// inRow is within for row i of the product.
func (h half) inRow(i, left, cols int) (from, to int) { return h.within(block{i, left, 1, cols}, 1) }

// confine makes begin and end go row by row through a piece that crosses the diagonal.
func (p *product[T]) confine() {
	if p.half.parts == 0 {
		return
	}
	h, per, begin, end := p.half, p.rowsPerLine(), p.begin, p.end
	crosses := func(sums view.View[T], i, j int) bool {
		if h.upper {
			return j < h.parts*(i+sums.Rows/per-1)
		}
		return j+sums.Cols > h.parts*(i+1)
	}
	show := func(f func(int, view.View[T], int, int), worker int, sums view.View[T], i, j int) {
		if !crosses(sums, i, j) {
			f(worker, sums, i, j)
			return
		}
		for r := range sums.Rows / per {
			if from, to := h.inRow(i+r, j, sums.Cols); from < to {
				f(worker, sums.Sub(per*r, from, per, to-from), i+r, j+from)
			}
		}
	}
	p.begin = func(worker int, sums view.View[T], i, j int) {
		if crosses(sums, i, j) {
			sums.Clear() // Stale subnormals would slow the kernels.
		}
		show(begin, worker, sums, i, j)
	}
	p.end = func(worker int, sums view.View[T], i, j int) { show(end, worker, sums, i, j) }
}

// triangular is the arguments of MultiplyTriangle.
type triangular[T view.Number] struct {
	half
	a, b, c view.View[T]
}

// byRowsOf returns the form of a product whose c has contiguous rows, if there is one.
func byRowsOf[T view.Number](upper bool, a, b, c view.View[T]) triangular[T] {
	if !c.ContiguousRows() {
		upper, a, b, c = !upper, b.T(), a.T(), c.T()
	}
	return triangular[T]{half{scalar.Width[T](), upper}, a, b, c}
}

// square returns the largest rectangle beside the diagonal, which can be probed.
func (t triangular[T]) square() (a, b, c view.View[T]) {
	n := t.c.Rows
	top, left := n-n/2, 0
	if t.upper {
		top, left = left, top
	}
	return t.a.RowRange(top, top+n/2), t.b.ColRange(left, left+n/2), t.c.Sub(top, left, n/2, n/2)
}

// MultiplyTriangle implements Engine.
func (e *doubleEngine) MultiplyTriangle(upper bool, alpha float64, a, b matrix, beta float64, c matrix) bool {
	t := byRowsOf(upper, a, b, c)
	switch {
	case alpha == 0 || a.Cols == 0 || !t.c.ContiguousRows():
		return false
	case e.Arithmetic() == arith.Ordered && suitsDirect(e, a, b):
		multiplyDirectly(e, direct.Product[float64]{A: a, B: b, C: c, Alpha: alpha, Beta: beta, Half: half{1, upper}.direct()}, nil)
		return true
	case e.Arithmetic() == arith.Ordered:
		e.chainTriangle(upper, alpha, a, b, beta, c)
		return true
	case e.options.Method.IsOzaki():
		return false
	}
	a, b, c = t.square()
	return t.multiplyExactly(e, e.plan(alpha, a, b, beta, c), alpha, beta)
}

// multiplyExactly reports false if the route has no form for a triangle.
func (t triangular[T]) multiplyExactly(e exactEngine[T], r route, alpha, beta T) bool {
	if r.bySlices || r.tier == NoWords {
		return false
	}
	multiplyExactly(e, r, t.half, alpha, t.a, t.b, beta, t.c)
	return true
}

// MultiplyTriangle implements Engine.
func (e *byParts[T, R]) MultiplyTriangle(upper bool, alpha T, a, b view.View[T], beta T, c view.View[T]) bool {
	t := byRowsOf(upper, a, b, c)
	switch {
	case alpha == 0 || a.Cols == 0 || !t.c.ContiguousRows():
		return false
	case e.Arithmetic() == arith.Exact:
		a, b, c = t.square()
		return t.multiplyExactly(e, e.plan(alpha, a, b, beta, c), alpha, beta)
	case suitsDirect(e, a, b):
		multiplyDirectly(e, direct.Product[T]{A: a, B: b, C: c, Alpha: alpha, Beta: beta, Half: half{1, upper}.direct()}, nil)
	case scalar.IsComplex[T]():
		p := e.complexChains(alpha, a, b, beta, c, true, false)
		p.half = half{2, upper}
		e.run(p)
	default:
		e.chainTriangle(upper, realPart[R](alpha), scalar.RealMatrix[R](a), scalar.RealMatrix[R](b), realPart[R](beta), scalar.RealMatrix[R](c))
	}
	return true
}

// chainTriangle runs its chains in workspace, since whole tiles would spill over the diagonal.
func (e *core[T]) chainTriangle(upper bool, alpha T, a, b view.View[T], beta T, c view.View[T]) {
	p := product[T]{a: a, b: b, scaleA: alpha, scaleB: 1}
	if !c.ContiguousRows() {
		p, c, upper = p.transposed(), c.T(), !upper
	}
	p.half, p.begin = half{1, upper}, clearSums
	if beta != 0 {
		p.begin = func(_ int, sums view.View[T], i, j int) { e.basics.Copy(sums, c.Sub(i, j, sums.Rows, sums.Cols), beta) }
	}
	p.end = func(_ int, sums view.View[T], i, j int) {
		for r := range sums.Rows {
			e.basics.Canonicalize(sums.Row(r))
			copy(c.Row(i + r)[j:], sums.Row(r))
		}
	}
	e.run(&p)
}
