package scalapack

import (
	"fmt"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/triangle"
)

// stored returns the operand that is rows×cols after its transpose, if it has one.
func stored(name string, x Array, t Transpose, rows, cols int) operand {
	if t != Plain {
		rows, cols = cols, rows
	}
	return operand{x, name, rows, cols}
}

func (routines[T]) number(x complex128) T { return scalar.From[T](real(x), imag(x)) }

func (r routines[T]) Gemm(c Call, transA, transB Transpose, m, n, k int, alpha complex128, a, b Array, beta complex128, result Array) {
	left, right, sums := stored("A", a, transA, m, k), stored("B", b, transB, k, n), operand{result, "C", m, n}
	factor, addend := r.number(alpha), r.number(beta)
	facts := []string{fmt.Sprint("transposes ", r.kind(transA), " and ", r.kind(transB)), fmt.Sprint("alpha ", factor), fmt.Sprint("beta ", addend)}
	c.check(r.name("gemm"), facts, left, right, sums)
	if m == 0 || n == 0 {
		return
	}
	w := workOn[T](c, sums)
	defer w.close()
	if factor == 0 || k == 0 {
		engine.Scale(w.e, addend, w.layout(sums).mine())
		return
	}
	factorA, factorB, standIn := w.read(left, transA), w.read(right, transB), w.copyOf
	if addend == 0 {
		standIn = w.blank
	}
	w.updateBy(standIn, sums, func(product dist.Matrix[T]) { dist.Multiply(w.e, factor, factorA, factorB, addend, product) })
}

func (r routines[T]) Syrk(c Call, form dist.RankUpdate, n, k int, alpha complex128, a Array, beta complex128, result Array) {
	terms, sums := operand{a, "A", n, k}, operand{result, "C", n, n}
	if form.Transposed {
		terms.rows, terms.cols = k, n
	}
	factor, addend := r.number(alpha), r.number(beta)
	c.check(r.name("syrk"), []string{fmt.Sprintf("%+v", form), fmt.Sprint("alpha ", factor), fmt.Sprint("beta ", addend)}, terms, sums)
	if n == 0 {
		return
	}
	if factor == 0 {
		terms.rows, terms.cols, form.Transposed = n, 0, false
	}
	w := workOn[T](c, sums)
	defer w.close()
	factorA := w.read(terms, Plain)
	w.update(sums, func(product dist.Matrix[T]) { dist.Syrk(w.e, form, factor, factorA, addend, product) })
}

// A Triangle says how Trsm takes its matrix.
type Triangle struct {
	// Right puts it on the right of the unknowns.
	Right, Upper, Unit bool
	Transpose          Transpose
}

// Trsm takes a system on the right as its transpose, which has the triangle on the left.
func (r routines[T]) Trsm(c Call, t Triangle, m, n int, alpha complex128, a, b Array) {
	left, right, factor := operand{a, "A", m, m}, operand{b, "B", m, n}, r.number(alpha)
	if t.Right {
		left.rows, left.cols = n, n
	}
	facts := []string{fmt.Sprintf("right %v, upper %v, unit %v, transpose %s", t.Right, t.Upper, t.Unit, r.kind(t.Transpose)), fmt.Sprint("alpha ", factor)}
	c.check(r.name("trsm"), facts, left, right)
	if m == 0 || n == 0 || factor == 0 {
		if mine := layoutIn[T](c.Grid, right).mine(); !mine.Empty() {
			mine.Clear()
		}
		return
	}
	turned := (t.Transpose != Plain) != t.Right
	larger, largerIsTurned := left, turned
	if left.rows*left.cols < m*n {
		larger, largerIsTurned = right, t.Right
	}
	w := workOn[T](c, larger)
	defer w.close()
	if largerIsTurned {
		w.onto = w.g.T()
	}
	shape := triangle.Shape{Upper: t.Upper != turned, Unit: t.Unit, Conjugate: t.Transpose == ConjugateTransposed && scalar.IsComplex[T]()}
	result := w.layout(right).transposed(t.Right)
	x := w.copyOf(result)
	triangle.SolveScaled(w.e, w.borrow(w.layout(left).transposed(turned)), shape, factor, x)
	w.store(result, x)
}
