package distio

import (
	"iter"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
)

// Scatter fills m from rank 0's whole copy of it.
func Scatter[T float64 | complex128](io IO, m dist.Matrix[T], whole view.View[T]) {
	throughRoot(io, m, matfile.TypeOf[T](), func(to wholeMatrix) {
		var values []T
		for i, cols := range rowPieces(whole) {
			values = pack(values, whole.Sub(i, cols.From, 1, cols.Len()))
			to.SetRow(i, scalar.Width[T]()*cols.From, scalar.Reals[float64](values))
		}
	})
}

// Gather returns a whole copy of m on rank 0, and nothing on the others.
func Gather[T float64 | complex128](io IO, m dist.Matrix[T]) (whole view.View[T]) {
	throughRoot(io, m, matfile.TypeOf[T](), func(from wholeMatrix) {
		whole = view.Dense(make([]T, m.Rows.Len*m.Cols.Len), m.Rows.Len, m.Cols.Len)
		for i, cols := range rowPieces(whole) {
			from.Row(i, scalar.Width[T]()*cols.From, scalar.Reals[float64](whole.Row(i)[cols.From:cols.To]))
		}
	})
	return whole
}

// ReadWhole fills dst on every rank with a matrix, whose type T is, in row order. Meanwhile rank 0 holds it twice.
func ReadWhole[T view.Number](in *Input, dst []T, threads *team.Team) {
	rows, cols := in.Shape.Rows, in.Shape.Cols
	oneBlock := Load[T](in, max(rows, cols, 1), threads)
	if in.io.isRoot() && cols > 0 {
		for i := range rows {
			copy(dst[i*cols:], oneBlock.Local.Row(i))
		}
	}
	collective.Broadcast(in.io.Grid.All, dst, root)
}

// rowPieces cuts the rows into pieces whose parts fit a window.
func rowPieces[T view.Number](m view.View[T]) iter.Seq2[int, dist.Span] {
	return func(yield func(int, dist.Span) bool) {
		for i := 0; i < m.Rows && m.Cols > 0; i++ {
			for cols := range dist.Batches(dist.Span{To: m.Cols}, windowEntries/2) {
				if !yield(i, cols) {
					return
				}
			}
		}
	}
}
