package small

import (
	"github.com/idem/idem/internal/base/view"
)

// Routine is what a Call does. Each has one form, with A on the left, and leaves its result in C.
type Routine int

// The routines.
const (
	Gemm  Routine = iota // C = Alpha·A·B + Beta·C
	Symm                 // the same, for the symmetric matrix of which A holds a triangle
	Syrk                 // a triangle of C = Alpha·A·Aᵀ + Beta·C
	Syr2k                // a triangle of C = Alpha·A·Bᵀ + Alpha·B·Aᵀ + Beta·C
)

// Call is one routine for each member of some stacks.
type Call[T view.Number] struct {
	Routine Routine
	Product[T]
	// Upper tells which triangle counts.
	Upper bool
	// Hermitian conjugates wherever Symm, Syrk or Syr2k transposes. It is false for real types.
	Hermitian bool
}

// Takes reports whether the call is small, and has terms.
func (c *Call[T]) Takes(o Options) bool {
	terms := c.A.Cols
	if c.Routine == Syr2k {
		terms *= 2
		if c.Hermitian && !isReal(c.Alpha) {
			return false
		}
	}
	return c.Alpha != 0 && isSmall[T](o, c.C.Rows, c.C.Cols, terms)
}

// Run does a call that it Takes, and may change it.
func (c *Call[T]) Run(o Options) {
	if c.Routine == Gemm {
		multiply(o, &c.Product)
		return
	}
	s := stage[T]{Call: *c, options: o, workspace: borrow()}
	for chunk := chunkOf(c.C.Rows, c.C.Cols, c.A.Cols, c.Members); s.first < c.Members; s.first += chunk {
		s.count = min(chunk, c.Members-s.first)
		if c.Routine == Symm {
			s.symm()
		} else {
			s.updateRank()
		}
	}
	s.release()
}

// Alone does a call with one member, if it Takes it, and reports whether it does.
func (c *Call[T]) Alone(o Options) bool {
	c.Members = 1
	if !c.Takes(o) {
		return false
	}
	c.Run(o)
	return true
}
