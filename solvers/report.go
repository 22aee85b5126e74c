package solvers

import (
	"errors"
	"fmt"

	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/solvers/internal/call"
)

// Report describes a solution. With several right-hand sides it gives the worst.
type Report struct {
	// Steps is the number of corrections applied. Converged holds if x is Rounded, or
	// if a solve with a [Refine] below 30 met its stopping rule.
	Steps     int
	Converged bool
	// BackwardError is ‖b − A·x‖∞ / (‖A‖∞·‖x‖∞ + ‖b‖∞), from an exact residual.
	BackwardError float64
	// ForwardError bounds ‖x − A⁻¹·b‖∞ / ‖A⁻¹·b‖∞. With [NoCertificate] it is +Inf.
	ForwardError float64
	// PivotGrowth is the largest magnitude in U over the largest in the matrix that was factored.
	PivotGrowth float64
	// Condition estimates the condition number of A with its rows, then its columns, scaled by powers of two.
	Condition float64
	// Fallback says why the first factors gave way to better ones, and is empty if they did not.
	Fallback string
	// Certificate is what ForwardError and Rounded rest on.
	Certificate Certificate
	// Rounded holds if x is the true solution, rounded once.
	Rounded bool
	// AssumedTies counts the components that lie within 2^-1200 of a tie between two floats, and were taken to lie on it.
	AssumedTies int
}

// Certificate is the kind of evidence for a solution.
type Certificate int

const (
	// NoCertificate comes with [ErrIllConditioned] or [ErrNotConverged].
	NoCertificate = Certificate(solve.None)
	// Probes bound A⁻¹ by random right-hand sides, and mislead with a chance below 2^-120.
	Probes = Certificate(solve.Probes)
	// Proof has no element of chance. [Prove] asks for it.
	Proof = Certificate(solve.Proof)
)

func (c Certificate) String() string { return solve.Certificate(c).String() }

func reportOf(r solve.Report) Report {
	return Report{
		Steps: r.Steps, Converged: r.Converged, BackwardError: r.BackwardError, ForwardError: r.ForwardError,
		PivotGrowth: r.PivotGrowth, Condition: r.Condition, Fallback: r.Fallback,
		Certificate: Certificate(r.Certificate), Rounded: r.Rounded, AssumedTies: r.Ties,
	}
}

var (
	// ErrShape matches errors about sizes that are empty or do not fit together.
	ErrShape = call.ErrShape
	// ErrNotFinite matches errors about a NaN or an infinity in a system to solve.
	ErrNotFinite = errors.New("not finite")
	// ErrNotSymmetric matches errors about a matrix for Cholesky's method that is not symmetric, or not Hermitian. They name the entry.
	ErrNotSymmetric = cholesky.ErrNotHermitian
	// ErrNotConverged matches errors that come with an x of which nothing is known, though the matrix is not singular.
	ErrNotConverged = solve.ErrNotConverged
	// ErrIllConditioned matches errors that come with an x of which nothing is known, since the matrix may be singular.
	ErrIllConditioned = solve.ErrIllConditioned
	// ErrNotProved matches errors that come with an x that has [Probes] where [Prove] asked for more.
	ErrNotProved = solve.ErrNotProved
)

// SingularError reports a zero pivot. No solution comes with it.
type SingularError struct {
	// Column counts from 0, though the message counts from 1.
	Column int
}

func (e *SingularError) Error() string { return (&linalg.ZeroPivotError{Column: e.Column}).Error() }

// NotPositiveDefiniteError reports a pivot of Cholesky's method that is not positive.
type NotPositiveDefiniteError struct {
	// Column counts from 0, though the message counts from 1.
	Column int
}

func (e *NotPositiveDefiniteError) Error() string {
	return (&cholesky.NotPositiveError{Column: e.Column}).Error()
}

// exported replaces the solver's own error types.
func exported(err error) error {
	if pivot, ok := errors.AsType[*linalg.ZeroPivotError](err); ok {
		return &SingularError{Column: pivot.Column}
	}
	if pivot, ok := errors.AsType[*cholesky.NotPositiveError](err); ok {
		return &NotPositiveDefiniteError{Column: pivot.Column}
	}
	if entry, ok := errors.AsType[*certify.NotFiniteError](err); ok {
		return fmt.Errorf("%w: %s", ErrNotFinite, entry.Error())
	}
	return err
}
