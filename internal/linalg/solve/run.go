package solve

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/linalg/certify"
)

// A run is one solve, for any number of right-hand sides. Each gets the x that it would get alone.
type run struct {
	*worker
	*tally
	goal    Goal
	methods []method
	first   int // the place of the first method whose probes passed, or else of the last
	// proved bounds Â⁻¹ by a proof, or is 0.
	proved   float64
	proofErr error
	// vectorsPerSide is 2 where a real matrix takes the parts of complex right-hand sides one by one, and else 1.
	vectorsPerSide int
}

func (w *worker) newRun(g Goal) (*run, error) {
	methods, first, err := w.start(g)
	if err != nil {
		return nil, err
	}
	r := &run{worker: w, tally: newTally(), goal: g, methods: methods, first: first, vectorsPerSide: 1}
	r.unbounded = !w.factorsBy(methods[first]).bounded()
	if g.Prove && !r.unbounded {
		p := w.prove(w.factorsBy(methods[first]))
		r.proved, r.proofErr = p.inverseNorm, p.err
	}
	r.factorsAt(r.source())
	return r, nil
}

// source returns the place of the factors that x first comes from.
func (r *run) source() int {
	if r.goal.IsCapped() {
		return min(r.first, len(r.methods)-2)
	}
	return r.first
}

// factorsAt returns factors that x is to come from.
func (r *run) factorsAt(place int) *factors {
	f := r.factorsBy(r.methods[place])
	r.use(place, f, r.factorsBy(r.methods[0]))
	return f
}

func (r *run) inverseNorm(f *factors) float64 {
	if r.proved > 0 {
		return r.proved
	}
	return f.inverse.Bound
}

// solve returns the solutions for a batch of right-hand sides.
func (r *run) solve(b [][]float64) [][]float64 {
	if r.goal.IsCapped() {
		return r.takeSteps(b)
	}
	solutions := r.round(b)
	x := make([][]float64, len(b))
	for k, s := range solutions {
		x[k] = s.X
		r.noteSteps(s.Steps, s.Rounded)
		r.Ties += s.Ties
		r.unknown = r.unknown || !s.Rounded
	}
	residuals := r.NearResiduals(b, x)
	for from := 0; from < len(b); from += r.vectorsPerSide {
		to := from + r.vectorsPerSide
		r.noteRounded(b[from:to], x[from:to], residuals[from:to])
	}
	return x
}

// noteRounded includes the errors of one right-hand side, by its vectors.
func (r *run) noteRounded(b, x, residuals [][]float64) {
	wholeX, residual := slices.Concat(x...), slices.Concat(residuals...)
	r.noteResidual(slices.Concat(b...), wholeX, residual)
	// x may be exact. A residual can also round to zero.
	bound := r.goal.format().RoundingError(wholeX)
	for k := range b {
		if bound > r.ForwardError && (!isZero(residual) || !r.Satisfies(b[k], x[k])) {
			r.ForwardError = bound
		}
	}
}

// round goes on to better factors for the right-hand sides that the first cannot finish.
func (r *run) round(b [][]float64) []certify.Solution {
	solutions, left := make([]certify.Solution, len(b)), make([]int, len(b))
	for k := range left {
		left[k] = k
	}
	for place := r.first; place < len(r.methods) && len(left) > 0; place++ {
		if place > r.first && !r.factorsBy(r.methods[place]).bounded() {
			continue
		}
		f := r.factorsAt(place)
		for k, s := range r.Round(r.scaledSolver(f, f.method.arithmetic), f.method.effort(), r.inverseNorm(f), r.goal.format(), certify.Pick(b, left)) {
			solutions[left[k]] = s
		}
		left = slices.DeleteFunc(left, func(k int) bool { return solutions[k].Rounded })
	}
	return solutions
}

func (r *run) errorBounds(b, x [][]float64) []float64 {
	if r.unbounded {
		return slices.Repeat([]float64{math.Inf(1)}, len(b))
	}
	f := r.factorsBy(r.methods[r.first])
	return r.ErrorBounds(r.scaledSolver(f, f.method.arithmetic), r.inverseNorm(f), b, x)
}

func (r *run) noteSteps(steps int, converged bool) {
	r.Steps, r.Converged = max(r.Steps, steps), r.Converged && converged
}

func (r *run) noteResidual(b, x, residual []float64) {
	report := &r.Report
	report.BackwardError = max(report.BackwardError, r.Checker.BackwardError(b, x, residual))
	r.notFinite = r.notFinite || !isFinite(x)
}

func isZero(x []float64) bool { return certify.NormInf(x) == 0 }

func isFinite(x []float64) bool { return certify.NormInf(x) <= math.MaxFloat64 }
