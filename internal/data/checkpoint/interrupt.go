package checkpoint

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/idem/idem/internal/collective/agree"
)

// An Interrupt carries a signal to the ranks of one process.
type Interrupt struct{ signal, factoring atomic.Int64 }

// Request asks the factorization under way, or else the next, to save its state and fail with a [*Stopped].
func (i *Interrupt) Request(signal int) { i.signal.Store(int64(signal)) }

// Await returns when no factorization is under way. One that has stopped counts for ever, since its failure ends the process.
func (i *Interrupt) Await() {
	for i.factoring.Load() > 0 {
		time.Sleep(10 * time.Millisecond)
	}
}

// Stopped is the failure of a factorization that has saved its state on a signal. All ranks have the same.
type Stopped struct {
	Signal        int
	Column, Order int
	Dir           string
}

func (s *Stopped) Error() string { return s.Unwrap().Error() }

// Unwrap marks the failure as one that the ranks agree on.
func (s *Stopped) Unwrap() error {
	return agree.Error(fmt.Sprintf("stopped by a signal, with %d of %d columns saved in %s; the same command goes on from there", s.Column, s.Order, s.Dir))
}
