package level3

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/small"
)

// Symmetric is one triangle of a result. The other entries are neither read nor written.
type Symmetric[T view.Number] struct {
	view.View[T]
	Upper bool
	// Hermitian conjugates each product's right factor, and takes the diagonal to be real.
	// beta must then be real. It is false for real types.
	Hermitian bool
}

func (c *Symmetric[T]) makeDiagonalReal() {
	for i := 0; c.Hermitian && i < c.Rows; i++ {
		c.Set(i, i, withParts(c.At(i, i), 0))
	}
}

// Syrk sets c to alpha·a·aᵀ + beta·c.
func Syrk[T view.Number](o *engine.Options, alpha T, a Operand[T], beta T, c Symmetric[T]) {
	if smallSyrk(o, alpha, &a, beta, &c) {
		return
	}
	largeOf[T]().Syrk(*o, alpha, a, beta, c)
}

func (onEngine[T]) Syrk(o engine.Options, alpha T, a Operand[T], beta T, c Symmetric[T]) {
	updateRank(o, alpha, a.Cols, beta, c, func(u rankUpdate[T]) { u.add(a, a.conjugatedIf(c.Hermitian)) })
}

// Syr2k sets c to alpha·a·bᵀ + alpha·b·aᵀ + beta·c. For a Hermitian c the second alpha is conjugated.
func Syr2k[T view.Number](o *engine.Options, alpha T, a, b Operand[T], beta T, c Symmetric[T]) {
	if bySmall(o, &small.Call[T]{Routine: small.Syr2k, Upper: c.Upper, Hermitian: c.Hermitian}, alpha, &a, &b, beta, &c.View) {
		return
	}
	largeOf[T]().Syr2k(*o, alpha, a, b, beta, c)
}

func (onEngine[T]) Syr2k(o engine.Options, alpha T, a, b Operand[T], beta T, c Symmetric[T]) {
	aBar, bBar := a.conjugatedIf(c.Hermitian), b.conjugatedIf(c.Hermitian)
	updateRank(o, alpha, 2*a.Cols, beta, c, func(u rankUpdate[T]) {
		oneAlpha := !c.Hermitian || isReal(alpha)
		switch {
		// An α that is not finite does not distribute over S + Z̄, and leaves no part to round twice.
		case !u.isExact() || (!oneAlpha && alpha-alpha != 0):
			u.add(a, bBar)
			u.alpha, u.beta = conjugateIf(c.Hermitian, alpha), 1
			u.add(b, aBar)
		case oneAlpha:
			u.add(joined[T]{first: a, second: b}, joined[T]{first: bBar, second: aBar})
		default:
			// αS + ᾱZ has the real part of α(S + Z̄) and the imaginary part of α(S − Z̄).
			u.merge = func(old, sum T) T { return withParts(sum, old) }
			u.add(joined[T]{first: a, second: bBar}, joined[T]{first: bBar, second: a})
			u.merge = withParts
			u.add(joined[T]{first: a, second: bBar, negateSecond: true}, joined[T]{first: bBar, second: a})
		}
	})
}

// rankUpdate sets a triangle to alpha·left·rightᵀ + beta·c.
type rankUpdate[T view.Number] struct {
	session[T]
	alpha, beta T
	c           Symmetric[T]
	// merge, if set, gives an entry from its old value and its sum.
	merge func(old, sum T) T
}

func updateRank[T view.Number](o engine.Options, alpha T, terms int, beta T, c Symmetric[T], addTerms func(rankUpdate[T])) {
	if alpha == 0 {
		terms = 0
	}
	if c.Empty() || (terms == 0 && beta == 1) {
		return
	}
	u := rankUpdate[T]{session: open[T](o, c.Rows, c.Cols, terms/2), alpha: alpha, beta: beta, c: c}
	defer u.close()
	if terms > 0 {
		addTerms(u)
		return
	}
	none := Operand[T]{View: view.View[T]{Rows: c.Rows}}
	u.add(none, none)
}

