// Package certify finds out what is known of the solution of A·x = b: it bounds A⁻¹, by probes or by a
// proof, and refines on exact residuals until that bound fixes the rounding of every component. It never
// trusts the factors that it refines with. docs/solve.md has the argument.
//
// Its functions are collective. Every rank holds the vectors whole, and all results are the same on any
// ranks and CPUs. A complex system is the real one of twice the order, with the parts of each entry in turn.
package certify

import (
	"math/big"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// Double lists the types of a system.
type Double interface{ float64 | complex128 }

// Matrix is a finite square matrix A with its scaling. The scaled matrix Â has the
// entries a_ij / 2^(rows[i] + cols[j]), none of whose parts reaches 2.
type Matrix struct {
	a     dist.Matrix[float64] // with a column for each part
	parts int
	// These have an entry for each part of a vector.
	rows, cols []int
	// tame holds if the scales can be applied as plain factors.
	tame bool
	// graded holds if they can, and the rows span many binades.
	graded bool
	// shift keeps a correction finite in A's variables.
	shift int

	largest, unscaledLargest float64    // among the parts of Â, and of A
	unscaledNorm             *big.Float // ‖A‖∞, which a float64 may not hold
	digest                   [32]byte
}

// A Checker is a Matrix in the hands of one goroutine.
type Checker struct {
	*Matrix
	e *engine.Float64
	a dist.Matrix[float64]
}

// With returns a Checker on an engine, and on a grid of the shape of A's.
func (m *Matrix) With(e *engine.Float64, g dist.Grid) *Checker { return &Checker{m, e, m.a.On(g)} }

// IsComplex reports whether A is.
func (m *Matrix) IsComplex() bool { return m.parts == 2 }

// Largest returns the largest magnitude among the parts of Â, or of A.
func (m *Matrix) Largest(scaled bool) float64 {
	if scaled {
		return m.largest
	}
	return m.unscaledLargest
}

// A Solver overwrites some vectors with approximate solutions. They may be anything, even NaN.
type Solver func(vectors [][]float64)

// Scaled turns a Solver for A into one for Â.
func (m *Matrix) Scaled(solve Solver) Solver {
	return func(vectors [][]float64) {
		for _, v := range vectors {
			scaleEach(v, m.rows, 1, 0)
		}
		solve(vectors)
		for _, v := range vectors {
			scaleEach(v, m.cols, 1, 0)
		}
	}
}

// Unscaled turns a Solver for Â into one for A. The first sees vectors whose largest part lies in [1, 2).
func (m *Matrix) Unscaled(solve Solver) Solver {
	return func(vectors [][]float64) {
		exponents := make([]int, len(vectors))
		for k, v := range vectors {
			exponents[k] = m.exponentOf(v)
			scaleEach(v, m.rows, -1, -exponents[k])
		}
		solve(vectors)
		for k, v := range vectors {
			scaleEach(v, m.cols, -1, exponents[k])
		}
	}
}

// exponentOf returns the largest exponent in a right-hand side whose rows are scaled as Â's are.
func (m *Matrix) exponentOf(b []float64) int {
	largest := belowAll
	for i, x := range b {
		if x != 0 && isFinite(x) {
			largest = max(largest, exponent(x)-m.rows[i])
		}
	}
	return largest
}

// negatedForms returns the vectors whose dot products with a row of a are the parts of −A·x.
func (m *Matrix) negatedForms(x []float64) [][]float64 {
	re := make([]float64, len(x))
	if !m.IsComplex() {
		for j, part := range x {
			re[j] = -part
		}
		return [][]float64{re}
	}
	im := make([]float64, len(x))
	for j := 0; j < len(x); j += 2 {
		re[j], re[j+1] = -x[j], x[j+1]
		im[j], im[j+1] = -x[j+1], -x[j]
	}
	return [][]float64{re, im}
}

// forEachPart repeats each value for the parts of its entry.
func (m *Matrix) forEachPart(values []int) []int {
	if !m.IsComplex() {
		return values
	}
	repeated := make([]int, 0, 2*len(values))
	for _, value := range values {
		repeated = append(repeated, value, value)
	}
	return repeated
}
