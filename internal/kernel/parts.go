package kernel

import (
	"math"

	"github.com/idem/idem/internal/base/view"
)

// This file has the kernels by which float32 and complex numbers ride on the float64 ones.

// Widen copies src to dst. Both have contiguous rows.
func (s *Set) Widen(dst Matrix, src view.View[float32]) {
	done := 0
	if s.takesSIMD(src.Cols) && src.Rows > 0 {
		_, _ = dst.Row(src.Rows - 1)[src.Cols-1], src.Row(src.Rows-1)
		done = widenRowsSIMD(&dst.Row(0)[0], dst.RowStride, &src.Row(0)[0], src.RowStride, src.Rows, src.Cols)
	}
	for i := 0; done < src.Cols && i < src.Rows; i++ {
		to := dst.Row(i)[done:]
		for j, x := range src.Row(i)[done:] {
			to[j] = float64(x)
		}
	}
}

// Rotate sets dst to i times the complex numbers whose parts alternate in src: (re, im) becomes (−im, re).
func (s *Basics[T]) Rotate(dst, src []T) {
	dst = dst[:len(src)]
	done := 0
	if s.takesSIMD(len(src)) {
		done = rotateVector(&dst[0], &src[0], len(src))
	}
	for j := done; j < len(src); j += 2 {
		dst[j], dst[j+1] = -src[j+1], src[j]
	}
}

// ChainErrorRate returns twice the error of a chain of k steps from zero, k·u·N, over the offset 3N.
func ChainErrorRate(k int) float64 { return float64(k) * (0x1p-52 / 3) }

// roundedTilesGo is the certified kernel for factors whose products are exact. It sums each entry in one
// chain from zero and adds that to Hi. What the addition rounds away is not kept, but joins the bound.
func roundedTilesGo(t portableTile[float64], col int) {
	var chains [portableCols]float64
	hi, bound, rowOffset := t.cRow(TripleWords*t.row), t.cRow(TripleWords*t.row+2), *step(t.rowOffsets, t.row)
	t.c, t.row = &chains[0], 0
	chainTilesGo(t, col)
	for j, chain := range chains {
		sum, err := TwoSum(hi[j], chain)
		hi[j], bound[j] = sum, bound[j]+2*math.Abs(err)+t.errorRate*(rowOffset**step(t.colNorms, col+j))
	}
}

// AddScaled adds factor·x[j] to a line of Triples, and |factor·bounds[j]| to their bounds.
func (s *Set) AddScaled(line *Matrix, factor float64, x, bounds []float64) {
	x, bounds = x[:line.Cols], bounds[:line.Cols]
	done := 0
	if s.takesSIMD(len(x)) {
		done = addScaledSIMD(&line.Row(0)[0], line.RowStride, len(x), &x[0], &bounds[0], factor, fraction(factor))
	}
	for j := done; j < len(x); j++ {
		term := scaledBy(factor, x[j])
		term.Bound += math.Abs(factor*bounds[j]) + underflowCover(fraction(factor), bounds[j])
		MergeAt(line, j, term)
	}
}

// roundSingle is round for float32. Unless the sum is one exact word, both ends move outward
// past any tie of float32 on which their first rounding has put them.
func (t Triple) roundSingle() (rounded float32, ok bool) {
	above, below := t.ends()
	if t.Bound != 0 || t.Lo != 0 {
		above, below = above+additionSlack*math.Abs(above), below-additionSlack*math.Abs(below)
	}
	rounded = float32(above)
	return rounded, rounded-float32(below) == 0 && math.Float32bits(rounded) == math.Float32bits(float32(below))
}

// CertifySingleLine is CertifyLine for float32 results.
func (s *Set) CertifySingleLine(c []float32, line Matrix, alpha, beta float64, open []int) []int {
	vectors := certifySingleLineSIMD
	if line.Rows == QuadWords {
		vectors = certifySingleQuadsSIMD
	}
	if !s.simd {
		vectors = nil
	}
	return certifyLine(c, &line, alpha, beta, open, vectors, Triple.roundSingle)
}
