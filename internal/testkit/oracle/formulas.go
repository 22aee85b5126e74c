package oracle

import (
	"math"

	"github.com/idem/idem/internal/base/view"
)

// Matrix is the type of every operand and result. No formula changes its operands.
type Matrix = view.View[float64]

// Arithmetic selects the formulas. Its values equal those of blas.Arithmetic.
type Arithmetic int

// The two arithmetics.
const (
	Exact Arithmetic = iota
	Ordered
)

// Entry returns alpha·Σ x·y + beta·c, one entry of a product. In Ordered, alpha multiplies x.
func Entry[T view.Number](arith Arithmetic, alpha T, x, y []T, beta, c T) T {
	if alpha == 0 {
		x = nil
	}
	if len(x) == 0 && beta == 1 {
		return c
	}
	var total Total[T]
	if arith == Ordered {
		var t T
		if beta != 0 {
			t = Scale(beta, c)
		}
		for p := range x {
			t = step(&total.Re, Scale(alpha, x[p]), y[p], t)
		}
		return t
	}
	for p := range x {
		total.AddProduct(x[p], y[p])
	}
	if len(x) > 0 {
		total.Scale(alpha)
	}
	if beta != 0 {
		total.AddScaled(beta, c)
	}
	return total.Round()
}

// Eliminate returns alpha·v − Σ x·y, the step of triangular solves and, with alpha = 1, of LU.
func Eliminate[T view.Number](arith Arithmetic, alpha, v T, x, y []T) T {
	switch {
	case len(x) > 0:
		return Entry(arith, -1, x, y, alpha, v)
	case arith == Ordered:
		return Scale(alpha, v)
	}
	var total Total[T]
	total.AddScaled(alpha, v)
	return total.Round()
}

// row returns a copy of the first n entries of row i.
func row[T view.Number](m view.View[T], i, n int) []T { return Clone(m.Sub(i, 0, 1, n)).Data }

// Gemm returns alpha·a·b + beta·c.
func Gemm[T view.Number](arith Arithmetic, alpha T, a, b view.View[T], beta T, c view.View[T]) view.View[T] {
	if alpha == 0 {
		a, b = view.View[T]{Rows: c.Rows}, view.View[T]{Cols: c.Cols}
	}
	rows, cols := Clone(a), Clone(b.T())
	return Build(c.Rows, c.Cols, func(i, j int) T { return Entry(arith, alpha, rows.Row(i), cols.Row(j), beta, c.At(i, j)) })
}

// Getrf returns L and U in one matrix, and for each step the row that it swapped in.
func Getrf[T view.Number](arith Arithmetic, a view.View[T]) (lu view.View[T], pivots []int) {
	lu = Clone(a)
	for k := range min(a.Rows, a.Cols) {
		eliminate := func(i, j int) { lu.Set(i, j, Eliminate(arith, 1, lu.At(i, j), row(lu, i, k), row(lu.T(), j, k))) }
		best := k
		for i := k; i < a.Rows; i++ {
			eliminate(i, k)
			if betterPivot(Magnitude(lu.At(i, k)), Magnitude(lu.At(best, k))) {
				best = i
			}
		}
		pivots = append(pivots, best)
		swapRows(lu, k, best)
		for i := k + 1; i < a.Rows && lu.At(k, k) != 0; i++ {
			lu.Set(i, k, Divide(lu.At(i, k), lu.At(k, k)))
		}
		for j := k + 1; j < a.Cols; j++ {
			eliminate(k, j)
		}
	}
	return lu, pivots
}

func betterPivot(candidate, best float64) bool {
	return !math.IsNaN(best) && (math.IsNaN(candidate) || candidate > best)
}

func swapRows[T view.Number](m view.View[T], i, k int) {
	for j := range m.Cols {
		x, y := m.Index(i, j), m.Index(k, j)
		m.Data[x], m.Data[y] = m.Data[y], m.Data[x]
	}
}