func (u *rankUpdate[T]) add(left, right factor[T]) {
	height := min(left.Height(), right.Height())
	if u.merge != nil {
		height = min(height, copiedHeight(u.c.Cols))
	}
	for top, bottom := range spans(u.c.Rows, height) {
		rows := left.Band(u.Engine, top, bottom, &u.left)
		for first, end := range spans(u.c.Cols, height) {
			if first != top && (first > top) != u.c.Upper {
				continue
			}
			p := piece[T]{rows, right.Band(u.Engine, first, end, &u.right), u.c.Sub(top, first, bottom-top, end-first)}
			if first != top {
				u.rectangle(u.Engine, 0, p)
			} else if u.merge != nil || !u.MultiplyTriangle(u.c.Upper, u.alpha, p.rows, p.cols.T(), u.beta, p.c) {
				u.shareDiagonal(p)
			}
		}
	}
	u.c.makeDiagonalReal()
}

// piece is a block of the result, with the terms of its rows and of its columns.
type piece[T view.Number] struct{ rows, cols, c view.View[T] }

func (p piece[T]) sub(top, bottom, left, right int) piece[T] {
	return piece[T]{p.rows.RowRange(top, bottom), p.cols.RowRange(left, right), p.c.Sub(top, left, bottom-top, right-left)}
}

// leafSide bounds the diagonal blocks that are computed whole, of which half is thrown away.
const leafSide = 96

// split cuts a diagonal block into two, and the rectangle beside them.
func (u *rankUpdate[T]) split(p piece[T]) (first, second, beside piece[T]) {
	const unit = 24 // a whole number of register tiles
	n := p.c.Rows
	half := (n/2 + unit/2) / unit * unit
	beside = p.sub(half, n, 0, half)
	if u.c.Upper {
		beside = p.sub(0, half, half, n)
	}
	return p.sub(0, half, 0, half), p.sub(half, n, half, n), beside
}

// shareDiagonal does a diagonal block by whole products. It splits it until each thread can have a few blocks of its own.
func (u *rankUpdate[T]) shareDiagonal(whole piece[T]) {
	blocks := []piece[T]{whole}
	for threads := u.Team().Size(); threads > 1 && len(blocks) < 4*threads && blocks[0].c.Rows > leafSide; {
		first, second, beside := u.split(blocks[0])
		u.rectangle(u.Engine, 0, beside)
		blocks = append(blocks[1:], first, second)
	}
	if len(blocks) == 1 {
		u.diagonal(u.Engine, 0, whole)
		return
	}
	u.Team().For(len(blocks), func(worker, task int) { u.diagonal(u.Serial(worker), worker, blocks[task]) })
}

func (u *rankUpdate[T]) diagonal(e engine.Engine[T], worker int, p piece[T]) {
	n := p.c.Rows
	if n > leafSide {
		first, second, beside := u.split(p)
		u.diagonal(e, worker, first)
		u.rectangle(e, worker, beside)
		u.diagonal(e, worker, second)
		return
	}
	u.aside(e, worker, p, func(i int) (from, to int) { return present(u.c.Upper, i, n) })
}

func (u *rankUpdate[T]) rectangle(e engine.Engine[T], worker int, p piece[T]) {
	if u.merge == nil {
		e.Multiply(u.alpha, p.rows, p.cols.T(), u.beta, p.c)
		return
	}
	u.aside(e, worker, p, func(int) (from, to int) { return 0, p.c.Cols })
}

// aside computes a piece in workspace, and keeps some columns of each row.
func (u *rankUpdate[T]) aside(e engine.Engine[T], worker int, p piece[T], kept func(i int) (from, to int)) {
	sums := u.results[worker].Matrix(p.c.Rows, p.c.Cols)
	for i := 0; u.beta != 0 && i < sums.Rows; i++ {
		row := sums.Row(i)
		clear(row)
		for j, to := kept(i); j < to; j++ {
			row[j] = p.c.At(i, j)
		}
	}
	e.Multiply(u.alpha, p.rows, p.cols.T(), u.beta, sums)
	for i := range sums.Rows {
		row := sums.Row(i)
		for j, to := kept(i); j < to; j++ {
			if u.merge != nil {
				row[j] = u.merge(p.c.At(i, j), row[j])
			}
			p.c.Set(i, j, row[j])
		}
	}
}
