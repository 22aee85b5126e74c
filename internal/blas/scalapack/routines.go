package scalapack

import (
	"fmt"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/linalg/triangle"
)

func factsOf(e *engine.Float64, routine string, more ...string) []string {
	return append([]string{routine, fmt.Sprint("arithmetic ", e.Arithmetic())}, more...)
}

// stored returns the operand that is rows×cols after its transpose, if it has one.
func stored(name string, x Array, transposed bool, rows, cols int) operand {
	if transposed {
		rows, cols = cols, rows
	}
	return operand{x, name, rows, cols}
}

// Gemm sets the m×n matrix c to alpha·a·b + beta·c, with a or b transposed on request.
func Gemm(e *engine.Float64, g dist.Grid, transA, transB bool, m, n, k int, alpha float64, a, b Array, beta float64, c Array) {
	left, right, result := stored("A", a, transA, m, k), stored("B", b, transB, k, n), operand{c, "C", m, n}
	check(g, factsOf(e, "gemm", fmt.Sprintf("transposes %t and %t", transA, transB), fmt.Sprint("alpha ", alpha), fmt.Sprint("beta ", beta)), left, right, result)
	if m == 0 || n == 0 {
		return
	}
	w := workOn(e, g, result)
	var factorA, factorB matrix
	if alpha != 0 && k > 0 {
		factorA, _ = w.borrow(left.layout(g).transposed(transA))
		factorB, _ = w.borrow(right.layout(g).transposed(transB))
	}
	product, inPlace := w.borrow(result.layout(g))
	dist.Multiply(e, alpha, factorA, factorB, beta, product)
	if !inPlace {
		w.store(result.layout(g), product)
	}
}

// Getrf overwrites the m×n matrix a with its factors, and sets its pivots. It returns the
// first column, from 1, whose pivot is zero, or else 0.
func Getrf(e *engine.Float64, g dist.Grid, m, n int, a Array, ipiv *int32) (info int) {
	left := operand{a, "A", m, n}
	check(g, factsOf(e, "getrf"), left)
	_, _, info = workOn(e, g, left).factor(left, ipiv)
	return info
}

func (w work) factor(a operand, ipiv *int32) (factors matrix, pivots []int, info int) {
	place := pivotsOf(w.g, a, ipiv)
	factors, inPlace := w.borrow(a.layout(w.g))
	pivots, zeroPivot := lu.Factor(w.e, factors)
	if !inPlace {
		w.store(a.layout(w.g), factors)
	}
	place.store(pivots)
	return factors, pivots, zeroPivot + 1
}

// Getrs overwrites b with the solution for the results of Getrf, or for their transpose.
func Getrs(e *engine.Float64, g dist.Grid, transposed bool, n, nrhs int, a Array, ipiv *int32, b Array) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	check(g, factsOf(e, "getrs", fmt.Sprint("transpose ", transposed)), left, right)
	if n == 0 || nrhs == 0 {
		return
	}
	w, pivots := workOn(e, g, left), pivotsOf(g, left, ipiv).load(g.All)
	factors, _ := w.borrow(left.layout(g).transposed(transposed))
	result := right.layout(g)
	x := w.copyOf(result)
	if transposed {
		triangle.Solve(e, factors, triangle.Shape{}, x)
		triangle.Solve(e, factors, triangle.Shape{Upper: true, Unit: true}, x)
		result.rows.order = permutation(pivots)
	} else {
		lu.Solve(e, factors, pivots, x)
	}
	w.store(result, x)
}

// Gesv is Getrf and then, unless a pivot is zero, Getrs.
func Gesv(e *engine.Float64, g dist.Grid, n, nrhs int, a Array, ipiv *int32, b Array) (info int) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	check(g, factsOf(e, "gesv"), left, right)
	w := workOn(e, g, left)
	x := w.copyOf(right.layout(g))
	factors, pivots, info := w.factor(left, ipiv)
	if info == 0 {
		lu.Solve(e, factors, pivots, x)
		w.store(right.layout(g), x)
	}
	return info
}

// Solve is [solve.Once]. It overwrites b with the solution, if there is one, and leaves a as it is.
func Solve(e *engine.Float64, g dist.Grid, o solve.Options, n, nrhs int, a, b Array) (solve.Report, error) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	check(g, factsOf(e, "solve", o.Facts()...), left, right)
	if nrhs == 0 {
		left.rows, left.cols, right.rows = 0, 0, 0
	}
	w := workOn(e, g, left)
	copied := w.copyOf(left.layout(g))
	x := w.copyOf(right.layout(g))
	report, err := solve.Once(e, copied, x, x, o)
	if solve.HasSolution(err) {
		w.store(right.layout(g), x)
	}
	return report, err
}
