package scalapack

import (
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/solve"
)

// Solve is [solve.Once]. It overwrites b with the solution, if there is one, and leaves a as it is.
func Solve[T certify.Double](c Call, o solve.Options, n, nrhs int, a, b Array) (solve.Report, error) {
	left, right := operand{a, "A", n, n}, operand{b, "B", n, nrhs}
	c.check(routines[T]{}.name("solve"), o.Facts(), left, right)
	if nrhs == 0 {
		left.rows, left.cols, right.rows = 0, 0, 0
	}
	w := workOn[T](c, left)
	defer w.close()
	copied := w.copyOf(w.layout(left))
	x := w.copyOf(w.layout(right))
	e := engine.NewFloat64(*c.Options)
	defer e.Close()
	report, err := solve.Once(e, copied, x, x, o)
	if solve.HasSolution(err) {
		w.store(w.layout(right), x)
	}
	return report, err
}
