package scalapack

import (
	"fmt"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// A Call is where and how a routine runs.
type Call struct {
	Options *engine.Options
	Grid    dist.Grid
	// Checked says that the ranks have found their arguments good and alike, by other means.
	Checked bool
	// Among returns a group of some ranks of the grid, and needs no other rank. Only level 1 uses it.
	Among func(ranks []int) *collective.Group
}

// check fails on all ranks unless they make the same call, with good operands.
func (c Call) check(routine string, facts []string, operands ...operand) {
	if !c.Checked {
		check(c.Grid, append([]string{routine, fmt.Sprint("arithmetic ", c.Options.Arithmetic)}, facts...), operands...)
	}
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
	// Dot, Nrm2 and Asum take vectors without a [Fault]. Only the ranks in their scope take part, and others get 0.
	Dot(c Call, n int, x, y Vector, conjugate bool) complex128
	Nrm2(c Call, n int, x Vector) float64
	Asum(c Call, n int, x Vector) float64
	// Gemm sets the m×n matrix result to alpha·a·b + beta·result.
	Gemm(c Call, transA, transB Transpose, m, n, k int, alpha complex128, a, b Array, beta complex128, result Array)
	// Syrk sets a triangle of the n×n matrix result to alpha·a·aᵀ + beta·result, with k terms in each sum.
	Syrk(c Call, form dist.RankUpdate, n, k int, alpha complex128, a Array, beta complex128, result Array)
	// Trsm overwrites the m×n matrix b with the solution for alpha·b.
	Trsm(c Call, t Triangle, m, n int, alpha complex128, a, b Array)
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

// kind names a transpose for the ranks to agree on. A real matrix has only two kinds.
func (routines[T]) kind(t Transpose) string {
	if !scalar.IsComplex[T]() {
		t = min(t, Transposed)
	}
	return "NTC"[t : t+1]
}
