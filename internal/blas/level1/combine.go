package level1

import (
	"math"
	"math/bits"
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// Multiple is a vector, conjugated if Conj, times Alpha, and in an outer product times Entry too.
type Multiple[T view.Number] struct {
	Alpha, Entry T
	Vector       []T
	Conj         bool
}

// Formula gives each entry of a result as a sum of one or two multiples, rounded once.
type Formula[T view.Number] struct {
	Multiples [2]Multiple[T]
	Count     int
	// AddsOld adds the entry's old value.
	AddsOld bool
	// Outer makes each multiple a line of an outer product.
	Outer bool
	// These guess that the next results are like the last: with ties or infinities, and near underflow.
	unusual, tiny bool
}

// Apply sets dst, which may be one of the vectors.
func (f *Formula[T]) Apply(set *kernel.Set, dst []T) {
	if scalar.IsSingle[T]() {
		apply[float32](set, f, dst)
	} else {
		apply[float64](set, f, dst)
	}
}

// Gaps are filled a few at first, which tells whether the results are tiny, and then up to mostGaps at once.
const fewGaps, mostGaps = 4, 64

func apply[R kernel.Real, T view.Number](set *kernel.Set, f *Formula[T], dst []T) {
	done := 0
	if !f.unusual {
		var c vector.Combination[R]
		combine(&c, f, false, false)
		done, _ = c.Apply(set, scalar.Reals[R](dst), scalar.Reals[R](f.Multiples[0].Vector), scalar.Reals[R](f.Multiples[1].Vector), nil)
	}
	if done < len(dst)*scalar.Width[T]() {
		f.unusual, f.tiny = true, f.tiny || startsTiny(scalar.Reals[R](f.Multiples[0].Vector)[done:])
		f.tiny = applyWithGaps[R](set, *f, dst, done/scalar.Width[T]())
	}
}

// startsTiny guesses whether results need lifting, from the first entry of an operand, which a kernel has just left.
func startsTiny[R kernel.Real](x []R) bool {
	size := math.Abs(float64(x[0]))
	return size > 0 && size < vector.LeastReach
}

// applyWithGaps goes on from the first entry that a kernel has left, and reports whether the last gaps were tiny.
func applyWithGaps[R kernel.Real, T view.Number](set *kernel.Set, f Formula[T], dst []T, done int) (tiny bool) {
	if f.defiesSigns() {
		for j := done; j < len(dst); j++ {
			dst[j] = f.exactly(j, dst[j])
		}
		return f.tiny
	}
	var c vector.Combination[R]
	var gaps [mostGaps]vector.Gap
	for room := fewGaps; done < len(dst); room = min(2*room, mostGaps) {
		dst = dst[done:]
		for p := range f.Count {
			f.Multiples[p].Vector = f.Multiples[p].Vector[done:]
		}
		piece := dst[:min(len(dst), vector.MostCombined/2)]
		combine(&c, &f, f.tiny, true)
		parts, count := c.Apply(set, scalar.Reals[R](piece), scalar.Reals[R](f.Multiples[0].Vector), scalar.Reals[R](f.Multiples[1].Vector), gaps[:room])
		fill[R](set, &f, piece, gaps[:count])
		done = parts / scalar.Width[T]()
	}
	return f.tiny
}

// defiesSigns reports whether the signs of a factor cannot tell which terms are infinite. An infinite α multiplies
// a finished sum, and a complex one makes two terms of each product.
func (f *Formula[T]) defiesSigns() bool {
	return f.Outer && slices.ContainsFunc(f.Multiples[:f.Count], func(m Multiple[T]) bool {
		return hasInfinity(m.Alpha) || !scalar.IsReal(m.Alpha) && hasInfinity(m.Entry)
	})
}

func hasInfinity[T view.Number](x T) bool {
	re, im := scalar.Parts(x)
	return math.IsInf(re, 0) || math.IsInf(im, 0)
}

// combine describes f to a kernel, with its factors raised if lifted.
func combine[R kernel.Real, T view.Number](c *vector.Combination[R], f *Formula[T], lifted, withSigns bool) {
	lift := 1.0
	if lifted {
		lift = vector.Lift
	}
	c.Begin(scalar.Width[T](), f.AddsOld, lifted)
	for p := range f.Count {
		m := &f.Multiples[p]
		re, im := scalar.Parts(m.Alpha)
		if !f.Outer {
			c.AddPlain(re, im, lift)
			continue
		}
		var factorRe, factorIm vector.Part
		if withSigns {
			factorRe.Sign, factorIm.Sign = m.signsOfFactor()
		}
		entryRe, entryIm := scalar.Parts(m.Entry)
		entryRe, entryIm = lift*entryRe, lift*entryIm
		factorRe.Triple = kernel.Product(re, entryRe)
		if scalar.IsComplex[T]() {
			factorIm.Triple = kernel.Product(re, entryIm)
		}
		if im != 0 {
			factorRe.AddProductClosely(-im, entryIm)
			factorIm.AddProductClosely(im, entryRe)
		}
		c.Add(factorRe, factorIm, m.Conj)
	}
}

// signsOfFactor returns the [vector.Part.Sign] of each part of Alpha·Entry. Two products that differ in sign make a NaN of an infinity, as 0 does.
func (m *Multiple[T]) signsOfFactor() (re, im float64) {
	re, im = scalar.Parts(scalar.Signs(m.Alpha))
	entryRe, entryIm := scalar.Parts(scalar.Signs(m.Entry))
	if im == 0 {
		return re * entryRe, re * entryIm
	}
	return math.Trunc((re*entryRe - im*entryIm) / 2), math.Trunc((re*entryIm + im*entryRe) / 2)
}

// fill sets the entries in some gaps: closely, both as they are and raised, and at last by superaccumulators.
// If most needed the scale that f did not guess, it changes that guess.
func fill[R kernel.Real, T view.Number](set *kernel.Set, f *Formula[T], dst []T, gaps []vector.Gap) {
	closely := func(lifted bool) (filled int) {
		if len(gaps) == 0 {
			return 0
		}
		var c vector.Combination[R]
		combine(&c, f, lifted, false)
		left := c.Closely(set, scalar.Reals[R](dst), scalar.Reals[R](f.Multiples[0].Vector), scalar.Reals[R](f.Multiples[1].Vector), gaps)
		filled, gaps = len(gaps)-len(left), left
		return filled
	}
	filled := closely(f.tiny)
	if !scalar.IsSingle[T]() && closely(!f.tiny) > filled {
		f.tiny = !f.tiny
	}
	for _, gap := range gaps {
		for lanes := uint(gap.Lanes); lanes != 0; lanes &= lanes - 1 {
			if part := int(gap.At) + bits.TrailingZeros(lanes); part%scalar.Width[T]() == 0 {
				j := part / scalar.Width[T]()
				dst[j] = f.exactly(j, dst[j])
			}
		}
	}
}

// exactly returns entry j of the result. In an outer product, a real Alpha multiplies the sum of both products.
func (f *Formula[T]) exactly(j int, old T) T {
	sum := sums.NewExact[T]()
	addProduct := func(sum sums.Exact[T], m *Multiple[T]) {
		sum.AddProduct(m.Entry, scalar.ConjugateIf(m.Conj, m.Vector[j]))
	}
	first, second := &f.Multiples[0], &f.Multiples[1]
	switch {
	case !f.Outer:
		for p := range f.Count {
			sum.AddScaled(f.Multiples[p].Alpha, f.Multiples[p].Vector[j])
		}
	case f.Count == 2 && !scalar.IsReal(first.Alpha):
		other := sums.NewExact[T]()
		addProduct(sum, first)
		addProduct(other, second)
		sum.Scale(first.Alpha)
		other.Scale(second.Alpha)
		sum.Absorb(other)
	default:
		for p := range f.Count {
			addProduct(sum, &f.Multiples[p])
		}
		sum.Scale(first.Alpha)
	}
	if f.AddsOld {
		sum.AddScaled(1, old)
	}
	return sum.Round()
}
