package level2

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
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
func Rank1[T view.Number](o *engine.Options, alpha T, x, y level1.Vector[T], conj bool, a *Matrix[T]) {
	addOuter(o, 1, alpha, x, y, conj, a)
}

// Rank2 sets a to RN(alpha·x·yᴴ + conj(alpha)·y·xᴴ + a).
func Rank2[T view.Number](o *engine.Options, alpha T, x, y level1.Vector[T], a *Matrix[T]) {
	addOuter(o, 2, alpha, x, y, true, a)
}

func addOuter[T view.Number](o *engine.Options, rank int, alpha T, x, y level1.Vector[T], conj bool, a *Matrix[T]) {
	if alpha == 0 {
		return
	}
	var xRoom, yRoom level1.Scratch
	xs, ys := x.Gather(&xRoom), y.Gather(&yRoom)
	u := update[T]{*a, o.Kernels, [2]outer[T]{{alpha, xs, ys, false, conj}, {scalar.Conj(alpha), ys, xs, false, conj}}, rank}
	if a.Transposed {
		for p, t := range u.terms {
			u.terms[p] = outer[T]{t.alpha, t.along, t.down, t.conjAlong, t.conjDown}
		}
	}
	if threads := a.threads(o); threads > 1 {
		u.onThreads(threads)
	} else {
		u.addLines(0, a.lines)
	}
	xRoom.Release()
	yRoom.Release()
}

func (u update[T]) onThreads(threads int) { u.share(threads, u.lines, u.addLines) }

func (u *update[T]) addLines(top, bottom int) {
	var storage [2]level1.Multiple[T]
	multiples := storage[:u.rank]
	for i := top; i < bottom; i++ {
		for p := range multiples {
			t := &u.terms[p]
			storage[p] = level1.Multiple[T]{Conj: t.conjAlong}
			storage[p].Factor.AddProduct(t.alpha, conjugateIf(t.conjDown, t.down[i]))
		}
		from, to := u.span(i)
		if u.Structure == Hermitian && scalar.IsComplex[T]() {
			u.addDiagonal(i, multiples)
			if from == i {
				from++
			} else {
				to--
			}
		}
		line := u.line(i, from, to)
		for p := range multiples {
			storage[p].Vector = u.terms[p].along[from:to]
		}
		if factor, ok := plainFactor(multiples); ok {
			level1.AddRealMultiple(u.set, line, factor, multiples[0].Vector)
		} else {
			level1.Combine(u.set, line, line, multiples, func(j int) T { return u.exactly(i, from+j, line[j]) })
		}
	}
}

// addDiagonal updates the real part of entry (i, i), and stores +0 as its imaginary part.
func (u *update[T]) addDiagonal(i int, multiples []level1.Multiple[T]) {
	var sum sums.Sum[T]
	for p, m := range multiples {
		re, im := scalar.Parts(conjugateIf(m.Conj, u.terms[p].along[i]))
		sum.Re.Merge(m.Factor.Re.Times(re))
		sum.Re.Merge(m.Factor.Im.Times(-im))
	}
	rounded, ok := sum.Certify(1, 1, u.diagonal(i))
	if !ok {
		rounded = u.exactly(i, i, u.diagonal(i))
	}
	u.data[u.index(i, i)] = realPart(rounded)
}

// plainFactor returns the factor of a lone real multiple, if it is a finite T. One FMA then does.
func plainFactor[T view.Number](multiples []level1.Multiple[T]) (factor float64, ok bool) {
	f := multiples[0].Factor.Re
	narrowed, _ := scalar.Parts(scalar.From[T](f.Hi, 0))
	return f.Hi, len(multiples) == 1 && !scalar.IsComplex[T]() && f.Lo == 0 && f.Bound == 0 && narrowed == f.Hi
}

// exactly returns the new entry at place j of line i. A real alpha multiplies the sum of both products.
func (u *update[T]) exactly(i, j int, old T) T {
	addProduct := func(sum sums.Exact[T], t *outer[T]) {
		sum.AddProduct(conjugateIf(t.conjDown, t.down[i]), conjugateIf(t.conjAlong, t.along[j]))
	}
	first, second := &u.terms[0], &u.terms[1]
	sum := sums.NewExact[T]()
	addProduct(sum, first)
	if _, im := scalar.Parts(first.alpha); u.rank == 2 && im != 0 {
		other := sums.NewExact[T]()
		addProduct(other, second)
		other.Scale(second.alpha)
		sum.Scale(first.alpha)
		sum.Absorb(other)
	} else {
		if u.rank == 2 {
			addProduct(sum, second)
		}
		sum.Scale(first.alpha)
	}
	sum.AddScaled(1, old)
	return sum.Round()
}
