package level2

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// outer is the matrix with alpha·down[i]·along[j] at place j of line i.
type outer[T view.Number] struct {
	alpha               T
	down, along         []T
	conjDown, conjAlong bool
}

// update adds one or two outer products to a matrix.
type update[T view.Number] struct {
	Matrix[T]
	set   *kernel.Set
	terms [2]outer[T]
	rank  int
}

// Rank1 sets a to RN(alpha·x·yᵀ + a), with y conjugated if conj.
func Rank1[T view.Number](o *engine.Options, alpha T, x, y *level1.Vector[T], conj bool, a *Matrix[T]) {
	addOuter(o, 1, alpha, x, y, conj, a)
}

// Rank2 sets a to RN(alpha·x·yᴴ + conj(alpha)·y·xᴴ + a).
func Rank2[T view.Number](o *engine.Options, alpha T, x, y *level1.Vector[T], a *Matrix[T]) {
	addOuter(o, 2, alpha, x, y, true, a)
}

func addOuter[T view.Number](o *engine.Options, rank int, alpha T, x, y *level1.Vector[T], conj bool, a *Matrix[T]) {
	if alpha == 0 {
		return
	}
	var xRoom, yRoom level1.Scratch
	xs, ys := x.Gather(&xRoom), y.Gather(&yRoom)
	if a.hasShortLines(o.Kernels) && isOrdinary(maxAbs(o.Kernels, xs)*maxAbs(o.Kernels, ys)) {
		addAsProduct(o.Kernels, alpha, xs, ys, conj, a)
	} else {
		addByLines(o, rank, alpha, xs, ys, conj, a)
	}
	xRoom.Release()
	yRoom.Release()
}

// hasShortLines reports whether a is a full matrix whose lines take less time than a Formula does to start.
func (a *Matrix[T]) hasShortLines(set *kernel.Set) bool {
	return a.Structure == General && a.length*scalar.Width[T]() <= set.VectorLimits.ShortLine && a.lines > a.length && set.HasStrips()
}

// isOrdinary leaves to a Formula the sizes that it settles faster than level 3 does.
func isOrdinary(size float64) bool { return size > vector.LeastReach && size < vector.MostReach }

// addAsProduct is Rank1 by level 3's kernels, with one term.
func addAsProduct[T view.Number](set *kernel.Set, alpha T, x, y []T, conj bool, a *Matrix[T]) {
	c := view.RowMajor(a.data, a.lines, a.length, a.stride)
	if a.Transposed {
		c = c.T()
	}
	p := direct.Product[T]{A: view.Dense(x, len(x), 1), B: view.Dense(y, 1, len(y)), C: c, Alpha: alpha, Beta: 1, ConjugateB: conj}
	direct.Multiply(direct.Options{Exact: true, Kernels: set}, &p)
}

func addByLines[T view.Number](o *engine.Options, rank int, alpha T, xs, ys []T, conj bool, a *Matrix[T]) {
	u := update[T]{*a, o.Kernels, [2]outer[T]{{alpha, xs, ys, false, conj}, {scalar.Conj(alpha), ys, xs, false, conj}}, rank}
	if a.Transposed {
		for p, t := range u.terms {
			u.terms[p] = outer[T]{t.alpha, t.along, t.down, t.conjAlong, t.conjDown}
		}
	}
	if threads := a.threads(o); threads > 1 {
		u.onThreads(threads)
	} else {
		u.addLines(span{0, a.lines})
	}
}

func (u update[T]) onThreads(threads int) { u.share(threads, u.lines, u.addLines) }

func (u *update[T]) addLines(lines span) {
	f := level1.Formula[T]{Count: u.rank, AddsOld: true, Outer: true}
	for i := lines.from; i < lines.to; i++ {
		places := u.places(only(i))
		for p := range u.rank {
			t, m := &u.terms[p], &f.Multiples[p]
			m.Alpha, m.Entry, m.Conj = t.alpha, scalar.ConjugateIf(t.conjDown, t.down[i]), t.conjAlong
			m.Vector = t.along[places.from:places.to]
		}
		line := u.line(i, places)
		switch factor, plain := plainFactor(&f); {
		case plain:
			level1.AddMultiple(u.set, line, factor, f.Multiples[0].Vector)
		case u.Structure == Hermitian && scalar.IsComplex[T]():
			// The diagonal's imaginary part may hold anything, and its terms cancel. Beside a number of their size they are easy to round.
			diagonal := &line[i-places.from]
			re, _ := scalar.Parts(*diagonal)
			*diagonal = scalar.From[T](re, re)
			f.Apply(u.set, line)
			*diagonal = scalar.RealPart(*diagonal)
		default:
			f.Apply(u.set, line)
		}
	}
}

// plainFactor returns the factor of a lone real multiple, if a T holds it exactly. One FMA then does.
func plainFactor[T view.Number](f *level1.Formula[T]) (factor T, ok bool) {
	if f.Count > 1 || scalar.IsComplex[T]() {
		return 0, false
	}
	alpha, _ := scalar.Parts(f.Multiples[0].Alpha)
	entry, _ := scalar.Parts(f.Multiples[0].Entry)
	product := kernel.Product(alpha, entry)
	factor = scalar.From[T](product.Hi, 0)
	narrowed, _ := scalar.Parts(factor)
	return factor, product.Lo == 0 && product.Bound == 0 && narrowed == product.Hi || math.Abs(alpha) == 1 || entry-entry != 0
}
