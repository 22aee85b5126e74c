package oracle

import (
	"math"
	"math/rand/v2"
)

// Family is a kind of input, hard both as a factor of a product and as a matrix to factorize.
type Family struct {
	Name    string
	entries func(r *rand.Rand, rows, cols int) entryFunc
}

type entryFunc = func(i, j int) float64

// Matrix returns the family's dense row-major matrix for a seed.
func (f Family) Matrix(seed uint64, rows, cols int) Matrix {
	return Build(rows, cols, f.entries(rand.New(rand.NewPCG(seed, 2)), rows, cols))
}

// Vector returns the family's vector for a seed.
func (f Family) Vector(seed uint64, n int) []float64 { return f.Matrix(seed, 1, n).Data }

var (
	// Normal almost never needs more than the first tier.
	Normal = independent("normal", (*rand.Rand).NormFloat64)
	// Short has 31 significant bits, which the AVX-512 emulator multiplies correctly.
	Short = independent("short", func(r *rand.Rand) float64 { return math.Ldexp(float64(r.Int32()-1<<30), r.IntN(8)-34) })
	// Cancelling makes products that lose every bit, or all but a few.
	Cancelling = Family{"cancelling", cancelling}
	// Specials has a few infinities, NaNs with payloads, and extremes among normal values.
	Specials = Family{"specials", specials}
	// Graded has rows and columns of very different sizes.
	Graded = Family{"graded", graded}
)

// Families lists them all.
var Families = []Family{
	Normal, Short, Cancelling, Specials,
	independent("integers", func(r *rand.Rand) float64 { return float64(r.IntN(7) - 3) }),
	independent("ties", func(r *rand.Rand) float64 { return pick(r, 1, -1, 1, 0x1p-53, -0x1p-53, 0x1p-200, 1+0x1p-52, 0) }),
	independent("signed zeros", func(r *rand.Rand) float64 { return math.Copysign(pick(r, 0, 0, 0, 0, 1), r.NormFloat64()) }),
	independent("positive", func(r *rand.Rand) float64 { return 2 - float64(r.IntN(1<<20))*0x1p-52 }),
	around("wide", 0, 60),
	around("any exponent", 0, 1074),
	around("underflowing", -530, 12),
	around("subnormal", -1050, 24),
	around("overflowing", 509, 3),
	Graded,
	{"hilbert", func(*rand.Rand, int, int) entryFunc { return func(i, j int) float64 { return 1 / float64(i+j+1) } }},
	{"zero blocks", zeroBlocks},
}

func pick(r *rand.Rand, choices ...float64) float64 { return choices[r.IntN(len(choices))] }

func independent(name string, draw func(*rand.Rand) float64) Family {
	return Family{name, func(r *rand.Rand, _, _ int) entryFunc { return func(int, int) float64 { return draw(r) } }}
}

func around(name string, centre, spread int) Family {
	return independent(name, func(r *rand.Rand) float64 { return Terms{r, centre, spread}.Next() })
}

// cancelling repeats each row and negates each column, then moves a few entries by an ulp.
func cancelling(r *rand.Rand, rows, cols int) entryFunc {
	pairs := Normal.Matrix(r.Uint64(), rows/2+1, cols/2+1)
	return func(i, j int) float64 {
		x := pairs.At(i/2, j/2) * float64(1-j%2*2)
		if r.IntN(rows+cols) == 0 {
			return math.Nextafter(x, 0)
		}
		return x
	}
}

func specials(r *rand.Rand, rows, cols int) entryFunc {
	return func(int, int) float64 {
		if r.IntN(max(rows, cols)+1) > 0 {
			return r.NormFloat64() * pick(r, 1, 1, 1, 0)
		}
		quiet, signalling := math.Float64frombits(0x7FF8<<48|0xABC), math.Float64frombits(0x7FF0<<48|1)
		return math.Copysign(pick(r, math.Inf(1), math.Inf(1), quiet, signalling, math.MaxFloat64, 0x1p-1074), r.NormFloat64())
	}
}

func graded(r *rand.Rand, rows, cols int) entryFunc {
	exponents := make([]int, rows+cols)
	for i := range exponents {
		exponents[i] = r.IntN(61) - 30
	}
	return func(i, j int) float64 { return math.Ldexp(r.NormFloat64(), exponents[i]+exponents[rows+j]) }
}

func zeroBlocks(r *rand.Rand, rows, cols int) entryFunc {
	const side = 16
	kept := Build(rows/side+1, cols/side+1, func(int, int) float64 { return pick(r, 0, 0, 1) })
	return func(i, j int) float64 {
		if i == j {
			return r.NormFloat64()
		}
		return r.NormFloat64() * kept.At(i/side, j/side)
	}
}
