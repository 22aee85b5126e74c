// Package solve is the one driver of a solve, for Go, C and the command. It tries factors from the fastest
// to the best, until package certify can say what the solution is. Its functions are collective, like those
// of package dist, and every result, figure and error is the same on all ranks and for any grid.
package solve

import (
	"math"
	"sync"
	"time"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/lu"
)

// System is a square matrix with the factors that it has needed so far. Goroutines
// may solve with it at once, each with its own engine and grid.
type System struct {
	matrix *certify.Matrix // nil for order 0
	strategy
	// rows and cols are those of the caller's part of the matrix, with a column for each part.
	rows, cols int

	making sync.Mutex // guards the rest
	made   map[method]*factors
	proof  *proof
	spare  *storage // of factors that were of no use
}

type proof struct {
	inverseNorm float64
	err         error
}

// A worker is a System in the hands of one goroutine.
type worker struct {
	*certify.Checker
	system *System
	e      *engine.Float64
	grid   dist.Grid
}

// Factor prepares to solve with a, for about so many right-hand sides in all. The System keeps a, which has
// contiguous rows and must not change. A matrix with no zero pivot gives no error, even if it is singular.
func Factor[T certify.Double](e *engine.Float64, a dist.Matrix[T], sides int, o Options) (*System, error) {
	s := &System{strategy: o.strategy(e.Arithmetic(), a.Rows.Len, sides, e.Options().GPU != nil), made: map[method]*factors{}}
	if a.Rows.Len == 0 {
		return s, nil
	}
	s.rows, s.cols = a.Local.Rows, scalar.Width[T]()*a.Local.Cols
	var err error
	s.matrix, err = equilibrate(e, a, o.IsHermitian())
	if err != nil {
		return nil, err
	}
	_, _, err = s.workerOn(e, a.Grid).start(o.Goal)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func equilibrate[T certify.Double](e *engine.Float64, a dist.Matrix[T], hermitian bool) (*certify.Matrix, error) {
	if !hermitian {
		return certify.Equilibrate(e, a)
	}
	m, err := certify.EquilibrateHermitian(e, a)
	if err != nil {
		return nil, err
	}
	typed, release := engine.Like[T](e, e.Arithmetic())
	defer release()
	return m, cholesky.CheckHermitian(typed, a)
}

// Determinant returns that of the factors of A itself, in the arithmetic that the System was made with.
func (s *System) Determinant(e *engine.Float64, g dist.Grid) (linalg.Determinant, error) {
	if s.matrix == nil {
		return linalg.Determinant{Sign: 1}, nil
	}
	f := s.workerOn(e, g).factorsBy(method{arithmetic: s.arithmetic, unscaled: true})
	if f.err != nil {
		return linalg.Determinant{}, f.err
	}
	return f.typed.Determinant(), nil
}

// Once is Factor and then With.
func Once[T certify.Double](e *engine.Float64, a, b, x dist.Matrix[T], o Options) (Report, error) {
	s, err := Factor(e, a, b.Cols.Len, o)
	if err != nil {
		return Report{}, err
	}
	defer s.Close()
	return With(e, s, b, x, o.Goal)
}

// With sets x to the solution, if [HasSolution] holds for its error. b and x may be the same, and have any strides.
// A real System also takes complex ones with contiguous rows, if the steps are not capped.
func With[T certify.Double](e *engine.Float64, s *System, b, x dist.Matrix[T], g Goal) (Report, error) {
	if err := certify.CheckFinite("B", b); err != nil {
		return Report{}, err
	}
	if s.matrix == nil {
		t := newTally()
		t.PivotGrowth, t.Condition = 1, 1
		return t.finish(g, nil)
	}
	r, err := s.workerOn(e, b.Grid).newRun(g)
	if err != nil {
		return Report{}, err
	}
	if scalar.Width[T]() > 1 && !r.IsComplex() {
		r.vectorsPerSide = 2
		solveBatches(r, dist.ByParts(b), dist.ByParts(x))
	} else {
		solveBatches(r, b, x)
	}
	return r.finish(g, r.proofErr)
}

func solveBatches[T certify.Double](r *run, b, x dist.Matrix[T]) {
	width := batchWidth(b.Rows.Len)
	for batch := range dist.Batches(b.Cols.All(), width-width%r.vectorsPerSide) {
		sides := partsOf(b, batch)
		solutions := make([][]T, len(sides))
		for k, parts := range r.solve(sides) {
			solutions[k] = fromParts[T](parts)
		}
		dist.SetColumns(x, batch.From, solutions)
	}
}

// partsOf returns the parts of some whole columns.
func partsOf[T certify.Double](m dist.Matrix[T], cols dist.Span) [][]float64 {
	vectors := make([][]float64, cols.Len())
	for k, column := range dist.Columns(m, cols) {
		vectors[k] = scalar.Reals[float64](column)
	}
	return vectors
}

func (s *System) workerOn(e *engine.Float64, g dist.Grid) *worker {
	return &worker{s.matrix.With(e, g), s, e, g}
}

// start returns the methods for a goal, and the place of the first whose probes pass, or else of the last.
func (w *worker) start(g Goal) (methods []method, first int, err error) {
	methods = w.system.methods(g, w.servesProof())
	for first = range methods {
		f := w.factorsBy(methods[first])
		// A capped solve has its x from the unscaled factors, and needs later ones only for a bound.
		if f.err != nil && ((f.method.unscaled && g.IsCapped()) || (f.method == exactMethod && !g.IsCapped())) {
			return nil, 0, f.err
		}
		if f.bounded() {
			break
		}
	}
	return methods, first, nil
}

func (w *worker) servesProof() bool { return !w.IsComplex() && !w.system.algorithm.Hermitian }

// lock waits in a way that can be abandoned, like any work.
func (w *worker) lock() {
	for !w.system.making.TryLock() {
		w.e.Progress(0)
		time.Sleep(time.Millisecond)
	}
}

// factorsBy returns a method's factors, which it makes and probes when they are first needed.
func (w *worker) factorsBy(m method) *factors {
	w.lock()
	defer w.system.making.Unlock()
	if f := w.system.made[m]; f != nil {
		return f
	}
	f := &factors{method: m, storage: w.takeStorage()}
	switch {
	case m.single && w.IsComplex():
		factorAs[complex64](w, f)
	case m.single:
		factorAs[float32](w, f)
	case w.IsComplex():
		factorAs[complex128](w, f)
	default:
		factorAs[float64](w, f)
	}
	if f.err == nil {
		w.probe(f)
	}
	if m.proving && f.bounded() {
		w.proveOrdered(f)
	}
	if !f.bounded() && !m.unscaled && m != exactMethod {
		w.system.spare, f.storage, f.typed = f.storage, nil, nil
	}
	w.system.made[m] = f
	return f
}

// probe tries the fast ways first, which nearly always do.
func (w *worker) probe(f *factors) {
	effort := f.method.effort()
	f.inverse = w.Probe(w.scaledSolver(f, arith.Ordered), min(effort, certify.Patient))
	if !f.bounded() && effort == certify.Utmost {
		f.inverse = w.Probe(w.scaledSolver(f, arith.Exact), effort)
	}
}

// scaledSolver solves with Â.
func (w *worker) scaledSolver(f *factors, arithmetic arith.Arithmetic) certify.Solver {
	solve := f.typed.Solver(w.e, arithmetic, w.grid)
	if f.method.unscaled {
		return w.Scaled(solve)
	}
	return solve
}

// proveOrdered keeps the proof that f gives. With none, it takes away the probes' bound, so that the solve goes on to exact factors.
func (w *worker) proveOrdered(f *factors) {
	inverseNorm, err := w.ProveOrdered(f.realLU(), f.inverse.Estimate)
	if err != nil {
		f.inverse.Bound = math.Inf(1)
		return
	}
	f.proof = &proof{inverseNorm: inverseNorm}
}

// prove returns the proof's bound on Â⁻¹ for a solve that starts with first. It seeks one when it is first needed.
func (w *worker) prove(first *factors) *proof {
	if first.proof != nil {
		return first.proof
	}
	var exact *lu.Factors[float64]
	if w.servesProof() {
		f := w.factorsBy(exactMethod)
		if f.err != nil {
			return &proof{err: f.err}
		}
		exact = f.realLU()
	}
	w.lock()
	defer w.system.making.Unlock()
	if w.system.proof == nil {
		if exact == nil {
			w.reserveForProof()
		}
		inverseNorm, err := w.Prove(exact)
		w.system.proof = &proof{inverseNorm, err}
	}
	return w.system.proof
}
