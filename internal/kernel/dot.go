package kernel

import "math"

// Masks for the first factors of a dot product.
const (
	Signed   uint64 = 1<<64 - 1
	Absolute uint64 = 1<<63 - 1
)

// Masked returns x with only the bits in mask.
func Masked(x float64, mask uint64) float64 { return math.Float64frombits(math.Float64bits(x) & mask) }

const (
	// BinTerms is the most terms that BinnedDot takes.
	BinTerms = 1 << 11
	// BinRange is how far below the ceiling a nonzero product may lie.
	BinRange = 0x1p-30
	// fewestWideTerms pay for the longer scalar tail that AVX-512 leaves.
	fewestWideTerms = 64
)

// Bins is the outcome of BinnedDot.
type Bins struct {
	// Words add up to the dot product, if Exact.
	Words [4]float64
	Exact bool
	// Largest and Smallest are the extreme magnitudes of the products of nonzero factors.
	Largest, Smallest float64
}

// BinnedDot sums the products, each split by TwoProd, in fixed-point bins that hang
// below ceiling, a power of two. An offset of 1.5·2^12·ceiling takes each product to
// a multiple of 2^-40·ceiling, and the remainders fit one float if the products are
// multiples of 2^-83·ceiling. The products' errors go the same way, 2^53 times lower.
func (s *Set) BinnedDot(x, y []float64, xMask uint64, ceiling float64) Bins {
	y = y[:len(x)]
	productOffset := 1.5 * 0x1p12 * ceiling
	offsets := [4]float64{productOffset, 0, productOffset * 0x1p-53, 0}
	bins, result, done := offsets, Bins{Smallest: math.Inf(1)}, 0
	if s.takesSIMD(len(x)) {
		var lanes [6][4]float64
		if s.wide && len(x) >= fewestWideTerms {
			done = binnedDotAVX512(&x[0], &y[0], len(x), xMask, offsets[0], offsets[2], &lanes)
		} else {
			done = binnedDotSIMD(&x[0], &y[0], len(x), xMask, offsets[0], offsets[2], &lanes)
		}
		for lane := range 4 {
			for i, offset := range offsets {
				bins[i] += lanes[i][lane] - offset
			}
			result.Largest, result.Smallest = max(result.Largest, lanes[4][lane]), min(result.Smallest, lanes[5][lane])
		}
	}
	for p := done; p < len(x); p++ {
		product, err := TwoProd(Masked(x[p], xMask), y[p])
		if size := math.Abs(product); x[p] != 0 && y[p] != 0 {
			result.Largest, result.Smallest = max(result.Largest, size), min(result.Smallest, size)
		}
		bins[0], bins[1] = deposit(bins[0], bins[1], product)
		bins[2], bins[3] = deposit(bins[2], bins[3], err)
	}
	for i, offset := range offsets {
		result.Words[i] = bins[i] - offset
	}
	result.Exact = len(x) <= BinTerms && ceiling >= 0x1p-900 && ceiling <= 0x1p1000 && !math.IsNaN(bins[0]) &&
		result.Largest <= ceiling && result.Smallest >= BinRange*ceiling
	return result
}

func deposit(bin, remainders, term float64) (newBin, newRemainders float64) {
	newBin = bin + term
	return newBin, remainders + (term + (bin - newBin))
}

// GridQuantum times its ceiling is the spacing of GridDot's grid.
const GridQuantum = 0x1p-158

// GridDot splits each of up to BinTerms products by TwoProd, rounds both parts to the grid, and returns words that add up to
// the sum of those exactly. So it loses at most a little over one quantum for each term, and the same in any order.
// The ceiling is a power of two in [2^-740, 2^1000], which no product exceeds.
func (s *Set) GridDot(x, y []float64, ceiling float64) (words [4]float64) {
	const room = 1.5 * 0x1p52 // An offset of so many quanta rounds to one.
	y = y[:len(x)]
	offsets := [4]float64{room * 0x1p-40 * ceiling, room * 0x1p-80 * ceiling, room * 0x1p-119 * ceiling, room * GridQuantum * ceiling}
	done := 0
	if s.takesSIMD(len(x)) {
		var lanes [4][8]float64
		if s.wide {
			done = gridDotAVX512(&x[0], &y[0], len(x), &offsets, &lanes)
		} else {
			done = gridDotSIMD(&x[0], &y[0], len(x), &offsets, &lanes)
		}
		for i := range lanes {
			for _, lane := range &lanes[i] {
				words[i] += lane
			}
		}
	}
	for p := done; p < len(x); p++ {
		product, err := TwoProd(x[p], y[p])
		for first, term := range [2]float64{product, err} {
			for i := first; i < len(words); i++ {
				part := (term + offsets[i]) - offsets[i]
				words[i], term = words[i]+part, term-part
			}
		}
	}
	return words
}

// Expansions are floating-point expansions of four words in each of four lanes.
type Expansions [4][4]float64

// ExpansionDot adds a prefix of the products to e exactly, and returns its length.
// It stops where a term would spill, underflow or overflow. With no vector kernel it
// takes nothing.
func (s *Set) ExpansionDot(e *Expansions, x, y []float64, xMask uint64) (done int) {
	if !s.takesSIMD(len(x)) {
		return 0
	}
	return expansionDotSIMD(&x[0], &y[:len(x)][0], len(x), xMask, (*[4][4]float64)(e))
}

// SkipZeros returns how many leading terms are a zero times a finite number.
func (s *Set) SkipZeros(x, y []float64) (done int) {
	y = y[:len(x)]
	if s.takesSIMD(len(x)) {
		done = skipZerosSIMD(&x[0], &y[0], len(x))
	}
	for done < len(x) && (x[done] == 0 || y[done] == 0) && x[done]*y[done] == 0 {
		done++
	}
	return done
}
