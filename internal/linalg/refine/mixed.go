package refine

import (
	"math"
	"sync"
	"time"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// batchColumns bounds the right-hand sides that every rank holds whole at once.
const batchColumns = 16

// mixedSystem solves with float32 factors, and makes float64 ones when they are first needed.
type mixedSystem struct {
	a          matrix
	arithmetic arith.Arithmetic // of the float64 factors
	single     *singleFactors   // nil after a setback
	setback    setback

	making sync.Mutex // guards double
	double *System
}

func factorMixed(e *engine.Float64, a matrix) (Solver, error) {
	rowLargest, _, err := measureRows(e, a, nil)
	if err != nil {
		return nil, err
	}
	s := &mixedSystem{a: a, arithmetic: e.Arithmetic()}
	if s.single, s.setback = factorSingle(e, a, rowLargest); s.single == nil {
		_, err = s.doubleFactors(e)
	}
	return s, err
}

func (s *mixedSystem) doubleFactors(e *engine.Float64) (_ *System, err error) {
	for !s.making.TryLock() {
		e.Progress(0) // The wait may be abandoned, like any work.
		time.Sleep(time.Millisecond)
	}
	defer s.making.Unlock()
	if s.double == nil {
		s.double, err = Factor(e.In(s.arithmetic).(*engine.Float64), s.a)
	}
	return s.double, err
}

// Solve implements Solver.
func (s *mixedSystem) Solve(e *engine.Float64, b, x matrix, steps int) (Report, error) {
	if s.single == nil {
		return s.solveDouble(e, b, x, steps, s.setback)
	}
	if !isFinite(largestOf(b.Grid.Across, columnNorms(e, b))) {
		return Report{}, firstNotFinite("B", b)
	}
	own := *s.single
	own.a, own.lu = onGridOf(b, own.a), onGridOf(b, own.lu)
	report, left, why := own.solve(e, b, x, steps)
	if len(left) == 0 {
		return report, nil
	}
	someB := dist.New[float64](b.Grid, b.Rows.Len, len(left), b.Rows.Block)
	for k, j := range left {
		setColumn(someB, k, dist.Column(b, j))
	}
	someX := someB.Like()
	rest, err := s.solveDouble(e, someB, someX, steps, why)
	for k, j := range left {
		setColumn(x, j, dist.Column(someX, k))
	}
	rest.include(report.Steps, report.Converged, report.BackwardError, report.ForwardError)
	return rest, err
}

func (s *mixedSystem) solveDouble(e *engine.Float64, b, x matrix, steps int, why setback) (Report, error) {
	double, err := s.doubleFactors(e)
	if err != nil {
		return Report{}, err
	}
	report, err := double.Solve(e, b, x, steps)
	report.Fallback = why.String()
	return report, err
}

// solve sets the columns of x that float32 factors reach. It returns the others, with their worst setback.
func (f *singleFactors) solve(e *engine.Float64, b, x matrix, steps int) (report Report, left []int, why setback) {
	single := newSingle(e)
	defer single.Close()
	report = Report{Converged: true, PivotGrowth: f.pivotGrowth, Condition: f.condition}
	for batch := range (dist.Axis{Block: batchColumns}).Spans(dist.Span{To: b.Cols.Len}) {
		sides := make([][]float64, batch.Len())
		for k := range sides {
			sides[k] = dist.Column(b, batch.From+k)
		}
		var kept []*iterate
		for k, solution := range f.refine(e, single, sides, steps) {
			if !solution.stopped() && steps >= DefaultSteps {
				solution.setback = slowContraction
			}
			if solution.setback != noSetback {
				left, why = append(left, batch.From+k), max(why, solution.setback)
				continue
			}
			setColumn(x, batch.From+k, solution.head)
			kept = append(kept, solution)
		}
		f.assess(e, single, kept, &report)
	}
	return report, left, why
}

// assess includes in a report the heads of some solutions that have stopped.
func (f *singleFactors) assess(e *engine.Float64, single engine.Engine[float32], solutions []*iterate, report *Report) {
	for _, x := range solutions {
		x.ax = product{}
		x.ax.add(f.a.Cols, x.head)
	}
	residuals := exactResiduals(e, f.a, solutions)
	for k, d := range f.corrections(single, residuals) {
		var next float64
		for j, scaled := range d.scaled {
			next = max(next, math.Abs(f.unscale(d, scaled, j)))
		}
		x := solutions[k]
		size := normInf(x.head)
		report.include(x.steps, x.converged, backwardError(f.unscaledNorm, size, normInf(x.b), normInf(residuals[k])), forwardError(size, next))
	}
}

// include makes the report cover more right-hand sides.
func (r *Report) include(steps int, converged bool, backward, forward float64) {
	r.Steps, r.Converged = max(r.Steps, steps), r.Converged && converged
	r.BackwardError, r.ForwardError = max(r.BackwardError, backward), max(r.ForwardError, forward)
}

// setColumn stores the caller's part of a whole column.
func setColumn(m matrix, j int, whole []float64) {
	for place := 0; m.Cols.Owns(j) && place < m.Local.Rows; place++ {
		m.Local.Set(place, m.Cols.Local(j), whole[m.Rows.Global(place)])
	}
}