// Trsm solves t·x = alpha·b for the lower triangle of t, and an alpha that is not 0. For
// an upper triangle, reverse the rows and columns of t, and the rows of b and x.
func Trsm[T view.Number](arith Arithmetic, t view.View[T], unitDiagonal bool, alpha T, b view.View[T]) view.View[T] {
	x := Clone(b)
	for i := range x.Rows {
		for j := range x.Cols {
			x.Set(i, j, Eliminate(arith, alpha, x.At(i, j), row(t, i, i), row(x.T(), j, i)))
			if !unitDiagonal {
				x.Set(i, j, Divide(x.At(i, j), t.At(i, i)))
			}
		}
	}
	return x
}

// Getrs returns the solution for the results of Getrf, unrefined.
func Getrs[T view.Number](arith Arithmetic, lu view.View[T], pivots []int, b view.View[T]) view.View[T] {
	swapped := Clone(b)
	for k, pivot := range pivots {
		swapRows(swapped, k, pivot)
	}
	y := Trsm(arith, lu, true, 1, swapped)
	return Clone(Trsm(arith, lu.ReverseRows().ReverseCols(), false, 1, y.ReverseRows()).ReverseRows())
}

// Potrf returns a with its lower triangle factored, and the first column whose pivot is not positive, or −1.
// That pivot stays on the diagonal, and the rest of the triangle from its column on is zero.
func Potrf[T view.Number](arith Arithmetic, a view.View[T]) (l view.View[T], failed int) {
	l, failed = Clone(a), -1
	for k := range a.Rows {
		conjugates := Build(1, k, func(_, p int) T { return Conj(l.At(k, p)) }).Data
		for i := k; i < a.Rows; i++ {
			if failed >= 0 {
				l.Set(i, k, 0)
				continue
			}
			v := Eliminate(arith, 1, l.At(i, k), row(l, i, k), conjugates)
			switch pivot, _ := Parts(v); {
			case i > k:
				v = Divide(v, l.At(k, k))
			case pivot > 0:
				v = From[T](math.Sqrt(pivot), 0) // For the root of a float32, rounding twice is rounding once.
			default:
				v, failed = result[T](pivot, 0), k
			}
			l.Set(i, k, v)
		}
	}
	return l, failed
}

// Potrs returns the solution for the result of Potrf.
func Potrs[T view.Number](arith Arithmetic, l, b view.View[T]) view.View[T] {
	upper := Build(l.Rows, l.Rows, func(i, j int) T { return Conj(l.At(j, i)) })
	y := Trsm(arith, l, false, 1, b)
	return Clone(Trsm(arith, upper.ReverseRows().ReverseCols(), false, 1, y.ReverseRows()).ReverseRows())
}

// Refinement is the outcome for one right-hand side.
type Refinement struct {
	// Steps counts the corrections applied.
	Steps     int
	Converged bool
}

// Refine returns Getrs's solution after at most maxSteps corrections to each column.
func (arith Arithmetic) Refine(a, lu Matrix, pivots []int, b Matrix, maxSteps int) (Matrix, []Refinement) {
	x, outcomes := arith.Getrs(lu, pivots, b), make([]Refinement, b.Cols)
	for j := range outcomes {
		column, outcome := x.ColRange(j, j+1), &outcomes[j]
		for wasSmall := false; outcome.Steps < maxSteps && !outcome.Converged; {
			d := arith.Getrs(lu, pivots, Exact.Gemm(-1, a, column, 1, b.ColRange(j, j+1)))
			changed := correct(column, d)
			outcome.Steps++
			if !Finite(maxAbs(column)) {
				break
			}
			small := maxAbs(d) <= 0x1p-52*maxAbs(column)
			outcome.Converged, wasSmall = !changed || (small && wasSmall), small
		}
	}
	return x, outcomes
}

func correct(column, d Matrix) (changed bool) {
	for i := range column.Rows {
		next := canonical(column.At(i, 0) + d.At(i, 0))
		changed = changed || next != column.At(i, 0)
		column.Set(i, 0, next)
	}
	return changed
}

func maxAbs(column Matrix) (largest float64) {
	for i := range column.Rows {
		largest = max(largest, math.Abs(column.At(i, 0)))
	}
	return largest
}
