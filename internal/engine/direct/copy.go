package direct

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Copy copies a matrix, for any strides.
func Copy[T view.Number](set *kernel.Set, dst, src *view.View[T]) {
	const fewEntries = 64 // The vector kernels take as long to start.
	switch entries := dst.Rows * dst.Cols; {
	case entries == 0:
	case entries <= fewEntries:
		copyEntries[T](gridOf(dst), gridOf(src), dst.Rows, dst.Cols)
	case !scalar.IsComplex[T]() || (dst.ColStride == 1 && src.ColStride == 1):
		copyParts(set, *dst, *src, 1)
	case dst.RowStride == 1 && src.RowStride == 1:
		copyParts(set, dst.T(), src.T(), 1)
	case scalar.IsSingle[T]() && dst.ColStride == 1 && src.RowStride == 1:
		transposeWords[T](set, gridOf(dst), gridOf(src), dst.Rows, dst.Cols)
	case scalar.IsSingle[T]() && dst.RowStride == 1 && src.ColStride == 1:
		transposeWords[T](set, gridOf(dst).transposed(), gridOf(src).transposed(), dst.Cols, dst.Rows)
	default:
		copyEntries[T](gridOf(dst), gridOf(src), dst.Rows, dst.Cols)
	}
}

// transposeWords copies complex64s from contiguous columns to contiguous rows.
func transposeWords[T view.Number](set *kernel.Set, dst, src grid, rows, cols int) {
	top, left := set.TransposeWords(dst.first, dst.down/sizeOf[T](), src.first, src.across/sizeOf[T](), rows, cols)
	if left < cols {
		copyEntries[T](dst.from(0, left), src.from(0, left), top, cols-left)
	}
	if top < rows {
		copyEntries[T](dst.from(top, 0), src.from(top, 0), rows-top, cols)
	}
}

// copyParts scales each part. Complex matrices must have contiguous rows.
func copyParts[T view.Number](set *kernel.Set, dst, src view.View[T], scale float64) {
	if scalar.IsSingle[T]() {
		set.Single.Copy(scalar.RealMatrix[float32](dst), scalar.RealMatrix[float32](src), float32(scale))
	} else {
		set.Copy(scalar.RealMatrix[float64](dst), scalar.RealMatrix[float64](src), scale)
	}
}

// copyEntries writes along dst's lines, four entries at a time, so that a transposition has few cache lines in use.
func copyEntries[T view.Number](dst, src grid, rows, cols int) {
	if dst.down == sizeOf[T]() && rows > 1 {
		dst, src, rows, cols = dst.transposed(), src.transposed(), cols, rows
	}
	const span = 128
	for top := 0; top < rows; top += span {
		end, j := min(top+span, rows), 0
		for ; j+4 <= cols; j += 4 {
			for i := top; i < end; i++ {
				to, from := dst.from(i, j), src.from(i, j)
				*(*T)(to.first), *(*T)(to.at(0, 1)) = *(*T)(from.first), *(*T)(from.at(0, 1))
				*(*T)(to.at(0, 2)), *(*T)(to.at(0, 3)) = *(*T)(from.at(0, 2)), *(*T)(from.at(0, 3))
			}
		}
		for ; j < cols; j++ {
			for i := top; i < end; i++ {
				*(*T)(dst.at(i, j)) = *(*T)(src.at(i, j))
			}
		}
	}
}

func (g grid) transposed() grid { return grid{g.first, g.across, g.down} }

// copyScaled sets dst, whose rows are contiguous, to the ordered products of scale and src's entries, or their conjugates.
func copyScaled[T view.Number](set *kernel.Set, dst, src *view.View[T], conjugate bool, scale T) {
	Copy(set, dst, src)
	for i := 0; scalar.IsComplex[T]() && conjugate && i < dst.Rows; i++ {
		row := dst.Row(i)
		for j, x := range row {
			row[j] = scalar.Conj(x)
		}
	}
	scaleRows(set, dst, scale)
}

func scaleRows[T view.Number](set *kernel.Set, v *view.View[T], scale T) {
	switch re, im := scalar.Parts(scale); {
	case scale == 1:
	case im == 0:
		copyParts(set, *v, *v, re)
	default:
		var m Multiplier[T]
		m.Start(Options{Kernels: set}, kernel.Form{}, 1, scale)
		rows := gridOf(v)
		m.rectangle(rows, rows, rows, v.Rows, v.Cols, 0)
	}
}

// Divide replaces each entry by its canonical quotient.
func Divide[T view.Number](set *kernel.Set, x []T, divisor T) {
	switch re, im := scalar.Parts(divisor); {
	case im != 0:
		divideComplex(set, x, divisor)
	case len(x) < 8 && !scalar.IsComplex[T]():
		for j, v := range x {
			x[j] = v / divisor
			if x[j] != x[j] {
				x[j] = scalar.Canonical(x[j])
			}
		}
	case scalar.IsSingle[T]():
		set.Single.Divide(scalar.Reals[float32](x), float32(re))
	default:
		set.Divide(scalar.Reals[float64](x), re)
	}
}

func divideComplex[T view.Number](set *kernel.Set, x []T, divisor T) {
	re, im := scalar.Parts(divisor)
	for len(x) > 0 {
		if scalar.IsSingle[T]() {
			x = x[kernel.DivideComplex(set, scalar.Reals[float32](x), re, im)/2:]
		} else {
			x = x[kernel.DivideComplex(set, scalar.Reals[float64](x), re, im)/2:]
		}
		if len(x) > 0 {
			x[0], x = scalar.Divide(x[0], divisor), x[1:]
		}
	}
}
