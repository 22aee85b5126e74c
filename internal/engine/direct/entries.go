package direct

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
)

// byEntries is the plain Go form of the strip kernels.
func (m *Multiplier[T]) byEntries(a, b, c grid, rows, cols int) {
	for i := range rows {
		for j := range cols {
			if entry := (*T)(c.at(i, j)); m.Exact {
				*entry = m.sum(a.from(i, 0), b.from(0, j), *entry)
			} else {
				*entry = m.chain(a.from(i, 0), b.from(0, j), *entry)
			}
		}
	}
}

// eliminate subtracts the terms from a row of float64s. It returns how many it has finished, up to the first that it cannot certify.
func (m *Multiplier[T]) eliminate(a, b, c grid, cols, terms int) (done int) {
	for j := range cols {
		if !eliminateEntry(m.Exact, (*float64)(c.at(0, j)), a.first, b.at(0, j), a.across, b.down, terms) {
			return j
		}
	}
	return cols
}

func conjugateIf[T view.Number](yes bool, x T) T {
	if scalar.IsComplex[T]() && yes {
		return scalar.Conj(x)
	}
	return x
}

// factors returns those of term p of the first row of a and the first column of b.
func (m *Multiplier[T]) factors(a, b grid, p int) (left, right T) {
	left, right = conjugateIf(m.form.ConjugateA, *(*T)(a.at(0, p))), conjugateIf(m.form.ConjugateB, *(*T)(b.at(p, 0)))
	if m.form.Commuted {
		return right, left
	}
	return left, right
}

func (m *Multiplier[T]) chain(a, b grid, c T) (sum T) {
	if m.beta != 0 {
		sum = scalar.Scale(m.beta, c)
	}
	for p := range m.terms {
		left, right := m.factors(a, b, p)
		if m.form.Negated {
			left = -left
		}
		sum = scalar.Step(left, right, sum)
	}
	return scalar.Canonical(sum)
}

func (m *Multiplier[T]) sum(a, b grid, c T) T {
	var sum sums.Sum[T]
	for p := range m.terms {
		sum.AddProduct(m.factors(a, b, p))
	}
	if entry, ok := sum.Certify(m.alpha, m.beta, c); ok {
		return entry
	}
	return m.bySuperaccumulator(a, b, c)
}

func (m *Multiplier[T]) bySuperaccumulator(a, b grid, c T) T {
	sum := sums.NewExact[T]()
	for p := range m.terms {
		sum.AddProduct(m.factors(a, b, p))
	}
	sum.Scale(m.alpha)
	if m.beta != 0 {
		sum.AddScaled(m.beta, c)
	}
	m.Superaccumulator++
	return sum.Round()
}
