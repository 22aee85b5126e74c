package small

import "github.com/idem/idem/internal/base/view"

// Routine is what a Call does. Each has one form, with A on the left, and leaves its result in C.
type Routine int

// The routines.
const (
	Gemm  Routine = iota // C = Alpha·A·B + Beta·C
	Symm                 // the same, for the symmetric matrix of which A holds a triangle
	Syrk                 // a triangle of C = Alpha·A·Aᵀ + Beta·C
	Syr2k                // a triangle of C = Alpha·A·Bᵀ + Alpha·B·Aᵀ + Beta·C
	Trmm                 // C = Alpha·A·C, for a triangle of A
	Trsm                 // C = Alpha·A⁻¹·C, for a triangle of A
	Getrs                // C = M⁻¹·C, for the matrix M whose LU factors are A and Pivots. Alpha is 1.
)

// Call is one routine for each member of some stacks.
type Call[T view.Number] struct {
	Routine Routine
	Product[T]
	// Upper tells which triangle counts, and Unit takes its diagonal to be ones.
	Upper, Unit bool
	// Hermitian conjugates wherever Symm, Syrk or Syr2k transposes. It is false for real types.
	Hermitian bool
	// Transposed makes Getrs solve with Mᵀ.
	Transposed bool
	// Pivots has a run for each member.
	Pivots []int
}

// Takes reports whether the call is small, and has terms.
func (c *Call[T]) Takes(o Options) bool {
	// A triangle takes a product for each row, and pays for each again if that must be copied first.
	const triangleSide, copiedTriangleSide = 48, 10
	terms := c.A.Cols
	if c.Routine == Syr2k {
		if terms *= 2; c.Hermitian && !isReal(c.Alpha) {
			return false
		}
	}
	switch way := wayFor(o, c.C.Rows, c.C.Cols, terms, c.Alpha, c.Beta); {
	case way == notSmall:
		return false
	case c.Routine < Trmm:
		return true
	case way == direct:
		return terms <= triangleSide
	}
	return terms <= copiedTriangleSide
}

// Run does a call that it Takes, and may change it. It calls decline for each member that it leaves
// as it was, because many of the entries would need the superaccumulator.
func (c *Call[T]) Run(o Options, decline func(member int)) {
	if c.Routine == Gemm {
		multiply(o, &c.Product, decline)
		return
	}
	s := stage[T]{Call: c, options: o, workspace: borrow()}
	for chunk := chunkOf(c.C.Rows, c.C.Cols, c.A.Cols, c.Members); s.first < c.Members; s.first += chunk {
		s.count, s.declined = min(chunk, c.Members-s.first), 0
		switch c.Routine {
		case Symm:
			s.symm()
		case Syrk, Syr2k:
			s.updateRank()
		case Trmm:
			s.trmm()
		default:
			s.solve()
		}
		for i := range s.count {
			if !s.kept(i) {
				decline(s.first + i)
			}
		}
	}
	s.release()
}

// Alone does a call with one member, and reports whether it did. If not, C is as it was.
func (c *Call[T]) Alone(o Options) (done bool) {
	if c.Members, done = 1, c.Takes(o); done {
		c.Run(o, func(int) { done = false })
	}
	return done
}
