package kernel

import "unsafe"

const (
	// stripVectors is the most vectors in a row of a strip.
	stripVectors = 4
	// StripTerms is the most real terms for which the bounds of a Strip are proved.
	StripTerms = 1 << 14
	// SettledLanes is the most parts that Settle takes.
	SettledLanes = 4
)

// Strip is a product of operands that lie in place, for a few columns of its result: c = alpha·a·b + beta·c.
// The rows of B and C are contiguous, and distances are in bytes. Nothing checks the addresses.
// C may be a row of B, if it has only one. Package direct has the plain Go form of these kernels.
type Strip struct {
	A, B, C                 unsafe.Pointer
	ARow, ATerm, BRow, CRow int
	Rows                    int
	// RowNorms, unless it is nil, and ColNorms give an exact sum its offset, in place of a pass over the
	// magnitudes. Their product is NormFactor times a bound on Σ|a·b|. ColNorms has whole vectors.
	RowNorms, ColNorms *float64
	// WordStride, unless it is 0, makes C rows of Triples to which a·b is added, with words so far apart.
	WordStride int
	// Quantum, unless it is 0, is a power of two that divides each product of a part of A and one of B.
	// Sum then knows which sums it has not rounded, and certifies their ties and zeros. It does without norms.
	Quantum float64

	terms, kind, vectors, mask, partial int
	tail                                *int32
	signs                               *[3][2]uint64
	negates, readsC, scalesC, mixes     int
	alphaRe, alphaIm, betaRe, betaIm    float64
	betaReSingle, betaImSingle          float32
	rate                                float64
	productLimit, betaLimit             float64

	lanes               int // in a vector
	wide, exact, single bool
}

// Form is what a Strip computes. The conjugates are of the operands A and B.
type Form struct {
	Exact, Single, Complex bool
	ConjugateA, ConjugateB bool
	// Negated subtracts the terms of an ordered chain, and Commuted takes B to be their left factors.
	Negated, Commuted bool
}

// HasStrips reports whether a Strip may be run.
func (s *Set) HasStrips() bool { return s.vector }

// signTables has the signs of the broadcast factors of a complex step, and then those of a rotation.
var signTables = func() (tables [32][3][2]uint64) {
	for i := range tables {
		negated, conjugateA, conjugateB, commuted, single := i&1, i>>1&1, i>>2&1, i>>3&1, i>>4 == 1
		first, second := conjugateB, conjugateA
		if commuted == 1 {
			first, second = second, first
		}
		for row, signs := range [][2]int{{negated, negated ^ first}, {1 ^ negated ^ first ^ second, negated ^ second}, {1, 0}} {
			re, im := uint64(signs[0])<<63, uint64(signs[1])<<63
			if single {
				re, im = re>>32|im, re>>32|im
			}
			tables[i][row] = [2]uint64{re, im}
		}
	}
	return tables
}()

// Prepare sets the form. SetScalars, SetTerms and SetParts must follow it.
func (s *Strip) Prepare(set *Set, f Form) {
	narrow := flag(f.Single && !f.Exact)
	s.wide, s.exact, s.single, s.lanes = set.wide, f.Exact, f.Single, 4<<(flag(set.wide)+narrow)
	s.kind, s.negates = flag(!f.Single), flag(f.Negated)
	if f.Complex {
		commuted := flag(f.Commuted && !f.Exact)
		s.kind += 2 + 2*commuted
		s.signs = &signTables[s.negates|flag(f.ConjugateA)<<1|flag(f.ConjugateB)<<2|commuted<<3|narrow<<4]
	}
}

// SetScalars sets the parts of alpha, which a chain ignores, and of beta.
func (s *Strip) SetScalars(alphaRe, alphaIm, betaRe, betaIm float64) {
	s.alphaRe, s.alphaIm, s.betaRe, s.betaIm = alphaRe, alphaIm, betaRe, betaIm
	s.betaReSingle, s.betaImSingle = float32(betaRe), float32(betaIm)
	s.readsC, s.scalesC = flag(betaRe != 0 || betaIm != 0), flag(betaRe != 1 || betaIm != 0)
	s.mixes = flag(betaIm != 0 || (s.exact && alphaIm != 0))
}

func (s *Strip) realTerms() float64 { return float64(s.terms << (s.kind >> 1)) }

