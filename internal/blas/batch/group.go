// Package batch runs many BLAS or LAPACK calls as one. Every form of batch is a list of
// groups whose members share all arguments but their storage: a fixed or strided
// batch is one group, and a variable batch has groups of one.
package batch

import (
	"cmp"
	"unsafe"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
)

// Group is Count calls of one shape. Package solvers/batch tells which fields each routine reads.
// Its methods are compiled in every package that names it, so none of them reaches the arithmetic.
type Group[T view.Number] struct {
	Count          int
	ColumnMajor    bool
	TransA, TransB cblas.Transpose
	Side           cblas.Side
	Uplo           cblas.Uplo
	Diag           cblas.Diag
	M, N, K        int
	Alpha, Beta    T
	A, B, C        Operand[T]
	Pivots         []int
}

func (g *Group[T]) layout() cblas.Layout {
	if g.ColumnMajor {
		return cblas.ColMajor
	}
	return cblas.RowMajor
}

func (g *Group[T]) transA() cblas.Transpose { return cmp.Or(g.TransA, gonum.NoTrans) }

func (g *Group[T]) transB() cblas.Transpose { return cmp.Or(g.TransB, gonum.NoTrans) }

func (g *Group[T]) diag() cblas.Diag { return cmp.Or(g.Diag, gonum.NonUnit) }

// order returns the order of the square matrix on Side.
func (g *Group[T]) order() int {
	if g.Side == gonum.Left {
		return g.M
	}
	return g.N
}

// Operand tells where one argument of each member lies. At most one of its slices is set.
type Operand[T view.Number] struct {
	data       []T
	slices     [][]T
	pointers   []*T
	ld, stride int
}

// Strided places member i at data[i·stride:], with the leading dimension or increment ld.
func Strided[T view.Number](data []T, ld, stride int) Operand[T] {
	return Operand[T]{data: data, ld: ld, stride: stride}
}

// List places member i at members[i].
func List[T view.Number](members [][]T, ld int) Operand[T] {
	return Operand[T]{slices: members, ld: ld}
}

// Pointers places member i at members[i], and trusts it to be long enough unless it is nil.
func Pointers[T view.Number](members []*T, ld int) Operand[T] {
	return Operand[T]{pointers: members, ld: ld}
}

// member returns the storage of a member that spans some entries.
func (o *Operand[T]) member(i, span int) []T {
	switch {
	case span == 0:
		return nil
	case o.slices != nil:
		return o.slices[i]
	case o.pointers != nil:
		return unsafe.Slice(o.pointers[i], span)
	}
	return o.data[i*o.stride:]
}
