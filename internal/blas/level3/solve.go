package level3

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/triangle"
)

// Trsm overwrites b with the x for which t·x = alpha·b.
func Trsm[T view.Number](o *engine.Options, alpha T, t Triangle[T], b view.View[T]) {
	if alpha == 0 || b.Empty() {
		b.Clear()
		return
	}
	if smallTriangle(o, small.Trsm, alpha, &t, &b) {
		return
	}
	largeOf[T]().Trsm(*o, alpha, t, b)
}

func (onEngine[T]) Trsm(o engine.Options, alpha T, t Triangle[T], b view.View[T]) {
	s := open[T](o, b.Rows, b.Cols, b.Rows/2)
	defer s.close()
	s.solve(alpha, t, b)
}

func (s session[T]) solve(alpha T, t Triangle[T], b view.View[T]) {
	const fewColumns = 48 // The kernels for few columns want contiguous rows.
	if !b.ContiguousRows() && b.Cols < fewColumns {
		x := s.right.Matrix(b.Rows, b.Cols)
		s.Copy(x, b)
		s.solve(alpha, t, x)
		s.Copy(b, x)
		return
	}
	grid, block := dist.Alone(), dist.DefaultBlock(max(b.Rows, b.Cols), 1)
	shape := triangle.Shape{Upper: t.Upper, Unit: t.Unit, Conjugate: t.Conjugate}
	triangle.SolveScaled(s.Engine, dist.Over(grid, t.Rows, t.Cols, block, t.View), shape, alpha, dist.Over(grid, b.Rows, b.Cols, block, b))
}

// Getrf overwrites a with L and U, and notes that step k swapped row k with row pivots[k].
// It returns the first column whose pivot is zero, or −1.
func Getrf[T view.Number](o *engine.Options, a view.View[T], pivots []int) (zeroPivot int) {
	if a.Empty() {
		return -1
	}
	if o.AllowsSmall() {
		if zeroPivot, done := lu.FactorInCache(o, new(engine.Tiers), a, pivots); done {
			return zeroPivot
		}
	}
	return largeOf[T]().Getrf(*o, a, pivots)
}

func (onEngine[T]) Getrf(o engine.Options, a view.View[T], pivots []int) (zeroPivot int) {
	s := open[T](o, a.Rows, a.Cols, min(a.Rows, a.Cols)/3)
	defer s.close()
	grid := dist.Alone()
	found, zeroPivot := lu.Factor(s.Engine, dist.Over(grid, a.Rows, a.Cols, lu.Block(s.Engine, grid, max(a.Rows, a.Cols)), a))
	copy(pivots, found)
	return zeroPivot
}

// Getrs overwrites b with the solution for the results of Getrf, or for their transpose.
func Getrs[T view.Number](o *engine.Options, lu Operand[T], transposed bool, pivots []int, b view.View[T]) {
	if b.Empty() || bySmall(o, &small.Call[T]{Routine: small.Getrs, Transposed: transposed, Pivots: pivots}, 1, &lu, &lu, 0, &b) {
		return
	}
	largeOf[T]().Getrs(*o, lu, transposed, pivots, b)
}

func (onEngine[T]) Getrs(o engine.Options, lu Operand[T], transposed bool, pivots []int, b view.View[T]) {
	s := open[T](o, b.Rows, b.Cols, b.Rows)
	defer s.close()
	l, u := Triangle[T]{Operand: lu, Unit: true}, Triangle[T]{Operand: lu, Upper: true}
	if transposed {
		s.solve(1, u.T(), b)
		s.solve(1, l.T(), b)
		dist.SwapRows(s.Engine, b, pivots, b.Rows-1, -1)
		return
	}
	dist.SwapRows(s.Engine, b, pivots, 0, b.Rows)
	s.solve(1, l, b)
	s.solve(1, u, b)
}
