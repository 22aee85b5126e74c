package direct

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// loops is the nest around the strip kernels. A block of B stays in the L2 cache, and each
// of its strips in the L1 while a few rows of A pass.
type loops[T view.Number] struct {
	Multiplier[T]
	*workspace
	// In ordered arithmetic, an alpha other than ±1 goes into a copy of the left factor.
	scaleA, scaleB T
	plan
}

// plan is how a product is cut, and what is copied or measured.
type plan struct {
	height, depth, breadth int
	packsA, packsB         bool
	byNorms                bool
}

const (
	// blockBytes bounds a block of B, and cachedBytes an operand that needs no care for how memory is read.
	blockBytes, cachedBytes = 256 << 10, 512 << 10
	// streams is how many lines of a matrix the CPU's prefetcher can follow.
	streams = 16
	// A copy is repaid by so many uses of each entry, and a norm by so many rows and columns.
	usesOfCopy, usesOfNorm = 12, 20
)

func (l *loops[T]) start(o Options, p *Product[T]) {
	form, alpha := kernel.Form{ConjugateA: p.ConjugateA, ConjugateB: p.ConjugateB, Commuted: p.commuted}, p.Alpha
	l.scaleA, l.scaleB = 1, 1
	switch {
	case o.Exact || isSign(alpha):
	case p.commuted:
		l.scaleB, alpha, form.ConjugateB = alpha, 1, false
	default:
		l.scaleA, alpha, form.ConjugateA = alpha, 1, false
	}
	l.Start(o, form, alpha, p.Beta)
}

func (l *loops[T]) planFor(a, b *view.View[T]) (p plan) {
	rows, cols, terms, size, width := a.Rows, b.Cols, a.Cols, sizeOf[T](), l.width()
	finishes := l.Exact && l.strip.WordStride == 0
	stridedTerms := a.ColStride != 1 && a.ColStride != -1
	p.byNorms = finishes && l.Kernels.HasStrips() && terms > 4 && rows*cols >= usesOfNorm*(rows+cols)
	p.packsA = l.scaleA != 1 || (stridedTerms && terms > streams && cols >= usesOfCopy/2*width)
	p.packsB = l.scaleB != 1 || !b.ContiguousRows() || (rows >= usesOfCopy && terms*cols*size > cachedBytes/16 && cols > width)
	p.height, p.depth = 48, terms
	switch {
	case finishes:
	case !p.packsB && cols > width && terms*cols*size > cachedBytes, stridedTerms && !p.packsA && rows*terms*size > cachedBytes:
		p.depth = streams
	case cols > width:
		p.depth = 256
	default:
		p.depth = 1024
	}
	if cols <= width && !p.packsA {
		p.height = 4096
	}
	p.depth = min(p.depth, terms)
	p.breadth = cols
	if p.depth*cols*size > blockBytes {
		p.breadth = max(1, blockBytes/(p.depth*size*width)) * width
	}
	return p
}

// run does p into c, whose rows are contiguous.
func (l *loops[T]) run(p *Product[T], c grid) {
	l.plan = l.planFor(&p.A, &p.B)
	rows, cols, terms := p.A.Rows, p.B.Cols, p.A.Cols
	var rowNorms, colNorms []float64
	for left := 0; left < cols; left += l.breadth {
		for from := 0; from < terms; from += l.depth {
			if from == 0 {
				l.setBeta(p.Beta)
			} else {
				l.setBeta(1)
			}
			block := p.B.Sub(from, left, min(l.depth, terms-from), min(l.breadth, cols-left))
			b := l.stripsOf(&block, p.ConjugateB)
			if l.byNorms {
				colNorms = l.normsOfStrips(&b)
			}
			for top := 0; top < rows; top += l.height {
				a := p.A.Sub(top, from, min(l.height, rows-top), block.Rows)
				if l.packsA {
					l.pack(&a, p.ConjugateA)
				}
				if l.byNorms && left == 0 {
					rowNorms = l.rowNormStorage.Slice(rows)
					normsOfRows(rowNorms[top:], &a, l.strip.NormFactor())
				}
				part := rowBlock{gridOf(&a), c.from(top, left), a.Rows, p.Half, p.Diagonal + top - left, nil, colNorms}
				if l.byNorms {
					part.rowNorms = rowNorms[top:]
				}
				l.sweep(&part, &b)
			}
		}
	}
}

// pack replaces some rows of A by a copy.
func (l *loops[T]) pack(a *view.View[T], conjugate bool) {
	packed := alignedRoom[T](&l.a, a.Rows, a.Cols)
	copyScaled(l.Kernels, &packed, a, conjugate && !l.form.ConjugateA, l.scaleA)
	*a = packed
}

// strips is a block of B. Each strip starts step bytes after the one before.
type strips struct {
	grid
	step, terms, cols int
}

func (l *loops[T]) stripsOf(b *view.View[T], conjugate bool) strips {
	width, size := l.width(), sizeOf[T]()
	if !l.packsB {
		return strips{gridOf(b), width * size, b.Rows, b.Cols}
	}
	stride := width
	for stride/2 >= b.Cols && stride*size > 32 {
		stride /= 2
	}
	packed := room[T](&l.b, (b.Cols+width-1)/width*b.Rows, stride, stride)
	for left := 0; left < b.Cols; left += width {
		src := b.ColRange(left, min(left+width, b.Cols))
		dst := packed.Sub(left/width*b.Rows, 0, b.Rows, src.Cols)
		copyScaled(l.Kernels, &dst, &src, conjugate && !l.form.ConjugateB, l.scaleB)
	}
	return strips{gridOf(&packed), b.Rows * width * size, b.Rows, b.Cols}
}

// strip returns the strip with the given number.
func (b *strips) strip(number int) grid {
	return grid{grid{b.first, b.step, 0}.at(number, 0), b.down, b.across}
}

// rowBlock is some rows of A and C. Its norms are nil unless they are used.
type rowBlock struct {
	a, c               grid
	rows               int
	half               Half
	diagonal           int
	rowNorms, colNorms []float64
}

// sweep takes some rows through each strip. Where norms bound the sums too loosely, it gives them up.
func (l *loops[T]) sweep(r *rowBlock, b *strips) {
	width := l.width()
	for number, left := 0, 0; left < b.cols; number, left = number+1, left+width {
		strip, cols := b.strip(number), min(width, b.cols-left)
		do := func(top, bottom, from, to int) {
			if l.strip.RowNorms = nil; l.byNorms {
				l.strip.RowNorms, l.strip.ColNorms = &r.rowNorms[top], &r.colNorms[partsOf[T](left+from)]
			}
			l.oneStrip(r.a.from(top, 0), strip.from(0, from), r.c.from(top, left+from), bottom-top, to-from, b.terms)
		}
		// The diagonal enters the strip in one row, and leaves it in another.
		enters := left - r.diagonal
		top, bottom := min(max(enters, 0), r.rows), min(max(enters+cols, 0), r.rows)
		switch {
		case r.half == Whole:
			do(0, r.rows, 0, cols)
		case r.half == Lower:
			for i := top; i < bottom; i++ {
				do(i, i+1, 0, i-enters+1)
			}
			if bottom < r.rows {
				do(bottom, r.rows, 0, cols)
			}
		default:
			if top > 0 {
				do(0, top, 0, cols)
			}
			for i := top; i < bottom; i++ {
				do(i, i+1, i-enters, cols)
			}
		}
		l.vectors += r.rows * (1 + partsOf[T](cols-1)/l.strip.Lanes())
		l.byNorms = l.byNorms && l.normsServe()
	}
}
