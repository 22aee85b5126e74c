package cblas_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"
	reference "gonum.org/v1/gonum/blas/gonum"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func expectNumbers[V, T view.Number](v *vectorTrial[T], what string, from []T, got, want []V) {
	v.Helper()
	want = mapped(want, func(_ int, x V) V { return oracle.Scale(1, x) }) // for the canonical NaN
	if !slices.EqualFunc(got, want, oracle.Same) {
		v.Fatalf("%s of %x (%s): got %x, want %x", what, from, v.name, got, want)
	}
}

func TestRotg(t *testing.T) {
	testRotg[float32](t)
	testRotg[float64](t)
}

func testRotg[R kernel.Real](t *testing.T) {
	eachVectorTrial(t, 20, func(v *vectorTrial[R]) {
		in := v.draw(2)
		a, b := in[0], in[1]
		larger := b
		if max(a, -a) > max(b, -b) {
			larger = a
		}
		r := R(math.Copysign(float64(roundedNorm[R](a, b)), float64(larger)))
		want := []R{a / r, b / r, r, 1 / (a / r)}
		switch {
		case b == 0:
			want = []R{1, 0, a, 0}
		case a == 0:
			want = []R{0, 1, b, 1}
		case larger != b:
			want[3] = want[1]
		case want[0] == 0:
			want[3] = 1
		}
		c, s, r, z := cblas.Rotg(a, b)
		expectNumbers(v, "rotg", in, []R{c, s, r, z}, want)
	})
}

func TestComplexRotg(t *testing.T) {
	testComplexRotg[complex64, float32](t, 0x1p-21)
	testComplexRotg[complex128, float64](t, 0x1p-50)
}

func testComplexRotg[T complex64 | complex128, R kernel.Real](t *testing.T, tolerance float64) {
	eachVectorTrial(t, 8, func(v *vectorTrial[T]) {
		in := v.draw(2)
		a, b, phase, length := in[0], in[1], T(1), roundedNorm[R](in...)
		over := func(x T, divisor R) T { return oracle.Divide(x, oracle.From[T](float64(divisor), 0)) }
		if re, im := oracle.Parts(a); a != 0 {
			phase = over(a, R(max(math.Abs(re), math.Abs(im))))
			phase = over(phase, roundedNorm[R](phase))
		}
		var product oracle.Total[T]
		product.AddProduct(phase, over(oracle.Conj(b), length))
		want := []T{over(oracle.From[T](float64(roundedNorm[R](a)), 0), length), product.Round(), oracle.Scale(oracle.From[T](float64(length), 0), phase)}
		if b == 0 {
			want = []T{1, 0, a}
		}
		c, s, r := cblas.ComplexRotg[T, R](a, b)
		wantC, _ := oracle.Parts(want[0])
		expectNumbers(v, "cosine", in, []R{c}, []R{R(wantC)})
		expectNumbers(v, "rotg", in, []T{s, r}, want[1:])

		cosine, sine, x, y := complex(float64(c), 0), complex128(s), complex128(a), complex128(b)
		residual := cmplx.Abs(cosine*x+sine*y-complex128(r)) + cmplx.Abs(cosine*y-cmplx.Conj(sine)*x)
		if length > 1e-30 && length < 1e30 && !(residual <= tolerance*float64(length)) {
			t.Fatalf("the rotation of %v leaves %g", in, residual)
		}
	})
}

// TestRotmg compares with gonum, whose formula has the same steps but never ends on an infinite weight or a negative new d1.
func TestRotmg(t *testing.T) {
	eachVectorTrial(t, 40, func(v *vectorTrial[float64]) {
		in := v.draw(4)
		flag, h, d1, d2, x := cblas.Rotmg(in[0], in[1], in[2], in[3])
		if !oracle.Finite(d1, d2) || d1 < 0 {
			return
		}
		p, wantD1, wantD2, wantX := reference.Implementation{}.Drotmg(in[0], in[1], in[2], in[3])
		expectNumbers(v, "rotmg", in, append(h[:], float64(flag), d1, d2, x), append(p.H[:], float64(p.Flag), wantD1, wantD2, wantX))

		single := mapped(in, func(_ int, x float64) float32 { return float32(x) })
		if flag, h, d1, d2, x := cblas.Rotmg(single[0], single[1], single[2], single[3]); oracle.Finite(float64(d1), float64(d2)) && d1 >= 0 {
			p, wantD1, wantD2, wantX := reference.Implementation{}.Srotmg(single[0], single[1], single[2], single[3])
			expectNumbers(v, "srotmg", in, append(h[:], float32(flag), d1, d2, x), append(p.H[:], float32(p.Flag), wantD1, wantD2, wantX))
		}
	})
	if flag, _, d1, _, _ := cblas.Rotmg(math.Inf(1), 1, 1, 1); flag != gonum.OffDiagonal || !math.IsInf(d1, 1) {
		t.Errorf("an infinite weight gave flag %d and %v", flag, d1)
	}
}
