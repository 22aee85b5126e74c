package small

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// stage is a chunk of a call's members, which reaches its result by plain products of copies.
type stage[T view.Number] struct {
	Call[T]
	options Options
	*workspace
	first, count int
}

// chunk returns an operand from the chunk's first member on.
func (s *stage[T]) chunk(operand *kernel.Stack[T]) kernel.Stack[T] {
	rest := *operand
	rest.Skip(s.first)
	return rest
}

// copyOf returns room for a copy of each distinct member of an input, which fill has filled.
func (s *stage[T]) copyOf(input *kernel.Stack[T], room *storage, fill func(dst []T, src view.View[T])) kernel.Stack[T] {
	copies, size := dense[T](room, s.count, input.Rows, input.Cols, input.Shared()), input.Rows*input.Cols
	members := distinct(input, s.count)
	for i, all := 0, copies.Dense(members); i < members; i++ {
		fill(all[i*size:][:size], input.Member(s.first+i))
	}
	return copies
}

// results returns room for the chunk's results.
func (s *stage[T]) results() kernel.Stack[T] {
	return dense[T](&s.c, s.count, s.C.Rows, s.C.Cols, false)
}

// eachResult calls visit with the room for each member, and with its C.
func (s *stage[T]) eachResult(results *kernel.Stack[T], visit func(room, c view.View[T])) {
	all, size := results.Dense(s.count), results.Rows*results.Cols
	for i := range s.count {
		visit(view.Dense(all[i*size:][:size], results.Rows, results.Cols), s.C.Member(s.first+i))
	}
}

// product returns c = alpha·a·b + beta·c for the chunk.
func (s *stage[T]) product(alpha T, a, b kernel.Stack[T], beta T, c kernel.Stack[T]) Product[T] {
	return Product[T]{SmallProduct: kernel.SmallProduct[T]{A: a, B: b, C: c, Alpha: alpha, Beta: beta, Members: s.count}}
}

// copyPart copies columns from to to−1 of one row, or their conjugates.
func copyPart[T view.Number](dst, src *view.View[T], row, from, to int, conjugate bool) {
	i, j := dst.Index(row, from), src.Index(row, from)
	for range to - from {
		dst.Data[i] = conjugateIf(conjugate, src.Data[j])
		i, j = i+dst.ColStride, j+src.ColStride
	}
}

func copyMatrix[T view.Number](dst, src view.View[T], conjugate bool) {
	if dst.Cols == 1 {
		dst, src = dst.T(), src.T()
	}
	for row := range dst.Rows {
		copyPart(&dst, &src, row, 0, dst.Cols, conjugate)
	}
}

func conjugateIf[T view.Number](yes bool, x T) T {
	if scalar.IsComplex[T]() && yes {
		return scalar.Conj(x)
	}
	return x
}

// present returns the columns in which a row of an n×n triangle has entries.
func present(upper bool, row, n int) (from, to int) {
	if upper {
		return row, n
	}
	return 0, row + 1
}
