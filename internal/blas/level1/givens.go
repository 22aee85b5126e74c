package level1

import (
	"math"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Every operation here is one IEEE operation in R. The conversions keep products from fusing with sums.

func abs[R kernel.Real](x R) R { return R(math.Abs(float64(x))) }

// norm returns RN(√Σ parts²) for at most four parts.
func norm[R kernel.Real](parts ...R) R {
	var squares kernel.Triple
	for _, x := range parts {
		squares.AddProduct(float64(x), float64(x))
	}
	if rounded, ok := kernel.Round[R](squares.Sqrt()); ok {
		return rounded
	}
	sum := sums.NewExact[R]()
	for _, x := range parts {
		sum.AddProduct(x, x)
	}
	return R(sum.Root())
}

// Rotg returns the rotation [c s; −s c] that takes (a, b) to (r, 0), and the number z that encodes it.
func Rotg[R kernel.Real](a, b R) (c, s, r, z R) {
	switch {
	case b == 0:
		c, s, r, z = 1, 0, a, 0
	case a == 0:
		c, s, r, z = 0, 1, b, 1
	case abs(a) > abs(b):
		r = R(math.Copysign(float64(norm(a, b)), float64(a)))
		c, s = a/r, b/r
		z = s
	default:
		r = R(math.Copysign(float64(norm(a, b)), float64(b)))
		c, s, z = a/r, b/r, 1
		if c != 0 {
			z = 1 / c
		}
	}
	return kernel.Canonical(c), kernel.Canonical(s), kernel.Canonical(r), kernel.Canonical(z)
}

// ComplexRotg returns the rotation [c s; −conj(s) c] that takes (a, b) to (r, 0). R is the type of T's parts.
func ComplexRotg[T view.Number, R kernel.Real](a, b T) (c R, s, r T) {
	if b == 0 {
		return 1, 0, scalar.Canonical(a)
	}
	parts := func(x T) (R, R) { re, im := scalar.Parts(x); return R(re), R(im) }
	number := func(re, im R) T { return scalar.Canonical(scalar.From[T](float64(re), float64(im))) }
	aRe, aIm := parts(a)
	bRe, bIm := parts(b)
	var phaseRe, phaseIm R = 1, 0
	if a != 0 {
		// Dividing by the larger part first keeps the phase on the unit circle even if a is subnormal.
		larger := max(abs(aRe), abs(aIm))
		re, im := aRe/larger, aIm/larger
		modulus := norm(re, im)
		phaseRe, phaseIm = re/modulus, im/modulus
	}
	length := norm(aRe, aIm, bRe, bIm)
	product := sums.NewExact[T]()
	product.AddProduct(number(phaseRe, phaseIm), number(bRe/length, -bIm/length))
	return kernel.Canonical(norm(aRe, aIm) / length), product.Round(), number(phaseRe*length, phaseIm*length)
}

// Rotmg returns the modified rotation that zeros y in (√d1·x, √d2·y), and the new d1, d2 and x.
// h is column-major, with 0 in the entries that the flag implies.
//
//nolint:unconvert // The conversions forbid fusing.
func Rotmg[R kernel.Real](d1, d2, x, y R) (flag gonum.Flag, h [4]R, newD1, newD2, newX R) {
	var none [4]R
	p1, p2 := R(d1*x), R(d2*y)
	q1, q2 := R(p1*x), R(p2*y)
	switch {
	case d1 < 0:
		return gonum.Rescaling, none, 0, 0, 0
	case d2 == 0 || y == 0:
		flag = gonum.Identity
	case (d1 == 0 || x == 0) && d2 > 0:
		flag, h, d1, d2, x = gonum.Diagonal, [4]R{0, -1, 1, 0}, d2, d1, y
	case abs(q1) > abs(q2):
		flag, h = gonum.OffDiagonal, [4]R{1, -y / x, p2 / p1, 1}
		u := 1 - R(h[1]*h[2])
		if u <= 0 {
			return gonum.Rescaling, none, 0, 0, 0
		}
		d1, d2, x = d1/u, d2/u, x*u
	case q2 < 0:
		return gonum.Rescaling, none, 0, 0, 0
	default:
		flag, h = gonum.Diagonal, [4]R{p1 / p2, -1, 1, x / y}
		u := 1 + R(h[0]*h[3])
		d1, d2, x = d2/u, d1/u, y*u
	}
	if flag != gonum.Identity {
		first, second := rescale(&d1, &h[0], &h[2], &x), rescale(&d2, &h[1], &h[3])
		if first || second {
			flag = gonum.Rescaling
		}
	}
	for i, entry := range h {
		h[i] = kernel.Canonical(entry)
		if isImplied(flag, i) {
			h[i] = 0
		}
	}
	return flag, h, kernel.Canonical(d1), kernel.Canonical(d2), kernel.Canonical(x)
}

// rescale brings a finite, nonzero weight into (2^-24, 2^24] at the expense of its row, and reports whether it had to.
func rescale[R kernel.Real](weight *R, row ...*R) (changed bool) {
	for *weight != 0 && *weight-*weight == 0 && (abs(*weight) <= 0x1p-24 || abs(*weight) > 0x1p24) {
		factor := R(0x1p12)
		if abs(*weight) < 1 {
			factor = 0x1p-12
		}
		*weight /= factor * factor
		for _, entry := range row {
			*entry *= factor
		}
		changed = true
	}
	return changed
}

// isImplied reports whether a flag stands for entry i of a modified rotation.
func isImplied(flag gonum.Flag, i int) bool {
	onDiagonal := i == 0 || i == 3
	return flag == gonum.Identity || (flag == gonum.OffDiagonal && onDiagonal) || (flag == gonum.Diagonal && !onDiagonal)
}

// Rotm applies a modified rotation.
func Rotm[R kernel.Real](set *kernel.Set, x, y *Vector[R], flag gonum.Flag, h [4]R) {
	if flag == gonum.Identity {
		return
	}
	for i, one := range [4]R{1, -1, 1, 1} {
		if isImplied(flag, i) {
			h[i] = one
		}
	}
	Transform(set, x, y, [4]R{h[0], h[2], h[1], h[3]})
}
