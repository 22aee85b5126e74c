package cholesky

import (
	"sync"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/kernel"
)

// IsSmall reports whether [FactorSmall] takes matrices of order n, and is faster than [Factor].
func IsSmall[T view.Number](o small.Options, n int) bool {
	const largest = 192
	var largestProduct small.Call[T]
	largestProduct.Alpha, largestProduct.Beta = 1, 1
	largestProduct.C.Rows, largestProduct.C.Cols, largestProduct.A.Cols = (n+1)/2, 1, (n+1)/2
	return n <= largest && largestProduct.Takes(o)
}

// smallStack is the copies of a few matrices, by columns. Above each diagonal stands −Lᴴ, the right factor of the sums.
type smallStack[T view.Number] struct {
	storage  view.Buffer[T]
	entries  []T
	n, count int
	declined uint64 // a bit for each member
}

var smallStacks sync.Pool // of any type

// FactorSmall is Factor for the lower triangles of a stack's first members, without an engine. One product does a column of many
// members. It calls decline for each member that it leaves as it was, because it is not positive definite.
func FactorSmall[T view.Number](o small.Options, a *kernel.Stack[T], members int, decline func(member int)) {
	const cachedEntries = 1 << 12
	s, ok := smallStacks.Get().(*smallStack[T])
	if !ok {
		s = new(smallStack[T])
	}
	n := a.Rows
	chunk := min(1+cachedEntries/(n*n), kernel.MaxMembers)
	for first := 0; first < members; first += chunk {
		s.n, s.count, s.declined = n, min(chunk, members-first), 0
		s.entries = s.storage.Slice(s.count * n * n)
		for i := range s.count {
			s.load(i, a.Member(first+i))
		}
		s.factor(o)
		for i := range s.count {
			if s.declined>>i&1 == 1 {
				decline(first + i)
			} else {
				s.store(i, a.Member(first+i))
			}
		}
	}
	smallStacks.Put(s)
}

// column returns that of a member, from the diagonal on.
func (s *smallStack[T]) column(member, k int) []T { return s.entries[(member*s.n+k)*s.n:][k:s.n] }

func (s *smallStack[T]) load(member int, a view.View[T]) {
	for k := range s.n {
		column, at := s.column(member, k), a.Index(k, k)
		for i := range column {
			column[i] = a.Data[at]
			at += a.RowStride
		}
		column[0] = certifiable(column[0])
	}
}

func (s *smallStack[T]) store(member int, a view.View[T]) {
	for k := range s.n {
		at := a.Index(k, k)
		for _, x := range s.column(member, k) {
			a.Data[at] = x
			at += a.RowStride
		}
	}
}

func (s *smallStack[T]) factor(o small.Options) {
	n := s.n
	all := kernel.StackOf(view.Dense(s.entries, n, n).T(), n*n)
	decline := func(member int) { s.declined |= 1 << member }
	for k := 0; k < n && s.declined != 1<<s.count-1; k++ {
		if k > 0 {
			var c small.Call[T]
			c.A, c.B, c.C = all.Sub(k, 0, n-k, k), all.Sub(0, k, k, 1), all.Sub(k, k, n-k, 1)
			c.Alpha, c.Beta, c.Members = 1, 1, s.count
			c.Run(o)
		}
		for member := range s.count {
			column := s.column(member, k)
			for i := 0; k == 0 && o.Exact && i < n; i++ {
				column[i] += 0 // An exact zero is +0.
			}
			if !takeRoot(&column[0]) {
				decline(member)
				clear(column)
				continue
			}
			direct.Divide(o.Kernels, column[1:], column[0])
			row := s.entries[(member*n+k)*n+k:]
			for i := 1; i < len(column); i++ {
				row[i*n] = -scalar.Conj(column[i])
			}
		}
	}
}
