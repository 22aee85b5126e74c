package small

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// symm spells out both triangles of A.
func (s *stage[T]) symm() {
	a := s.copyOf(&s.A, &s.a, func(room []T, half view.View[T]) {
		whole := view.Dense(room, half.Rows, half.Cols)
		mirror := whole.T()
		s.copyTriangle(&mirror, &half, s.ConjugateA != s.Hermitian)
		s.copyTriangle(&whole, &half, s.ConjugateA)
	})
	p := s.product(s.Alpha, a, s.chunk(&s.B), s.Beta, s.chunk(&s.C))
	multiply(s.options, &p)
}

// copyTriangle drops the imaginary parts of a Hermitian diagonal.
func (s *stage[T]) copyTriangle(dst, src *view.View[T], conjugate bool) {
	for i := range src.Rows {
		from, to := present(s.Upper, i, src.Rows)
		copyPart(dst, src, i, from, to, conjugate)
		if s.Hermitian {
			re, _ := scalar.Parts(dst.At(i, i))
			dst.Set(i, i, scalar.From[T](re, 0))
		}
	}
}

// updateRank computes all of each result in workspace, and keeps one triangle.
func (s *stage[T]) updateRank() {
	results := s.results()
	if s.Beta != 0 {
		clear(results.Dense(s.count))
		s.eachResult(&results, func(room, c view.View[T]) { s.copyTriangle(&room, &c, false) })
	}
	p := s.product(s.Alpha, s.chunk(&s.A), s.chunk(&s.A), s.Beta, results)
	p.ConjugateA, p.ConjugateB = s.ConjugateA, s.ConjugateA != s.Hermitian
	p.B.Transpose()
	if s.Routine == Syr2k {
		p.A, p.B = s.joined()
		p.ConjugateA, p.ConjugateB = false, s.Hermitian
	}
	multiply(s.options, &p)
	s.eachResult(&results, func(room, c view.View[T]) { s.copyTriangle(&c, &room, false) })
}

// joined returns [A B] and [B A]ᵀ, whose product has the terms of Syr2k in their order.
func (s *stage[T]) joined() (left, right kernel.Stack[T]) {
	n, k := s.A.Rows, s.A.Cols
	left, right = dense[T](&s.a, s.count, n, 2*k, false), dense[T](&s.b, s.count, 2*k, n, false)
	for i := range s.count {
		a, b, ab, ba := s.A.Member(s.first+i), s.B.Member(s.first+i), left.Member(i), right.Member(i).T()
		copyMatrix(ab.ColRange(0, k), a, s.ConjugateA)
		copyMatrix(ab.ColRange(k, 2*k), b, s.ConjugateB)
		copyMatrix(ba.ColRange(0, k), b, s.ConjugateB)
		copyMatrix(ba.ColRange(k, 2*k), a, s.ConjugateA)
	}
	return left, right
}
