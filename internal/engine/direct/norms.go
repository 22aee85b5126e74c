package direct

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// NormFloor covers squares that underflow, and keeps a product of norms far above underflow.
const NormFloor = 0x1p-450

// SpareNorms is how many must follow the norms of a row's columns, since the kernels read whole vectors.
const SpareNorms = 8

// SetNorms lets the next exact Row do without a pass over the magnitudes. But for rounding, rowNorm·colNorms[j] is at least
// the Σ|a·b| of part j. Each norm is at least NormFloor, unless its terms are all zeros.
// Where norms have left many sums uncertified, they are ignored.
func (m *Multiplier[T]) SetNorms(rowNorm float64, colNorms []float64) {
	// The last of the spare norms holds the row's, since a pointer into m would move m to the heap.
	m.colNorms, colNorms[len(colNorms)-1] = colNorms, m.strip.NormFactor()*rowNorm
}

// normsServe reports whether the uncertified vectors are few beside all that were tried.
func (m *Multiplier[T]) normsServe() bool {
	const allowance, vectorsForEach = 4, 64
	return (m.openVectors-allowance)*vectorsForEach <= m.vectors
}

// normsOfRows sets each norm to factor times a row's 2-norm, but for rounding. It is 0 only for a row of zeros.
func normsOfRows[T view.Number](norms []float64, a *view.View[T], factor float64) {
	measure[T](norms[:a.Rows], gridOf(a), a.Cols, factor)
}

func measure[T view.Number](norms []float64, g grid, terms int, factor float64) {
	clear(norms)
	for part := range scalar.Width[T]() {
		if scalar.IsSingle[T]() {
			addSquares[float32](norms, grid{unsafe.Add(g.first, 4*part), g.down, g.across}, terms)
		} else {
			addSquares[float64](norms, grid{unsafe.Add(g.first, 8*part), g.down, g.across}, terms)
		}
	}
	for i, squares := range norms {
		if squares != 0 || !isZero[T](g.from(i, 0), terms) {
			norms[i] = factor * (math.Sqrt(squares) + NormFloor)
		}
	}
}

// addSquares takes four rows at a time, to hide the latency of their sums.
func addSquares[R kernel.Real](sums []float64, g grid, terms int) {
	last := len(sums) - 1
	for i := 0; i <= last; i += 4 {
		second, third, fourth := min(i+1, last), min(i+2, last), min(i+3, last)
		rowW, rowX, rowY, rowZ := g.at(i, 0), g.at(second, 0), g.at(third, 0), g.at(fourth, 0)
		w, x, y, z := sums[i], sums[second], sums[third], sums[fourth]
		for at, left := 0, terms; left > 0; at, left = at+g.across, left-1 {
			first, second := float64(*(*R)(unsafe.Add(rowW, at))), float64(*(*R)(unsafe.Add(rowX, at)))
			third, fourth := float64(*(*R)(unsafe.Add(rowY, at))), float64(*(*R)(unsafe.Add(rowZ, at)))
			w, x, y, z = w+first*first, x+second*second, y+third*third, z+fourth*fourth
		}
		sums[i], sums[second], sums[third], sums[fourth] = w, x, y, z
	}
}

func isZero[T view.Number](row grid, terms int) bool {
	for p := range terms {
		if *(*T)(row.at(0, p)) != 0 {
			return false
		}
	}
	return true
}

// normsOfStrips returns a norm for each part of each column, and spare zeros.
func (l *loops[T]) normsOfStrips(b *strips) []float64 {
	width := l.width()
	norms := l.colNormStorage.Slice(partsOf[T](b.cols) + SpareNorms)
	for left := 0; left < b.cols; left += width {
		measure[T](norms[left:min(left+width, b.cols)], b.strip(left/width).transposed(), b.terms, 1)
	}
	for j := b.cols - 1; scalar.IsComplex[T]() && j >= 0; j-- {
		norms[2*j], norms[2*j+1] = norms[j], norms[j]
	}
	clear(norms[partsOf[T](b.cols):])
	return norms
}
