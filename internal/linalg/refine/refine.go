package refine

import (
	"math"
	"math/big"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/lu"
)

// smallStep is the relative size of a correction that moves only the last bit of the largest entry.
const smallStep = 0x1p-52

// refinement corrects each right-hand side until it stops, whatever the others do.
type refinement struct {
	*System
	e       *engine.Float64
	b, x, d matrix
	// These have an entry for each local column.
	bNorms, xNorms, residualNorms, dNorms []float64
	progress                              []progress
}

type progress struct {
	smallSteps         int // in succession
	stopped, converged bool
}

func newRefinement(e *engine.Float64, s *System, b, x matrix) *refinement {
	return &refinement{System: s, e: e, b: b, x: x, d: b.Like(), bNorms: columnNorms(e, b), progress: make([]progress, b.Local.Cols)}
}

// run solves and refines. It also reports whether all of x is finite.
func (r *refinement) run(steps int) (report Report, finite bool) {
	r.e.Copy(r.x.Local, r.b.Local)
	lu.Solve(r.e, r.lu, r.pivots, r.x)
	r.xNorms = columnNorms(r.e, r.x)
	r.findCorrection()
	for report.Steps < steps && r.anyColumn(func(j int) bool { return !r.progress[j].stopped }) {
		report.Steps++
		if changed := r.correct(); r.anyColumn(func(j int) bool { return changed[j] != 0 }) {
			r.findCorrection()
		}
	}
	backward, forward := make([]float64, len(r.progress)), make([]float64, len(r.progress))
	for j := range r.progress {
		backward[j] = backwardError(r.norm, r.xNorms[j], r.bNorms[j], r.residualNorms[j])
		forward[j] = forwardError(r.xNorms[j], r.dNorms[j])
	}
	report.BackwardError, report.ForwardError = largestOf(r.b.Grid.Across, backward), largestOf(r.b.Grid.Across, forward)
	report.Converged = !r.anyColumn(func(j int) bool { return !r.progress[j].converged })
	return report, isFinite(largestOf(r.b.Grid.Across, r.xNorms))
}

// anyColumn reports whether the test holds for a local column on any rank.
func (r *refinement) anyColumn(test func(j int) bool) bool {
	found := []int{0}
	for j := range r.progress {
		if test(j) {
			found[0] = 1
		}
	}
	collective.AllReduce(r.b.Grid.Across, found, dist.Max)
	return found[0] != 0
}

// findCorrection solves for the exact residual of x.
func (r *refinement) findCorrection() {
	r.e.Copy(r.d.Local, r.b.Local)
	dist.Multiply(r.e.In(arith.Exact), -1, r.a, r.x, 1, r.d)
	r.residualNorms = columnNorms(r.e, r.d)
	lu.Solve(r.e, r.lu, r.pivots, r.d)
	r.dNorms = columnNorms(r.e, r.d)
}

// correct adds d to the columns that have not stopped, and marks those that it changed.
func (r *refinement) correct() (changed []float64) {
	changed = byColumns(r.e, r.x, 0, dist.Max, func(_, i int, changed []float64) {
		x := r.x.Local.Row(i)
		for j, d := range r.d.Local.Row(i) {
			if r.progress[j].stopped {
				continue
			}
			old := x[j]
			if x[j] = kernel.Canonical(old + d); x[j] != old {
				changed[j] = 1
			}
		}
	})
	r.xNorms = columnNorms(r.e, r.x)
	for j, p := range r.progress {
		if p.stopped {
			continue
		}
		if p.smallSteps++; r.dNorms[j] > smallStep*r.xNorms[j] {
			p.smallSteps = 0
		}
		p.converged = isFinite(r.xNorms[j]) && (changed[j] == 0 || p.smallSteps == 2)
		p.stopped = p.converged || !isFinite(r.xNorms[j])
		r.progress[j] = p
	}
	return changed
}

// backwardError takes the ∞-norms of A, x, b and the residual.
func backwardError(a *big.Float, x, b, residual float64) float64 {
	switch {
	case !isFinite(x) || !isFinite(residual):
		return math.Inf(1)
	case residual == 0:
		return 0
	}
	size := big.NewFloat(x)
	size.Add(size.Mul(size, a), big.NewFloat(b))
	ratio, _ := size.Quo(big.NewFloat(residual), size).Float64()
	return ratio
}

// forwardError takes the ∞-norms of x and its next correction.
func forwardError(x, correction float64) float64 {
	if correction == 0 {
		return 0
	}
	return orInfinity(correction / x)
}
