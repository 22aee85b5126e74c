package small

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

// The kernels on stacks take products up to the size of a cube of gemmSide, with no side
// beyond longestSide. The proofs allow twice as many terms.
const gemmSide, longestSide = 80, 500

// Product is C = Alpha·A·B + Beta·C for each member of three stacks.
type Product[T view.Number] struct {
	kernel.SmallProduct[T]
	ConjugateA, ConjugateB bool
}

func isReal[T view.Number](x T) bool {
	_, im := scalar.Parts(x)
	return im == 0
}

func isSmall[T view.Number](o Options, m, n, k int) bool {
	return max(m, n, k) <= longestSide && m*n*k <= gemmSide*gemmSide*gemmSide && direct.SuitsProduct[T](o, m, n, k)
}

// multiply does each member of p, which it may change.
func multiply[T view.Number](o Options, p *Product[T]) {
	inStacks := p.Members > 1 && o.Kernels.HasSmall() && hasLines(&p.A) && hasLines(&p.B) && hasLines(&p.C)
	doubles, isDouble := any(&p.SmallProduct).(*kernel.SmallProduct[float64])
	singles, isSingle := any(&p.SmallProduct).(*kernel.SmallProduct[float32])
	switch {
	case inStacks && isDouble:
		multiplyReals(o, doubles)
	case inStacks && isSingle && !o.Exact:
		multiplyReals(o, singles)
	default:
		for i := range p.Members {
			direct.Multiply(o, &direct.Product[T]{
				A: p.A.Member(i), B: p.B.Member(i), C: p.C.Member(i),
				Alpha: p.Alpha, Beta: p.Beta, ConjugateA: p.ConjugateA, ConjugateB: p.ConjugateB,
			})
		}
	}
}

func hasLines[T view.Number](s *kernel.Stack[T]) bool {
	return s.ContiguousRows() || s.ContiguousCols()
}

// multiplyReals runs the vector kernels along the contiguous lines of C.
func multiplyReals[R kernel.Real](o Options, p *kernel.SmallProduct[R]) {
	transposed := !p.C.ContiguousRows() || (p.C.Cols == 1 && p.C.ContiguousCols() && p.A.ContiguousCols())
	if transposed {
		p.A, p.B = p.B, p.A
		p.A.Transpose()
		p.B.Transpose()
		p.C.Transpose()
	}
	switch {
	case o.Exact:
		multiplyExactly(o.Kernels, any(p).(*kernel.SmallProduct[float64]))
	case transposed:
		chain(o.Kernels, p, 1, p.Alpha)
	default:
		chain(o.Kernels, p, p.Alpha, 1)
	}
}
