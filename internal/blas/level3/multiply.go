package level3

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/small"
)

// Gemm sets c to alpha·a·b + beta·c.
func Gemm[T view.Number](o *engine.Options, alpha T, a, b Operand[T], beta T, c view.View[T]) {
	if !SmallGemm(o, alpha, a, b, beta, c) {
		largeOf[T]().Gemm(*o, alpha, a, b, beta, c)
	}
}

func (onEngine[T]) Gemm(o engine.Options, alpha T, a, b Operand[T], beta T, c view.View[T]) {
	multiply(o, alpha, a, b, beta, c)
}

// Symm is Gemm for the symmetric, or Hermitian, matrix that has the triangle a.
func Symm[T view.Number](o *engine.Options, hermitian bool, alpha T, a Triangle[T], b view.View[T], beta T, c view.View[T]) {
	if bySmall(o, &small.Call[T]{Routine: small.Symm, Upper: a.Upper, Hermitian: hermitian}, alpha, &a.Operand, &Operand[T]{View: b}, beta, &c) {
		return
	}
	largeOf[T]().Symm(*o, hermitian, alpha, a, b, beta, c)
}

func (onEngine[T]) Symm(o engine.Options, hermitian bool, alpha T, a Triangle[T], b view.View[T], beta T, c view.View[T]) {
	lower := a.Operand
	if a.Upper {
		lower = lower.T().conjugatedIf(hermitian)
	}
	multiply(o, alpha, mirrored[T]{lower, hermitian}, Operand[T]{View: b}, beta, c)
}

func multiply[T view.Number](o engine.Options, alpha T, a factor[T], b Operand[T], beta T, c view.View[T]) {
	if c.Empty() {
		return
	}
	s := open[T](o, c.Rows, c.Cols, b.Rows)
	defer s.close()
	if alpha == 0 || b.Rows == 0 {
		engine.Scale(s.Engine, beta, c)
		return
	}
	for top, bottom := range spans(c.Rows, a.Height()) {
		rows := a.Band(s.Engine, top, bottom, &s.left)
		for left, right := range spans(c.Cols, b.T().Height()) {
			cols := b.T().Band(s.Engine, left, right, &s.right)
			s.Multiply(alpha, rows, cols.T(), beta, c.Sub(top, left, rows.Rows, cols.Rows))
		}
	}
}
