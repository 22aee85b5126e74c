package engine

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
)

// complexChains returns the ordered complex product, with canonical NaNs if finish is set.
//
// The transposed real product would take the two terms of each imaginary part in the
// other order. So a c without contiguous rows cannot be updated in place, and passes through workspace.
func (e *byParts[T, R]) complexChains(alpha T, a, b view.View[T], beta T, c view.View[T], finish, inPlace bool) *product[R] {
	p := realProduct(e.basics, a, b, func(_ int, dst view.View[R], src view.View[T]) { e.copySerially(numbersOf[T](dst), src) })
	p.loadA = func(worker int, dst view.View[R], i, j int) {
		e.serial[worker].scale(dst, alpha, covered(a, dst, i, j))
	}
	if inPlace {
		p.sums = scalar.RealMatrix[R](c)
	}
	if beta == 0 {
		p.begin = clearSums
	} else if beta != 1 || !inPlace {
		p.begin = func(worker int, sums view.View[R], i, j int) {
			e.serial[worker].scale(sums, beta, covered(c, sums, i, j))
		}
	}
	p.end = func(_ int, sums view.View[R], i, j int) {
		for r := 0; finish && r < sums.Rows; r++ {
			e.basics.Canonicalize(sums.Row(r))
		}
		if !inPlace {
			e.copySerially(covered(c, sums, i, j), numbersOf[T](sums))
		}
	}
	return p
}

// needsCommuting reports whether package direct can update in place a c that [byParts.complexChains] cannot,
// with sums too short to repay the copies.
func (e *byParts[T, R]) needsCommuting(c view.View[T], terms int) bool {
	return scalar.IsComplex[T]() && !c.ContiguousRows() && c.T().ContiguousRows() && terms <= 4*e.options.Kernels.OrderedLimits.Terms
}

// scale sets dst, which may be src's own storage, to the parts of [scalar.Scale] of each entry.
func (e *byParts[T, R]) scale(dst view.View[R], factor T, src view.View[T]) {
	if !src.ContiguousRows() {
		e.copySerially(numbersOf[T](dst), src)
		src = numbersOf[T](dst)
		if factor == 1 {
			return
		}
	}
	parts := scalar.RealMatrix[R](src)
	re, im := scalar.Parts(factor)
	if im == 0 {
		e.basics.Copy(dst, parts, R(re))
		return
	}
	rotated := view.Dense(e.rotated.Slice(dst.Cols), 1, dst.Cols)
	for i := range dst.Rows {
		e.basics.Rotate(rotated.Data, parts.Row(i))
		e.basics.Copy(dst.RowRange(i, i+1), parts.RowRange(i, i+1), R(re))
		e.basics.ChainLine(dst.Row(i), []R{R(im)}, rotated)
	}
}
