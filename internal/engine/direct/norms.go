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

// areSharp reports whether no norm has been spoilt by its squares' overflow or underflow, or by a NaN.
func areSharp(norms []float64) bool {
	const least = 0x1p10 * NormFloor
	for _, norm := range norms {
		if norm != 0 && !(norm > least && norm <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// normsOfRows sets each norm to factor times a row's 2-norm, but for rounding. It is 0 only for a row of zeros.
func normsOfRows[T view.Number](norms []float64, a *view.View[T], factor float64) {
	measure[T](norms[:a.Rows], gridOf(a), a.Cols, factor)
}

func measure[T view.Number](norms []float64, g grid, terms int, factor float64) {
	switch size := sizeOf[T](); {
	case (g.across == size || g.across == -size) && partsOf[T](terms) >= squareLanes:
		squaresAlong[T](norms, g, terms)
	case g.down == size && partsOf[T](len(norms)) >= squareLanes:
		squaresAcross[T](norms, g, terms)
	default:
		squaresByEntries[T](norms, g, terms)
	}
	for i, squares := range norms {
		if squares != 0 || !isZero[T](g.from(i, 0), terms) {
			norms[i] = factor * (math.Sqrt(squares) + NormFloor)
		}
	}
}

// squareLanes is the length of the vectors of [kernel.SquaresOfFour].
const squareLanes = 4

// squaresAlong sums the squares in contiguous rows. The last vector may overlap the one before, which only loosens a bound.
func squaresAlong[T view.Number](sums []float64, g grid, terms int) {
	if g.across < 0 {
		g = g.from(0, terms-1)
	}
	parts, partSize, last := partsOf[T](terms), sizeOf[T]()/scalar.Width[T](), len(sums)-1
	var lanes [4][squareLanes]float64
	for i := 0; i <= last; i += len(lanes) {
		starts := [4]unsafe.Pointer{g.at(i, 0), g.at(min(i+1, last), 0), g.at(min(i+2, last), 0), g.at(min(i+3, last), 0)}
		kernel.SquaresOfFour(scalar.IsSingle[T](), &lanes, &starts, squareLanes*partSize, (parts-1)/squareLanes, (parts-squareLanes)*partSize)
		for r := range min(len(lanes), len(sums)-i) {
			sums[i+r] = (lanes[r][0] + lanes[r][1]) + (lanes[r][2] + lanes[r][3])
		}
	}
}

// squaresAcross sums the squares in rows whose columns are contiguous.
func squaresAcross[T view.Number](sums []float64, g grid, terms int) {
	perVector := squareLanes / scalar.Width[T]()
	var lanes [4][squareLanes]float64
	for i, last := 0, len(sums)-perVector; i < len(sums); i += len(lanes) * perVector {
		rows := [4]int{min(i, last), min(i+perVector, last), min(i+2*perVector, last), min(i+3*perVector, last)}
		starts := [4]unsafe.Pointer{g.at(rows[0], 0), g.at(rows[1], 0), g.at(rows[2], 0), g.at(rows[3], 0)}
		kernel.SquaresOfFour(scalar.IsSingle[T](), &lanes, &starts, g.across, terms-1, (terms-1)*g.across)
		for v, row := range rows {
			if scalar.IsComplex[T]() {
				sums[row], sums[row+1] = lanes[v][0]+lanes[v][1], lanes[v][2]+lanes[v][3]
			} else {
				*(*[squareLanes]float64)(sums[row:]) = lanes[v]
			}
		}
	}
}

func squaresByEntries[T view.Number](sums []float64, g grid, terms int) {
	for i := range sums {
		var sum float64
		for p := range terms {
			re, im := scalar.Parts(*(*T)(g.at(i, p)))
			sum += re*re + im*im
		}
		sums[i] = sum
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
