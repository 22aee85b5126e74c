package kernel

import "math"

// TripleWords is the number of rows that hold a line of Triples: all their Hi,
// then all their Lo, then all their Bound.
const TripleWords = 3

const (
	// additionSlack·|x| is four times the largest error of an addition with result x.
	additionSlack = 0x1p-51
	// underflowSlack covers the underflow of any number of products.
	underflowSlack = 0x1p-1000
)

// Triple is an unrounded sum within Bound of Hi + Lo, or else has a word that is
// not finite. A Bound of zero means that it is exact. Each error adds at least twice
// its size to Bound, which covers the rounding of Bound itself.
type Triple struct{ Hi, Lo, Bound float64 }

// TwoSum returns a + b rounded, and the rounding error.
func TwoSum(a, b float64) (sum, err float64) {
	// The conversions keep a product in the caller from fusing with these additions.
	a, b = float64(a), float64(b)
	sum = a + b
	aPart := sum - b
	return sum, (a - aPart) + (b - (sum - aPart))
}

// TwoProd returns a·b rounded, and the rounding error unless it underflows.
func TwoProd(a, b float64) (product, err float64) {
	product = float64(a * b)
	return product, math.FMA(a, b, -product)
}

// Merge adds another sum.
func (t *Triple) Merge(other Triple) {
	hi, err := TwoSum(t.Hi, other.Hi)
	small := err + other.Lo
	t.Hi, t.Lo = hi, t.Lo+small
	t.Bound = (t.Bound + other.Bound) + additionSlack*(math.Abs(small)+math.Abs(t.Lo))
}

// AddProduct adds x·y.
func (t *Triple) AddProduct(x, y float64) {
	product, err := TwoProd(x, y)
	t.Merge(Triple{product, err, underflowCover(x, y)})
}

func underflowCover(x, y float64) float64 {
	if x == 0 || y == 0 {
		return 0
	}
	return underflowSlack
}

// fraction is zero for a whole number, whose products lose nothing to underflow.
func fraction(x float64) float64 { return x - math.Trunc(x) }

// scaledBy returns factor·x exactly, but for the cover of underflow in its Bound.
func scaledBy(factor, x float64) Triple {
	product, err := TwoProd(factor, x)
	return Triple{product, err, underflowCover(fraction(factor), x)}
}

func (t Triple) times(alpha float64) Triple {
	total := Triple{Bound: math.Abs(alpha)*t.Bound + underflowCover(fraction(alpha), t.Bound)}
	total.Merge(scaledBy(alpha, t.Hi))
	total.Merge(scaledBy(alpha, t.Lo))
	return total
}

// ends returns floats between which lies RN of every number in the interval.
func (t Triple) ends() (above, below float64) {
	width := t.Bound + additionSlack*math.Abs(t.Lo)
	return t.Hi + (t.Lo + width), t.Hi + (t.Lo - width)
}

// round returns the finite float to which the whole interval rounds, if there is one.
func (t Triple) round() (rounded float64, ok bool) {
	above, below := t.ends()
	return above, above-below == 0
}

// affine returns alpha·t + beta·c.
func (t Triple) affine(alpha, beta, c float64) Triple {
	total := t.times(alpha)
	total.Merge(scaledBy(beta, c))
	return total
}

// Certify returns RN(alpha·t + beta·c), if the whole interval rounds to one finite float.
func (t Triple) Certify(alpha, beta, c float64) (rounded float64, ok bool) {
	return t.affine(alpha, beta, c).round()
}

// TripleAt returns entry j of a line of Triples.
func TripleAt(line *Matrix, j int) Triple {
	return Triple{line.At(0, j), line.At(1, j), line.At(2, j)}
}

// MergeAt adds t to entry j of a line of Triples.
func MergeAt(line *Matrix, j int, t Triple) {
	t.Merge(TripleAt(line, j))
	line.Set(0, j, t.Hi)
	line.Set(1, j, t.Lo)
	line.Set(2, j, t.Bound)
}

// MergeLine adds a line of Triples to a line of Triples or Quads, or Quads to Quads.
func (s *Set) MergeLine(into, from Matrix) {
	if from.Rows == QuadWords {
		s.mergeTops(into, from.Row(topWord))
	}
	done := 0
	if s.takesSIMD(into.Cols) {
		done = mergeLineSIMD(&into.Row(0)[0], into.RowStride, into.Cols, &from.Row(0)[0], &from.Row(1)[0], &from.Row(2)[0])
	}
	for j := done; j < into.Cols; j++ {
		MergeAt(&into, j, TripleAt(&from, j))
	}
}

// AbsorbLine adds the row vector x·b to a line of Triples. b has contiguous rows.
func (s *Set) AbsorbLine(line Matrix, x []float64, b Matrix) {
	done := 0
	if s.takesSIMD(line.Cols) {
		done = absorbLineSIMD(&line.Row(0)[0], line.RowStride, line.Cols, &x[0], len(x), &b.Row(0)[0], b.RowStride)
	}
	for j := done; j < line.Cols; j++ {
		var sum Triple
		for p, factor := range x {
			sum.AddProduct(factor, b.At(p, j))
		}
		MergeAt(&line, j, sum)
	}
}

// AbsorbDot returns the dot product of x and y.
func (s *Set) AbsorbDot(x, y []float64) (sum Triple) {
	y = y[:len(x)]
	done := 0
	if s.takesSIMD(len(x) / 2) {
		var lanes [TripleWords][4]float64
		done = absorbDotSIMD(&lanes, &x[0], &y[0], len(x))
		for lane := range 4 {
			sum.Merge(Triple{lanes[0][lane], lanes[1][lane], lanes[2][lane]})
		}
	}
	for p := done; p < len(x); p++ {
		sum.AddProduct(x[p], y[p])
	}
	return sum
}

// CertifyLine replaces each c[j] by RN(alpha·line[j] + beta·c[j]), for a line of Triples
// or Quads. Where it cannot certify that, it leaves c[j] as it is and appends j to open.
func (s *Set) CertifyLine(c []float64, line Matrix, alpha, beta float64, open []int) []int {
	vectors := certifyLineSIMD
	if line.Rows == QuadWords {
		vectors = certifyQuadsSIMD
	}
	if !s.simd {
		vectors = nil
	}
	return certifyLine(c, &line, alpha, beta, open, vectors, Triple.round)
}

// certifyLine goes entry by entry through each vector at which the vector kernel, if there is one, stops.
func certifyLine[T Real](c []T, line *Matrix, alpha, beta float64, open []int,
	vectors func(words *float64, wordStride, n int, c *T, alpha, beta, alphaFraction, betaFraction float64) int,
	round func(Triple) (T, bool),
) []int {
	const lanes = 4
	for j := 0; j < len(c); {
		if hi := line.Data[line.Offset+j]; hi-hi != 0 { // NaNs come in floods.
			open = append(open, j)
			j++
			continue
		}
		if vectors != nil && len(c)-j >= lanes {
			j += vectors(&line.Row(0)[j], line.RowStride, len(c)-j, &c[j], alpha, beta, fraction(alpha), fraction(beta))
		}
		for end := min(j+lanes, len(c)); j < end; j++ {
			var total Triple
			if line.Rows == QuadWords {
				total = QuadAt(line, j).affine(alpha, beta, float64(c[j]))
			} else {
				total = TripleAt(line, j).affine(alpha, beta, float64(c[j]))
			}
			if rounded, ok := round(total); ok {
				c[j] = rounded
			} else {
				open = append(open, j)
			}
		}
	}
	return open
}
