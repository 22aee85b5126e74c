package sums

import (
	"math"
	"sync"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
)

// Exact is a sum in superaccumulators, which settles whatever a Sum cannot, infinities and
// NaNs included. It is borrowed from a pool, and so clears only the limbs that it has used.
type Exact[T view.Number] struct{ *accumulators }

// piece is how many entries are widened at a time, so that the copy stays in the nearest cache.
const piece = 256

type accumulators struct {
	re, im, fromRe, fromIm accum.Accumulator
	x, y                   [2 * piece]float64
}

var accumulatorPool = sync.Pool{New: func() any { return new(accumulators) }}

// NewExact returns a sum of 0, which the caller must Round or Release.
func NewExact[T view.Number]() Exact[T] { return Exact[T]{accumulatorPool.Get().(*accumulators)} }

// Release ends the use of e.
func (e Exact[T]) Release() {
	e.re.Reset()
	e.im.Reset()
	accumulatorPool.Put(e.accumulators)
}

// Round rounds each part once, and releases e.
func (e Exact[T]) Round() T {
	round := (*accum.Accumulator).Float64
	if scalar.IsSingle[T]() {
		round = func(a *accum.Accumulator) float64 { return float64(a.Float32()) }
	}
	re, im := round(&e.re), 0.0
	if scalar.IsComplex[T]() {
		im = round(&e.im)
	}
	e.Release()
	return scalar.From[T](re, im)
}

// Finish returns RN(alpha·e + beta·c), and releases e. If beta is 0, c is ignored.
func (e Exact[T]) Finish(alpha, beta, c T) T {
	e.Scale(alpha)
	if beta != 0 {
		e.AddScaled(beta, c)
	}
	return e.Round()
}

// Absorb adds other, and releases it.
func (e Exact[T]) Absorb(other Exact[T]) {
	e.re.Merge(&other.re)
	e.im.Merge(&other.im)
	other.Release()
}

// AddProduct adds x·y, all four of whose real products are terms.
func (e Exact[T]) AddProduct(x, y T) {
	xRe, xIm := scalar.Parts(x)
	yRe, yIm := scalar.Parts(y)
	e.re.AddProduct(xRe, yRe)
	if scalar.IsComplex[T]() {
		e.re.AddProduct(-xIm, yIm)
		e.im.AddProduct(xRe, yIm)
		e.im.AddProduct(xIm, yRe)
	}
}

// AddScaled adds factor·x. A factor with no imaginary part multiplies each part on its own.
func (e Exact[T]) AddScaled(factor, x T) {
	re, im := scalar.Parts(factor)
	if im != 0 {
		e.AddProduct(factor, x)
		return
	}
	xRe, xIm := scalar.Parts(x)
	e.re.AddProduct(re, xRe)
	e.im.AddProduct(re, xIm)
}

// Scale multiplies a sum that has not been scaled before, under AddScaled's rule.
func (e Exact[T]) Scale(alpha T) {
	re, im := scalar.Parts(alpha)
	if im != 0 {
		e.fromRe.Merge(&e.re)
		e.fromIm.Merge(&e.im)
	}
	scale(&e.re, re)
	scale(&e.im, re)
	if im != 0 {
		scale(&e.fromRe, im)
		scale(&e.fromIm, -im)
		e.re.Merge(&e.fromIm)
		e.im.Merge(&e.fromRe)
		e.fromRe.Reset()
		e.fromIm.Reset()
	}
}

func scale(a *accum.Accumulator, factor float64) {
	if factor == 1 {
		return
	}
	if err := a.Scale(factor); err != nil {
		panic(err) // Only a second scaling can fail.
	}
}

// AddDot adds Σ x·y, with x conjugated if conj.
func (e Exact[T]) AddDot(x, y []T, conj bool) { e.AddDotBy((*accum.Accumulator).AddDot, x, y, conj) }

// A DotMethod adds a real dot product to a superaccumulator.
type DotMethod func(total *accum.Accumulator, x, y []float64)

// AddDotBy is AddDot by a given method.
func (e Exact[T]) AddDotBy(add DotMethod, x, y []T, conj bool) {
	if !scalar.IsComplex[T]() {
		e.addParts(add, x, y)
		return
	}
	sign := 1.0
	if conj {
		sign = -1
	}
	for from := 0; from < len(x); from += piece {
		to := min(from+piece, len(x))
		ys := widened(&e.y, y[from:to])
		xs := e.x[:len(ys)]
		for p, entry := range x[from:to] {
			re, im := scalar.Parts(entry)
			xs[2*p], xs[2*p+1] = re, -sign*im
		}
		add(&e.re, xs, ys)
		for p := 0; p < len(xs); p += 2 {
			xs[p], xs[p+1] = -xs[p+1], xs[p]
		}
		add(&e.im, xs, ys)
	}
}

// AddDotOfParts adds the dot product of x and y, taken as real vectors, to the real part.
func (e Exact[T]) AddDotOfParts(x, y []T) { e.addParts((*accum.Accumulator).AddDot, x, y) }

func (e Exact[T]) addParts(add DotMethod, x, y []T) {
	for from, step := 0, widenedAtOnce(x); from < len(x); from += step {
		to := min(from+step, len(x))
		add(&e.re, widened(&e.x, x[from:to]), widened(&e.y, y[from:to]))
	}
}

// AddMagnitudes adds the magnitudes of all parts of x to the real part.
func (e Exact[T]) AddMagnitudes(x []T) {
	for from, step := 0, widenedAtOnce(x); from < len(x); from += step {
		e.re.AddAsum(widened(&e.x, x[from:min(from+step, len(x))]))
	}
}

// widenedAtOnce returns how many entries of x widened takes.
func widenedAtOnce[T view.Number](x []T) int {
	if scalar.IsSingle[T]() {
		return 2 * piece / scalar.Width[T]()
	}
	return len(x)
}

// widened returns the parts of x as float64s, in room if they are not that already.
func widened[T view.Number](room *[2 * piece]float64, x []T) []float64 {
	if !scalar.IsSingle[T]() {
		return scalar.Reals[float64](x)
	}
	parts := scalar.Reals[float32](x)
	wide := room[:len(parts)]
	for p, part := range parts {
		wide[p] = float64(part)
	}
	return wide
}

// Root returns the square root of the real part, rounded once to the type of T's parts, and releases e.
func (e Exact[T]) Root() float64 {
	defer e.Release()
	root := e.re.Sqrt()
	if !scalar.IsSingle[T]() {
		return root
	}
	// Rounded to odd, the root lies on no tie of float32 unless the true one does.
	if math.Float64bits(root)&1 == 0 {
		e.re.AddProduct(-root, root)
		if excess := e.re.Float64(); excess > 0 || excess < 0 {
			root = math.Nextafter(root, math.Copysign(math.Inf(1), excess))
		}
	}
	return float64(float32(root))
}
