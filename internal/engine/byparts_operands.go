package engine

import (
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// A complex product is a real one with twice the terms and twice the columns. Parts
// alternate along the rows of A and C, as they do in memory. Each row of B is followed
// by i times itself, which is what the imaginary parts of A multiply.

func realPart[R kernel.Real, T view.Number](x T) R {
	re, _ := scalar.Parts(x)
	return R(re)
}

func isReal[T view.Number](x T) bool {
	_, im := scalar.Parts(x)
	return im == 0
}

// numbersOf undoes [scalar.RealMatrix]. For a complex T the offset and the row stride must be even.
func numbersOf[T view.Number, R kernel.Real](parts view.View[R]) view.View[T] {
	width := scalar.Width[T]()
	data := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(parts.Data))), len(parts.Data)/width)
	return view.View[T]{Data: data, Offset: parts.Offset / width, Rows: parts.Rows, Cols: parts.Cols / width, RowStride: parts.RowStride / width, ColStride: 1}
}

// covered returns the entries of m whose parts make the block that starts at (i, j) of m's parts.
func covered[T view.Number, W kernel.Real](m view.View[T], block view.View[W], i, j int) view.View[T] {
	return m.Sub(i, j/scalar.Width[T](), block.Rows, block.Cols/scalar.Width[T]())
}

// realProduct returns a·b as a product in W. put sets a real block to some entries' parts.
func realProduct[T view.Number, W kernel.Real](basics *kernel.Basics[W], a, b view.View[T],
	put func(worker int, dst view.View[W], src view.View[T]),
) *product[W] {
	width := scalar.Width[T]()
	return &product[W]{
		a: view.View[W]{Rows: a.Rows, Cols: width * a.Cols}, b: view.View[W]{Rows: width * b.Rows, Cols: width * b.Cols},
		scaleA: 1, scaleB: 1,
		loadA: func(worker int, dst view.View[W], i, j int) { put(worker, dst, covered(a, dst, i, j)) },
		loadB: func(worker int, dst view.View[W], i, j int) {
			plain := dst
			plain.Rows, plain.RowStride = dst.Rows/width, dst.RowStride*width
			put(worker, plain, covered(b, plain, i/width, j))
			for row := 0; width == 2 && row < dst.Rows; row += 2 {
				basics.Rotate(dst.Row(row+1), dst.Row(row))
			}
		},
	}
}

// inFloat64 returns a·b as a product for the exact tiers.
func (e *byParts[T, R]) inFloat64(a, b view.View[T]) *product[float64] {
	return realProduct(e.double.basics, a, b, func(worker int, dst matrix, src view.View[T]) { e.serial[worker].widen(dst, src) })
}

// widen sets dst to the parts of src.
func (e *byParts[T, R]) widen(dst matrix, src view.View[T]) {
	if !scalar.IsSingle[T]() {
		e.copySerially(numbersOf[T](dst), src)
		return
	}
	if !src.ContiguousRows() {
		rows := e.rearranged.Matrix(src.Rows, src.Cols)
		e.copySerially(rows, src)
		src = rows
	}
	e.options.Kernels.Widen(dst, scalar.RealMatrix[float32](src))
}

func (e *byParts[T, R]) copySerially(dst, src view.View[T]) {
	switch {
	case !scalar.IsComplex[T]() || (dst.ColStride == 1 && src.ColStride == 1):
		e.basics.Copy(scalar.RealMatrix[R](dst), scalar.RealMatrix[R](src), 1)
	case dst.RowStride == 1 && src.RowStride == 1:
		e.basics.Copy(scalar.RealMatrix[R](dst.T()), scalar.RealMatrix[R](src.T()), 1)
	case dst.RowStride == 1 && dst.Rows > 1:
		copyInStrips(dst.T(), src.T())
	default:
		copyInStrips(dst, src)
	}
}

// copyInStrips writes a few columns at a time, so that a transposition reads few lines at once.
func copyInStrips[T view.Number](dst, src view.View[T]) {
	const width = 4
	to, from := dst.Data, src.Data
	d1, d2, d3, s1, s2, s3 := dst.ColStride, 2*dst.ColStride, 3*dst.ColStride, src.ColStride, 2*src.ColStride, 3*src.ColStride
	j := 0
	for ; j+width <= dst.Cols; j += width {
		d, s := dst.Index(0, j), src.Index(0, j)
		for range dst.Rows {
			to[d], to[d+d1], to[d+d2], to[d+d3] = from[s], from[s+s1], from[s+s2], from[s+s3]
			d, s = d+dst.RowStride, s+src.RowStride
		}
	}
	for ; j < dst.Cols; j++ {
		for i := range dst.Rows {
			dst.Set(i, j, src.At(i, j))
		}
	}
}
