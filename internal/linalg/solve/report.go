package solve

import (
	"errors"
	"fmt"
	"math"
)

// These errors come with a solution and its report.
var (
	// ErrIllConditioned means that nothing is known of x, since no factors gave a bound on A⁻¹.
	ErrIllConditioned = errors.New("the matrix is singular to working precision")
	// ErrNotConverged means that A⁻¹ has a bound, and yet nothing is known of x.
	ErrNotConverged = errors.New("refinement did not converge")
	// ErrNotProved means that a proof was asked for, and x has only the probes' certificate.
	ErrNotProved = errors.New("the solution could not be proved")
)

// HasSolution reports whether a solve that returned err has set x.
func HasSolution(err error) bool {
	return err == nil || errors.Is(err, ErrNotConverged) || errors.Is(err, ErrIllConditioned) || errors.Is(err, ErrNotProved)
}

// Certificate says on what the knowledge of x rests.
type Certificate int

const (
	// None means that nothing is known.
	None Certificate = iota
	// Probes is wrong with a chance below 2^-120.
	Probes
	// Proof has no element of chance.
	Proof
)

func (c Certificate) String() string { return [...]string{"none", "probes", "proof"}[c] }

// Report describes a solution. With several right-hand sides it gives the worst.
type Report struct {
	// Steps is the number of corrections applied. Converged holds if x is Rounded, or if a capped solve met its stopping rule.
	Steps     int
	Converged bool
	// BackwardError is ‖b − A·x‖∞ / (‖A‖∞·‖x‖∞ + ‖b‖∞), from an exact residual.
	BackwardError float64
	// ForwardError bounds ‖x − A⁻¹·b‖∞ / ‖A⁻¹·b‖∞. With no certificate it is +∞.
	ForwardError float64
	// PivotGrowth is the largest magnitude in U over the largest in the matrix that was factored.
	PivotGrowth float64
	// Condition estimates the condition number of A with its rows and columns scaled.
	Condition float64
	// Fallback says why the first factors gave way to better ones, and is empty if they did not.
	Fallback string

	Certificate Certificate
	// Rounded holds if x is the true solution rounded once.
	Rounded bool
	// Ties counts the parts of x that lie within 2^-1200 of a tie, and were taken to lie on it.
	Ties int
	// Factors names the last factors that x came from, as in "single ordered".
	Factors string
}

// A tally gathers the outcomes of the right-hand sides.
type tally struct {
	Report
	// latest is the place, among the methods, of the factors that the Report describes.
	latest             int
	unbounded, unknown bool
	notFinite          bool
}

func newTally() *tally { return &tally{Report: Report{Converged: true}, latest: -1} }

// use notes that some of x comes from the factors at a place among the methods.
func (t *tally) use(place int, f *factors, first *factors) {
	if place <= t.latest {
		return
	}
	t.latest, t.Factors = place, f.method.String()
	t.PivotGrowth, t.Condition = orInfinity(f.growth), f.norm*f.inverse.Estimate
	if place > 0 {
		t.Fallback = fmt.Sprintf("with %v factors, %s", first.method, first.shortcoming())
	}
}

// finish returns the report and the verdict. proofErr says why there is no proof, if one was asked for.
func (t *tally) finish(g Goal, proofErr error) (Report, error) {
	var err error
	switch {
	case t.unbounded:
		err = fmt.Errorf("%w, or its pivots grow too much: no factors gave a bound on its inverse", ErrIllConditioned)
	case t.notFinite:
		err = fmt.Errorf("%w: the solution is not finite", ErrNotConverged)
	case t.unknown && g.IsCapped():
		err = fmt.Errorf("%w: after %d steps, the error may be as large as the solution", ErrNotConverged, t.Steps)
	case t.unknown:
		err = fmt.Errorf("%w: the residuals stopped shrinking before they fixed every bit", ErrNotConverged)
	}
	if err != nil {
		t.ForwardError = math.Inf(1)
		return t.Report, err
	}
	t.Certificate, t.Rounded = Probes, !g.IsCapped()
	switch {
	case !g.Prove:
	case proofErr != nil:
		err = fmt.Errorf("%w: %w", ErrNotProved, proofErr)
	case t.Ties > 0:
		err = fmt.Errorf("%w: a component lies within 2^-1200 of a tie between two floats", ErrNotProved)
	default:
		t.Certificate = Proof
	}
	return t.Report, err
}

// orInfinity reads a NaN among the figures as the overflow that caused it.
func orInfinity(x float64) float64 {
	if math.IsNaN(x) {
		return math.Inf(1)
	}
	return x
}
