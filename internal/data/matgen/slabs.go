package matgen

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matfile"
)

// Counters of sources that no entry, row or column has.
const memberSources, imaginarySource = -2, -3

// Slabs fills dst with whole slabs of m, from the given one on, each in row order. The members of a
// stack are independent matrices of m's kind, and so are the real and the imaginary parts of a matrix.
func Slabs[T view.Number](m Matrix, dst []T, first int) {
	_, size := m.Slabs()
	if !m.Stack {
		fillRows(m, m.random, dst, first)
		return
	}
	for k := 0; k*size < len(dst); k++ {
		fillRows(m, m.random.entry(memberSources, first+k), dst[k*size:][:size], 0)
	}
}

// parts returns the entries of one matrix, or the real and imaginary parts in turn of a complex one.
func (m Matrix) parts(random source) entryFunc {
	if !m.Type.IsComplex() {
		return m.build(random)
	}
	sides := [2]entryFunc{m.build(random), m.build(random.child(imaginarySource))}
	return func(i, j int) float64 { return sides[j%2](i, j/2) }
}

func fillRows[T view.Number](m Matrix, random source, dst []T, first int) {
	parts := m.parts(random)
	for k := range dst {
		dst[k] = Entry[T](parts, m.Type, first+k/m.Cols, k%m.Cols)
	}
}

// Entry returns entry (i, j) of a matrix of type t, from a function that gives its parts as a files.Source does.
func Entry[T view.Number](parts func(i, j int) float64, t matfile.Type, i, j int) T {
	if t.IsComplex() {
		return scalar.From[T](parts(i, 2*j), parts(i, 2*j+1))
	}
	return scalar.From[T](parts(i, j), 0)
}
