package small

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

const (
	// gemmSide is the side of the largest square product that the vector kernels take.
	gemmSide = 80
	// embeddedSide is that for the types that must be copied first.
	embeddedSide = 32
	// entrywiseSide is that without vector kernels.
	entrywiseSide = 4
	// longestSide bounds each size of a thin product. The proofs allow twice as many terms.
	longestSide = 500
)

// Product is C = Alpha·A·B + Beta·C for each member of three stacks.
type Product[T view.Number] struct {
	kernel.SmallProduct[T]
	ConjugateA, ConjugateB bool
}

// way is a method for a Product.
type way int

const (
	notSmall way = iota
	entrywise
	embedded
	direct
)

func isReal[T view.Number](x T) bool {
	_, im := scalar.Parts(x)
	return im == 0
}

// wayFor picks the method for an m×k by k×n product.
func wayFor[T view.Number](o Options, m, n, k int, alpha, beta T) way {
	if uint(m-1) >= longestSide || uint(n-1) >= longestSide || uint(k-1) >= longestSide || alpha == 0 {
		return notSmall
	}
	way, side := embedded, embeddedSide
	switch {
	case !o.Kernels.HasSmall() || (o.Exact && (!isReal(alpha) || !isReal(beta))):
		way, side = entrywise, entrywiseSide
	case !scalar.IsComplex[T]() && (!o.Exact || !scalar.IsSingle[T]()):
		way, side = direct, gemmSide
	}
	if m*n*k > side*side*side {
		return notSmall
	}
	return way
}

// multiply does each member of p, which it may change. It calls decline for each member that it leaves as it was.
func multiply[T view.Number](o Options, p *Product[T], decline func(member int)) {
	way := wayFor(o, p.C.Rows, p.C.Cols, p.A.Cols, p.Alpha, p.Beta)
	if way == direct && (!hasLines(&p.A) || !hasLines(&p.B) || !hasLines(&p.C)) {
		way = embedded
	}
	switch doubles, isDouble := any(&p.SmallProduct).(*kernel.SmallProduct[float64]); {
	case way == direct && isDouble:
		multiplyReals(o, doubles, decline)
	case way == direct:
		multiplyReals(o, any(&p.SmallProduct).(*kernel.SmallProduct[float32]), decline)
	case way == embedded && scalar.IsSingle[T]() && !o.Exact:
		multiplyEmbedded[T, float32](o, p, decline)
	case way == embedded:
		multiplyEmbedded[T, float64](o, p, decline)
	case way == entrywise:
		for member := range p.Members {
			multiplyEntries(o, p, member)
		}
	default:
		for member := range p.Members {
			decline(member)
		}
	}
}

func hasLines[T view.Number](s *kernel.Stack[T]) bool {
	return s.ContiguousRows() || s.ContiguousCols()
}

// multiplyReals runs the vector kernels along the contiguous lines of C.
func multiplyReals[R kernel.Real](o Options, p *kernel.SmallProduct[R], decline func(member int)) {
	transposed := !p.C.ContiguousRows() || (p.C.Cols == 1 && p.C.ContiguousCols() && p.A.ContiguousCols())
	if transposed {
		p.A, p.B = p.B, p.A
		p.A.Transpose()
		p.B.Transpose()
		p.C.Transpose()
	}
	switch {
	case o.Exact:
		multiplyExactly(o.Kernels, any(p).(*kernel.SmallProduct[float64]), decline)
	case transposed:
		chain(o.Kernels, p, 1, p.Alpha)
	default:
		chain(o.Kernels, p, p.Alpha, 1)
	}
}
