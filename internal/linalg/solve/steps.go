package solve

import (
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/certify"
)

// smallStep is the relative size of a correction that moves only the last bit of the largest part.
const smallStep = 0x1p-52

// takeSteps is a capped solve, whose bits are those of its steps. Their error is bounded afterwards.
func (r *run) takeSteps(b [][]float64) [][]float64 {
	solve := r.unscaledSolver(r.factorsAt(r.source()))
	x := certify.CloneAll(b)
	solve(x)
	steps, smallSteps, converged := make([]int, len(b)), make([]int, len(b)), make([]bool, len(b))
	active := make([]int, len(b))
	for k := range active {
		active[k] = k
	}
	residuals := r.Residuals(b, x)
	for step := 0; step < r.goal.Steps && len(active) > 0; step++ {
		corrections := certify.CloneAll(certify.Pick(residuals, active))
		solve(corrections)
		var changed []int
		for place, k := range active {
			steps[k]++
			smallSteps[k]++
			moved := addTo(x[k], corrections[place])
			if moved {
				changed = append(changed, k)
			}
			if certify.NormInf(corrections[place]) > smallStep*certify.NormInf(x[k]) {
				smallSteps[k] = 0
			}
			converged[k] = isFinite(x[k]) && (!moved || smallSteps[k] == 2)
		}
		for place, residual := range r.Residuals(certify.Pick(b, changed), certify.Pick(x, changed)) {
			residuals[changed[place]] = residual
		}
		active = slices.DeleteFunc(active, func(k int) bool { return converged[k] || !isFinite(x[k]) })
	}
	for k, bound := range r.errorBounds(b, x) {
		r.noteSteps(steps[k], converged[k])
		r.noteResidual(b[k], x[k], residuals[k])
		r.ForwardError = max(r.ForwardError, bound)
	}
	r.unknown = r.ForwardError >= 1
	return x
}

// unscaledSolver solves with A. With double factors it does so in the engine's arithmetic, whatever theirs.
func (r *run) unscaledSolver(f *factors) certify.Solver {
	if f.method.single {
		return r.Unscaled(f.typed.Solver(r.e, arith.Ordered, r.grid))
	}
	return f.typed.Solver(r.e, r.e.Arithmetic(), r.grid)
}

// addTo reports whether it changed x.
func addTo(x, d []float64) (moved bool) {
	for i, old := range x {
		x[i] = kernel.Canonical(old + d[i])
		moved = moved || x[i] != old
	}
	return moved
}
