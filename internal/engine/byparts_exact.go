package engine

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

func (e *byParts[T, R]) multiplyExactly(alpha T, a, b view.View[T], beta T, c view.View[T]) {
	if !c.ContiguousRows() {
		a, b, c = b.T(), a.T(), c.T()
	}
	if !c.ContiguousRows() {
		viaCopy(e.Copy, c, func(c view.View[T]) { e.multiplyExactly(alpha, a, b, beta, c) })
		return
	}
	multiplyExactly(e, e.plan(alpha, a, b, beta, c), half{}, alpha, a, b, beta, c)
}

func (e *byParts[T, R]) plan(alpha T, a, b view.View[T], beta T, c view.View[T]) route {
	r, _ := probe(e, alpha, a, b, beta, c)
	return r
}

func (e *byParts[T, R]) scaleExactly(beta, c T) T {
	if isReal(beta) {
		return scaleExactly(beta, c)
	}
	sum := sums.NewExact[T]()
	sum.AddScaled(beta, c)
	return sum.Round()
}

// certifyParts certifies each part of some values on its own, and appends the indices of the parts that it leaves.
func (e *byParts[T, R]) certifyParts(values []T, words matrix, alpha, beta float64, open []int) []int {
	if scalar.IsSingle[T]() {
		return e.options.Kernels.CertifySingleLine(scalar.Reals[float32](values), words, alpha, beta, open)
	}
	return e.options.Kernels.CertifyLine(scalar.Reals[float64](values), words, alpha, beta, open)
}

// certifyComplex finishes the values both of whose parts it can certify.
func (e *byParts[T, R]) certifyComplex(values []T, words matrix, alpha, beta T, open []int) []int {
	saved := e.saved.Slice(len(values))
	copy(saved, values)
	if !isReal(alpha) || !isReal(beta) {
		words, alpha = e.mixParts(values, words, alpha, beta), 1
	}
	e.openParts = e.certifyParts(values, words, realPart[float64](alpha), realPart[float64](beta), e.openParts[:0])
	for i, part := range e.openParts {
		if j := part / 2; i == 0 || e.openParts[i-1]/2 != j {
			values[j], open = saved[j], append(open, j)
		}
	}
	return open
}

// mixParts returns Triples for all of alpha·sum + beta·value but the real part of beta.
func (e *byParts[T, R]) mixParts(values []T, words matrix, alpha, beta T) matrix {
	const boundWord = kernel.TripleWords - 1
	set, space := e.options.Kernels, e.words.Matrix(kernel.TripleWords+3, words.Cols)
	space.RowRange(0, kernel.TripleWords+1).Clear()
	total, zeros := space.RowRange(0, kernel.TripleWords), space.Row(kernel.TripleWords)
	rotated, rotatedBounds := space.Row(kernel.TripleWords+1), space.Row(kernel.TripleWords+2)
	alphaRe, alphaIm := scalar.Parts(alpha)
	for word := range words.Rows {
		bounds := zeros
		switch word {
		case boundWord:
			continue
		case 0:
			bounds = words.Row(boundWord)
		}
		set.AddScaled(&total, alphaRe, words.Row(word), bounds)
		if alphaIm != 0 {
			set.Rotate(rotated, words.Row(word))
			set.Rotate(rotatedBounds, bounds)
			set.AddScaled(&total, alphaIm, rotated, rotatedBounds)
		}
	}
	if _, betaIm := scalar.Parts(beta); betaIm != 0 {
		e.widen(view.Dense(rotated, 1, len(rotated)), view.Dense(values, 1, len(values)))
		set.Rotate(rotated, rotated)
		set.AddScaled(&total, betaIm, rotated, zeros)
	}
	return total
}
