package direct

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Multiplier sets blocks of c to alpha·a·b + beta·c, where the rows of b and c are contiguous.
// A sum may have no terms, and then is beta·c by the arithmetic's formula.
type Multiplier[T view.Number] struct {
	Counts
	Options
	strip       kernel.Strip
	form        kernel.Form
	alpha, beta T
	terms       int
	// fewTerms bounds those of a row that goes entry by entry, counting one more for each entry.
	fewTerms int
	// vectors counts those that were tried by norms, and openVectors those that the first tier could not certify.
	vectors, openVectors int
	colNorms             []float64
	// detours is how many this one lies within, or mostDetours once one has been in vain.
	detours int
	// whole has the factors of the product, and seeksQuantum holds until they are measured. A Row has neither.
	whole        factors
	seeksQuantum bool
}

// Start readies m. In ordered arithmetic alpha is 1 or −1. Of the form, it takes the conjugates and Commuted.
func (m *Multiplier[T]) Start(o Options, f kernel.Form, alpha, beta T) {
	f.Exact, f.Single, f.Complex, f.Negated = o.Exact, scalar.IsSingle[T](), scalar.IsComplex[T](), !o.Exact && alpha == -1
	m.Options, m.form, m.alpha = o, f, alpha
	m.strip.Prepare(o.Kernels, f)
	m.setBeta(beta)
}

func (m *Multiplier[T]) setBeta(beta T) {
	alphaRe, alphaIm := scalar.Parts(m.alpha)
	betaRe, betaIm := scalar.Parts(beta)
	m.beta = beta
	m.strip.SetScalars(alphaRe, alphaIm, betaRe, betaIm)
	switch {
	case scalar.IsSingle[T]() || scalar.IsComplex[T]() || m.alpha != -1 || beta != 1:
		m.fewTerms = 0
	case !m.Kernels.HasStrips():
		m.fewTerms = math.MaxInt
	case m.Exact:
		m.fewTerms = 12
	default:
		m.fewTerms = 24
	}
}

// width returns the most entries in a row of a strip.
func (m *Multiplier[T]) width() int { return m.strip.Width() / scalar.Width[T]() }

// Row does a product with one row, whose entry p is x[p·xStride]. Row p of the other factor starts at b[p·bStride].
func (m *Multiplier[T]) Row(c, x []T, xStride int, b []T, bStride, terms int) {
	if len(c) == 0 {
		return
	}
	size := sizeOf[T]()
	result := grid{unsafe.Pointer(&c[0]), 0, size}
	left, right := result, result
	if terms > 0 {
		_, _ = x[(terms-1)*xStride], b[(terms-1)*bStride+len(c)-1]
		left, right = grid{unsafe.Pointer(&x[0]), 0, xStride * size}, grid{unsafe.Pointer(&b[0]), bStride * size, size}
	}
	if m.colNorms == nil || !m.normsServe() {
		m.rectangle(left, right, result, 1, len(c), terms)
		return
	}
	_ = m.colNorms[partsOf[T](len(c))+SpareNorms-1]
	for j, width := 0, m.width(); j < len(c); j += width {
		m.strip.RowNorms, m.strip.ColNorms = &m.colNorms[len(m.colNorms)-1], &m.colNorms[partsOf[T](j)]
		m.oneStrip(left, right.from(0, j), result.from(0, j), 1, min(width, len(c)-j), terms)
	}
	m.vectors += 1 + partsOf[T](len(c))/m.strip.Lanes()
	m.strip.RowNorms, m.colNorms = nil, nil
}

// rectangle does a block of any width. c may be a row of b, if it has only one.
func (m *Multiplier[T]) rectangle(a, b, c grid, rows, cols, terms int) {
	for left, width := 0, m.width(); left < cols; left += width {
		m.oneStrip(a, b.from(0, left), c.from(0, left), rows, min(width, cols-left), terms)
	}
}

func (m *Multiplier[T]) oneStrip(a, b, c grid, rows, cols, terms int) {
	if rows == 1 && cols*(terms+1) <= m.fewTerms {
		done := m.eliminate(a, b, c, cols, terms)
		if done == cols {
			return
		}
		b, c, cols, m.strip.RowNorms = b.from(0, done), c.from(0, done), cols-done, nil
	}
	m.terms = terms
	if !m.Kernels.HasStrips() {
		m.byEntries(a, b, c, rows, cols)
		return
	}
	s := &m.strip
	s.A, s.ARow, s.ATerm, s.B, s.BRow, s.C, s.CRow, s.Rows = a.first, a.down, a.across, b.first, b.down, c.first, c.down, rows
	s.SetTerms(terms)
	s.SetParts(partsOf[T](cols))
	if !m.Exact {
		s.Chain()
		return
	}
	if left, open := s.Sum(); open != 0 {
		m.resume(a, b, c, rows, cols, left, open)
	}
}
