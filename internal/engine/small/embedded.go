package small

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// multiplyEmbedded copies members into a product of Rs. A complex row of A or C becomes
// its parts in turn, and an entry of B becomes [re im; −im re], which keeps the order of
// each chain. Ordered scalars are applied on the way; exact ones are real.
func multiplyEmbedded[T view.Number, R kernel.Real](o Options, p *Product[T], decline func(member int)) {
	w, width := borrow(), scalar.Width[T]()
	m, n, k := p.C.Rows, width*p.C.Cols, width*p.A.Cols
	alpha, beta, scaleA, scaleC := 1.0, 1.0, p.Alpha, p.Beta
	if o.Exact {
		alpha, _ = scalar.Parts(p.Alpha)
		beta, _ = scalar.Parts(p.Beta)
		scaleA, scaleC = 1, 1
	} else if p.Beta == 0 {
		beta = 0
	}
	for first, chunk := 0, chunkOf(m, n, k, p.Members); first < p.Members; first += chunk {
		count := min(chunk, p.Members-first)
		reals := kernel.SmallProduct[R]{
			A: dense[R](&w.a, count, m, k, false), B: dense[R](&w.b, count, k, n, false), C: dense[R](&w.c, count, m, n, false),
			Alpha: R(alpha), Beta: R(beta), Members: count,
		}
		a, b, c := reals.A.Dense(count), reals.B.Dense(count), reals.C.Dense(count)
		for i := range count {
			spread(a[i*m*k:], p.A.Member(first+i), p.ConjugateA, scaleA, false)
			spread(b[i*k*n:], p.B.Member(first+i), p.ConjugateB, 1, true)
			if beta != 0 {
				spread(c[i*m*n:], p.C.Member(first+i), false, scaleC, false)
			}
		}
		var declined uint64
		multiplyReals(o, &reals, func(i int) { declined |= 1 << i })
		for i := range count {
			if declined>>i&1 != 0 {
				decline(first + i)
			} else {
				collect(o, p, first+i, c[i*m*n:])
			}
		}
	}
	w.release()
}

// spread writes the parts of scale·v row by row. If paired, each complex row is followed by i times itself.
func spread[T view.Number, R kernel.Real](parts []R, v view.View[T], conjugate bool, scale T, paired bool) {
	width, sign := scalar.Width[T](), 1.0
	if conjugate {
		sign = -1
	}
	for i := range v.Rows {
		row, at := parts[:width*v.Cols], v.Offset+i*v.RowStride
		for j := 0; j < len(row); j, at = j+width, at+v.ColStride {
			re, im := scalar.Parts(v.Data[at])
			if im *= sign; scale != 1 {
				re, im = scalar.Parts(scalar.Scale(scale, scalar.From[T](re, im)))
			}
			if row[j] = R(re); width == 2 {
				row[j+1] = R(im)
			}
		}
		if parts = parts[len(row):]; paired && width == 2 {
			for j := 0; j < len(row); j += 2 {
				parts[j], parts[j+1] = -row[j+1], row[j]
			}
			parts = parts[len(row):]
		}
	}
}

// collect stores a member's results, given as its parts.
func collect[T view.Number, R kernel.Real](o Options, p *Product[T], member int, parts []R) {
	c, width := p.C.Member(member), scalar.Width[T]()
	narrows := o.Exact && scalar.IsSingle[T]()
	for i := range c.Rows {
		row, at := parts[i*width*c.Cols:][:width*c.Cols], c.Offset+i*c.RowStride
		for j := 0; j < len(row); j, at = j+width, at+c.ColStride {
			re, im := float64(row[j]), float64(row[j+width-1])
			if narrows && (mayTie(re) || mayTie(im)) {
				a, b := p.A.Member(member), p.B.Member(member)
				sum := p.termsOf(&a, &b, i, j/width)
				c.Data[at] = sum.finish(true, p.Alpha, p.Beta, c.Data[at])
			} else {
				c.Data[at] = scalar.From[T](re, im)
			}
		}
	}
}

// mayTie reports whether x may lie midway between two float32s. Any other float64 rounds
// to the same float32 as all the real numbers that round to it.
func mayTie(x float64) bool {
	const dropped = 52 - 23
	return math.Float64bits(x)&(1<<dropped-1) == 1<<(dropped-1) || (x != 0 && math.Abs(x) < 0x1p-126)
}
