package kernel

import (
	"unsafe"

	"github.com/idem/idem/internal/base/view"
)

// HasSmall reports whether the kernels on stacks may be called.
func (s *Set) HasSmall() bool { return s.vector }

var tailMasks = [16]int32{-1, -1, -1, -1, -1, -1, -1, -1}

// tailOf returns the mask of the lanes that n entries fill after their whole vectors.
func tailOf[T view.Number](n int) *int32 { return &tailMasks[8-uint(n*sizeOf[T]()/4)%8] }

// wideVectors returns the whole vectors of AVX-512 that n entries fill, and a bit for each entry after them.
func wideVectors[T Real](n int) (whole, tail int) {
	lanes := uint(64 / sizeOf[T]())
	return int(uint(n) / lanes), 1<<(uint(n)%lanes) - 1
}

// lines returns a stack with contiguous rows or columns as rows, and those as one if they have no gaps.
func lines[T Real](s *Stack[T]) (p place, rows, cols int) {
	p, rows, cols = s.place, s.Rows, s.Cols
	if !s.ContiguousRows() {
		p.rowStride, rows, cols = s.colStride, cols, rows
	}
	if p.rowStride == cols*sizeOf[T]() {
		return p, 1, rows * cols
	}
	return p, rows, cols
}

// follows reports whether each member starts where the one before it, of so many bytes, ends.
func (p *place) follows(bytes int) bool { return p.listed == 0 && p.step == bytes }

// SumSquares sums the squares of all the entries of some members. Their rows or columns are contiguous.
func SumSquares(set *Set, members int, s *Stack[float64]) (sum float64) {
	p, rows, cols := lines(s)
	if rows == 1 && p.follows(8*cols) {
		members, cols = 1, members*cols
	}
	if set.wide {
		vectors, tail := wideVectors[float64](cols)
		smallSquaresAVX512(&p, members, rows, vectors, tail, &sum)
	} else {
		smallSquaresAVX2(&p, members, rows, cols/4, tailOf[float64](cols), &sum)
	}
	return sum
}

// CopyStack sets each member of dst, whose rows are contiguous, to scale times that of src.
// If src's rows are contiguous too, and hold float64s, it returns their SumSquares.
func CopyStack[T Real](set *Set, members int, dst, src *Stack[T], scale T) (squares float64) {
	if !src.ContiguousRows() {
		gatherStack(members, dst, src, scale)
		return 0
	}
	rows, cols := src.Rows, src.Cols
	if width := cols * sizeOf[T](); src.rowStride == width && dst.rowStride == width {
		rows, cols = 1, rows*cols
		if src.follows(src.Rows*width) && dst.follows(src.Rows*width) {
			members, cols = 1, members*cols
		}
	}
	vectors, tail := wideVectors[T](cols)
	switch {
	case set.wide && isSingle[T]():
		smallCopySingleAVX512(&src.place, members, rows, vectors, tail, &squares, &dst.place, float32(scale))
	case set.wide:
		smallCopyAVX512(&src.place, members, rows, vectors, tail, &squares, &dst.place, float64(scale))
	case isSingle[T]():
		smallCopySingleAVX2(&src.place, members, rows, cols/lanes[T](), tailOf[T](cols), &squares, &dst.place, float32(scale))
	default:
		smallCopyAVX2(&src.place, members, rows, cols/lanes[T](), tailOf[T](cols), &squares, &dst.place, float64(scale))
	}
	return squares
}

// gatherStack is CopyStack for any source.
func gatherStack[T Real](members int, dst, src *Stack[T], scale T) {
	size := sizeOf[T]()
	rows, cols := src.Rows&^3, src.Cols&^(lanes[T]()-1) // the part that the vector kernel transposes
	if src.rowStride != size || cols == 0 {
		rows = 0
	}
	for member := range members {
		to, from := dst.entry(member), src.entry(member)
		if rows > 0 {
			transposeVector((*T)(to), dst.rowStride/size, (*T)(from), src.colStride/size, cols, rows, scale)
		}
		i, left := 0, cols
		if cols == src.Cols {
			i = rows
		}
		for ; i < src.Rows; i++ {
			if i == rows {
				left = 0
			}
			for j := left; j < src.Cols; j++ {
				*(*T)(unsafe.Add(to, i*dst.rowStride+j*size)) = scale * *(*T)(unsafe.Add(from, i*src.rowStride+j*src.colStride))
			}
		}
	}
}
