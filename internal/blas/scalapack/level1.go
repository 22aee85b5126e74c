package scalapack

import (
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// A Vector is part of a column, or of a row. Its scope is the column or the row of the grid in which it lies,
// with all replicas. But one entry of a matrix of one row has only its holders in scope.
type Vector struct {
	Array
	IsRow bool
}

// column is a vector, turned upright if it is a row.
type column[T view.Number] struct {
	layout[T]
	lone bool
}

func columnOf[T view.Number](g dist.Grid, n int, x Vector) column[T] {
	entries := operand{Array: x.Array, rows: n, cols: 1}
	if x.IsRow {
		entries.rows, entries.cols = 1, n
	}
	return column[T]{layoutIn[T](g, entries).transposed(x.IsRow), n == 1 && x.Descriptor.Rows == 1}
}

func (x column[T]) hasInScope(rank int) bool {
	return x.cols.starts(rank) && (!x.lone || x.rows.starts(rank))
}

// single returns the layout of one replica.
func (x column[T]) single() layout[T] { return layout[T]{x.rows.single(), x.cols.single(), x.local} }

// scopeOf returns the ranks in the scope of any of some vectors. It is false unless the caller is one of them.
func scopeOf[T view.Number](c Call, vectors ...column[T]) (scope peers, inside bool) {
	for rank := range c.Grid.All.Size() {
		if slices.ContainsFunc(vectors, func(x column[T]) bool { return x.hasInScope(rank) }) {
			scope.ranks = append(scope.ranks, rank)
		}
	}
	if vectors[0].rows.length == 0 || !slices.Contains(scope.ranks, c.Grid.All.Rank()) {
		return scope, false
	}
	scope.Group = c.Among(scope.ranks)
	return scope, true
}

// entries returns the caller's entries of an upright vector: their own storage if that is contiguous.
func entries[T view.Number](x layout[T]) []T {
	mine := x.mine()
	switch {
	case mine.Empty():
		return nil
	case mine.RowStride == 1:
		return mine.Data[mine.Offset:][:mine.Rows]
	}
	gathered := make([]T, mine.Rows)
	for i := range gathered {
		gathered[i] = mine.At(i, 0)
	}
	return gathered
}

// alignedWith returns y if each of its entries lies on the same rank as x's, and else such a copy.
func alignedWith[T view.Number](c Call, scope peers, x, y layout[T]) layout[T] {
	if y.matches(x) {
		return y
	}
	rows, cols := x.rows.places(), x.cols.places()
	storage := view.Dense(make([]T, rows.Len()*cols.Len()), cols.Len(), rows.Len()).T()
	x.local = storage.Sub(-rows.From, -cols.From, rows.To, cols.To) // Only the submatrix has storage.
	e := engine.New[T](*c.Options)
	defer e.Close()
	move(e, scope, x, y)
	return x
}

// total returns the sum of the terms that add gives on each rank.
func total[T view.Number](scope peers, add func(sum sums.Exact[T])) sums.Exact[T] {
	sum := sums.NewExact[T]()
	add(sum)
	for rank, wire := range collective.AllGather(scope.Group, sum.AppendWire(nil)) {
		if rank != scope.Rank() {
			sum.MergeWire(wire)
		}
	}
	return sum
}

func (routines[T]) Dot(c Call, n int, x, y Vector, conjugate bool) complex128 {
	left, right := columnOf[T](c.Grid, n, x), columnOf[T](c.Grid, n, y)
	scope, inside := scopeOf(c, left, right)
	if !inside {
		return 0
	}
	xs, ys := entries(left.single()), entries(alignedWith(c, scope, left.single(), right.single()))
	return complex(scalar.Parts(total(scope, func(sum sums.Exact[T]) { sum.AddDot(xs, ys, conjugate) }).Round()))
}

func (routines[T]) Nrm2(c Call, n int, x Vector) float64 {
	upright := columnOf[T](c.Grid, n, x)
	scope, inside := scopeOf(c, upright)
	if !inside {
		return 0
	}
	xs := entries(upright.single())
	return total(scope, func(sum sums.Exact[T]) { sum.AddDotOfParts(xs, xs) }).Root()
}

func (routines[T]) Asum(c Call, n int, x Vector) float64 {
	upright := columnOf[T](c.Grid, n, x)
	scope, inside := scopeOf(c, upright)
	if !inside {
		return 0
	}
	sum, _ := scalar.Parts(total(scope, func(sum sums.Exact[T]) { sum.AddMagnitudes(entries(upright.single())) }).Round())
	return sum
}
