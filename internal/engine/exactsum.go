package engine

import (
	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
)

// exactSum is the ExactSum of every engine: a [sums.Exact] that follows the method, and counts its entries.
type exactSum[T view.Number] struct {
	sums.Exact[T]
	held   bool
	method Method
	tiers  *Tiers
}

// ExactSum implements Engine.
func (e *doubleEngine) ExactSum() ExactSum[float64] { return e.sum.cleared(e.core) }

// ExactSum implements Engine.
func (e *byParts[T, R]) ExactSum() ExactSum[T] { return e.exactSum.cleared(e.double.core) }

func (s *exactSum[T]) cleared(e *core[float64]) *exactSum[T] {
	if s.held {
		s.Release()
	}
	*s = exactSum[T]{sums.NewExact[T](), true, e.options.Method, e.tiers}
	return s
}

func (s *exactSum[T]) AddDot(x, y []T) {
	switch s.method {
	case Superaccumulator:
		s.AddDotBy(addEachProduct, x, y, false)
	case Expansions:
		s.AddDotBy(addByExpansions, x, y, false)
	default:
		s.Exact.AddDot(x, y, false)
	}
}

func addEachProduct(total *accum.Accumulator, x, y []float64) {
	for p, factor := range x {
		total.AddProduct(factor, y[p])
	}
}

func addByExpansions(total *accum.Accumulator, x, y []float64) {
	var expansion accum.Expansion
	expansion.AddDot(x, y)
	expansion.FlushTo(total)
}

// WireLength returns the length of the encoded ExactSum that wire starts with.
func WireLength(wire []byte) int { return sums.WireLength(wire) }

func (s *exactSum[T]) Finish(alpha, beta, c T) T {
	if s.method == Expansions {
		s.tiers.Expansion++
	} else {
		s.tiers.Superaccumulator++
	}
	s.Scale(alpha)
	s.AddScaled(beta, c)
	s.held = false
	return s.Round()
}
