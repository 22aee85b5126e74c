package direct

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// NaNs, infinities and tiny results come many at a time, and settling a vector takes twenty times as long as the first tier.
// So a block with one of them goes through that tier again, on copies of its operands that it can take.

// A cause is why some entries are not settled.
type cause int

const (
	settled cause = iota
	notFinite
	tiny
)

const (
	// These bound the rows of a detour. One row alone may lie in the other operand.
	fewestDetoured, mostDetoured = 3, 64
	// mostDetours may lie within each other. Two magnifications reach the least product.
	mostDetours = 3
	// Below tinyResult, the first tier's floor is in the way.
	tinyResult = 0x1p-820
)

// A detour has dense copies of a block's operands, with their conjugates taken. c ends as its result.
type detour[T view.Number] struct {
	*workspace
	a, b, c view.View[T]
	inner   Multiplier[T]
}

// takeDetour returns nil if it can do nothing, and then rules out further ones.
func (m *Multiplier[T]) takeDetour(why cause, a, b, c grid, rows, cols int) *detour[T] {
	d := &detour[T]{workspace: borrow()}
	d.a = copyOf[T](m.Kernels, &d.workspace.a, a, rows, m.terms, m.form.ConjugateA)
	d.b = copyOf[T](m.Kernels, &d.workspace.b, b, m.terms, cols, m.form.ConjugateB)
	if m.beta != 0 {
		d.c = copyOf[T](m.Kernels, &d.workspace.c, c, rows, cols, false)
	} else {
		d.c = room[T](&d.workspace.c, rows, cols, cols)
		clear(d.c.Data)
	}
	d.inner.Start(m.Options, kernel.Form{}, m.alpha, m.beta)
	d.inner.detours = m.detours + 1
	finite := m.alpha-m.alpha == 0 && m.beta-m.beta == 0
	switch {
	case finite && why == notFinite && d.withoutNotFinite():
	case finite && why == tiny && d.magnified():
		d.reduce(func(i, j int) T { return m.bySuperaccumulator(a.from(i, 0), b.from(0, j), *(*T)(c.at(i, j))) })
	default:
		d.release()
		m.detours = mostDetours
		return nil
	}
	m.ThreeWord, m.Superaccumulator = m.ThreeWord+d.inner.ThreeWord, m.Superaccumulator+d.inner.Superaccumulator
	return d
}

func copyOf[T view.Number](set *kernel.Set, storage *view.Buffer[float64], g grid, rows, cols int, conjugate bool) view.View[T] {
	copied := room[T](storage, rows, cols, cols)
	if !copied.Empty() {
		copyScaled(set, &copied, new(viewOf[T](g, rows, cols)), conjugate, 1)
	}
	return copied
}

func (d *detour[T]) multiply() {
	a, b := gridOf(&d.c), gridOf(&d.c) // With no terms they are not read.
	if d.a.Cols > 0 {
		a, b = gridOf(&d.a), gridOf(&d.b)
	}
	d.inner.oneStrip(a, b, gridOf(&d.c), d.c.Rows, d.c.Cols, d.a.Cols)
}

// magnified multiplies the magnified operands, unless they are too large for that.
func (d *detour[T]) magnified() bool {
	const square, most = kernel.Magnification * kernel.Magnification, 0x1p1000
	set := d.inner.Kernels
	size := func(v *view.View[T]) float64 {
		_, largest := Largest(set, v.Data, math.Inf(1))
		return largest
	}
	a, b, c := size(&d.a)*kernel.Magnification, size(&d.b)*kernel.Magnification, size(&d.c)*square
	if !(a*b*(1+scalar.Magnitude(d.inner.alpha)) < most && c*(1+scalar.Magnitude(d.inner.beta)) < most) {
		return false
	}
	copyParts(set, d.a, d.a, kernel.Magnification)
	copyParts(set, d.b, d.b, kernel.Magnification)
	copyParts(set, d.c, d.c, square)
	d.multiply()
	return true
}

// reduce scales the results back, and asks for those that would round twice.
func (d *detour[T]) reduce(exactly func(i, j int) T) {
	parts := scalar.Reals[float64](d.c.Data)
	for p := 0; p < len(parts); p++ {
		reduced, ok := kernel.Reduce(parts[p])
		parts[p] = reduced
		if !ok {
			entry := p / scalar.Width[T]()
			d.c.Data[entry] = exactly(entry/d.c.Cols, entry%d.c.Cols)
			p = partsOf[T](entry+1) - 1
		}
	}
}

// withoutNotFinite multiplies with zeros for the numbers that are not finite, and then sets the parts that those decide.
// It reports whether there are any.
func (d *detour[T]) withoutNotFinite() (found bool) {
	decided := room[T](&d.corner, d.c.Rows, d.c.Cols, d.c.Cols)
	clear(decided.Data)
	inA, inB := addNotFinite(d.inner.Kernels, decided, d.a, d.b), addNotFinite(d.inner.Kernels, decided.T(), d.b.T(), d.a.T())
	alpha, beta := scalar.Signs(d.inner.alpha), scalar.Signs(d.inner.beta)
	for p, old := range d.c.Data {
		if sum := decided.Data[p]; sum != 0 || old-old != 0 {
			decided.Data[p], found = scalar.Scale(alpha, sum)+scalar.Scale(beta, scalar.Signs(old)), true
		}
	}
	if !found {
		return false
	}
	if inA {
		clearNotFinite(d.a.Data)
	}
	if inB {
		clearNotFinite(d.b.Data)
	}
	clearNotFinite(d.c.Data)
	d.multiply()
	if scalar.IsSingle[T]() {
		copyNotFinite(scalar.Reals[float32](d.c.Data), scalar.Reals[float32](decided.Data))
	} else {
		copyNotFinite(scalar.Reals[float64](d.c.Data), scalar.Reals[float64](decided.Data))
	}
	return true
}

// addNotFinite adds to sums the terms of a·b whose factor from a, which is dense, is not finite. It reports whether there are any.
func addNotFinite[T view.Number](set *kernel.Set, sums, a, b view.View[T]) (found bool) {
	const piece = 64
	var isNaN [mostDetoured]bool // by row
	for from := 0; from < len(a.Data); from += piece {
		entries := a.Data[from:min(from+piece, len(a.Data))]
		if index, _ := Largest(set, entries, math.MaxFloat64); index < 0 {
			continue
		}
		for at, x := range entries {
			if x-x == 0 {
				continue
			}
			i, p := (from+at)/a.Cols, (from+at)%a.Cols
			if a.ColStride != 1 || a.RowStride != a.Cols {
				i, p = (from+at)%a.Rows, (from+at)/a.Rows
			}
			for j := 0; j < sums.Cols && !isNaN[i]; j++ {
				sum := &sums.Data[sums.Index(i, j)]
				*sum = scalar.Step(scalar.Signs(x), scalar.Signs(b.Data[b.Index(p, j)]), *sum)
			}
			found, isNaN[i] = true, isNaN[i] || x != x
		}
	}
	return found
}

func clearNotFinite[T view.Number](x []T) {
	if scalar.IsSingle[T]() {
		clearNotFiniteParts(scalar.Reals[float32](x))
	} else {
		clearNotFiniteParts(scalar.Reals[float64](x))
	}
}

func clearNotFiniteParts[R kernel.Real](parts []R) {
	for p, part := range parts {
		if part-part != 0 {
			parts[p] = 0
		}
	}
}

func copyNotFinite[R kernel.Real](dst, src []R) {
	for p, part := range src {
		if part-part != 0 {
			dst[p] = kernel.Canonical(part)
		}
	}
}
