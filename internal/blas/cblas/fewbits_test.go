package cblas_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// fewBits draws numbers of a few set bits. Their sums lie on ties, or miss them by a bit so low that a kernel may have lost it.
type fewBits[T view.Number] struct {
	*vectorTrial[T]
	// One number in rarity is a zero, an infinity or a NaN.
	rarity int
}

func (f fewBits[T]) part(scale float64) float64 {
	if f.IntN(f.rarity) == 0 {
		return oneOf(f.Rand, 0, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN())
	}
	digits := 53
	if oracle.IsSingle[T]() {
		digits = 24
	}
	lowest := oneOf(f.Rand, 0, 0, 1, digits/2, digits-1, digits-1, digits-1-f.IntN(8))
	shift := oneOf(f.Rand, 0, 0, 0, 1, -f.IntN(8), -digits, -digits+1, -2*digits+f.IntN(16), -53-f.IntN(4))
	return math.Ldexp(scale*oneOf(f.Rand, 1.0, -1), shift) * (1 + math.Ldexp(1, -lowest))
}

func (f fewBits[T]) numbers(n int, scale float64) []T {
	return mapped(make([]T, n), func(int, T) T { return oracle.From[T](f.part(scale), f.part(scale)) })
}

func (f fewBits[T]) factor() T {
	for {
		x := oneOf(f.Rand, f.numbers(1, 1)[0], realPartOf(f.numbers(1, 1)[0]), oracle.From[T](0.7, 0.3), 0.6)
		if x != 0 {
			return x
		}
	}
}

func TestFewTermsOfFewBits(t *testing.T) {
	testFewBits[float32, float32](t)
	testFewBits[float64, float64](t)
	testFewBits[complex64, float32](t)
	testFewBits[complex128, float64](t)
}

func testFewBits[T view.Number, R kernel.Real](t *testing.T) {
	scales := []float64{1, 1, 0x1p-880, 0x1p-1000, 0x1p-1021, 0x1p-1050, 0x1p-1073, 0x1p1020}
	if oracle.IsSingle[T]() {
		scales = []float64{1, 1, 0x1p-125, 0x1p-140, 0x1p126}
	}
	for seed := range 240 {
		v := &vectorTrial[T]{T: t, Rand: rand.New(rand.NewPCG(uint64(seed), 11)), name: fmt.Sprintf("%T, seed %d", T(0), seed)}
		f, scale := fewBits[T]{v, oneOf(v.Rand, 6, 60, 6000)}, scales[seed%len(scales)]
		n := 1 + v.IntN(100)
		x, y, alpha, beta := f.numbers(n, scale), f.numbers(n, scale), f.factor(), f.factor()

		want := mapped(y, func(j int, y T) T { return roundedPair(alpha, x[j], beta, y) })
		v.expect("axpby", y, want, func(o *engine.Options, y []T) error { return cblas.Axpby(o, n, alpha, x, 1, beta, y, 1) })

		entry := f.numbers(1, oneOf(v.Rand, 1, 1, scale))
		want = mapped(y, func(j int, y T) T { return oracle.Entry(oracle.Exact, alpha, entry, x[j:j+1], 1, y) })
		for _, layout := range []cblas.Layout{cblas.RowMajor, cblas.ColMajor} {
			v.expect("ger", y, want, func(o *engine.Options, a []T) error {
				return cblas.Ger(o, layout, 1, n, alpha, entry, 1, x, 1, a, map[cblas.Layout]int{cblas.RowMajor: n, cblas.ColMajor: 1}[layout])
			})
		}

		a, pair := f.numbers(2*n, scale), f.numbers(2, 1)
		want = mapped(y, func(i int, y T) T { return oracle.Entry(oracle.Exact, alpha, a[2*i:][:2], pair, beta, y) })
		v.expect("gemv", y, want, func(o *engine.Options, y []T) error {
			return cblas.Gemv(o, cblas.RowMajor, gonum.NoTrans, n, 2, alpha, a, 2, pair, 1, beta, y, 1)
		})

		cosine, sine := realPartOf(alpha), realPartOf(beta)
		c, _ := oracle.Parts(cosine)
		s, _ := oracle.Parts(sine)
		want = slices.Concat(
			mapped(x, func(i int, x T) T { return roundedPair(cosine, x, sine, y[i]) }),
			mapped(y, func(i int, y T) T { return roundedPair(cosine, y, -sine, x[i]) }))
		v.expect("rot", slices.Concat(x, y), want, func(o *engine.Options, both []T) error {
			return cblas.Rot(o, n, both, 1, both[n:], 1, R(c), R(s))
		})
	}
}

// TestDotWithLateInfinities has them past the piece at which a first sum gives up.
func TestDotWithLateInfinities(t *testing.T) {
	const n = 9000
	v := &vectorTrial[float64]{T: t, name: "float64"}
	for _, early := range []float64{0, 0x1p-1060, 0x1p1010, math.Inf(-1)} {
		for _, late := range [][2]float64{{0, math.Inf(1)}, {math.Inf(1), 2}, {math.NaN(), 0}} {
			x, y := make([]float64, n), make([]float64, n)
			x[100], y[100], x[n-7], y[n-7] = early, 3, late[0], late[1]
			expectValue(v, fmt.Sprint("dot with ", early, late), totalOf(x, y).Round(), func(o *engine.Options) (float64, error) {
				return cblas.Dot(o, n, x, 1, y, 1)
			})
		}
	}
}
