package small

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
)

// line is a row or a column, or its conjugate.
type line[T view.Number] struct {
	data          []T
	start, stride int
	conjugate     bool
}

func rowOf[T view.Number](v *view.View[T], i int) line[T] {
	return line[T]{data: v.Data, start: v.Offset + i*v.RowStride, stride: v.ColStride}
}

func columnOf[T view.Number](v *view.View[T], j int) line[T] {
	return line[T]{data: v.Data, start: v.Offset + j*v.ColStride, stride: v.RowStride}
}

func (l *line[T]) at(p int) T {
	x := l.data[l.start+p*l.stride]
	if l.conjugate {
		return scalar.Conj(x)
	}
	return x
}

// terms are the products of one entry. Their methods are the portable form of every routine.
type terms[T view.Number] struct {
	x, y  line[T]
	count int
}

// finish returns alpha·Σ x·y + beta·c. If beta is 0, c is ignored.
func (t *terms[T]) finish(exact bool, alpha, beta, c T) T {
	if !exact {
		return t.chain(alpha, beta, c)
	}
	var sum sums.Sum[T]
	for p := range t.count {
		sum.AddProduct(t.x.at(p), t.y.at(p))
	}
	if entry, ok := sum.Certify(alpha, beta, c); ok {
		return entry
	}
	return t.slowly(alpha, beta, c)
}

func (t *terms[T]) chain(alpha, beta, c T) (sum T) {
	if beta != 0 {
		sum = scalar.Scale(beta, c)
	}
	for p := range t.count {
		sum = scalar.Step(scalar.Scale(alpha, t.x.at(p)), t.y.at(p), sum)
	}
	return scalar.Canonical(sum)
}

func (t *terms[T]) slowly(alpha, beta, c T) T {
	sum := sums.NewExact[T]()
	for p := range t.count {
		sum.AddProduct(t.x.at(p), t.y.at(p))
	}
	sum.Scale(alpha)
	if beta != 0 {
		sum.AddScaled(beta, c)
	}
	return sum.Round()
}

// termsOf returns the terms of entry (i, j) of a·b.
func (p *Product[T]) termsOf(a, b *view.View[T], i, j int) terms[T] {
	t := terms[T]{rowOf(a, i), columnOf(b, j), a.Cols}
	t.x.conjugate, t.y.conjugate = p.ConjugateA, p.ConjugateB
	return t
}

// multiplyEntries computes a member one entry at a time.
func multiplyEntries[T view.Number](o Options, p *Product[T], member int) {
	a, b, c := p.A.Member(member), p.B.Member(member), p.C.Member(member)
	for i := range c.Rows {
		for j := range c.Cols {
			sum := p.termsOf(&a, &b, i, j)
			c.Set(i, j, sum.finish(o.Exact, p.Alpha, p.Beta, c.At(i, j)))
		}
	}
}
