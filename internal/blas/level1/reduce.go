package level1

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// Dot returns RN(Σ x·y), with x conjugated if conj.
func Dot[T view.Number](set *kernel.Set, x, y *Vector[T], conj bool) T {
	re, im := boundedDot(set, x, y, conj)
	if rounded, ok := sums.Round[T](re, im); ok {
		return rounded
	}
	if rounded, ok := unusualDot(set, x, y, conj, re, im); ok {
		return rounded
	}
	return exactDot(x, y, conj).Round()
}

// MixedDot returns RN(start + Σ x·y) in R.
func MixedDot[R kernel.Real](set *kernel.Set, start float32, x, y *Vector[float32]) R {
	if scalar.IsSingle[R]() { // One word seldom settles a float64.
		var sum sums.Sum[R]
		sum.Re, _ = boundedDot(set, x, y, false)
		if rounded, ok := sum.Certify(1, 1, R(start)); ok {
			return rounded
		}
	}
	return sums.Exact[R](exactDot(x, y, false)).Finish(1, 1, R(start))
}

func boundedDot[T view.Number](set *kernel.Set, x, y *Vector[T], conj bool) (re, im kernel.Triple) {
	if x.contiguous() && y.contiguous() {
		return dotOf(set, x.storage(), y.storage(), conj)
	}
	var sum sums.Sum[T]
	inPieces(x, y, writesNeither, func(x, y []T) { sum.Merge(dotOf(set, x, y, conj)) })
	return sum.Re, sum.Im
}

func dotOf[T view.Number](set *kernel.Set, x, y []T, conj bool) (re, im kernel.Triple) {
	if scalar.IsSingle[T]() {
		return vector.Dot(set, scalar.Reals[float32](x), scalar.Reals[float32](y), scalar.Width[T](), conj)
	}
	return vector.Dot(set, scalar.Reals[float64](x), scalar.Reals[float64](y), scalar.Width[T](), conj)
}

// sumOfParts returns the dot product of the parts of x and y, or with no y the sum of the magnitudes of x's parts.
func sumOfParts[T view.Number](set *kernel.Set, x, y []T) (sum kernel.Triple) {
	if scalar.IsSingle[T]() {
		sum, _ = vector.Dot(set, scalar.Reals[float32](x), scalar.Reals[float32](y), 1, false)
	} else {
		sum, _ = vector.Dot(set, scalar.Reals[float64](x), scalar.Reals[float64](y), 1, false)
	}
	return sum
}

func exactDot[T view.Number](x, y *Vector[T], conj bool) sums.Exact[T] {
	sum := sums.NewExact[T]()
	inPieces(x, y, writesNeither, func(x, y []T) { sum.AddDot(x, y, conj) })
	return sum
}

func isFinite(x float64) bool { return x-x == 0 }

// unusualDot settles a dot product whose first sum has failed for its NaNs, its zeros or its scale.
func unusualDot[T view.Number](set *kernel.Set, x, y *Vector[T], conj bool, firstRe, firstIm kernel.Triple) (rounded T, ok bool) {
	if scalar.IsSingle[T]() {
		return scalar.Canonical(scalar.From[T](firstRe.Hi, firstIm.Hi)), !isFinite(firstRe.Hi)
	}
	if !isFinite(firstRe.Hi) {
		return hugeDot(set, x, y, conj)
	}
	// Terms that are all too small for an offset need no measuring.
	if size := math.Abs(firstRe.Hi + firstRe.Lo); size > 0 && size < vector.LeastReach && firstRe.Bound < vector.LeastReach {
		if rounded, ok := scaledDot(set, x, y, conj); ok {
			return rounded, true
		}
	}
	var re, im vector.Lane
	inPieces(x, y, writesNeither, func(x, y []T) {
		moreRe, moreIm := vector.MeasureDot(set, scalar.Reals[float64](x), scalar.Reals[float64](y), scalar.Width[T]())
		re.High, re.Low, im.High, im.Low = re.High+moreRe.High, re.Low+moreRe.Low, im.High+moreIm.High, im.Low+moreIm.Low
	})
	switch size := re.High + im.High; {
	case !isFinite(size):
		return hugeDot(set, x, y, conj)
	case re.Low+im.Low > 0 && (size < 0x1p60*vector.LeastReach || size > 0x1p-20*vector.MostReach):
		return scaledDot(set, x, y, conj)
	}
	// A part with no terms but zeros is exact.
	if re.Low == 0 {
		firstRe = kernel.Triple{}
	}
	if im.Low == 0 {
		firstIm = kernel.Triple{}
	}
	return sums.Round[T](firstRe, firstIm)
}

