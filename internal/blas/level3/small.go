package level3

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/lu/crout"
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

func smallTriangle[T view.Number](o *engine.Options, r small.Routine, alpha T, t *Triangle[T], b *view.View[T]) bool {
	return bySmall(o, &small.Call[T]{Routine: r, Upper: t.Upper, Unit: t.Unit}, alpha, &t.Operand, &t.Operand, 0, b)
}

func smallRank[T view.Number](o *engine.Options, r small.Routine, alpha T, a, b *Operand[T], beta T, c *Symmetric[T]) bool {
	return bySmall(o, &small.Call[T]{Routine: r, Upper: c.Upper, Hermitian: c.Hermitian}, alpha, a, b, beta, &c.View)
}

// smallGetrf goes straight to package crout where an engine's start would count.
func smallGetrf[T view.Number](o *engine.Options, a view.View[T], pivots []int) (zeroPivot int, done bool) {
	const side = 64
	switch {
	case !o.AllowsSmall() || max(a.Rows, a.Cols) > side || scalar.IsComplex[T]():
		return -1, false
	case scalar.IsSingle[T]() && o.Arithmetic == arith.Exact:
		return -1, false
	case scalar.IsSingle[T]():
		return crout.Ordered(&o.Kernels.Single, scalar.RealMatrix[float32](a), pivots), true
	case o.Arithmetic == arith.Ordered:
		return crout.Ordered(&o.Kernels.Basics, scalar.RealMatrix[float64](a), pivots), true
	}
	zeroPivot, _ = crout.Exact(o.Kernels, scalar.RealMatrix[float64](a), pivots)
	return zeroPivot, true
}
