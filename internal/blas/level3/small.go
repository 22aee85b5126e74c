package level3

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/kernel"
)

// bySmall gives a call its operands, and reports whether package small did it. No engine is opened.
func bySmall[T view.Number](o *engine.Options, call *small.Call[T], alpha T, a, b *Operand[T], beta T, c *view.View[T]) bool {
	if !o.AllowsSmall() {
		return false
	}
	call.A, call.B, call.C = kernel.StackOf(a.View, 0), kernel.StackOf(b.View, 0), kernel.StackOf(*c, 0)
	call.Alpha, call.Beta, call.ConjugateA, call.ConjugateB = alpha, beta, a.Conjugate, b.Conjugate
	return call.Alone(o.Small())
}

// SmallGemm is Gemm if the product is small, and reports whether it is.
func SmallGemm[T view.Number](o *engine.Options, alpha T, a, b Operand[T], beta T, c view.View[T]) bool {
	return bySmall(o, &small.Call[T]{Routine: small.Gemm}, alpha, &a, &b, beta, &c)
}

// SmallGetrs solves with LU factors, or their transpose, if the system is small, and reports whether it is.
func SmallGetrs[T view.Number](o *engine.Options, lu Operand[T], transposed bool, pivots []int, b view.View[T]) bool {
	return bySmall(o, &small.Call[T]{Routine: small.Getrs, Transposed: transposed, Pivots: pivots}, 1, &lu, &lu, 0, &b)
}

func smallTriangle[T view.Number](o *engine.Options, r small.Routine, alpha T, t *Triangle[T], b *view.View[T]) bool {
	return bySmall(o, &small.Call[T]{Routine: r, Upper: t.Upper, Unit: t.Unit}, alpha, &t.Operand, &t.Operand, 0, b)
}

func smallRank[T view.Number](o *engine.Options, r small.Routine, alpha T, a, b *Operand[T], beta T, c *Symmetric[T]) bool {
	return bySmall(o, &small.Call[T]{Routine: r, Upper: c.Upper, Hermitian: c.Hermitian}, alpha, a, b, beta, &c.View)
}
