package level3

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// Trmm sets b to alpha·t·b.
func Trmm[T view.Number](o *engine.Options, alpha T, t Triangle[T], b view.View[T]) {
	if alpha == 0 || b.Empty() {
		b.Clear()
		return
	}
	if smallTriangle(o, t.direct(false), alpha, b) {
		return
	}
	largeOf[T]().Trmm(*o, alpha, t, b)
}

func (onEngine[T]) Trmm(o engine.Options, alpha T, t Triangle[T], b view.View[T]) {
	n := b.Rows
	p := triangularProduct[T]{open[T](o, n, b.Cols, n/2), alpha, t}
	defer p.close()
	if p.ApplyTriangle(t.direct(false), alpha, b) {
		return
	}
	height := 240
	if p.isExact() {
		height = min(height, 24*(1+n/384)) // Its diagonal blocks are computed whole.
	}
	for left, right := range spans(b.Cols, copiedHeight(height)) {
		// Each step overwrites rows that no later one reads.
		for from, to := range spans(n, height) {
			if !t.Upper {
				from, to = n-to, n-from
			}
			p.step(from, to, b.ColRange(left, right))
		}
	}
}

type triangularProduct[T view.Number] struct {
	session[T]
	alpha T
	t     Triangle[T]
}

// step overwrites rows from to to−1 of b.
func (p *triangularProduct[T]) step(from, to int, b view.View[T]) {
	first, _ := present(p.t.Upper, from, b.Rows)
	_, end := present(p.t.Upper, to-1, b.Rows)
	rows, result := p.paddedRows(from, to, first, end), p.results[0].Matrix(to-from, b.Cols)
	if p.isExact() {
		p.sum(rows, from-first, b.RowRange(first, end), result)
	} else {
		p.chain(rows, from-first, b.RowRange(first, end), result)
	}
	p.Copy(b.RowRange(from, to), result)
}

// paddedRows returns columns first to end−1 of some rows of t, with zeros for absent entries.
func (p *triangularProduct[T]) paddedRows(from, to, first, end int) view.View[T] {
	count := to - from
	rows := p.left.Matrix(count, end-first)
	p.t.sub(from, first, count, from-first).copyTo(p.Engine, rows.ColRange(0, from-first))
	p.t.sub(from, to, count, end-to).copyTo(p.Engine, rows.ColRange(to-first, end-first))
	diagonal := rows.ColRange(from-first, to-first)
	diagonal.Clear()
	for i := range count {
		for j, last := present(p.t.Upper, i, count); j < last; j++ {
			if i == j && p.t.Unit {
				diagonal.Set(i, i, 1)
			} else {
				diagonal.Set(i, j, conjugateIf(p.t.Conjugate, p.t.At(from+i, from+j)))
			}
		}
	}
	return rows
}

// sum is the exact product of padded rows whose diagonal starts in column at. A zero adds
// nothing to an exact sum unless it makes a NaN, so only those entries are summed again.
func (p *triangularProduct[T]) sum(rows view.View[T], at int, b, result view.View[T]) {
	p.Multiply(p.alpha, rows, b, 0, result)
	isNaN := func(x T) bool { return x != x }
	for i := range result.Rows {
		line := result.Row(i)
		if left, right := slices.IndexFunc(line, isNaN), len(line); left >= 0 {
			for !isNaN(line[right-1]) {
				right--
			}
			from, to := present(p.t.Upper, at+i, rows.Cols)
			p.Multiply(p.alpha, rows.Sub(i, from, 1, to-from), b.Sub(from, left, to-from, right-left), 0, result.Sub(i, left, 1, right-left))
		}
	}
}

// chain is sum in ordered arithmetic, where a zero term can also turn −0 into +0. It takes none.
func (p *triangularProduct[T]) chain(rows view.View[T], at int, b, result view.View[T]) {
	const strip = 240 // columns whose diagonal terms stay in the cache
	end := at + rows.Rows
	p.Multiply(p.alpha, rows.ColRange(0, at), b.RowRange(0, at), 0, result)
	x := b.RowRange(at, end)
	if !x.ContiguousRows() {
		x = p.right.Matrix(x.Rows, x.Cols)
		p.Copy(x, b.RowRange(at, end))
	}
	p.Team().ForRanges(b.Cols, strip, func(worker, left, right int) {
		p.chainDiagonal(p.Serial(worker), rows.ColRange(at, end), x.ColRange(left, right), result.ColRange(left, right))
	})
	p.Multiply(p.alpha, rows.ColRange(end, rows.Cols), b.RowRange(end, b.Rows), 1, result)
}

// chainDiagonal continues the chains in y with the terms of a triangle times x.
func (p *triangularProduct[T]) chainDiagonal(e engine.Engine[T], t, x, y view.View[T]) {
	const leaf, unit = 8, 6
	n := t.Rows
	if n <= leaf {
		for i := range n {
			from, to := present(p.t.Upper, i, n)
			e.Multiply(p.alpha, t.Sub(i, from, 1, to-from), x.RowRange(from, to), 1, y.RowRange(i, i+1))
		}
		return
	}
	half := (n/2 + unit/2) / unit * unit
	p.chainDiagonal(e, t.Sub(0, 0, half, half), x.RowRange(0, half), y.RowRange(0, half))
	if p.t.Upper {
		e.Multiply(p.alpha, t.Sub(0, half, half, n-half), x.RowRange(half, n), 1, y.RowRange(0, half))
	} else {
		e.Multiply(p.alpha, t.Sub(half, 0, n-half, half), x.RowRange(0, half), 1, y.RowRange(half, n))
	}
	p.chainDiagonal(e, t.Sub(half, half, n-half, n-half), x.RowRange(half, n), y.RowRange(half, n))
}