// hugeDot is for terms that overflow, or are not finite.
func hugeDot[T view.Number](set *kernel.Set, x, y *Vector[T], conj bool) (rounded T, ok bool) {
	if sum, found := notFiniteDot(set, x, y, conj); found {
		return sum, true
	}
	return scaledDot(set, x, y, conj)
}

// notFiniteDot sums only the terms that have a factor which is not finite, and reports whether there are any.
func notFiniteDot[T view.Number](set *kernel.Set, x, y *Vector[T], conj bool) (sum T, found bool) {
	const block = 128
	inPieces(x, y, writesNeither, func(x, y []T) {
		for from := 0; from < len(x); from += block {
			if re, im := scalar.Parts(sum); re != re && (im != im || !scalar.IsComplex[T]()) {
				return
			}
			xs, ys := x[from:min(from+block, len(x))], y[from:]
			if size, _ := vector.MeasureDot(set, scalar.Reals[float64](xs), scalar.Reals[float64](ys), 1); isFinite(size.High) {
				continue
			}
			for p, entry := range xs {
				if entry-entry != ys[p]-ys[p] {
					sum, found = scalar.Step(scalar.Signs(scalar.ConjugateIf(conj, entry)), scalar.Signs(ys[p]), sum), true
				}
			}
		}
	})
	return scalar.Canonical(sum), found
}

// scaledLoss exceeds twice what a term loses if levelling makes a factor underflow.
const scaledLoss = 0x1p-600

// levelling returns the power of two that brings the largest part of x near 2^450, and that part's magnitude.
// A vector that is not far from 1 keeps its scale, if mayStay.
func levelling[T view.Number](set *kernel.Set, x *Vector[T], mayStay bool) (factor, largest float64) {
	const top, highest, widest = 450, 1000, 200
	eachPiece(x, writesNeither, func(x []T) { largest = max(largest, vector.MaxAbs(set, scalar.Reals[float64](x))) })
	exponent := int(math.Float64bits(largest)>>52) - 1022
	if mayStay && -widest < exponent && exponent < widest {
		return 1, largest
	}
	return math.Float64frombits(uint64(1023+min(top-exponent, highest)) << 52), largest
}

// levelled returns the float64 parts of x times factor, which are only to be read.
func levelled[T view.Number](set *kernel.Set, room *Scratch, x *Vector[T], factor float64) []T {
	if factor == 1 {
		return x.Gather(room)
	}
	entries := Take[T](room, x.Len)
	Copy(x, new(Dense(entries)))
	vector.Scale(set, scalar.Reals[float64](entries), factor)
	return entries
}

// levelledPiece is how many entries are levelled at a time.
const levelledPiece = 4 * piece

// scaledDot is for finite float64 parts whose products overflow or underflow.
func scaledDot[T view.Number](set *kernel.Set, x, y *Vector[T], conj bool) (rounded T, ok bool) {
	xFactor, _ := levelling(set, x, true)
	yFactor, _ := levelling(set, y, true)
	loss := scaledLoss * float64(2*x.Len)
	sum := sums.Sum[T]{Re: kernel.Triple{Bound: loss}, Im: kernel.Triple{Bound: loss}}
	var xRoom, yRoom Scratch
	for from := 0; from < x.Len; from += levelledPiece {
		to := min(from+levelledPiece, x.Len)
		xs, ys := levelled(set, &xRoom, new(x.Range(from, to)), xFactor), levelled(set, &yRoom, new(y.Range(from, to)), yFactor)
		sum.Merge(dotOf(set, xs, ys, conj))
	}
	xRoom.Release()
	yRoom.Release()
	if xFactor == 1 {
		xFactor, yFactor = yFactor, xFactor
	}
	return sum.CertifyScaled(1/xFactor, scalar.From[T](1/yFactor, 0), 0, 0)
}

// Nrm2 returns RN(√Σ|x|²) in the type of T's parts.
func Nrm2[T view.Number](set *kernel.Set, x *Vector[T]) float64 {
	var squares kernel.Triple
	if x.contiguous() {
		squares = sumOfParts(set, x.storage(), x.storage())
	} else {
		eachPiece(x, writesNeither, func(x []T) { squares.Merge(sumOfParts(set, x, x)) })
	}
	if rounded, ok := sums.RoundPart[T](squares.Sqrt()); ok {
		return rounded
	}
	if rounded, ok := unusualNorm(set, x, squares); ok {
		return rounded
	}
	sum := sums.NewExact[T]()
	eachPiece(x, writesNeither, func(x []T) { sum.AddDotOfParts(x, x) })
	return sum.Root()
}

