package view

import (
	"strings"
	"unsafe"
)

const (
	cacheLine = 64
	hugePage  = 2 << 20
)

// Make returns n zeros that start on a cache line.
func Make[T Number](n int) []T { return place[T](make([]byte, bytesFor[T](n)), n) }

// makeDirty is Make without the pass that clears reused memory, on one thread.
// A string builder is the one allocator that leaves it out.
func makeDirty[T Number](n int) []T {
	var storage strings.Builder
	storage.Grow(bytesFor[T](n))
	storage.WriteByte(0)
	return place[T](unsafe.Slice(unsafe.StringData(storage.String()), bytesFor[T](n)), n)
}

func bytesFor[T Number](n int) int { return n*int(unsafe.Sizeof(T(0))) + 2*cacheLine }

// place returns n aligned elements in some bytes. The huge pages that they cover
// are asked for, which spares the TLB and most page faults.
func place[T Number](bytes []byte, n int) []T {
	if start := distanceTo(hugePage, bytes); len(bytes)-start >= hugePage {
		adviseHugePages(bytes[start:][:(len(bytes)-start)/hugePage*hugePage])
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&bytes[distanceTo(cacheLine, bytes)])), n)
}

// distanceTo returns how far the next multiple of boundary lies from the start of b.
func distanceTo(boundary uintptr, b []byte) int {
	return int(-uintptr(unsafe.Pointer(&b[0])) % boundary)
}

// New returns a matrix of zeros with contiguous rows.
func New[T Number](rows, cols int) View[T] {
	stride := strideFor[T](cols)
	return RowMajor(Make[T](rows*stride), rows, cols, stride)
}

// Buffer is reusable storage. Each use overwrites the one before.
type Buffer[T Number] struct{ data []T }

// Slice returns n elements of unspecified value.
func (b *Buffer[T]) Slice(n int) []T {
	if cap(b.data) < n {
		// Growing by a factor keeps the garbage of a rising series of requests linear.
		b.data = makeDirty[T](max(n, cap(b.data)+cap(b.data)/4))
	}
	return b.data[:n]
}

// UseHugePage moves a small buffer to one huge page, on which it spreads evenly
// over the sets of the L2 cache.
func (b *Buffer[T]) UseHugePage() {
	if size := int(unsafe.Sizeof(T(0))); cap(b.data)*size < hugePage {
		data := makeDirty[T](2 * hugePage / size)
		b.data = data[distanceTo(hugePage, unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 1))/size:]
	}
}

// Matrix returns a matrix of unspecified values with contiguous rows.
func (b *Buffer[T]) Matrix(rows, cols int) View[T] {
	stride := strideFor[T](cols)
	return RowMajor(b.Slice(rows*stride), rows, cols, stride)
}

// MatrixIn is [Buffer.Matrix] for another type than the buffer's.
func MatrixIn[T Number](b *Buffer[float64], rows, cols int) View[T] {
	stride := strideFor[T](cols)
	words := b.Slice((rows*stride*int(unsafe.Sizeof(T(0))) + 7) / 8)
	return RowMajor(unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), rows*stride), rows, cols, stride)
}

// strideFor starts long rows an odd number of cache lines apart, so that a column
// does not crowd into a few cache sets.
func strideFor[T Number](cols int) int {
	if perLine := cacheLine / int(unsafe.Sizeof(T(0))); cols >= 8*perLine {
		return ((cols+perLine-1)/perLine | 1) * perLine
	}
	return cols
}
