package checkpoint

import (
	"path/filepath"
	"time"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/lu"
)

const (
	// By default, saves come no more often than defaultInterval, nor than workPerSave times the length of the last.
	defaultInterval = 10 * time.Minute
	workPerSave     = 40
	// longestRun is about the most time between two looks at the signals and the clock. Each look costs a look-ahead.
	longestRun = 2 * time.Second
)

// FactorLU is [lu.Factor] for a matrix with contiguous rows, with checkpoints.
func FactorLU[T view.Number](s *Store, e engine.Engine[T], a dist.Matrix[T]) (pivots []int, zeroPivot int) {
	if s == nil {
		return lu.Factor(e, a)
	}
	st := newState(s, LU, e, a)
	st.Pivots = make([]int, st.order())
	st.run(a.Cols, func(columns dist.Span) {
		zeroPivot := lu.FactorColumns(e, a, st.Pivots, columns)
		if st.Failed < 0 {
			st.Failed = zeroPivot
		}
		st.Column = columns.To
	})
	return st.Pivots, st.Failed
}

// FactorCholesky is [cholesky.Factor] for the lower triangle of a matrix with contiguous rows, with checkpoints.
func FactorCholesky[T view.Number](s *Store, e engine.Engine[T], a dist.Matrix[T]) (failed int) {
	if s == nil {
		return cholesky.Factor(e, a, false)
	}
	st := newState(s, Cholesky, e, a)
	st.run(a.Cols, func(columns dist.Span) {
		st.Column, st.Failed = columns.To, cholesky.FactorColumns(e, a, columns)
		if st.Failed >= 0 {
			st.Column = st.order()
		}
	})
	return st.Failed
}

// Algorithm returns LU, or Cholesky's factorization if hermitian, with checkpoints.
func (s *Store) Algorithm(hermitian bool) *linalg.Algorithm {
	return &linalg.Algorithm{
		Hermitian: hermitian,
		Float32:   factorizer[float32](s, hermitian), Float64: factorizer[float64](s, hermitian),
		Complex64: factorizer[complex64](s, hermitian), Complex128: factorizer[complex128](s, hermitian),
	}
}

func factorizer[T view.Number](s *Store, hermitian bool) linalg.Factorizer[T] {
	return func(e engine.Engine[T], a dist.Matrix[T]) (linalg.Factors[T], error) {
		if hermitian {
			return cholesky.FactorsOf(a, FactorCholesky(s, e, a))
		}
		pivots, zeroPivot := FactorLU(s, e, a)
		return lu.FactorsOf(a, pivots, zeroPivot)
	}
}

func newState[T view.Number](s *Store, algorithm string, e engine.Engine[T], a dist.Matrix[T]) *state {
	st := &state{Store: s, data: dataOf[T]{a, e.Team()}}
	kind := Kind{Algorithm: algorithm, Type: st.data.Shape().Type.String(), Arithmetic: e.Arithmetic().String(), Matrix: s.matrix}
	s.timed(func() { kind.Input = st.data.Fingerprint() })
	st.manifest = manifest{Format: format, Version: version, Kind: kind, Rows: a.Rows.Len, Cols: a.Cols.Len, Failed: -1}
	st.folder = filepath.Join(s.Dir, kind.folder())
	return st
}

// run has advance take the columns that are left, a few steps at a time, and saves between them.
func (s *state) run(cols dist.Axis, advance func(columns dist.Span)) {
	defer s.end()
	s.timed(s.begin)
	s.Interrupt.factoring.Add(1)
	steps, count := cols.StepsIn(dist.Span{From: s.Column, To: s.order()}), 1
	interval, lastSave := s.intervalAfter(0), time.Now()
	for !s.isFinished() {
		start := time.Now()
		count = min(count, len(steps))
		advance(dist.Span{From: s.Column, To: steps[count-1].To})
		steps = steps[count:]

		// Clocks and signals differ from rank to rank.
		seen := []int64{s.Interrupt.signal.Load(), int64(time.Since(start)), int64(time.Since(lastSave) - interval)}
		collective.AllReduce(s.all(), seen, dist.Max)
		signal, took, overdue := int(seen[0]), time.Duration(seen[1]), seen[2] >= 0
		count = nextCount(count, took, min(s.intervalAfter(0), longestRun))
		switch {
		case signal != 0 && !s.isFinished():
			s.stop(signal)
		case overdue || s.isFinished():
			interval, lastSave = s.intervalAfter(s.timed(s.saveOrWarn)), time.Now()
		}
	}
	s.Interrupt.factoring.Add(-1)
}

// nextCount returns how many steps should take about the wanted time, if count took so long.
func nextCount(count int, took, wanted time.Duration) int {
	const mostGrowth = 4
	return max(1, int(float64(count)*min(mostGrowth, float64(wanted)/float64(took+1))))
}

// intervalAfter returns the time until the next save, after one of the given length.
func (s *Store) intervalAfter(save time.Duration) time.Duration {
	if s.Interval > 0 {
		return s.Interval
	}
	return max(defaultInterval, workPerSave*save)
}

// saveOrWarn lets a job go on whose disk has filled up.
func (s *state) saveOrWarn() {
	err := s.save()
	if err != nil && s.io.Warn != nil && s.all().Rank() == 0 {
		s.io.Warn("cannot save a checkpoint: " + err.Error())
	}
}

func (s *state) stop(signal int) {
	err := s.save()
	if err != nil {
		refuse("stopped by a signal, and cannot save a checkpoint: %v", err)
	}
	abort.Fail(&Stopped{Signal: signal, Column: s.Column, Order: s.order(), Dir: s.Dir})
}
