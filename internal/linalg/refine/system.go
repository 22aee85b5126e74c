// Package refine solves real linear systems with refinement, and says how far the
// solution can be trusted. Its functions are collective, like those of package dist,
// and every figure and error is the same on all ranks and for any grid.
package refine

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/lu"
)

type matrix = dist.Matrix[float64]

// DefaultSteps is the usual cap on refinement. To reach it is to fail to converge.
const DefaultSteps = 30

// singularCondition is the condition number from which no digit of a solution is sure.
const singularCondition = 0x1p53

// These errors come with a solution, which is not to be trusted.
var (
	ErrNotConverged   = errors.New("refinement did not converge")
	ErrIllConditioned = errors.New("the matrix is singular to working precision")
)

// NotFiniteError is the first NaN or infinity of an operand, in row order.
type NotFiniteError struct {
	Matrix   string // "A" or "B"
	Row, Col int    // from 0
}

func (e *NotFiniteError) Error() string {
	return fmt.Sprintf("%s has a NaN or an infinity in row %d, column %d", e.Matrix, e.Row+1, e.Col+1)
}

// ZeroPivotError is the first column in which the factorization found no pivot.
type ZeroPivotError struct {
	Column int // from 0
}

func (e *ZeroPivotError) Error() string {
	return fmt.Sprintf("the matrix is singular: the pivot in column %d is zero", e.Column+1)
}

// Report describes a solution. With several right-hand sides it gives the worst.
type Report struct {
	// Steps is the number of corrections applied, and Converged whether the stopping rule was met.
	Steps     int
	Converged bool
	// BackwardError is ‖b − A·x‖∞ / (‖A‖∞·‖x‖∞ + ‖b‖∞), from an exact residual.
	BackwardError float64
	// ForwardError estimates the relative error of x by the size of the next correction.
	ForwardError float64
	// PivotGrowth is the largest magnitude in U over the largest in A.
	PivotGrowth float64
	// Condition estimates κ₁ of A with its rows and columns scaled.
	Condition float64
	// Fallback says why a mixed solve turned to float64 factors, and is empty if it did not.
	Fallback string
}

// System is a square matrix with its factors. Solving does not change it.
type System struct {
	a, lu                  matrix
	pivots                 []int
	norm                   *big.Float // ‖A‖∞, which a float64 may not hold
	pivotGrowth, condition float64
}

// Factor factors a copy of a, which the System keeps and the caller must not change.
func Factor(e *engine.Float64, a matrix) (*System, error) {
	s := &System{a: a, lu: dist.Blank[float64](a)}
	rowLargest, largest, err := measureRows(e, a, func(i int) { copy(s.lu.Local.Row(i), a.Local.Row(i)) })
	if err != nil {
		return nil, err
	}
	var zeroPivot int
	if s.pivots, zeroPivot = lu.Factor(e, s.lu); zeroPivot >= 0 {
		return nil, &ZeroPivotError{zeroPivot}
	}
	scaled := scale(e, a, rowLargest, nil)
	s.norm, s.pivotGrowth, s.condition = scaled.unscaledNorm, 1, 1
	if a.Rows.Len > 0 {
		s.pivotGrowth = orInfinity(largestInUpper(e, s.lu, e.Kernels().MaxAbs) / largest)
		inverseNorm, _ := estimateNorm(newInverse(e, s.lu, s.pivots, scaled))
		s.condition = orInfinity(scaled.norm * inverseNorm)
	}
	return s, nil
}

// Solve sets x, which has b's shape, to the solution after at most steps corrections.
func (s *System) Solve(e *engine.Float64, b, x matrix, steps int) (Report, error) {
	own := *s
	own.a, own.lu = onGridOf(b, s.a), onGridOf(b, s.lu)
	r := newRefinement(e, &own, b, x)
	if !isFinite(largestOf(b.Grid.Across, r.bNorms)) {
		return Report{}, firstNotFinite("B", b)
	}
	report, finite := r.run(steps)
	report.PivotGrowth, report.Condition = s.pivotGrowth, s.condition
	switch {
	case s.condition >= singularCondition:
		return report, fmt.Errorf("%w: its scaled condition number is about %.1e", ErrIllConditioned, s.condition)
	case !finite:
		return report, fmt.Errorf("%w: the solution is not finite", ErrNotConverged)
	case !report.Converged && steps >= DefaultSteps:
		return report, fmt.Errorf("%w in %d steps", ErrNotConverged, steps)
	}
	return report, nil
}

// onGridOf returns m on b's grid, which has the same shape. A grid serves one goroutine
// at a time, so concurrent solves each bring their own.
func onGridOf[T kernel.Real](b matrix, m dist.Matrix[T]) dist.Matrix[T] {
	return dist.Over(b.Grid, m.Rows.Len, m.Cols.Len, m.Rows.Block, m.Local)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// orInfinity reads a NaN among the figures as the overflow that caused it.
func orInfinity(x float64) float64 {
	if math.IsNaN(x) {
		return math.Inf(1)
	}
	return x
}
