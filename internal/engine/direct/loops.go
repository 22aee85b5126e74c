package direct

import (
	"unsafe"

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
	// A copy is repaid by so many uses of each entry.
	usesOfCopy = 12
	// A norm takes as long as the magnitudes of normCost entries would, in sums that are normTerms longer.
	normCost, normTerms = 4, 40
	// From cornerTerms on, cornerRows of the rows that the diagonal cuts go together, through a copy.
	cornerTerms, cornerRows = 24, 4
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
	p.byNorms = finishes && l.Kernels.HasStrips() && terms > 4 && rows*cols*terms >= normCost*(rows+cols)*(terms+normTerms)
	p.packsA = l.scaleA != 1 || (stridedTerms && terms > streams && cols >= usesOfCopy/2*width)
	p.packsB = l.scaleB != 1 || !b.ContiguousRows() || (rows >= usesOfCopy && terms*cols*size > cachedBytes/16 && cols > width)
	p.height, p.depth = 48, terms
	switch {
	case finishes:
	case !p.packsB && cols > width && terms*cols*size > cachedBytes, stridedTerms && !p.packsA && rows*terms*size > cachedBytes:
		p.depth = streams
	case cols > width:
		p.depth = 256
	case l.Exact || p.packsA:
		p.depth = 1024
	default:
		p.depth = blockBytes / max(cols*size, 32) // Long runs of A suit the prefetcher.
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
	l.setFactors(p)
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
				l.byNorms = areSharp(colNorms)
			}
			for top := 0; top < rows; top += l.height {
				a := p.A.Sub(top, from, min(l.height, rows-top), block.Rows)
				if l.packsA {
					l.pack(&a, p.ConjugateA)
				}
				if l.byNorms && left == 0 {
					rowNorms = l.rowNormStorage.Slice(rows)
					normsOfRows(rowNorms[top:], &a, l.strip.NormFactor())
					l.byNorms = areSharp(rowNorms[top : top+a.Rows])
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
		do := func(c grid, top, bottom, from, to int) {
			l.strip.RowNorms = nil
			if l.byNorms {
				l.strip.RowNorms, l.strip.ColNorms = &r.rowNorms[top], &r.colNorms[partsOf[T](left+from)]
			}
			l.oneStrip(r.a.from(top, 0), strip.from(0, from), c, bottom-top, to-from, b.terms)
		}
		// The diagonal enters the strip in one row, and leaves it in another.
		cut := corner{r.c.from(0, left), r.half, left - r.diagonal, cols}
		top, bottom := min(max(cut.enters, 0), r.rows), min(max(cut.enters+cols, 0), r.rows)
		switch {
		case r.half == Whole:
			do(cut.c, 0, r.rows, 0, cols)
			top = bottom
		case r.half == Lower && bottom < r.rows:
			do(cut.c.from(bottom, 0), bottom, r.rows, 0, cols)
		case r.half == Upper && top > 0:
			do(cut.c, 0, top, 0, cols)
		}
		for ; b.terms >= cornerTerms && top+cornerRows <= bottom; top += cornerRows {
			from, _ := cut.within(top)
			_, to := cut.within(top + cornerRows - 1)
			staged := room[T](&l.corner, cornerRows, width, width)
			clear(staged.Data)
			if l.beta != 0 {
				copyCorner(&cut, &staged, top, false)
			}
			do(gridOf(&staged).from(0, from), top, top+cornerRows, from, to)
			copyCorner(&cut, &staged, top, true)
		}
		for i := top; i < bottom; i++ {
			from, to := cut.within(i)
			do(cut.c.from(i, from), i, i+1, from, to)
		}
		l.vectors += r.rows * (1 + partsOf[T](cols-1)/l.strip.Lanes())
		l.byNorms = l.byNorms && l.normsServe()
	}
}

// corner is a strip of C where the diagonal crosses it.
type corner struct {
	c            grid
	half         Half
	enters, cols int
}

// within returns the columns of the half in a row that the diagonal cuts.
func (c *corner) within(row int) (from, to int) {
	if c.half == Lower {
		return 0, row - c.enters + 1
	}
	return row - c.enters, c.cols
}

// copyCorner copies the half's entries in some rows to staged, or back.
func copyCorner[T view.Number](c *corner, staged *view.View[T], top int, back bool) {
	for i := range staged.Rows {
		from, to := c.within(top + i)
		dst, src := staged.Row(i)[from:to], unsafe.Slice((*T)(c.c.at(top+i, from)), to-from)
		if back {
			dst, src = src, dst
		}
		copy(dst, src)
	}
}
