package level3

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/kernel"
)

// These do the calls that need no engine, and report whether they did.

// bySmall serves the routines that spell out an operand first.
func bySmall[T view.Number](o *engine.Options, call *small.Call[T], alpha T, a, b *Operand[T], beta T, c *view.View[T]) bool {
	if !o.AllowsSmall() {
		return false
	}
	call.A, call.B, call.C = kernel.StackOf(a.View, 0), kernel.StackOf(b.View, 0), kernel.StackOf(*c, 0)
	call.Alpha, call.Beta, call.ConjugateA, call.ConjugateB = alpha, beta, a.Conjugate, b.Conjugate
	return call.Alone(o.Direct())
}

// realWork returns the real multiply-adds of a product, or more than any small call has.
func realWork[T view.Number](rows, cols, terms int) int {
	const longest = 1 << 20
	return min(rows, longest) * min(cols, longest) * min(terms, longest) * scalar.Width[T]() * scalar.Width[T]()
}

func smallProduct[T view.Number](o *engine.Options, p *direct.Product[T]) bool {
	rows, cols, terms := p.C.Rows, p.C.Cols, p.A.Cols
	if p.Alpha == 0 || !o.NeedsNoEngine(realWork[T](rows, cols, terms)) || !direct.SuitsProduct[T](o.Direct(), rows, cols, terms) {
		return false
	}
	if direct.IsHard(o.Direct(), p) {
		return false
	}
	direct.Multiply(o.Direct(), p)
	return true
}

// SmallGemm is Gemm if the product is small, and reports whether it is.
func SmallGemm[T view.Number](o *engine.Options, alpha T, a, b Operand[T], beta T, c view.View[T]) bool {
	return smallProduct(o, &direct.Product[T]{A: a.View, B: b.View, C: c, Alpha: alpha, Beta: beta, ConjugateA: a.Conjugate, ConjugateB: b.Conjugate})
}

func smallSyrk[T view.Number](o *engine.Options, alpha T, a *Operand[T], beta T, c *Symmetric[T]) bool {
	p := direct.Product[T]{
		A: a.View, B: a.View.T(), C: c.View, Alpha: alpha, Beta: beta,
		ConjugateA: a.Conjugate, ConjugateB: a.Conjugate != c.Hermitian, Half: direct.Lower,
	}
	if c.Upper {
		p.Half = direct.Upper
	}
	if (!c.ContiguousRows() && !c.T().ContiguousRows()) || !smallProduct(o, &p) {
		return false
	}
	c.makeDiagonalReal()
	return true
}

// direct returns the triangle, or its inverse, for package direct.
func (t *Triangle[T]) direct(inverse bool) direct.Triangle[T] {
	return direct.Triangle[T]{View: t.View, Upper: t.Upper, Unit: t.Unit, Conjugate: t.Conjugate, Inverse: inverse}
}

func isSmallTriangle[T view.Number](o *engine.Options, t *direct.Triangle[T], cols int) bool {
	return o.NeedsNoEngine(realWork[T](t.View.Rows, cols, t.View.Rows)/2) && direct.SuitsTriangle(o.Direct(), t, cols)
}

func smallTriangle[T view.Number](o *engine.Options, t direct.Triangle[T], alpha T, b view.View[T]) bool {
	isSmall := isSmallTriangle(o, &t, b.Cols)
	if isSmall {
		direct.Apply(o.Direct(), &t, alpha, b)
	}
	return isSmall
}

// SmallGetrs solves with LU factors, or their transpose, if the system is small, and reports whether it is. b is not empty.
func SmallGetrs[T view.Number](o *engine.Options, lu Operand[T], transposed bool, pivots []int, b view.View[T]) bool {
	if transposed {
		lu = lu.T()
	}
	t := direct.Triangle[T]{View: lu.View, Conjugate: lu.Conjugate, Inverse: true, Unit: !transposed}
	if !isSmallTriangle(o, &t, b.Cols) {
		return false
	}
	for k := 0; !transposed && k < b.Rows; k++ {
		swapRows(&b, k, pivots[k])
	}
	direct.Apply(o.Direct(), &t, 1, b)
	t.Upper, t.Unit = true, transposed
	direct.Apply(o.Direct(), &t, 1, b)
	for k := b.Rows - 1; transposed && k >= 0; k-- {
		swapRows(&b, k, pivots[k])
	}
	return true
}

func swapRows[T view.Number](b *view.View[T], i, k int) {
	for j := range b.Cols {
		x, y := b.Index(i, j), b.Index(k, j)
		b.Data[x], b.Data[y] = b.Data[y], b.Data[x]
	}
}
