package engine_test

import (
	"fmt"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

type matrix = oracle.Matrix

var (
	arithmetics = []arith.Arithmetic{arith.Exact, arith.Ordered}
	methods     = []engine.Method{engine.Auto, engine.Certified, engine.Expansions, engine.Superaccumulator}
)

type namedEngine struct {
	*engine.Float64
	method engine.Method
	name   string
	tier   engine.Tier // of the sums that tests give it
}

func newEngine(t *testing.T, o engine.Options) namedEngine {
	e := engine.NewFloat64(o)
	t.Cleanup(e.Close)
	return namedEngine{e, o.Method, fmt.Sprintf("%v, %v, %s, %d threads", o.Arithmetic, o.Method, o.Kernels.Name, o.Threads), e.FirstTiers()[0]}
}

// enginesOf returns an engine for each kernel set, thread count and given method.
// Those with one thread pack all that they can, so that small tests reach the packed kernels too.
func enginesOf(t *testing.T, arithmetic arith.Arithmetic, methods ...engine.Method) (engines []namedEngine) {
	if arithmetic == arith.Ordered {
		methods = methods[len(methods)-1:] // It has no use for one.
	}
	for _, set := range oracle.Sets(t) {
		for _, threads := range []int{1, 3} {
			set := set
			if threads == 1 {
				least := kernel.Limits{Terms: 1, ThinSide: 1, SmallSide: 1, Triangle: 1}
				set, _ = set.Tuned(kernel.Tuning{AllLimits: kernel.AllLimits{ExactLimits: least, OrderedLimits: least}})
			}
			for _, method := range methods {
				engines = append(engines, newEngine(t, engine.Options{Arithmetic: arithmetic, Method: method, Threads: threads, Kernels: set}))
			}
		}
	}
	return engines
}

// eachArithmetic runs a subtest with the engines of each arithmetic.
func eachArithmetic(t *testing.T, methods []engine.Method, test func(t *testing.T, engines []namedEngine)) {
	for _, arith := range arithmetics {
		t.Run(arith.String(), func(t *testing.T) {
			t.Parallel()
			test(t, enginesOf(t, arith, methods...))
		})
	}
}

func (e namedEngine) packsAll() bool { return e.Team().Size() == 1 }

func fastestSet() *kernel.Set { return kernel.Available()[len(kernel.Available())-1] }

// problem is alpha·a·b + beta·c.
type problem struct {
	name        string
	alpha, beta float64
	a, b, c     matrix
}

type shape struct{ m, n, k int }

func newProblem(family oracle.Family, s shape, alpha, beta float64) problem {
	seed := uint64(3 * (s.m + 100*s.n + 10000*s.k))
	return problem{
		family.Name, alpha, beta,
		family.Matrix(seed, s.m, s.k), family.Matrix(seed+1, s.k, s.n), family.Matrix(seed+2, s.m, s.n),
	}
}

func (p problem) String() string {
	return fmt.Sprintf("%s, m=%d n=%d k=%d, alpha=%v beta=%v", p.name, p.c.Rows, p.c.Cols, p.a.Cols, p.alpha, p.beta)
}

func (p problem) want(arith arith.Arithmetic) matrix {
	return oracle.Arithmetic(arith).Gemm(p.alpha, p.a, p.b, p.beta, p.c)
}

// layoutsAt enumerates the layouts of three operands.
func layoutsAt(index int) (a, b, c oracle.Layout) {
	n := len(oracle.Layouts)
	return oracle.Layouts[index%n], oracle.Layouts[index/n%n], oracle.Layouts[index/n/n%n]
}
