package oracle

import (
	"math"
	"math/big"
	"slices"

	"github.com/idem/idem/internal/base/view"
)

// A Solution is A⁻¹·B in rational numbers. A complex one has a row for each part of an entry.
type Solution [][]*big.Rat

// Solve returns the true solution of a finite system, or nil if a is singular. It eliminates in integers, as Bareiss does.
func Solve[T view.Number](a, b view.View[T]) Solution {
	rows := integerRows(a, b)
	n, previous, term := len(rows), big.NewInt(1), new(big.Int)
	for k := range n {
		pivot := slices.IndexFunc(rows[k:], func(row []*big.Int) bool { return row[k].Sign() != 0 })
		if pivot < 0 {
			return nil
		}
		rows[k], rows[k+pivot] = rows[k+pivot], rows[k]
		for i, row := range rows {
			for j := k + 1; i != k && j < len(row); j++ {
				row[j].Mul(row[j], rows[k][k])
				row[j].Sub(row[j], term.Mul(row[k], rows[k][j]))
				row[j].Quo(row[j], previous)
			}
		}
		previous = new(big.Int).Set(rows[k][k])
	}
	x := make(Solution, n)
	for i, row := range rows {
		for _, numerator := range row[n:] {
			x[i] = append(x[i], new(big.Rat).SetFrac(numerator, previous))
		}
	}
	return x
}

// integerRows returns the real form of [a b], with each row times a power of two that makes it whole.
func integerRows[T view.Number](a, b view.View[T]) (rows [][]*big.Int) {
	for i := range a.Rows {
		var upper, lower []float64
		for j := range a.Cols {
			re, im := Parts(a.At(i, j))
			upper = append(upper, re)
			if IsComplex[T]() {
				upper, lower = append(upper, -im), append(lower, im, re)
			}
		}
		for j := range b.Cols {
			re, im := Parts(b.At(i, j))
			upper, lower = append(upper, re), append(lower, im)
		}
		rows = append(rows, wholeNumbers(upper))
		if IsComplex[T]() {
			rows = append(rows, wholeNumbers(lower))
		}
	}
	return rows
}

func wholeNumbers(row []float64) []*big.Int {
	shift := 0
	for _, x := range row {
		if x != 0 {
			shift = max(shift, int(Big(x).MinPrec())-Big(x).MantExp(nil))
		}
	}
	whole := make([]*big.Int, len(row))
	for j, x := range row {
		whole[j], _ = new(big.Float).SetMantExp(Big(x), shift).Int(nil)
	}
	return whole
}

// RoundSolution rounds each part once, and stores every zero as +0.
func RoundSolution[T view.Number](x Solution) view.View[T] {
	round := func(i, j int) float64 {
		rounded, _ := x[i][j].Float64()
		if IsSingle[T]() {
			single, _ := x[i][j].Float32()
			rounded = float64(single)
		}
		if rounded == 0 {
			return 0
		}
		return rounded
	}
	if IsComplex[T]() {
		return Build(len(x)/2, len(x[0]), func(i, j int) T { return From[T](round(2*i, j), round(2*i+1, j)) })
	}
	return Build(len(x), len(x[0]), func(i, j int) T { return From[T](round(i, j), 0) })
}

// ErrorOf returns the largest relative error in the ∞-norm among the columns of a finite real guess.
func (x Solution) ErrorOf(guess Matrix) (worst float64) {
	for j := range guess.Cols {
		size, distance := new(big.Rat), new(big.Rat)
		for i := range x {
			gap := new(big.Rat).SetFloat64(guess.At(i, j))
			raise(distance, gap.Sub(gap, x[i][j]))
			raise(size, x[i][j])
		}
		switch {
		case distance.Sign() == 0:
		case size.Sign() == 0:
			return math.Inf(1)
		default:
			ratio, _ := distance.Quo(distance, size).Float64()
			worst = max(worst, ratio)
		}
	}
	return worst
}

func raise(largest, x *big.Rat) {
	if magnitude := new(big.Rat).Abs(x); magnitude.Cmp(largest) > 0 {
		largest.Set(magnitude)
	}
}

// Rows returns a matrix from its rows.
func Rows[T view.Number](rows ...[]T) view.View[T] {
	return Build(len(rows), len(rows[0]), func(i, j int) T { return rows[i][j] })
}

// Column returns a matrix of one column.
func Column[T view.Number](entries ...T) view.View[T] { return view.Dense(entries, len(entries), 1) }

// Wilkinson returns a well-conditioned matrix whose pivots double at each step.
func Wilkinson(n int) Matrix {
	return Build(n, n, func(i, j int) float64 {
		switch {
		case j == i || j == n-1:
			return 1
		case j < i:
			return -1
		}
		return 0
	})
}
