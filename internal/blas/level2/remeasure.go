package level2

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// One offset serves a whole window only if its entries are alike in size. These steps are for
// the others: entries that are graded, zero, tiny or not finite. Sums of float32s need none of them.

// remeasure sums some entries again, each from an offset that suits its own terms. It finds the NaNs among them,
// and if asked the infinities.
func (s *rowSums[T]) remeasure(entries, terms span, x []T, findsInfinite bool) {
	from, to := s.part(entries.from), s.part(entries.to)
	high, low, offsets, notFinite := s.High[from:to], s.Low[from:to], s.Offset[from:to], s.notFinite[from:to]
	clear(high)
	clear(low)
	s.add(vector.Magnitudes, entries, terms, x)
	anyInfinite, anyFinite := false, false
	for j, size := range high {
		offsets[j], notFinite[j] = 0, 0
		switch {
		case size != size:
			offsets[j], notFinite[j] = size, size
		case size > math.MaxFloat64:
			offsets[j], anyInfinite = math.NaN(), true // No offset serves.
		case low[j] != 0:
			offsets[j], anyFinite = vector.Offset(2*size), true
		}
	}
	if anyInfinite && findsInfinite {
		s.findNotFinite(entries, terms, x)
	}
	copy(high, offsets)
	clear(low)
	if anyFinite {
		s.add(vector.Products, entries, terms, x)
	}
}

// findNotFinite tells terms that are infinite or NaN from those that overflow, by a sum in which x keeps only its signs.
func (s *rowSums[T]) findNotFinite(entries, terms span, x []T) {
	var room level1.Scratch
	signs := level1.Take[T](&room, len(x))
	parts := scalar.Reals[float64](signs[terms.from:terms.to])
	for p, part := range scalar.Reals[float64](x[terms.from:terms.to]) {
		parts[p] = kernel.Sign(part, vector.Harmless)
	}
	from, to := s.part(entries.from), s.part(entries.to)
	clear(s.High[from:to])
	s.add(vector.Plainly, entries, terms, signs)
	clear(s.notFinite[from:to])
	for j := from; j < to; j++ {
		if sum := s.High[j]; sum-sum != 0 {
			s.notFinite[j] = sum
		}
	}
	room.Release()
}

// notFiniteSum returns the sum of entry i, if its parts are known to be infinite or NaN. In float64 they must have been sought.
func (s *rowSums[T]) notFiniteSum(i int) (sum T, ok bool) {
	known := s.notFinite[:]
	if scalar.IsSingle[T]() {
		known = s.High[:]
	}
	re, im := known[s.part(i)], known[s.part(i+1)-1]
	return scalar.From[T](re, im), re-re != 0 && im-im != 0
}

// allNaN returns the number that any formula makes of a sum, if each of its parts is a NaN.
func (s *rowSums[T]) allNaN(sum T) (nan T, ok bool) {
	re, im := scalar.Parts(sum)
	return scalar.From[T](kernel.NaN(), kernel.NaN()), re != re && (im != im || !scalar.IsComplex[T]())
}

// exactOf returns a sum that is not finite in superaccumulators.
func (s *rowSums[T]) exactOf(sum T) sums.Exact[T] {
	exact := sums.NewExact[T]()
	exact.AddScaled(1, sum)
	return exact
}

// isTiny reports whether a part of entry i, as remeasure has found it, has terms so small that its offset is too large for them.
func (s *rowSums[T]) isTiny(i int) bool {
	const tiny = 0x1p60 * vector.LeastReach
	re, im := s.Offset[s.part(i)], s.Offset[s.part(i+1)-1]
	return re > 0 && re < tiny || im > 0 && im < tiny
}

// raise returns a copy of x in which some entries are multiplied by a large power of two, and that power.
// It is 0 if they leave no room for one.
func (s *rowSums[T]) raise(room *level1.Scratch, terms span, x []T) (raised []T, factor float64) {
	largest := maxAbs(s.set, x[terms.from:terms.to])
	if !(largest < 0x1p800) {
		return nil, 0
	}
	_, exponent := math.Frexp(largest)
	raised, factor = level1.Take[T](room, len(x)), math.Ldexp(1, min(900-exponent, 1000))
	copy(raised[terms.from:terms.to], x[terms.from:])
	vector.Scale(s.set, scalar.Reals[float64](raised[terms.from:terms.to]), factor)
	return raised, factor
}
