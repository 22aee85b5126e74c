package scalapack

import (
	"fmt"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/linalg/cholesky"
)

func triangleFact(upper bool) []string { return []string{fmt.Sprint("upper ", upper)} }

func (r routines[T]) Potrf(c Call, upper bool, n int, a Array) (info int) {
	left := operand{a, "A", n, n}
	c.check(r.name("potrf"), triangleFact(upper), left)
	w := workOn[T](c, left)
	defer w.close()
	_, info = w.cholesky(left, upper)
	return info
}

func (w work[T]) cholesky(a operand, upper bool) (factor dist.Matrix[T], info int) {
	w.update(a, func(m dist.Matrix[T]) { factor, info = m, cholesky.Factor(w.e, m, upper)+1 })
	return factor, info
}

func (r routines[T]) Potrs(c Call, upper bool, n, nrhs int, a, b Array) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	c.check(r.name("potrs"), triangleFact(upper), left, right)
	if n == 0 || nrhs == 0 {
		return
	}
	w := workOn[T](c, left)
	defer w.close()
	factor, x := w.read(left, Plain), w.copyOf(w.layout(right))
	cholesky.Solve(w.e, factor, upper, x)
	w.store(w.layout(right), x)
}

func (r routines[T]) Posv(c Call, upper bool, n, nrhs int, a, b Array) (info int) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	c.check(r.name("posv"), triangleFact(upper), left, right)
	w := workOn[T](c, left)
	defer w.close()
	x := w.copyOf(w.layout(right))
	factor, info := w.cholesky(left, upper)
	if info == 0 {
		cholesky.Solve(w.e, factor, upper, x)
		w.store(w.layout(right), x)
	}
	return info
}
