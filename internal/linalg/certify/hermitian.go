package certify

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// EquilibrateHermitian is [Equilibrate] with one scale for row i and column i, which brings a_ii into [1/4, 1). The other parts of a
// positive definite matrix then lie below 1. If one reaches 2, Cholesky's factorization of Â fails, and nothing else may use the result.
func EquilibrateHermitian[T Double](e *engine.Float64, a dist.Matrix[T]) (*Matrix, error) {
	m, err := Equilibrate(e, a)
	if err != nil {
		return nil, err
	}
	scales := make([]int, a.Rows.Len)
	m.largest = 0
	for i, entry := range dist.Diagonal(a) {
		re, _ := scalar.Parts(entry)
		if re != 0 {
			scales[i] = exponent(re)>>1 + 1
		}
		m.largest = max(m.largest, ldexp(math.Abs(re), -2*scales[i]))
	}
	m.rows, m.cols = m.forEachPart(scales), m.forEachPart(scales)
	m.tame, m.shift = areTame(scales), 0
	m.graded = m.graded && m.tame
	return m, nil
}
