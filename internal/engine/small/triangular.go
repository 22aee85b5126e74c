package small

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// A triangle goes row by row, so that no absent entry becomes a term. One product does a row of every member.

func (s *stage[T]) trmm() {
	m, n := s.C.Rows, s.C.Cols
	t := s.copyOf(&s.A, &s.a, func(room []T, a view.View[T]) {
		dst := view.Dense(room, m, m)
		if s.copyTriangle(&dst, &a, s.ConjugateA); s.Unit {
			for i := range m {
				room[i*m+i] = 1
			}
		}
	})
	b := s.copyOf(&s.C, &s.b, func(room []T, c view.View[T]) { copyMatrix(view.Dense(room, m, n), c, false) })
	results := s.results()
	for i := range m {
		from, to := present(s.Upper, i, m)
		p := s.product(s.Alpha, t.Sub(i, from, 1, to-from), b.Sub(from, 0, to-from, n), 0, results.Sub(i, 0, 1, n))
		s.multiply(&p)
	}
	s.eachResult(&results, func(_ int, room, c view.View[T]) { copyMatrix(c, room, false) })
}

// solve is Trsm and Getrs.
func (s *stage[T]) solve() {
	x, m := s.results(), s.C.Rows
	s.eachResult(&x, func(member int, room, c view.View[T]) {
		copyMatrix(room, c, false)
		for k := 0; s.Routine == Getrs && !s.Transposed && k < m; k++ {
			swapRows(&room, k, s.Pivots[member*m+k])
		}
	})
	a := s.A
	if s.Routine == Trsm {
		s.substitute(&a, s.Upper, s.Unit, x)
	} else {
		if s.Transposed {
			a.Transpose()
		}
		s.substitute(&a, false, !s.Transposed, x)
		s.substitute(&a, true, s.Transposed, x)
	}
	s.eachResult(&x, func(member int, room, c view.View[T]) {
		for k := m - 1; s.Transposed && k >= 0; k-- {
			swapRows(&room, k, s.Pivots[member*m+k])
		}
		copyMatrix(c, room, false)
	})
}

func swapRows[T view.Number](m *view.View[T], i, j int) {
	x, y := m.Row(i), m.Row(j)
	for col := range x {
		x[col], y[col] = y[col], x[col]
	}
}

// substitute overwrites x, which has no gaps, with Alpha·a⁻¹·x. An upper triangle is a lower one in reverse.
func (s *stage[T]) substitute(a *kernel.Stack[T], upper, unit bool, x kernel.Stack[T]) {
	m, n, entries := x.Rows, x.Cols, x.Dense(s.count)
	t := s.copyOf(a, &s.a, func(room []T, a view.View[T]) {
		if upper {
			a = a.ReverseRows().ReverseCols()
		}
		negateBelowDiagonal(room, &a, s.ConjugateA, unit)
	})
	start, down := 0, n
	if upper {
		x.ReverseRows()
		start, down = (m-1)*n, -n
	}
	diagonals, next := t.Dense(distinct(&t, s.count)), m*m
	if t.Shared() {
		next = 0
	}
	for i := range m {
		if i > 0 {
			p := s.product(1, t.Sub(i, 0, 1, i), x.Sub(0, 0, i, n), s.Alpha, x.Sub(i, 0, 1, n))
			s.multiply(&p)
		}
		for member := range s.count {
			row := entries[member*m*n+start+i*down:][:n]
			if i == 0 {
				s.scale(row)
			}
			if !unit {
				divide(row, diagonals[member*next+i*m+i])
			}
		}
	}
}

// negateBelowDiagonal copies a lower triangle, so that a product subtracts its terms.
func negateBelowDiagonal[T view.Number](dst []T, a *view.View[T], conjugate, unit bool) {
	for i := range a.Rows {
		row, at := dst[i*a.Rows:][:i+1], a.Index(i, 0)
		for j := range i {
			row[j], at = -conjugateIf(conjugate, a.Data[at]), at+a.ColStride
		}
		if !unit {
			row[i] = conjugateIf(conjugate, a.Data[at])
		}
	}
}

// scale finishes the row that has no terms.
func (s *stage[T]) scale(row []T) {
	var none terms[T]
	for j, x := range row {
		if s.options.Exact && s.Alpha == 1 {
			row[j] = scalar.Canonical(x + 0) // An exact zero is +0.
		} else {
			row[j] = none.finish(s.options.Exact, 1, s.Alpha, x)
		}
	}
}

func divide[T view.Number](row []T, divisor T) {
	for j, x := range row {
		if scalar.IsComplex[T]() {
			row[j] = scalar.Divide(x, divisor)
		} else if row[j] = x / divisor; row[j] != row[j] {
			row[j] = scalar.Canonical(row[j])
		}
	}
}
