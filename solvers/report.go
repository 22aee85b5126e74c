package solvers

import (
	"errors"
	"fmt"

	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/solvers/internal/call"
)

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
	// Condition estimates κ₁ of A with its rows, then its columns, scaled by powers of two.
	Condition float64
	// Fallback says why a [Mixed] solve turned to float64 factors, and is empty if it did not.
	Fallback string
}

var (
	// ErrShape matches errors about sizes that are empty or do not fit together.
	ErrShape = call.ErrShape
	// ErrNotFinite matches errors about a NaN or an infinity in a system to solve.
	ErrNotFinite = errors.New("not finite")
	// ErrNotConverged matches errors that come with a solution on which refinement did not settle.
	ErrNotConverged = refine.ErrNotConverged
	// ErrIllConditioned matches errors that come with a solution whose Report has a Condition of 2^53 or more.
	ErrIllConditioned = refine.ErrIllConditioned
)

// SingularError reports a zero pivot. No solution comes with it.
type SingularError struct {
	// Column counts from 0, though the message counts from 1.
	Column int
}

func (e *SingularError) Error() string { return (&refine.ZeroPivotError{Column: e.Column}).Error() }

// exported replaces the solver's own error types.
func exported(err error) error {
	if pivot, ok := errors.AsType[*refine.ZeroPivotError](err); ok {
		return &SingularError{Column: pivot.Column}
	}
	if entry, ok := errors.AsType[*refine.NotFiniteError](err); ok {
		return fmt.Errorf("%w: %s", ErrNotFinite, entry.Error())
	}
	return err
}

// hasSolution reports whether a solve that returned err has set x.
func hasSolution(err error) bool {
	return err == nil || errors.Is(err, ErrNotConverged) || errors.Is(err, ErrIllConditioned)
}
