package level3

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/triangle"
)

// Trsm overwrites b with the x for which t·x = alpha·b.
func Trsm[T view.Number](o *engine.Options, alpha T, t Triangle[T], b view.View[T]) {
	if alpha == 0 || b.Empty() {
		b.Clear()
		return
	}
	if smallTriangle(o, t.direct(true), alpha, b) {
		return
	}
	largeOf[T]().Trsm(*o, alpha, t, b)
}

func (onEngine[T]) Trsm(o engine.Options, alpha T, t Triangle[T], b view.View[T]) {
	s := open[T](o, b.Rows, b.Cols, b.Rows/2)
	defer s.close()
	if !s.ApplyTriangle(t.direct(true), alpha, b) {
		s.solve(alpha, t, b)
	}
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
