package solvers

import (
	"context"
	"errors"
	"fmt"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/solvers/gpu"
	"github.com/idem/idem/solvers/internal/call"
)

// An Option changes how one call works.
type Option interface{ apply(*settings) }

// Arithmetic is the Option that chooses the formula for each entry.
type Arithmetic int

const (
	// Exact rounds each sum of products once. It is the default.
	Exact = Arithmetic(arith.Exact)
	// Ordered is a chain of fused multiply-adds in a fixed order, with the speed and
	// accuracy of an ordinary BLAS. Residuals, sums, dot products and norms stay exact.
	Ordered = Arithmetic(arith.Ordered)
)

// Precision is the Option that chooses the type of the factors. It counts only where a matrix is factored.
type Precision int

const (
	// Double factors in float64. It is the default.
	Double = Precision(refine.Double)
	// Mixed factors in float32, which is faster, and refines to the full accuracy of
	// float64. Where the data do not allow that it falls back to Double, and the Report says why.
	Mixed = Precision(refine.Mixed)
)

// Threads is the Option that sets the number of threads, from 1 to 4096. The
// default is IDEM_NUM_THREADS, or else GOMAXPROCS, or fewer if the node's profile says so.
type Threads int

// Refine is the Option that caps the corrections to a solution. The default is 30.
// To reach a cap of 30 or more is to fail to converge.
type Refine int

// On returns the Option that gives a GPU the float64 products, and the large updates of a factorization. Nil stands for the CPU.
func On(device *gpu.Card) Option { return onGPU{device} }

type onGPU struct{ device *gpu.Card }

func (o onGPU) apply(s *settings) { s.device = o.device }

func (a Arithmetic) apply(s *settings) { s.arithmetic = a }

func (p Precision) apply(s *settings) { s.precision = p }

func (n Threads) apply(s *settings) { s.threads = new(int(n)) }

func (n Refine) apply(s *settings) { s.steps = int(n) }

type settings struct {
	arithmetic Arithmetic
	precision  Precision
	threads    *int
	steps      int
	device     *gpu.Card
}

func settingsOf(options []Option) (settings, error) {
	s := settings{steps: refine.DefaultSteps}
	for _, option := range options {
		if option == nil {
			return s, errors.New("an option is nil")
		}
		option.apply(&s)
	}
	switch {
	case s.arithmetic != Exact && s.arithmetic != Ordered:
		return s, fmt.Errorf("unknown arithmetic %d", s.arithmetic)
	case s.precision != Double && s.precision != Mixed:
		return s, fmt.Errorf("unknown precision %d", s.precision)
	case s.steps < 0:
		return s, fmt.Errorf("cannot refine for %d steps", s.steps)
	}
	return s, nil
}

// run calls work with the settings and an engine for them.
func run(ctx context.Context, options []Option, work func(e *engine.Float64, s settings) error) error {
	s, err := settingsOf(options)
	if err != nil {
		return err
	}
	o := engine.Options{Arithmetic: arith.Arithmetic(s.arithmetic), GPU: call.Inner(s.device)}
	return call.Run(ctx, o, s.threads, func(e *engine.Float64) error { return work(e, s) })
}
