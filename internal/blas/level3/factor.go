package level3

import (
	"iter"
	"math"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// A factor is one side of a product, with a row of terms for each row, or each column,
// of the result. Engines take plain views, so other kinds are spelled out a few rows at a time.
type factor[T view.Number] interface {
	// Band returns rows from to to−1, in storage if they must be copied.
	Band(e engine.Engine[T], from, to int, storage *view.Buffer[T]) view.View[T]
	// Height returns the most rows to ask for at once.
	Height() int
}

// copiedEntries bounds a copy of a factor's rows, down to fewestRows. Tests lower both.
var copiedEntries, fewestRows = 1 << 22, 96

func copiedHeight(terms int) int { return max(copiedEntries/max(terms, 1), fewestRows) }

// spans cuts the indices below n into the fewest near-equal runs of at most limit.
func spans(n, limit int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		count := 1 + (n-1)/limit
		for from, size := 0, (n+count-1)/count; from < n; from += size {
			if !yield(from, min(from+size, n)) {
				return
			}
		}
	}
}

// like returns storage for a matrix whose contiguous lines run as those of m do.
func like[T view.Number](m view.View[T], rows, cols int, storage *view.Buffer[T]) view.View[T] {
	if m.ContiguousRows() {
		return storage.Matrix(rows, cols)
	}
	return storage.Matrix(cols, rows).T()
}

func (a Operand[T]) copyTo(e engine.Engine[T], dst view.View[T]) {
	if a.Conjugate {
		engine.CopyConjugate(e, dst, a.View)
	} else {
		e.Copy(dst, a.View)
	}
}

// Band implements factor.
func (a Operand[T]) Band(e engine.Engine[T], from, to int, storage *view.Buffer[T]) view.View[T] {
	a.View = a.RowRange(from, to)
	if !a.Conjugate {
		return a.View
	}
	rows := like(a.View, a.Rows, a.Cols, storage)
	a.copyTo(e, rows)
	return rows
}

// Height implements factor.
func (a Operand[T]) Height() int {
	if a.Conjugate {
		return copiedHeight(a.Cols)
	}
	return math.MaxInt
}

// joined is two operands side by side, so that the terms of two products make one sum.
type joined[T view.Number] struct {
	first, second Operand[T]
	negateSecond  bool
}

func (j joined[T]) Band(e engine.Engine[T], from, to int, storage *view.Buffer[T]) view.View[T] {
	k := j.first.Cols
	rows := like(j.first.View, to-from, 2*k, storage)
	j.first.sub(from, 0, to-from, k).copyTo(e, rows.ColRange(0, k))
	j.second.sub(from, 0, to-from, k).copyTo(e, rows.ColRange(k, 2*k))
	if j.negateSecond {
		for line := range rows.ColRange(k, 2*k).Lines() {
			for p, x := range line {
				line[p] = -x
			}
		}
	}
	return rows
}

func (j joined[T]) Height() int { return copiedHeight(2 * j.first.Cols) }

// mirrored is the symmetric or Hermitian matrix that has a given lower triangle.
type mirrored[T view.Number] struct {
	lower     Operand[T]
	hermitian bool
}

func (m mirrored[T]) Band(e engine.Engine[T], from, to int, storage *view.Buffer[T]) view.View[T] {
	n, count := m.lower.Rows, to-from
	rows := storage.Matrix(count, n)
	m.lower.sub(from, 0, count, from).copyTo(e, rows.ColRange(0, from))
	m.spellOut(e, m.lower.sub(from, from, count, count), rows.ColRange(from, to))
	m.lower.sub(to, from, n-to, count).T().conjugatedIf(m.hermitian).copyTo(e, rows.ColRange(to, n))
	return rows
}

// spellOut fills in both triangles of a diagonal block.
func (m mirrored[T]) spellOut(e engine.Engine[T], lower Operand[T], whole view.View[T]) {
	n := lower.Rows
	if half := n / 8 * 4; n > 16 {
		m.spellOut(e, lower.sub(0, 0, half, half), whole.Sub(0, 0, half, half))
		below := lower.sub(half, 0, n-half, half)
		below.copyTo(e, whole.Sub(half, 0, n-half, half))
		below.T().conjugatedIf(m.hermitian).copyTo(e, whole.Sub(0, half, half, n-half))
		m.spellOut(e, lower.sub(half, half, n-half, n-half), whole.Sub(half, half, n-half, n-half))
		return
	}
	for i := range n {
		for j := range i + 1 {
			x := lower.At(i, j)
			whole.Set(j, i, conjugateIf(lower.Conjugate != m.hermitian, x))
			whole.Set(i, j, conjugateIf(lower.Conjugate, x))
		}
		if m.hermitian {
			whole.Set(i, i, withParts(whole.At(i, i), 0))
		}
	}
}

func (m mirrored[T]) Height() int { return copiedHeight(m.lower.Cols) }
