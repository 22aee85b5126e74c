package batch

import (
	"errors"
	"fmt"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/solvers/gpu"
)

// An Option changes how one call works.
type Option interface{ applyTo(settings) settings }

// Arithmetic is the Option that chooses the formula for each entry.
type Arithmetic int

const (
	// Exact rounds each sum of products once. It is the default.
	Exact = Arithmetic(arith.Exact)
	// Ordered is a chain of fused multiply-adds in a fixed order. Gemv, Dot and Axpy stay exact.
	Ordered = Arithmetic(arith.Ordered)
)

// Threads is the Option that sets the most threads to use, from 1 to 4096. The
// default is IDEM_NUM_THREADS, or else GOMAXPROCS.
type Threads int

// OnError is the Option that replaces the error handler, which by default does nothing. It hears
// of each bad group in turn, on the calling goroutine and before any member runs. So it can
// stop the batch, by a panic or by ending the context.
type OnError func(*ArgumentError)

// On returns the Option that gives a GPU the members of a float64 Gemm. Nil stands for the CPU.
func On(device *gpu.Card) Option { return onGPU{device} }

type onGPU struct{ device *gpu.Card }

func (o onGPU) applyTo(s settings) settings {
	s.device = o.device
	return s
}

func (a Arithmetic) applyTo(s settings) settings {
	s.arithmetic = a
	return s
}

func (n Threads) applyTo(s settings) settings {
	s.threads, s.hasThreads = int(n), true
	return s
}

func (f OnError) applyTo(s settings) settings {
	s.handle = f
	return s
}

// settings go by value, so that a call allocates nothing.
type settings struct {
	arithmetic Arithmetic
	threads    int
	hasThreads bool
	handle     OnError
	device     *gpu.Card
}

func settingsOf(options []Option) (s settings, err error) {
	for _, option := range options {
		if option == nil {
			return s, errors.New("batch: an option is nil")
		}
		s = option.applyTo(s)
	}
	if s.arithmetic != Exact && s.arithmetic != Ordered {
		return s, fmt.Errorf("batch: unknown arithmetic %d", s.arithmetic)
	}
	return s, nil
}
