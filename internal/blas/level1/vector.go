// Package level1 holds the BLAS routines on vectors, in all four number types, and the formulas from
// which level 2's updates are built. Each tries a fast sum with an error bound, and turns to a superaccumulator
// only where that leaves doubt. docs/blas.md has the formulas.
package level1

import (
	"sync"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Vector has its entry i at Data[Offset + i·Stride]. The stride may be negative or zero.
type Vector[T view.Number] struct {
	Data                []T
	Offset, Len, Stride int
}

// Dense returns all of x as a vector.
func Dense[T view.Number](x []T) Vector[T] { return Vector[T]{x, 0, len(x), 1} }

// At returns the address of entry i.
func (v *Vector[T]) At(i int) *T { return &v.Data[v.Offset+i*v.Stride] }

// Range returns entries from to to−1.
func (v *Vector[T]) Range(from, to int) Vector[T] {
	return Vector[T]{v.Data, v.Offset + from*v.Stride, to - from, v.Stride}
}

func (v *Vector[T]) contiguous() bool { return v.Stride == 1 || v.Len <= 1 }

func (v *Vector[T]) storage() []T { return v.Data[v.Offset : v.Offset+v.Len] }

// Gather returns the entries as a slice: their own storage if that is contiguous, or else a copy in room.
func (v *Vector[T]) Gather(room *Scratch) []T {
	if v.contiguous() {
		return v.storage()
	}
	return v.copyIn(room)
}

func (v *Vector[T]) copyIn(room *Scratch) []T {
	entries := Take[T](room, v.Len)
	copyStrided(entries, 0, 1, v.Data, v.Offset, v.Stride, v.Len)
	return entries
}

// Scatter stores what Gather returned, if that was a copy.
func (v *Vector[T]) Scatter(entries []T) {
	if !v.contiguous() {
		v.copyOut(entries)
	}
}

func (v *Vector[T]) copyOut(entries []T) {
	copyStrided(v.Data, v.Offset, v.Stride, entries, 0, 1, v.Len)
}

// Copy sets y to x, bit for bit.
func Copy[T view.Number](x, y *Vector[T]) {
	if x.contiguous() && y.contiguous() {
		copy(y.storage(), x.storage())
		return
	}
	copyStrided(y.Data, y.Offset, y.Stride, x.Data, x.Offset, x.Stride, x.Len)
}

// copyStrided checks only the ends of the vectors against their slices, since a check of each entry would double its time.
func copyStrided[T view.Number](dst []T, to, dstStride int, src []T, from, srcStride, n int) {
	if n == 0 {
		return
	}
	_, _ = dst[to+(n-1)*dstStride], src[from+(n-1)*srcStride]
	size := int(unsafe.Sizeof(T(0)))
	p, q, pStep, qStep := unsafe.Pointer(&dst[to]), unsafe.Pointer(&src[from]), size*dstStride, size*srcStride
	for ; n > 2; n -= 2 {
		*(*T)(p) = *(*T)(q)
		*(*T)(unsafe.Add(p, pStep)) = *(*T)(unsafe.Add(q, qStep))
		p, q = unsafe.Add(p, 2*pStep), unsafe.Add(q, 2*qStep)
	}
	*(*T)(p) = *(*T)(q)
	if n == 2 {
		*(*T)(unsafe.Add(p, pStep)) = *(*T)(unsafe.Add(q, qStep))
	}
}

// Swap exchanges x and y, bit for bit.
func Swap[T view.Number](set *kernel.Set, x, y *Vector[T]) {
	switch {
	case !x.contiguous() || !y.contiguous():
		xs, ys, xStride, yStride := x.Data, y.Data, x.Stride, y.Stride
		for n, i, j := x.Len, x.Offset, y.Offset; n > 0; n, i, j = n-1, i+xStride, j+yStride {
			xs[i], ys[j] = ys[j], xs[i]
		}
	case scalar.IsSingle[T]():
		set.Single.Swap(scalar.Reals[float32](x.storage()), scalar.Reals[float32](y.storage()))
	default:
		set.Swap(scalar.Reals[float64](x.storage()), scalar.Reals[float64](y.storage()))
	}
}

// Scratch is room for one slice of any number type, borrowed from a pool when it is first
// needed. The zero value is ready, and its user must Release it.
type Scratch struct{ words *[]float64 }

var scratchPool = sync.Pool{New: func() any { return new([]float64) }}

// Take returns n numbers, not cleared, in place of those that it returned before.
func Take[T view.Number](s *Scratch, n int) []T {
	if s.words == nil {
		s.words = scratchPool.Get().(*[]float64)
	}
	if words := (n*int(unsafe.Sizeof(T(0))) + 7) / 8; len(*s.words) < words {
		*s.words = make([]float64, words)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*s.words))), n)
}

// Release gives the room back.
func (s *Scratch) Release() {
	if s.words != nil {
		scratchPool.Put(s.words)
		s.words = nil
	}
}

// piece is how many entries are copied at a time, so that the copy stays in the nearest cache.
const piece = 256

// access tells which of two vectors an operation changes.
type access int

const (
	writesNeither access = 0
	writesX       access = 1
	writesY       access = 2
)

// inPieces calls body on matching contiguous pieces of x and y, in order.
func inPieces[T view.Number](x, y *Vector[T], writes access, body func(x, y []T)) {
	if x.contiguous() && y.contiguous() {
		body(x.storage(), y.storage())
		return
	}
	step := piece
	if writes != writesNeither && (x.Stride == 0 || y.Stride == 0) {
		step = 1 // Each entry must see the result of the one before.
	}
	var xRoom, yRoom Scratch
	for from := 0; from < x.Len; from += step {
		to := min(from+step, x.Len)
		xPart, yPart := x.Range(from, to), y.Range(from, to)
		xs, ys := xPart.Gather(&xRoom), yPart.Gather(&yRoom)
		body(xs, ys)
		if writes&writesX != 0 {
			xPart.Scatter(xs)
		}
		if writes&writesY != 0 {
			yPart.Scatter(ys)
		}
	}
	xRoom.Release()
	yRoom.Release()
}

// eachPiece is inPieces for one vector.
func eachPiece[T view.Number](x *Vector[T], writes access, body func(x []T)) {
	var room Scratch
	step := piece
	if x.contiguous() {
		step = x.Len
	}
	for from := 0; from < x.Len; from += step {
		part := x.Range(from, min(from+step, x.Len))
		entries := part.Gather(&room)
		body(entries)
		if writes != writesNeither {
			part.Scatter(entries)
		}
	}
	room.Release()
}
