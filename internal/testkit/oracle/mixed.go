package oracle

import (
	"math"
	"slices"
)

// Mixed is a finite square matrix, prepared by the rule for mixed precision.
type Mixed struct {
	// Usable says that the float32 factors pass their tests. Condition is their estimate.
	Usable    bool
	Condition float64

	a, lu              Matrix
	pivots, rows, cols []int
}

// NewMixed scales, factors and tests a.
func NewMixed(a Matrix) Mixed {
	n := a.Rows
	m := Mixed{a: a, rows: make([]int, n), cols: make([]int, n)}
	for i := range n {
		m.rows[i] = topExponent(a.RowRange(i, i+1).T(), m.cols)
	}
	for j := range n {
		m.cols[j] = topExponent(a.ColRange(j, j+1), m.rows)
	}
	scaled := Build(n, n, func(i, j int) float64 { return math.Ldexp(a.At(i, j), -m.rows[i]-m.cols[j]) })
	m.lu, m.pivots = Single.Getrf(Rounded(scaled))
	onGrid := Build(n, n, func(i, j int) float64 { return math.RoundToEven(scaled.At(i, j)*0x1p26) / 0x1p26 })
	var norm float64
	for k := range n {
		if pivot := m.lu.At(k, k); pivot == 0 || !Finite(pivot) {
			return m
		}
		norm = max(norm, sumOfMagnitudes(onGrid.ColRange(k, k+1)))
	}
	inverseNorm, row := estimateInverse(m.lu)
	if m.Condition = norm * inverseNorm; m.Condition < 0x1p26 {
		for k, pivot := range slices.Backward(m.pivots) {
			if row == k || row == pivot {
				row = k + pivot - row
			}
		}
		_, _, end := m.iterate(unitColumn(n, row, math.Ldexp(1, m.rows[row])), 1)
		m.Usable = end != failed
	}
	return m
}

// topExponent returns the largest exponent of a column's finite nonzero entries, each divided by 2^shifts[i].
func topExponent(column Matrix, shifts []int) int {
	top := -5000
	for i, shift := range shifts {
		if x := column.At(i, 0); x != 0 && Finite(x) {
			_, exponent := math.Frexp(x)
			top = max(top, exponent-1-shift)
		}
	}
	return top
}

// Solve returns the solution for one column, unless that falls back to float64.
func (m Mixed) Solve(b Matrix, maxSteps int) (x Matrix, outcome Refinement, fallsBack bool) {
	if !m.Usable {
		return x, outcome, true
	}
	x, steps, end := m.iterate(b, maxSteps)
	return x, Refinement{steps, end == converged}, end == failed || end == exhausted || (end == capped && maxSteps >= 30)
}

type ending int

const (
	converged ending = iota
	capped
	exhausted // head plus tail holds no more
	failed
)

func (m Mixed) iterate(b Matrix, maxSteps int) (head Matrix, steps int, end ending) {
	n := b.Rows
	words, twice := Filled(2*n, 1, 0), Build(n, 2*n, func(i, j int) float64 { return m.a.At(i, j%n) })
	head, tail := words.RowRange(0, n), words.RowRange(n, 2*n)
	if maxAbs(b) != 0 && topExponent(b, m.rows)+min(0, slices.Min(m.rows)) < -900 {
		return head, 0, failed
	}
	var sizes []float64
	for k := 0; k <= maxSteps; k++ {
		r := b
		if k > 0 {
			r = Exact.Gemm(-1, twice, words, 1, b)
		}
		if solvesExactly(twice, words, b) {
			return head, max(k-1, 0), converged
		}
		e := topExponent(r, m.rows)
		if e+min(0, slices.Min(m.rows)) < -1022 {
			return head, k, failed
		}
		d := Single.Getrs(m.lu, m.pivots, Rounded(Build(n, 1, func(i, _ int) float64 { return math.Ldexp(r.At(i, 0), -m.rows[i]-e) })))
		settled := true
		for j := range n {
			h, t := addToPair(head.At(j, 0), tail.At(j, 0), math.Ldexp(d.At(j, 0), e-m.cols[j]))
			head.Set(j, 0, h)
			tail.Set(j, 0, t)
			w := math.Ldexp(maxAbs(d), e-m.cols[j])
			settled = settled && total(h, total(t, w)) == h && total(h, total(t, -w)) == h
		}
		switch sizes = append(sizes, math.Ldexp(maxAbs(d), e)); {
		case !Finite(sizes[k], maxAbs(head)), k > 0 && sizes[k] > sizes[k-1]/2:
			return head, k, failed
		case k > 0 && settled:
			return head, k, converged
		case k > 0 && sizes[k] <= sizes[0]*0x1p-100:
			return head, k, exhausted
		}
	}
	return head, maxSteps, capped
}

func solvesExactly(a, x, b Matrix) bool {
	for i := range a.Rows {
		var sum Sum
		sum.Reset()
		sum.AddProduct(-1, b.At(i, 0))
		for j := range a.Cols {
			sum.AddProduct(a.At(i, j), x.At(j, 0))
		}
		if sum.Value().Sign() != 0 {
			return false
		}
	}
	return true
}

func addToPair(head, tail, d float64) (newHead, newTail float64) {
	s := total(head, d)
	t := total(head, d, -s, tail)
	newHead = total(s, t)
	return newHead, total(s, t, -newHead)
}

// total returns RN of a sum.
func total(terms ...float64) float64 {
	return Dot(terms, slices.Repeat([]float64{1}, len(terms)))
}
