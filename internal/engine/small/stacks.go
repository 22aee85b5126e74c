package small

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

// chunkEntries bounds the operands of the members that pass through the workspace together, to stay in the L1 cache.
const chunkEntries = 2304

// chunkOf returns how many members of an m×k by k×n product make a chunk.
func chunkOf(m, n, k, members int) int {
	return min(max(int(chunkEntries/uint32(m*k+k*n+m*n)), 1), kernel.MaxMembers, members)
}

// dense returns room for members with no gaps. If shared, they are all one matrix.
func dense[T view.Number](s *storage, members, rows, cols int, shared bool) kernel.Stack[T] {
	step := rows * cols
	if shared {
		members, step = 1, 0
	}
	entries := direct.Entries[T](s, members*rows*cols)
	return kernel.StackOf(view.Dense(entries, rows, cols), step)
}

// distinct returns how many of an input's first members differ.
func distinct[T view.Number](s *kernel.Stack[T], members int) int {
	if s.Shared() {
		return 1
	}
	return members
}

// moveTo replaces an input by a copy of scale times it, with contiguous rows.
func moveTo[R kernel.Real](set *kernel.Set, room *storage, s *kernel.Stack[R], members int, scale R) {
	moved := dense[R](room, members, s.Rows, s.Cols, s.Shared())
	kernel.CopyStack(set, distinct(s, members), &moved, s, scale)
	*s = moved
}
