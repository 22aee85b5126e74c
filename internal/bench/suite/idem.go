package suite

import (
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/linalg/triangle"
)

// idemSide makes a new engine inside every timing, as a caller with one job would.
type idemSide struct {
	engine.Options
	solving solve.Options
}

func (s idemSide) engine() *engine.Float64 { return engine.NewFloat64(s.Options) }

func (s idemSide) multiply(a, b, c matrix) {
	e := s.engine()
	defer e.Close()
	dist.Multiply(e, 1, a, b, 0, c)
}

func (s idemSide) solve(a, b, x matrix) {
	e := s.engine()
	defer e.Close()
	_, err := solve.Once(e, a, b, x, s.solving)
	failOn(err)
}

func (s idemSide) solveUnrefined(a, x matrix) {
	e := s.engine()
	defer e.Close()
	pivots, _ := lu.Factor(e, a)
	lu.Solve(e, a, pivots, x)
}

// factorUnblocked relies on the block size of a.
func (s idemSide) factorUnblocked(a matrix) { s.factor(a) }

func (s idemSide) factor(a matrix) {
	e := s.engine()
	defer e.Close()
	lu.Factor(e, a)
}

func (s idemSide) solveUpper(u, x matrix) {
	e := s.engine()
	defer e.Close()
	triangle.Solve(e, u, triangle.Shape{Upper: true}, x)
}

func (s idemSide) dot(x, y []float64) float64 {
	e := s.engine()
	defer e.Close()
	return dist.Dot(e, collective.Self(), x, y)
}
