package level1

import (
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Dot returns RN(Σ x·y), with x conjugated if conj.
func Dot[T view.Number](set *kernel.Set, x, y Vector[T], conj bool) T {
	sum := boundedDot(set, x, y, conj)
	if rounded, ok := sum.Certify(1, 0, 0); ok {
		return rounded
	}
	return exactDot(x, y, conj).Round()
}

// MixedDot returns RN(start + Σ x·y) in R.
func MixedDot[R kernel.Real](set *kernel.Set, start float32, x, y Vector[float32]) R {
	sum := sums.Sum[R](boundedDot(set, x, y, false))
	if rounded, ok := sum.Certify(1, 1, R(start)); ok {
		return rounded
	}
	exact := sums.Exact[R](exactDot(x, y, false))
	exact.AddScaled(1, R(start))
	return exact.Round()
}

func boundedDot[T view.Number](set *kernel.Set, x, y Vector[T], conj bool) (sum sums.Sum[T]) {
	inPieces(x, y, writesNeither, func(x, y []T) { sum.AddDot(set, x, y, conj, kernel.Leads{X: kernel.Ahead, Y: kernel.Ahead}) })
	return sum
}

func exactDot[T view.Number](x, y Vector[T], conj bool) sums.Exact[T] {
	sum := sums.NewExact[T]()
	inPieces(x, y, writesNeither, func(x, y []T) { sum.AddDot(x, y, conj) })
	return sum
}

// Nrm2 returns RN(√Σ|x|²) in the type of T's parts.
func Nrm2[T view.Number](set *kernel.Set, x Vector[T]) float64 {
	var squares kernel.Triple
	eachPiece(x, writesNeither, func(x []T) {
		even, odd := sums.RunDot(set, x, x, false, kernel.Leads{X: kernel.Ahead})
		even.Merge(odd)
		squares.Merge(even)
	})
	if rounded, ok := sums.RoundPart[T](squares.Sqrt()); ok {
		return rounded
	}
	return exactNorm(x)
}

func exactNorm[T view.Number](x Vector[T]) float64 {
	sum := sums.NewExact[T]()
	eachPiece(x, writesNeither, func(x []T) { sum.AddDotOfParts(x, x) })
	return sum.Root()
}

// Asum returns the sum of the magnitudes of all parts of x, rounded once to their type.
func Asum[T view.Number](x Vector[T]) float64 {
	sum := sums.NewExact[T]()
	eachPiece(x, writesNeither, sum.AddMagnitudes)
	re, _ := scalar.Parts(sum.Round())
	return re
}

// Iamax returns the index of the first entry with a NaN, or else of the first of
// largest scalar.Magnitude. It is −1 if there are none.
func Iamax[T view.Number](set *kernel.Set, x Vector[T]) int {
	if x.Len >= 32 && x.Stride == 1 {
		return firstLargest(set, x.storage())
	}
	index, largest := -1, -1.0
	for i := 0; i < x.Len && largest == largest; i++ {
		if magnitude := scalar.Magnitude(*x.At(i)); !(magnitude <= largest) {
			index, largest = i, magnitude
		}
	}
	return index
}

// firstLargest is Iamax for contiguous entries. It narrows the search to the first block that holds the winner.
func firstLargest[T view.Number](set *kernel.Set, x []T) (index int) {
	for _, block := range [...]int{2048, 64} {
		if len(x) <= block {
			continue
		}
		best, largest := 0, uint64(0)
		for from := 0; from < len(x); from += block {
			if key := kernel.MagnitudeBits(maxAbs(set, x[from:min(from+block, len(x))])); key > largest {
				best, largest = from, key
			}
		}
		x, index = x[best:min(best+block, len(x))], index+best
	}
	largest := maxAbs(set, x)
	return index + slices.IndexFunc(x, func(entry T) bool { return scalar.Magnitude(entry) == largest || entry != entry })
}

func maxAbs[T view.Number](set *kernel.Set, x []T) float64 {
	switch {
	case scalar.IsComplex[T]() && scalar.IsSingle[T]():
		return kernel.LargestPair(set, scalar.Reals[float32](x))
	case scalar.IsComplex[T]():
		return kernel.LargestPair(set, scalar.Reals[float64](x))
	case scalar.IsSingle[T]():
		return set.MaxAbsSingle(scalar.Reals[float32](x))
	}
	return set.MaxAbs(scalar.Reals[float64](x))
}
