package scalapack

import (
	"fmt"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// A Call is where and how a routine runs.
type Call struct {
	Options *engine.Options
	Grid    dist.Grid
}

// check fails on all ranks unless they make the same call, with good operands.
func (c Call) check(routine string, facts []string, operands ...operand) {
	check(c.Grid, append([]string{routine, fmt.Sprint("arithmetic ", c.Options.Arithmetic)}, facts...), operands...)
}

// Transpose says how a routine takes a matrix.
type Transpose int

// The ways, in the order of CBLAS's flags.
const (
	Plain Transpose = iota
	Transposed
	ConjugateTransposed
)

// Routines is those of one number type. An info is the first column, from 1, whose pivot fails, or else 0.
type Routines interface {
	// Gemm sets the m×n matrix result to alpha·a·b + beta·result.
	Gemm(c Call, transA, transB Transpose, m, n, k int, alpha complex128, a, b Array, beta complex128, result Array)
	// Getrf overwrites the m×n matrix a with its factors, and sets its pivots.
	Getrf(c Call, m, n int, a Array, ipiv *int32) (info int)
	// Getrs overwrites b with the solution for the results of Getrf.
	Getrs(c Call, trans Transpose, n, nrhs int, a Array, ipiv *int32, b Array)
	// Gesv is Getrf and then, unless a pivot is zero, Getrs.
	Gesv(c Call, n, nrhs int, a Array, ipiv *int32, b Array) (info int)
	// Potrf overwrites one triangle of a with its Cholesky factor.
	Potrf(c Call, upper bool, n int, a Array) (info int)
	// Potrs overwrites b with the solution for the result of Potrf.
	Potrs(c Call, upper bool, n, nrhs int, a, b Array)
	// Posv is Potrf and then, unless a pivot fails, Potrs.
	Posv(c Call, upper bool, n, nrhs int, a, b Array) (info int)
}

type routines[T view.Number] struct{}

// For holds the routines by the letter of their type.
var For = map[byte]Routines{'s': routines[float32]{}, 'd': routines[float64]{}, 'c': routines[complex64]{}, 'z': routines[complex128]{}}

// name starts a routine's facts with its type.
func (routines[T]) name(routine string) string { return fmt.Sprintf("%s of %T", routine, T(0)) }

// stored returns the operand that is rows×cols after its transpose, if it has one.
func stored(name string, x Array, t Transpose, rows, cols int) operand {
	if t != Plain {
		rows, cols = cols, rows
	}
	return operand{x, name, rows, cols}
}

func (r routines[T]) Gemm(c Call, transA, transB Transpose, m, n, k int, alpha complex128, a, b Array, beta complex128, result Array) {
	left, right, sums := stored("A", a, transA, m, k), stored("B", b, transB, k, n), operand{result, "C", m, n}
	factor, addend := scalar.From[T](real(alpha), imag(alpha)), scalar.From[T](real(beta), imag(beta))
	c.check(r.name("gemm"), []string{fmt.Sprint("transposes ", r.kind(transA), " and ", r.kind(transB)), fmt.Sprint("alpha ", factor), fmt.Sprint("beta ", addend)}, left, right, sums)
	if m == 0 || n == 0 {
		return
	}
	w := workOn[T](c, sums)
	defer w.close()
	var factorA, factorB dist.Matrix[T]
	if factor != 0 && k > 0 {
		factorA, factorB = w.read(left, transA), w.read(right, transB)
	}
	w.update(sums, func(product dist.Matrix[T]) { dist.Multiply(w.e, factor, factorA, factorB, addend, product) })
}

// kind names a transpose for the ranks to agree on. A real matrix has only two kinds.
func (routines[T]) kind(t Transpose) string {
	if !scalar.IsComplex[T]() {
		t = min(t, Transposed)
	}
	return "NTC"[t : t+1]
}
