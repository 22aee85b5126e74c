package batch

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/kernel"
)

// bySmall hands a whole run to package small, and reports whether that took it.
func (j *job[T]) bySmall(o *engine.Options, routine Routine, r run) bool {
	g, options := &j.groups[r.group], o.Direct()
	var c small.Call[T]
	if !o.AllowsSmall() || !describe(&c, routine, g) {
		return false
	}
	options.Exact = options.Exact || routine == Gemv || routine == Dot
	if !c.Takes(options) {
		return false
	}
	c.Members = r.member + r.count
	c.Skip(r.member)
	c.Run(options)
	return true
}

// describe brings a group into the one form that package small has for its routine, if there is one.
func describe[T view.Number](c *small.Call[T], r Routine, g *Group[T]) bool {
	const plain = gonum.NoTrans
	const longestDot = 32 // A longer one fills vectors better alone.
	m, n, k, order, t := g.M, g.N, g.K, g.order(), g.transA()
	c.Alpha, c.Beta, c.Upper, c.ConjugateA = g.Alpha, g.Beta, g.Uplo == gonum.Upper, t == gonum.ConjTrans
	c.Hermitian = scalar.IsComplex[T]() && (r == Hemm || r == Herk || r == Her2k)
	switch r {
	case Gemm:
		c.ConjugateB = g.TransB == gonum.ConjTrans
		g.matrices(&c.A, &g.A, t, m, k)
		g.matrices(&c.B, &g.B, g.transB(), k, n)
		g.matrices(&c.C, &g.C, plain, m, n)
	case Symm, Hemm:
		c.Routine, c.ConjugateA = small.Symm, false
		g.matrices(&c.A, &g.A, plain, order, order)
		g.matrices(&c.B, &g.B, plain, m, n)
		g.matrices(&c.C, &g.C, plain, m, n)
		moveToLeft(c, g.Side)
	case Syrk, Herk, Syr2k, Her2k:
		c.Routine = small.Syrk
		if r == Syr2k || r == Her2k {
			c.Routine, c.ConjugateB = small.Syr2k, c.ConjugateA
			g.matrices(&c.B, &g.B, t, n, k)
		}
		g.matrices(&c.A, &g.A, t, n, k)
		g.matrices(&c.C, &g.C, plain, n, n)
	case Gemv:
		if t != plain {
			m, n = n, m
		}
		g.matrices(&c.A, &g.A, t, m, n)
		g.B.columns(&c.B, n, g.B.ld)
		g.C.columns(&c.C, m, g.C.ld)
	case Dot:
		c.Alpha, c.Beta = 1, 0
		g.A.columns(&c.A, n, g.A.ld)
		c.A.Transpose()
		g.B.columns(&c.B, n, g.B.ld)
		g.C.columns(&c.C, 1, 1)
		return n <= longestDot
	default:
		return false
	}
	return true
}

// moveToLeft transposes a call whose A is on the right side.
func moveToLeft[T view.Number](c *small.Call[T], side cblas.Side) {
	if side == gonum.Right {
		c.A.Transpose()
		c.B.Transpose()
		c.C.Transpose()
		c.Upper = !c.Upper
	}
}

// matrices sets s to an operand's members, each rows×cols after t.
func (g *Group[T]) matrices(s *kernel.Stack[T], o *Operand[T], t cblas.Transpose, rows, cols int) {
	v := view.RowMajor(o.data, rows, cols, o.ld)
	if g.ColumnMajor != (t != gonum.NoTrans) {
		v.RowStride, v.ColStride = 1, o.ld
	}
	o.stack(s, &v)
}

// columns sets s to members that are vectors. With a negative increment, one starts at its far end.
func (o *Operand[T]) columns(s *kernel.Stack[T], length, increment int) {
	o.stack(s, &view.View[T]{Data: o.data, Offset: max(0, (1-length)*increment), Rows: length, Cols: 1, RowStride: increment, ColStride: 1})
}

func (o *Operand[T]) stack(s *kernel.Stack[T], first *view.View[T]) {
	switch *s = kernel.StackOf(*first, o.stride); {
	case o.slices != nil:
		s.InSlices(o.slices)
	case o.pointers != nil:
		s.AtPointers(o.pointers)
	}
}
