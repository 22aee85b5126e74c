package level1

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Multiple is a vector, conjugated if Conj, times a factor that need not be a T.
type Multiple[T view.Number] struct {
	Factor sums.Sum[T]
	Vector []T
	Conj   bool
}

func multipleOf[T view.Number](factor T, x []T) Multiple[T] {
	re, im := scalar.Parts(factor)
	return Multiple[T]{Factor: sums.Sum[T]{Re: kernel.Triple{Hi: re}, Im: kernel.Triple{Hi: im}}, Vector: x}
}

// Combine sets each dst[j] to RN(base[j] + Σ multiples[j]), for one or two multiples, or else to exactly(j):
// where the bounds leave doubt, or an operand is not finite. base may be nil, and any operand may be dst.
func Combine[T view.Number](set *kernel.Set, dst, base []T, multiples []Multiple[T], exactly func(j int) T) {
	if scalar.IsSingle[T]() {
		combine[float32](set, dst, base, multiples, exactly)
	} else {
		combine[float64](set, dst, base, multiples, exactly)
	}
}

func combine[R kernel.Real, T view.Number](set *kernel.Set, dst, base []T, multiples []Multiple[T], exactly func(j int) T) {
	var terms [4]kernel.Term
	var vectors [len(terms)][]R
	count := 0
	add := func(m *Multiple[T], even, odd kernel.Triple, crossed bool) {
		terms[count].SetFactors(even, odd, crossed)
		vectors[count] = scalar.Reals[R](m.Vector)
		count++
	}
	for p := range multiples {
		m := &multiples[p]
		re, im := m.Factor.Re, m.Factor.Im
		reOdd, imEven := re, im.Negated()
		if m.Conj && scalar.IsComplex[T]() {
			reOdd, imEven = re.Negated(), im
		}
		add(m, re, reOdd, false)
		if im != (kernel.Triple{}) {
			add(m, imEven, im, true)
		}
	}
	parts, width := scalar.Reals[R](dst), scalar.Width[T]()
	for at := 0; at < len(parts); at += 2 {
		at = kernel.Combine(set, parts, scalar.Reals[R](base), terms[:count], vectors[:count], at)
		for j := at / width; j < min((at+2)/width, len(dst)); j++ {
			dst[j] = exactly(j)
		}
	}
}

// Axpy sets y to RN(alpha·x + y). If alpha is 0 it touches nothing.
func Axpy[T view.Number](set *kernel.Set, alpha T, x, y Vector[T]) {
	if alpha == 0 {
		return
	}
	re, im := scalar.Parts(alpha)
	inPieces(x, y, writesY, func(x, y []T) {
		if im == 0 {
			AddRealMultiple(set, y, re, x)
			return
		}
		Combine(set, y, y, []Multiple[T]{multipleOf(alpha, x)}, func(j int) T { return exactPair(alpha, x[j], 1, y[j]) })
	})
}

// AddRealMultiple sets each part of y to RN(factor·x + y). The factor has the precision of those parts.
func AddRealMultiple[T view.Number](set *kernel.Set, y []T, factor float64, x []T) {
	if scalar.IsSingle[T]() {
		kernel.Axpy(set, scalar.Reals[float32](y), scalar.Reals[float32](x), float32(factor))
	} else {
		kernel.Axpy(set, scalar.Reals[float64](y), scalar.Reals[float64](x), factor)
	}
}

// exactPair returns RN(a·x + b·y).
func exactPair[T view.Number](a, x, b, y T) T {
	sum := sums.NewExact[T]()
	sum.AddScaled(a, x)
	sum.AddScaled(b, y)
	return sum.Round()
}

// Scal multiplies x by alpha: each part by one IEEE multiplication if alpha is real, and
// otherwise as RN(alpha·x). If alpha is 0 it stores +0. The stride must not be zero.
func Scal[T view.Number](set *kernel.Set, alpha T, x Vector[T]) {
	re, im := scalar.Parts(alpha)
	eachPiece(x, writesX, func(x []T) {
		switch {
		case alpha == 0:
			clear(x)
		case im != 0:
			Combine(set, x, nil, []Multiple[T]{multipleOf(alpha, x)}, func(j int) T { return exactPair(alpha, x[j], 0, 0) })
		case scalar.IsSingle[T]():
			kernel.Scale(set, scalar.Reals[float32](x), float32(re))
		default:
			kernel.Scale(set, scalar.Reals[float64](x), re)
		}
	})
}

// Transform sets x to RN(xx·x + xy·y) and y to RN(yx·x + yy·y), both from the old values.
func Transform[T view.Number](set *kernel.Set, x, y Vector[T], xx, xy, yx, yy T) {
	var room Scratch
	inPieces(x, y, writesX|writesY, func(x, y []T) {
		for from := 0; from < len(x); from += 4 * piece {
			to := min(from+4*piece, len(x))
			x, y, newX := x[from:to], y[from:to], Take[T](&room, to-from)
			combinePair(set, newX, xx, x, xy, y)
			combinePair(set, y, yx, x, yy, y)
			copy(x, newX)
		}
	})
	room.Release()
}

func combinePair[T view.Number](set *kernel.Set, dst []T, a T, x []T, b T, y []T) {
	Combine(set, dst, nil, []Multiple[T]{multipleOf(a, x), multipleOf(b, y)}, func(j int) T { return exactPair(a, x[j], b, y[j]) })
}