// SetTerms sets the length of the sums, which may be 0. WordStride must be set first.
func (s *Strip) SetTerms(terms int) {
	s.terms = terms
	switch n := s.realTerms(); {
	case !s.exact:
	case s.single && s.WordStride != 0:
		s.rate = (n + 1) * 0x1p-52
	case s.single:
		s.rate = (n + 6) * 0x1p-53
	default:
		s.rate = (n + 9) * (n + 9) * 0x1p-106 * float64(1+flag(s.WordStride != 0))
	}
}

// Lanes returns the parts in a vector, and Width the most in a row of the strip.
func (s *Strip) Lanes() int { return s.lanes }

// Width is described with Lanes.
func (s *Strip) Width() int { return stripVectors * s.lanes }

// SetParts sets the real numbers in a row of C, from 1 to Width.
func (s *Strip) SetParts(parts int) {
	last := (parts-1)&(s.lanes-1) + 1
	s.vectors = 1 + flag(parts > s.lanes) + flag(parts > 2*s.lanes) + flag(parts > 3*s.lanes)
	s.mask, s.partial = 1<<last-1, flag(last < s.lanes)
	if !s.wide {
		s.setTail(last)
	} else if 2*parts <= s.lanes {
		s.vectors = 0
	}
}

func (s *Strip) setTail(parts int) { s.tail = &tailMasks[8-parts<<flag(!s.single)] }

// NormFactor is described with RowNorms.
func (s *Strip) NormFactor() float64 {
	if s.single {
		return 1
	}
	return 4
}

// Chain does an ordered strip, and leaves its NaNs canonical.
func (s *Strip) Chain() {
	if s.wide {
		chainStripAVX512(s)
	} else {
		chainStripAVX2(s)
	}
}

// Sum does an exact strip, until some vectors of C cannot be certified, which it leaves as they were.
// It returns how many rows are left after those. OpenVector tells where each bit of open lies.
func (s *Strip) Sum() (left, open int) {
	if s.Quantum != 0 {
		s.setLimits()
	}
	if s.wide {
		return sumStripAVX512(s)
	}
	return sumStripAVX2(s)
}

// setLimits sets the size below which a sum is not rounded: the less of productLimit and betaLimit times C's quantum.
func (s *Strip) setLimits() {
	const least, most = 0x1p-800, 0x1p800
	room := 0x1p105 / (s.realTerms() + 4)
	if s.single {
		room = 0x1p52
	}
	s.RowNorms, s.productLimit = nil, 0
	if s.Quantum >= least {
		s.productLimit = min(s.Quantum, most) * quantumOfPair(s.alphaRe, s.alphaIm) * room
	}
	s.betaLimit = min(quantumOfPair(s.betaRe, s.betaIm), most) * room
}

// OpenVector returns the first part of the vector for a bit from Sum, and how far its row lies above the last one done.
func (s *Strip) OpenVector(bit int) (rowsAbove, part int) {
	return bit / stripVectors, bit % stripVectors * s.lanes
}

// Settle computes the first few parts of the first row in three words, and knows when it has lost nothing,
// so that it settles ties, zeros and heavy cancellation. It takes each factor times magnify, a power of
// two that is at least 1, and C times its square. It returns a bit for each of the results that is not certified,
// and for each that has a NaN among its terms. It stores nothing in C. SetTerms and SetParts must follow it.
func (s *Strip) Settle(parts int, magnify float64, results *[SettledLanes]float64) (open, nans int) {
	n := s.realTerms() + 10
	s.rate = 2 * n * n * 0x1p-106
	s.setTail(parts)
	open, nans = settleStripAVX2(s, magnify, n*0x1p-50, results)
	return open & (1<<parts - 1), nans & (1<<parts - 1)
}

type fourPointers = [4]unsafe.Pointer

// SquaresOfFour sums squares, lane by lane, for each of four starts: those of n vectors of four numbers
// that lie step bytes apart, and of one more that lies last bytes on. It needs the strip kernels.
func SquaresOfFour(single bool, lanes *[4][4]float64, starts *[4]unsafe.Pointer, step, n, last int) {
	if single {
		squaresOfFourSingleAVX2(lanes, starts, step, n, last)
	} else {
		squaresOfFourAVX2(lanes, starts, step, n, last)
	}
}
