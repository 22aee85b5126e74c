package scalapack

import (
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/triangle"
)

func (r routines[T]) Getrf(c Call, m, n int, a Array, ipiv *int32) (info int) {
	left := operand{a, "A", m, n}
	c.check(r.name("getrf"), nil, left)
	w := workOn[T](c, left)
	defer w.close()
	_, _, info = w.factor(left, ipiv)
	return info
}

func (w work[T]) factor(a operand, ipiv *int32) (factors dist.Matrix[T], pivots []int, info int) {
	place := pivotsOf(w.g, a, ipiv)
	var zeroPivot int
	w.update(a, func(m dist.Matrix[T]) {
		factors = m
		pivots, zeroPivot = lu.Factor(w.e, m)
	})
	place.store(pivots)
	return factors, pivots, zeroPivot + 1
}

func (r routines[T]) Getrs(c Call, trans Transpose, n, nrhs int, a Array, ipiv *int32, b Array) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	c.check(r.name("getrs"), []string{"transpose " + r.kind(trans)}, left, right)
	if n == 0 || nrhs == 0 {
		return
	}
	w := workOn[T](c, left)
	defer w.close()
	pivots := pivotsOf(w.g, left, ipiv).load(w.g.All)
	factors, result := w.read(left, trans), w.layout(right)
	x := w.copyOf(result)
	if trans == Plain {
		lu.Solve(w.e, factors, pivots, x)
	} else {
		triangle.Solve(w.e, factors, triangle.Shape{}, x)
		triangle.Solve(w.e, factors, triangle.Shape{Upper: true, Unit: true}, x)
		result.rows.order = permutation(pivots)
	}
	w.store(result, x)
}

func (r routines[T]) Gesv(c Call, n, nrhs int, a Array, ipiv *int32, b Array) (info int) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	c.check(r.name("gesv"), nil, left, right)
	w := workOn[T](c, left)
	defer w.close()
	x := w.copyOf(w.layout(right))
	factors, pivots, info := w.factor(left, ipiv)
	if info == 0 {
		lu.Solve(w.e, factors, pivots, x)
		w.store(w.layout(right), x)
	}
	return info
}
