package suite

import (
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
)

func definite(order int) entries { return generatedFor(order, "definite", 1) }

var choleskyFactor = operation{
	name: "cholesky", peerRoutine: "dpotrf", sizeFor: sameOrder,
	flops: func(n float64) float64 { return n * n * n / 3 },
	words: squares(4),
	prepare: func(s side, l layout, n int) trial {
		a, restore := l.overwritable(n, n, definite(n))
		return trial{reset: restore, run: func() { s.factorDefinite(a) }, result: a}
	},
}

var (
	definiteSolve   = definiteSolveOn("solve-spd", definite)
	covarianceSolve = definiteSolveOn("solve-covariance", func(int) entries { return plusIdentity(radialKernel()) })
)

func definiteSolveOn(name string, matrixOf func(n int) entries) operation {
	return operation{
		name: name, peerRoutine: "dposv", sizeFor: sameOrder,
		flops: func(n float64) float64 { return n*n*n/3 + 2*n*n },
		words: squares(6),
		prepare: func(s side, l layout, n int) trial {
			a, restoreA := l.overwritable(n, n, matrixOf(n))
			x, restoreX := l.overwritable(n, 1, normal(2))
			return trial{reset: func() { restoreA(); restoreX() }, run: func() { s.solveDefinite(a, x) }, result: x}
		},
	}
}

func (s idemSide) factorDefinite(a matrix) {
	e := s.engine()
	defer e.Close()
	_, err := cholesky.FactorsOf(a, cholesky.Factor(e, a, false))
	failOn(err)
}

func (s idemSide) solveDefinite(a, x matrix) {
	e := s.engine()
	defer e.Close()
	s.solving.Algorithm = cholesky.Algorithm
	_, err := solve.Once(e, a, x, x, s.solving)
	failOn(err)
}

func (s blasSide) factorDefinite(a matrix) { failOn(s.library.FactorDefinite(a.Local)) }

func (s blasSide) solveDefinite(a, x matrix) { failOn(s.library.SolveDefinite(a.Local, x.Local)) }

func (s scalapackSide) factorDefinite(a matrix) { failOn(s.library.FactorDefinite(a)) }
