package suite

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/cholesky"
)

// tolerance is far above a peer's relative error on these problems, and far
// below that of a skipped step.
func (o operation) tolerance() float64 {
	if o.single {
		return 1e-3
	}
	return 1e-5
}

// entrant is a trial with the name and layout under which it is reported.
type entrant struct {
	trial
	routine string
	layout  layout
}

// measure emits the result of each case as soon as it is known.
func (s *session) measure(emit func(result)) {
	for _, threads := range s.Threads {
		for _, p := range s.problems {
			rivals := s.peerEntrants(p, threads)
			for _, v := range p.variants {
				emit(s.measureCase(p, v, threads, rivals))
			}
		}
	}
}

// peerEntrants returns nil if there is no peer.
func (s *session) peerEntrants(p problem, threads int) []entrant {
	if s.blas == nil {
		return nil
	}
	if p.rivals != nil {
		return p.rivals(s, p.size, threads)
	}
	s.blas.SetThreads(threads)
	if s.scalapack == nil {
		l := layout{grid: s.idemGrid, block: p.size, columnMajor: true}
		return []entrant{{p.prepare(blasSide{s.blas}, l, p.size), p.peerRoutine, l}}
	}
	rival := scalapackSide{blasSide{s.blas}, s.scalapack}
	l := s.fastestLayout(rival, p)
	return []entrant{{p.prepare(rival, l, p.size), "p" + p.peerRoutine, l}}
}

func (s *session) measureCase(p problem, v variant, threads int, rivals []entrant) result {
	side := max(s.idemGrid.Down.Size(), s.idemGrid.Across.Size())
	l := layout{grid: s.idemGrid, block: cmp.Or(s.Block, dist.DefaultBlock(p.size, side))}
	idem := idemSide{engine.Options{Arithmetic: v.arithmetic, Method: v.method, Threads: threads, Kernels: s.kernels, Selector: s.selector}, v.solving()}
	if s.Block == 0 && p.peerRoutine == linearSolve.peerRoutine {
		e := idem.engine()
		l.block = idem.solving.Block(e, l.grid, p.size, 1)
		e.Close()
	}
	if s.Block == 0 && (p.peerRoutine == choleskyFactor.peerRoutine || p.peerRoutine == definiteSolve.peerRoutine) {
		l.block = cholesky.DefaultBlock(p.size, side)
	}
	own := entrant{trial: p.prepare(idem, l, p.size), layout: l}

	r := result{Case: p.caseName(v), Size: p.size, Threads: threads}
	flops := p.flops(float64(p.size))
	trials := []trial{own.trial}
	for _, rival := range rivals {
		trials = append(trials, rival.trial)
	}
	seconds := s.timeInTurn(trials...)
	r.Idem = newTiming(own, seconds[0], flops)
	for i, rival := range rivals {
		if gap := relativeGap(p.outcome(own.trial), p.outcome(rival.trial)); !(gap <= p.tolerance()) {
			abort.Fail(fmt.Errorf("%s and %s disagree: their relative difference is %.1e", r.Case, rival.routine, gap))
		}
		if t := newTiming(rival, seconds[1+i], flops); r.Peer == nil || t.Seconds < r.Peer.Seconds {
			r.Peer, r.Ratio = &t, new(pairedRatios(seconds[0], seconds[1+i]))
		}
	}
	return r
}

// outcome returns what the sides must agree on.
func (o operation) outcome(t trial) []float64 {
	switch {
	case t.numbers != nil:
		return t.numbers()
	case o.summary != nil:
		return o.summary(t.result)
	}
	return sketch(t.result)
}

// timeInTurn returns each trial's times, after a round to warm up. The trials
// take turns at going first, so that a drift in the machine's speed favors none.
func (s *session) timeInTurn(trials ...trial) [][]float64 {
	seconds := make([][]float64, len(trials))
	for round := range 1 + s.Repeat {
		for turn := range trials {
			i := (round + turn) % len(trials)
			if elapsed := s.timeOnce(trials[i]); round > 0 {
				seconds[i] = append(seconds[i], elapsed)
			}
		}
	}
	return seconds
}

// timeOnce returns the seconds that the slowest rank takes, from a common start.
func (s *session) timeOnce(t trial) float64 {
	t.reset()
	runtime.GC()
	peer.AwaitIdle()
	seconds := []float64{0}
	collective.AllReduce(s.ranks, seconds, dist.Max) // as a barrier
	start := time.Now()
	t.run()
	seconds[0] = max(time.Since(start), time.Nanosecond).Seconds()
	collective.AllReduce(s.ranks, seconds, dist.Max)
	return seconds[0]
}

// relativeGap returns ‖x − y‖∞ / ‖y‖∞, which is 0 if both are zero and NaN if either has a NaN.
func relativeGap(x, y []float64) float64 {
	var gap, norm float64
	for i := range y {
		gap, norm = max(gap, math.Abs(x[i]-y[i])), max(norm, math.Abs(y[i]))
	}
	return gap / max(norm, math.SmallestNonzeroFloat64)
}
