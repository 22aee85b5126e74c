package engine

import (
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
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

// Doubles implements exactEngine.
func (e *byParts[T, R]) Doubles() *doubleEngine { return e.double }

// InFloat64 implements exactEngine.
func (e *byParts[T, R]) InFloat64(a, b view.View[T]) *product[float64] {
	p := realProduct(e.double.basics, a, b, func(worker int, dst matrix, src view.View[T]) { e.serial[worker].widen(dst, src) })
	p.inPlace = inPlace(e.options.Kernels, a, b)
	return p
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
	direct.Copy(e.options.Kernels, &dst, &src)
}
