package refine

import (
	"fmt"

	"github.com/idem/idem/internal/engine"
)

// Precision names the type of a solve's factors.
type Precision int

const (
	// Double factors in float64.
	Double Precision = iota
	// Mixed factors in float32, and falls back to Double where the data demand it.
	Mixed
)

func (p Precision) String() string { return [...]string{"double", "mixed"}[p] }

// ParsePrecision is the inverse of String.
func ParsePrecision(name string) (Precision, error) {
	for _, p := range []Precision{Double, Mixed} {
		if name == p.String() {
			return p, nil
		}
	}
	return 0, fmt.Errorf("unknown precision %.40q: use double or mixed", name)
}

// Solver is a factored matrix. Goroutines may solve with it at once, each with its own engine and grid.
type Solver interface {
	// Solve sets x, which has b's shape, to the solution after at most steps corrections.
	Solve(e *engine.Float64, b, x matrix, steps int) (Report, error)
}

// Factor is the function Factor, in the given precision.
func (p Precision) Factor(e *engine.Float64, a matrix) (Solver, error) {
	if p == Mixed && a.Rows.Len > 0 {
		return factorMixed(e, a)
	}
	return Factor(e, a)
}
