package solvers

import (
	"context"
	"errors"
	"fmt"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/solvers/gpu"
	"github.com/idem/idem/solvers/internal/call"
)

// An Option changes how one call works.
type Option interface{ apply(*settings) }

// Arithmetic is the Option that chooses the formula for each entry. A certified
// solution does not depend on it, and takes it as that of its first float64 factors.
type Arithmetic int

const (
	// Exact rounds each sum of products once. It is the default.
	Exact = Arithmetic(arith.Exact)
	// Ordered is a chain of fused multiply-adds in a fixed order, with the speed and
	// accuracy of an ordinary BLAS. Residuals, sums, dot products and norms stay exact.
	Ordered = Arithmetic(arith.Ordered)
)

// Precision is the Option that chooses the type of the first factors. It counts only where a matrix is factored, and
// changes no certified solution. Without it, [Solve] takes Mixed for a large matrix with few right-hand sides.
type Precision int

const (
	// Double starts with float64 factors.
	Double = Precision(solve.Double)
	// Mixed starts with float32 factors, which are faster to make and slower to refine with.
	// Where the data do not allow them it goes on to Double, and the Report says why.
	Mixed = Precision(solve.Mixed)
)

// Prove is the Option that asks for a [Proof]. It takes about four times as long.
type Prove bool

// PositiveDefinite is the Option that factors by Cholesky's method, in about half the time. The matrix must be symmetric, or Hermitian,
// and positive definite. It counts only where a matrix is factored, and changes no certified solution.
type PositiveDefinite bool

// Threads is the Option that sets the number of threads, from 1 to 4096. The
// default is IDEM_NUM_THREADS, or else GOMAXPROCS, or fewer if the node's profile says so.
type Threads int

// Refine is the Option that, below 30, asks for so many steps of refinement at most, and a bound on
// their error. The default, 30, and any more ask for the true solution rounded once.
type Refine int

// On returns the Option that gives a GPU the float64 products, and the large updates of a factorization. Nil stands for the CPU.
func On(device *gpu.Card) Option { return onGPU{device} }

type onGPU struct{ device *gpu.Card }

func (o onGPU) apply(s *settings) { s.device = o.device }

func (a Arithmetic) apply(s *settings) { s.arithmetic, s.ArithmeticGiven = a, true }

func (p Precision) apply(s *settings) { s.precision = &p }

func (p Prove) apply(s *settings) { s.Prove = bool(p) }

func (p PositiveDefinite) apply(s *settings) {
	s.Algorithm = nil
	if p {
		s.Algorithm = cholesky.Algorithm
	}
}

func (n Threads) apply(s *settings) { s.threads = new(int(n)) }

func (n Refine) apply(s *settings) { s.Steps = int(n) }

type settings struct {
	solve.Options
	arithmetic Arithmetic
	precision  *Precision
	threads    *int
	device     *gpu.Card
}

func settingsOf(options []Option) (settings, error) {
	s := settings{Options: solve.Defaults()}
	for _, option := range options {
		if option == nil {
			return s, errors.New("an option is nil")
		}
		option.apply(&s)
	}
	switch {
	case s.arithmetic != Exact && s.arithmetic != Ordered:
		return s, fmt.Errorf("unknown arithmetic %d", s.arithmetic)
	case s.precision != nil && *s.precision != Double && *s.precision != Mixed:
		return s, fmt.Errorf("unknown precision %d", *s.precision)
	case s.Steps < 0:
		return s, fmt.Errorf("cannot refine for %d steps", s.Steps)
	case s.precision != nil:
		s.Precision = solve.Precision(*s.precision)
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