// unusualNorm settles a norm that is zero or not finite, or whose squares overflow or underflow.
func unusualNorm[T view.Number](set *kernel.Set, x *Vector[T], squares kernel.Triple) (rounded float64, ok bool) {
	if scalar.IsSingle[T]() || squares.Hi != squares.Hi {
		return kernel.Canonical(squares.Hi), squares.Hi == 0 || !isFinite(squares.Hi)
	}
	factor, largest := levelling(set, x, false)
	if largest == 0 || !isFinite(largest) {
		return kernel.Canonical(largest), true
	}
	squares = kernel.Triple{Bound: scaledLoss * float64(2*x.Len)}
	var room Scratch
	for from := 0; from < x.Len; from += levelledPiece {
		entries := levelled(set, &room, new(x.Range(from, min(from+levelledPiece, x.Len))), factor)
		squares.Merge(sumOfParts(set, entries, entries))
	}
	room.Release()
	root := sums.Sum[float64]{Re: squares.Sqrt()}
	rounded, ok = kernel.Round[float64](root.Re)
	if ok && factor <= 1 {
		return rounded / factor, true
	}
	return root.CertifyScaled(1/factor, 1, 0, 0)
}

// Asum returns the sum of the magnitudes of all parts of x, rounded once to their type.
func Asum[T view.Number](set *kernel.Set, x *Vector[T]) float64 {
	var bounded kernel.Triple
	eachPiece(x, writesNeither, func(x []T) { bounded.Merge(sumOfParts(set, x, nil)) })
	if rounded, ok := sums.RoundPart[T](bounded); ok {
		return rounded
	}
	if rounded, ok := unusualAsum(set, x, bounded); ok {
		return rounded
	}
	sum := sums.NewExact[T]()
	eachPiece(x, writesNeither, sum.AddMagnitudes)
	re, _ := scalar.Parts(sum.Round())
	return re
}

// unusualAsum settles a sum that is zero, not finite, or near either end of the range.
func unusualAsum[T view.Number](set *kernel.Set, x *Vector[T], first kernel.Triple) (rounded float64, ok bool) {
	if scalar.IsSingle[T]() || first.Hi != first.Hi {
		return kernel.Canonical(first.Hi), !isFinite(first.Hi)
	}
	if first.Bound < 0x1p-70*first.Hi && isFinite(first.Lo) {
		return 0, false // It lies on a tie, or next to one.
	}
	factor, largest := levelling(set, x, false)
	if largest == 0 || !isFinite(largest) {
		return kernel.Canonical(largest), true
	}
	sum := sums.Sum[float64]{Re: kernel.Triple{Bound: scaledLoss * float64(2*x.Len)}}
	var room Scratch
	for from := 0; from < x.Len; from += levelledPiece {
		sum.Re.Merge(sumOfParts(set, levelled(set, &room, new(x.Range(from, min(from+levelledPiece, x.Len))), factor), nil))
	}
	room.Release()
	return sum.CertifyScaled(1/factor, 1, 0, 0)
}

// searchedAtOnce is how many entries are searched at a time, so that a second pass finds them in the nearest cache.
const searchedAtOnce = 1024

// Iamax returns the index of the first entry with a NaN, or else of the first of
// largest scalar.Magnitude. It is −1 if there are none.
func Iamax[T view.Number](set *kernel.Set, x *Vector[T]) int {
	if x.contiguous() && x.Len <= searchedAtOnce {
		index, _ := firstLargest(set, x.storage(), -1)
		return index
	}
	var room Scratch
	index, largest := -1, -1.0
	for from := 0; from < x.Len && largest == largest; from += searchedAtOnce {
		part := x.Range(from, min(from+searchedAtOnce, x.Len))
		if i, magnitude := firstLargest(set, part.Gather(&room), largest); i >= 0 {
			index, largest = from+i, magnitude
		}
	}
	room.Release()
	return index
}

func firstLargest[T view.Number](set *kernel.Set, x []T, toBeat float64) (index int, magnitude float64) {
	if scalar.IsSingle[T]() {
		return vector.Largest(set, scalar.Reals[float32](x), scalar.Width[T](), toBeat)
	}
	return vector.Largest(set, scalar.Reals[float64](x), scalar.Width[T](), toBeat)
}
