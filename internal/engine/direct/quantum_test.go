package direct

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/testkit/oracle"
)

// draw returns a matrix whose parts are some numbers, with either sign.
func (r trial[T]) draw(rows, cols int, parts ...float64) view.View[T] {
	part := func() float64 { return pick(r.Rand, parts...) * pick(r.Rand, 1.0, -1) }
	return oracle.Build(rows, cols, func(_, _ int) T { return oracle.From[T](part(), part()) })
}

func TestFewBitsStayInTheFirstTier(t *testing.T) {
	inEachType(t, testFewBits[float32], testFewBits[float64], testFewBits[complex64], testFewBits[complex128])
}

func testFewBits[T view.Number](t *testing.T) {
	const rows, cols, terms = 100, 24, 12 // enough for norms
	eachTrial(3, func(r trial[T]) {
		a, b, c := r.draw(rows, terms, 0, 1, 2, 3), r.draw(terms, cols, 0, 1, 2, 3), r.draw(rows, cols, 0, 1, 5)
		alpha, beta := oracle.From[T](0.7, pick(r.Rand, 0, 0.3)), pick[T](r.Rand, 0, 1, 1.3)
		want := oracle.Gemm(oracle.Exact, alpha, a, b, beta, c)
		for _, set := range oracle.Sets(t) {
			got := oracle.Clone(c)
			later := Multiply(Options{true, set}, &Product[T]{A: a, B: b, C: got, Alpha: alpha, Beta: beta})
			if err := oracle.Diff(got, want); err != nil || (set.HasStrips() && later.ThreeWord+later.Superaccumulator > rows*cols/20) {
				t.Errorf("%s, alpha %v, beta %v: %+v, %v", set.Name, alpha, beta, later, err)
			}
		}
	})
}

// A bit of A, of C or of a scalar breaks many ties. It lies about as far down as the first tier can hold.
func TestTiesThatTheLowestBitBreaks(t *testing.T) {
	inEachType(t, testLowestBit[float32], testLowestBit[float64], testLowestBit[complex64], testLowestBit[complex128])
}

func testLowestBit[T view.Number](t *testing.T) {
	precision, held, scales := 53, 106, []int{0, 0, 0, -690, -800, -920, 700, 1015}
	if oracle.IsSingle[T]() {
		precision, held, scales = 24, 53, []int{0, 0, -80, 120}
	}
	eachTrial(160/partsOf[T](1), func(r trial[T]) {
		r.arithmetic = oracle.Exact
		rows, cols, terms, depth := 14, 1+r.IntN(12), 2+r.IntN(4), held-9+r.IntN(14)
		one := math.Ldexp(1, pick(r.Rand, scales...))
		half, lowest := math.Ldexp(one, -precision), math.Ldexp(one, -depth)
		ofA, ofC, alpha, beta := []float64{one, half, half}, []float64{0}, T(1), pick[T](r.Rand, 0, 1)
		switch r.IntN(5) {
		case 0:
			ofA = append(ofA, lowest)
		case 1:
			ofC, beta = []float64{0, lowest}, pick(r.Rand, 1, oracle.From[T](1, 1))
		case 2:
			ofC, beta = []float64{0, half}, oracle.From[T](1+math.Ldexp(1, max(precision-depth, 1-precision)), 0)
		case 3:
			ofA, alpha = append(ofA, lowest), 0x1p-40
		default:
			ofA, alpha = append(ofA, math.Ldexp(lowest, precision-1)), oracle.From[T](1, math.Ldexp(1, 1-precision))+oracle.From[T](math.Ldexp(1, 1-precision), 0)
		}
		p := Product[T]{A: r.draw(rows, terms, ofA...), B: r.draw(terms, cols, 0, 1, 1), C: r.draw(rows, cols, ofC...), Alpha: alpha, Beta: beta}
		want := oracle.Gemm(oracle.Exact, alpha, p.A, p.B, beta, p.C)
		for _, set := range oracle.Sets(t) {
			r.check(t, set, p, want)
		}
	})
}

func TestASampleKnowsTheQuantumOfTheWhole(t *testing.T) {
	const n = 70
	for _, set := range oracle.Sets(t) {
		a, b := oracle.Filled(n, n, 1.0), oracle.Build(n, n, func(i, _ int) float64 { return float64(1 - i%2*2) })
		p := Product[float64]{A: a, B: b, C: view.New[float64](n, n), Alpha: 0.7} // Each sum is 0.
		whole := IsHard(Options{true, set}, &p)
		a.Set(0, 0, 1e-12)
		if spoilt := IsHard(Options{true, set}, &p); whole || spoilt != set.HasStrips() {
			t.Errorf("%s: whole numbers %v, with one fraction %v", set.Name, whole, spoilt)
		}
	}
}
