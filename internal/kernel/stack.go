package kernel

import (
	"unsafe"

	"github.com/idem/idem/internal/base/view"
)

// place is a Stack as the assembly reads it. Distances are in bytes.
type place struct {
	// first + member·step is a member's storage, or if listed the address of a pointer to it.
	first                        unsafe.Pointer
	step, listed                 int
	offset, rowStride, colStride int
}

// Stack is a series of matrices of one shape and layout. Nothing checks that a
// member exists, or lies within its storage.
type Stack[T view.Number] struct {
	place
	Rows, Cols int
}

func sizeOf[T view.Number]() int { return int(unsafe.Sizeof(T(0))) }

// StackOf returns the stack that starts with v, and has a member every step elements.
func StackOf[T view.Number](v view.View[T], step int) Stack[T] {
	size := sizeOf[T]()
	return Stack[T]{place{
		first: unsafe.Pointer(unsafe.SliceData(v.Data)), step: step * size,
		offset: v.Offset * size, rowStride: v.RowStride * size, colStride: v.ColStride * size,
	}, v.Rows, v.Cols}
}

// InSlices moves each member to a slice of its own.
func (s *Stack[T]) InSlices(slices [][]T) {
	s.first, s.step, s.listed = unsafe.Pointer(unsafe.SliceData(slices)), int(unsafe.Sizeof(slices)), 1
}

// AtPointers moves each member to an address of its own.
func (s *Stack[T]) AtPointers(pointers []*T) {
	s.first, s.step, s.listed = unsafe.Pointer(unsafe.SliceData(pointers)), int(unsafe.Sizeof(&pointers)), 1
}

// Skip drops the first members. Some must remain.
func (s *Stack[T]) Skip(members int) { s.first = unsafe.Add(s.first, members*s.step) }

// Transpose transposes every member.
func (s *Stack[T]) Transpose() {
	s.Rows, s.Cols, s.rowStride, s.colStride = s.Cols, s.Rows, s.colStride, s.rowStride
}

// Sub returns the rows×cols block of every member whose first entry is (i, j).
func (s *Stack[T]) Sub(i, j, rows, cols int) Stack[T] {
	block := *s
	block.offset, block.Rows, block.Cols = s.offset+i*s.rowStride+j*s.colStride, rows, cols
	return block
}

// ReverseRows puts the last row of every member first.
func (s *Stack[T]) ReverseRows() {
	s.offset, s.rowStride = s.offset+(s.Rows-1)*s.rowStride, -s.rowStride
}

// ContiguousRows reports whether the members' rows are contiguous.
func (s *Stack[T]) ContiguousRows() bool { return s.colStride == sizeOf[T]() || s.Cols == 1 }

// ContiguousCols reports whether the members' columns are contiguous.
func (s *Stack[T]) ContiguousCols() bool { return s.rowStride == sizeOf[T]() || s.Rows == 1 }

// Shared reports whether all members are one matrix.
func (s *Stack[T]) Shared() bool { return s.step == 0 }

// entry returns the address of entry (0, 0) of a member.
func (p *place) entry(member int) unsafe.Pointer {
	at := unsafe.Add(p.first, member*p.step)
	if p.listed != 0 {
		at = *(*unsafe.Pointer)(at)
	}
	return unsafe.Add(at, p.offset)
}

// Member returns one matrix of a stack that is not empty.
func (s *Stack[T]) Member(i int) view.View[T] {
	size := sizeOf[T]()
	v := view.View[T]{Rows: s.Rows, Cols: s.Cols, RowStride: s.rowStride / size, ColStride: s.colStride / size}
	down, across := (v.Rows-1)*v.RowStride, (v.Cols-1)*v.ColStride
	v.Offset = -min(down, 0) - min(across, 0)
	v.Data = unsafe.Slice((*T)(unsafe.Add(s.entry(i), -v.Offset*size)), v.Offset+max(down, 0)+max(across, 0)+1)
	return v
}

// Dense returns the storage of the first members of a stack that has no gaps.
func (s *Stack[T]) Dense(members int) []T {
	return unsafe.Slice((*T)(s.entry(0)), members*s.Rows*s.Cols)
}
