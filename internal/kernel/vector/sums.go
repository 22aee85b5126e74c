// Package vector holds the kernels of BLAS levels 1 and 2, whose operands are read once and so are neither packed nor
// measured beforehand. Each has a form for AVX2 and AVX-512, and one in plain Go. They count in parts: a complex number is two.
// docs/proofs-vectors.md proves their bounds.
package vector

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/kernel"
)

const (
	// Capacity is how many sums a Sums holds.
	Capacity = 2 * kernel.MaxSolveWindow
	// MostPlaces is the longest line that Along takes.
	MostPlaces = 2048
	// MostLines is the most that Across takes.
	MostLines = kernel.MaxPanelLines
	// longestRun exceeds the steps that any lane takes before it settles.
	longestRun = 600
	// driftShift leaves the bits of a sum that must stay those of its offset.
	driftShift = 48
	// LeastReach is the smallest sum for which there is an Offset of its own.
	LeastReach = 0x1p-900
	// MostReach is the largest.
	MostReach = 0x1p1000
)

func isSingle[R kernel.Real]() bool { return unsafe.Sizeof(R(0)) == 4 }

func address[R kernel.Real](x []R) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(x)) }

// Offset returns a start for a sum of float64 products that stays within reach of zero. Any offset gives a true
// bound: one too small is found out, and one too large leaves the bound wide.
func Offset(reach float64) float64 {
	const exponent, above = 0x7FF << 52, 6<<52 | 1<<47
	switch {
	case reach < LeastReach:
		reach = LeastReach
	case !(reach < MostReach):
		reach = MostReach
	}
	return math.Float64frombits(math.Float64bits(reach)&exponent + above)
}

// Rate returns the charge for a sum of so many products of R, as a share of its offset, or for float32 of the root of its Low.
func Rate[R kernel.Real](terms int) float64 {
	if isSingle[R]() {
		return 0x1p-51 * math.Sqrt(float64(terms))
	}
	return float64(terms*(min(terms, longestRun)+24)) * 0x1p-105
}

// A Mode is what a kernel sums.
type Mode int

const (
	// Products of float64s are added to an offset in High, and what that rounds away to Low, which is a NaN if High has
	// drifted too far. Products of float32s are added to High, and the square of each partial sum to Low.
	Products Mode = iota
	// Magnitudes of float64 products are added to High. Low stays zero for as long as each has a zero factor.
	Magnitudes
	// Plainly adds float64 products to High, with no bound.
	Plainly
)

// kind numbers the forms of an assembly kernel.
func kind[R kernel.Real](mode Mode, parts int) int {
	switch {
	case isSingle[R]():
		return 1 + parts
	case mode == Products:
		return parts - 1
	}
	return 3 + parts
}

// keep returns the bits of a factor that count.
func (m Mode) keep() uint64 {
	if m == Magnitudes {
		return kernel.Absolute
	}
	return kernel.Signed
}

// A Lane is one unfinished sum.
type Lane struct {
	High, Low float64
	drift     uint64
}

// Add adds a product of float64s.
func (l Lane) Add(a, x float64) Lane {
	high := math.FMA(a, x, l.High)
	return Lane{high, l.Low + math.FMA(a, x, l.High-high), l.drift | (math.Float64bits(high) ^ math.Float64bits(l.High))}
}

// AddSingle adds a product of float32s, which is exact.
func (l Lane) AddSingle(a, x float64) Lane {
	high := a*x + l.High
	return Lane{High: high, Low: l.Low + high*high}
}

// Step adds a product of R in any mode.
func Step[R kernel.Real](mode Mode, l Lane, a, x float64) Lane {
	switch {
	case isSingle[R]():
		return l.AddSingle(a, x)
	case mode == Products:
		return l.Add(a, x)
	case mode == Plainly:
		return Lane{High: math.FMA(a, x, l.High)}
	}
	a, x = math.Abs(a), math.Abs(x)
	return Lane{High: math.FMA(a, x, l.High), Low: l.Low + min(a, x)}
}

// Settled moves what it can of Low to High, so that Low's own errors stay small, and forgets the drift once Low shows it.
func Settled[R kernel.Real](mode Mode, l Lane) Lane {
	if isSingle[R]() || mode != Products {
		return l
	}
	high := l.High + l.Low
	if (l.drift|(math.Float64bits(high)^math.Float64bits(l.High)))>>driftShift != 0 {
		return Lane{High: l.High, Low: math.NaN()}
	}
	return Lane{High: high, Low: l.Low + (l.High - high)}
}

// Triple returns the sum of the products of R that a lane has taken, from an offset, at the Rate for their number.
func Triple[R kernel.Real](l Lane, offset, rate float64) kernel.Triple {
	switch {
	case isSingle[R]():
		return kernel.Triple{Hi: l.High, Bound: rate * math.Sqrt(l.Low)}
	case l.drift>>driftShift != 0:
		return kernel.Triple{Hi: math.NaN()}
	}
	return kernel.Triple{Hi: l.High - offset, Lo: l.Low, Bound: rate * offset}
}

// Sums are Lanes side by side, each with its offset. The assembly knows the layout, and uses the padding.
type Sums struct{ High, Low, Offset [Capacity + 40]float64 }

// Begin starts the first n sums, and perhaps a few more, from one offset.
func (s *Sums) Begin(set *kernel.Set, n int, offset float64) {
	high := s.High[:n:Capacity]
	switch {
	case set.HasAVX512():
		beginAVX512(&s.High[0], n, offset)
	case set.HasAVX2():
		beginAVX2(&s.High[0], n, offset)
	default:
		for j := range high {
			s.Restart(j, offset)
		}
	}
}

// Restart starts sum j alone.
func (s *Sums) Restart(j int, offset float64) { s.High[j], s.Low[j], s.Offset[j] = offset, 0, offset }

// Lane returns sum j.
func (s *Sums) Lane(j int) Lane { return Lane{High: s.High[j], Low: s.Low[j]} }

// Store replaces sum j by a Settled lane.
func (s *Sums) Store(j int, l Lane) { s.High[j], s.Low[j] = l.High, l.Low }
