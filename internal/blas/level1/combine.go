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
	// tiny guesses that the next results lie near underflow, as the last ones did.
	tiny bool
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
	var c vector.Combination[R]
	combine(&c, f, f.tiny)
	done, _ := c.Apply(set, scalar.Reals[R](dst), scalar.Reals[R](f.Multiples[0].Vector), scalar.Reals[R](f.Multiples[1].Vector), nil)
	if done < len(dst)*scalar.Width[T]() {
		f.tiny = applyWithGaps[R](set, *f, dst, done/scalar.Width[T]())
	}
}

// applyWithGaps goes on from the first entry that a kernel has left, and reports whether the last gaps were tiny.
func applyWithGaps[R kernel.Real, T view.Number](set *kernel.Set, f Formula[T], dst []T, done int) (tiny bool) {
	if f.hasNaNFactor() {
		for j := done; j < len(dst); j++ {
			dst[j] = scalar.From[T](kernel.NaN(), kernel.NaN())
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
		combine(&c, &f, f.tiny)
		parts, count := c.Apply(set, scalar.Reals[R](piece), scalar.Reals[R](f.Multiples[0].Vector), scalar.Reals[R](f.Multiples[1].Vector), gaps[:room])
		fill[R](set, &f, piece, gaps[:count])
		done = parts / scalar.Width[T]()
	}
	return f.tiny
}

func (f *Formula[T]) hasNaNFactor() bool {
	return slices.ContainsFunc(f.Multiples[:f.Count], func(m Multiple[T]) bool { return m.Alpha != m.Alpha || m.Entry != m.Entry })
}

// combine describes f to a kernel, with its factors raised if lifted.
func combine[R kernel.Real, T view.Number](c *vector.Combination[R], f *Formula[T], lifted bool) {
	lift := 1.0
	if lifted {
		lift = vector.Lift
	}
	c.Begin(scalar.Width[T](), f.AddsOld, lifted)
	for p := range f.Count {
		m := &f.Multiples[p]
		re, im := scalar.Parts(m.Alpha)
		if !f.Outer {
			c.AddPlain(lift*re, lift*im)
			continue
		}
		entryRe, entryIm := scalar.Parts(m.Entry)
		entryRe, entryIm = lift*entryRe, lift*entryIm
		factorRe, factorIm := kernel.Product(re, entryRe), kernel.Triple{}
		if scalar.IsComplex[T]() {
			factorIm = kernel.Product(re, entryIm)
		}
		if im != 0 {
			factorRe.AddProductClosely(-im, entryIm)
			factorIm.AddProductClosely(im, entryRe)
		}
		c.Add(factorRe, factorIm, m.Conj)
	}
}

// fill sets the entries in some gaps: closely, both as they are and raised, and at last by superaccumulators.
// If most needed the scale that f did not guess, it changes that guess.
func fill[R kernel.Real, T view.Number](set *kernel.Set, f *Formula[T], dst []T, gaps []vector.Gap) {
	closely := func(lifted bool) (filled int) {
		if len(gaps) == 0 {
			return 0
		}
		var c vector.Combination[R]
		combine(&c, f, lifted)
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
				dst[j] = f.entry(j, dst[j])
			}
		}
	}
}

// entry returns entry j of the result. Where each part has a term that is not finite, the signs of the numbers settle it.
func (f *Formula[T]) entry(j int, old T) T {
	var sum T
	if f.AddsOld {
		sum = signs(old)
	}
	for p := range f.Count {
		m := &f.Multiples[p]
		if m.Alpha-m.Alpha != 0 {
			return f.exactly(j, old)
		}
		term := signs(scalar.ConjugateIf(m.Conj, m.Vector[j]))
		if f.Outer {
			term = scalar.Step(signs(m.Entry), term, 0)
		}
		sum += scalar.Scale(signs(m.Alpha), term)
	}
	re, im := scalar.Parts(sum)
	if isFinite(re) || isFinite(im) && scalar.IsComplex[T]() {
		return f.exactly(j, old)
	}
	return scalar.Canonical(sum)
}

// Sign returns ±size for a finite x that is not zero, and else x.
func Sign(x, size float64) float64 {
	if x != 0 && isFinite(x) {
		return math.Copysign(size, x)
	}
	return x
}

// signs replaces each finite part of x that is not zero by ±1.
func signs[T view.Number](x T) T {
	re, im := scalar.Parts(x)
	return scalar.From[T](Sign(re, 1), Sign(im, 1))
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
