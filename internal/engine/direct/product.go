package direct

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Half is a triangle of a result, with its diagonal, or all of it.
type Half int

// The halves. Transposing negates them.
const (
	Lower Half = iota - 1
	Whole
	Upper
)

// Product is C = Alpha·A·B + Beta·C, where no size is 0, and nor is Alpha.
// An exact one has at most [kernel.StripTerms] real terms.
type Product[T view.Number] struct {
	A, B, C                view.View[T]
	Alpha, Beta            T
	ConjugateA, ConjugateB bool
	// Half is all of C that is read or written. Its diagonal has the entries (i, i+Diagonal).
	// Unless it is Whole, the rows or the columns of C are contiguous.
	Half     Half
	Diagonal int

	commuted bool
	// A sample is given its [kernel.Strip.Quantum], where another product seeks its own.
	isSample bool
	quantum  float64
}

func transpose[T view.Number](v *view.View[T]) {
	v.Rows, v.Cols, v.RowStride, v.ColStride = v.Cols, v.Rows, v.ColStride, v.RowStride
}

func (p *Product[T]) transpose() {
	p.A, p.B, p.ConjugateA, p.ConjugateB = p.B, p.A, p.ConjugateB, p.ConjugateA
	transpose(&p.A)
	transpose(&p.B)
	transpose(&p.C)
	p.Half, p.Diagonal, p.commuted = -p.Half, -p.Diagonal, !p.commuted
}

// Block returns the product for some of the entries.
func (p *Product[T]) Block(top, left, rows, cols int) Product[T] {
	block := *p
	block.A, block.B, block.C = p.A.RowRange(top, top+rows), p.B.ColRange(left, left+cols), p.C.Sub(top, left, rows, cols)
	block.Diagonal += top - left
	return block
}

// Multiply does p, which it may change.
func Multiply[T view.Number](o Options, p *Product[T]) Counts {
	const tinyWork = 1 << 12 // No other plan can save what choosing it costs.
	if !p.C.ContiguousRows() {
		p.transpose()
	}
	rows, cols, terms := p.C.Rows, p.C.Cols, p.A.Cols
	if rows*cols*terms > tinyWork || !p.inPlace(o) {
		return multiplyInBlocks(o, p)
	}
	var m Multiplier[T]
	m.Start(o, kernel.Form{ConjugateA: p.ConjugateA, ConjugateB: p.ConjugateB, Commuted: p.commuted}, p.Alpha, p.Beta)
	m.setFactors(p)
	m.rectangle(m.whole.a, m.whole.b, gridOf(&p.C), rows, cols, terms)
	return m.Counts
}

// inPlace reports whether the kernels can do p as it lies.
func (p *Product[T]) inPlace(o Options) bool {
	return p.B.ContiguousRows() && p.C.ContiguousRows() && p.Half == Whole && (o.Exact || isSign(p.Alpha))
}

func multiplyInBlocks[T view.Number](o Options, p *Product[T]) Counts {
	if (p.Half == Whole || p.C.T().ContiguousRows()) && PrefersTranspose(o, &p.A, &p.B, &p.C) {
		p.transpose()
	}
	space := borrow()
	defer space.release()
	l := loops[T]{workspace: space}
	l.start(o, p)
	if p.C.ContiguousRows() {
		l.run(p, gridOf(&p.C))
		return l.Counts
	}
	const stagedEntries, stagedSide = 1 << 14, 128
	width := min(p.C.Cols, max(stagedSide, stagedEntries/p.C.Rows&^(stagedSide-1)))
	height := max(stagedSide, stagedEntries/width)
	for top := 0; top < p.C.Rows; top += height {
		for left := 0; left < p.C.Cols; left += width {
			block := p.Block(top, left, min(height, p.C.Rows-top), min(width, p.C.Cols-left))
			staged := alignedRoom[T](&space.c, block.C.Rows, block.C.Cols)
			if p.Beta != 0 {
				Copy(o.Kernels, &staged, &block.C)
			}
			l.run(&block, gridOf(&staged))
			Copy(o.Kernels, &block.C, &staged)
		}
	}
	return l.Counts
}

// PrefersTranspose reports whether c = a·b is faster as cᵀ = bᵀ·aᵀ. The kernels' vectors run along
// the rows of b and c, which are copied unless they are contiguous, and may be too short to fill them.
func PrefersTranspose[T view.Number](o Options, a, b, c *view.View[T]) bool {
	// These are in half cycles, for a vector, or for an entry that is copied across its lines.
	term, ending, copied, firstCopy := 2, 6, 3, 200
	laneBytes := min(sizeOf[T](), 8)
	if o.Exact {
		term, ending, laneBytes = 6, 28, 8
	} else if partsOf[T](1) == 2 {
		laneBytes = sizeOf[T]() / 2
	}
	terms := a.Cols
	cost := func(rows, cols int, copiesB, copiesC bool) int {
		halfVectors := (partsOf[T](cols)*laneBytes + 31) / 32
		if halfVectors > 1 {
			halfVectors += halfVectors & 1
		}
		total := rows * halfVectors * (partsOf[T](terms)*term + ending) / 2
		if copiesB {
			total += firstCopy + terms*cols*copied
		}
		if copiesC {
			total += 2 * (firstCopy + rows*cols*copied)
		}
		return total
	}
	byColumns := func(v *view.View[T]) bool { return v.RowStride == 1 || v.Rows == 1 }
	return cost(c.Cols, c.Rows, !byColumns(a), !byColumns(c)) < cost(c.Rows, c.Cols, !b.ContiguousRows(), !c.ContiguousRows())
}

// AddToWords adds a·b to Triples, which have a column for each part. The set must have the strip kernels.
func AddToWords[T view.Number](set *kernel.Set, words kernel.Matrix, a, b view.View[T]) {
	space := borrow()
	defer space.release()
	p := Product[T]{A: a, B: b, Alpha: 1, Beta: 1}
	l := loops[T]{workspace: space}
	l.start(Options{true, set}, &p)
	triples := gridOf(&words)
	l.strip.WordStride = triples.down
	l.run(&p, grid{triples.first, kernel.TripleWords * triples.down, partsOf[T](8)})
}
