package engine

import (
	"encoding/binary"

	"github.com/idem/idem/accum"
)

// exactSum is the ExactSum for float64.
type exactSum struct {
	method       Method
	tiers        *Tiers
	total, other accum.Accumulator
	expansion    accum.Expansion
}

// ExactSum implements Engine.
func (e *Float64) ExactSum() ExactSum[float64] {
	e.sum.reset(e.core)
	return &e.sum
}

func (s *exactSum) reset(e *core[float64]) {
	s.method, s.tiers = e.options.Method, e.tiers
	s.total.Reset()
}

func (s *exactSum) AddDot(x, y []float64) {
	switch s.method {
	case Superaccumulator:
		for p, factor := range x {
			s.total.AddProduct(factor, y[p])
		}
	case Expansions:
		s.expansion.AddDot(x, y)
		s.expansion.FlushTo(&s.total)
	default:
		s.total.AddDot(x, y)
	}
}

func (s *exactSum) AppendWire(b []byte) []byte {
	start := len(b)
	b, err := s.total.AppendBinary(append(b, 0, 0))
	must(err)
	binary.LittleEndian.PutUint16(b[start:], uint16(len(b)-start))
	return b
}

// WireLength returns the length of the encoded ExactSum that wire starts with.
func WireLength(wire []byte) int { return int(binary.LittleEndian.Uint16(wire)) }

func (s *exactSum) MergeWire(wire []byte) {
	must(s.other.UnmarshalBinary(wire[2:WireLength(wire)]))
	s.total.Merge(&s.other)
}

func (s *exactSum) count() {
	if s.method == Expansions {
		s.tiers.Expansion++
	} else {
		s.tiers.Superaccumulator++
	}
}

func (s *exactSum) Finish(alpha, beta, c float64) float64 {
	s.count()
	s.affine(alpha, beta, c)
	return s.total.Float64()
}

// affine turns the sum into alpha·sum + beta·c.
func (s *exactSum) affine(alpha, beta, c float64) {
	if alpha != 1 {
		must(s.total.Scale(alpha))
	}
	s.total.AddProduct(beta, c)
}

// must guards calls that fail only on a sum scaled twice or a damaged message.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
