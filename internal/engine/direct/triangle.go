package direct

import (
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// A triangle goes row by row, so that no absent entry becomes a term.

// Triangle is one triangle of a square matrix, or of its conjugate. The other entries have no effect.
// In exact arithmetic its rows have at most [kernel.StripTerms] parts.
type Triangle[T view.Number] struct {
	View             view.View[T]
	Upper, Conjugate bool
	// Unit takes the diagonal to be ones.
	Unit bool
	// Inverse stands for the inverse, which is applied by substitution.
	Inverse bool
	// Commuted takes the unknowns to be the left factors of their ordered terms.
	Commuted bool
}

// Apply sets b, which is not empty, to alpha·t·b. alpha is not 0. As a method it would be compiled wherever a Triangle is named.
func Apply[T view.Number](o Options, t *Triangle[T], alpha T, b view.View[T]) Counts {
	if t.Inverse {
		return solve(o, *t, alpha, b)
	}
	return multiplyByTriangle(o, t, alpha, b)
}

// blockRows is how many rows of a triangle are taken at a time.
const blockRows = 16

// eachBlockOfColumns calls update with blocks of b that have contiguous rows and fit the L2 cache.
func eachBlockOfColumns[T view.Number](set *kernel.Set, space *workspace, b *view.View[T], width int, update func(x grid, cols int)) {
	breadth := max(1, blockBytes/(b.Rows*sizeOf[T]()*width)) * width
	for left := 0; left < b.Cols; left += breadth {
		block := b.ColRange(left, min(left+breadth, b.Cols))
		if block.ContiguousRows() && (b.Rows <= usesOfCopy || max(b.RowStride, -b.RowStride) <= width) {
			update(gridOf(&block), block.Cols)
			continue
		}
		staged := alignedRoom[T](&space.c, block.Rows, block.Cols)
		Copy(set, &staged, &block)
		update(gridOf(&staged), block.Cols)
		Copy(set, &block, &staged)
	}
}

func solve[T view.Number](o Options, t Triangle[T], alpha T, b view.View[T]) Counts {
	if t.Upper {
		t.View, b = t.View.ReverseRows().ReverseCols(), b.ReverseRows()
	}
	if b.Cols == 1 && alpha == 1 && isTiny(&b) && solveTiny(o.Exact, gridOf(&t.View), gridOf(&b), b.Rows, t.Unit) {
		return Counts{}
	}
	var m Multiplier[T]
	m.Start(o, kernel.Form{ConjugateA: t.Conjugate, Commuted: t.Commuted}, -1, alpha)
	width := m.width()
	if t.View.Rows <= usesOfCopy && b.Cols <= width && b.ContiguousRows() {
		m.solveRows(gridOf(&t.View), gridOf(&b), 0, t.View.Rows, b.Cols, alpha, t.Unit)
		return m.Counts
	}
	space := borrow()
	eachBlockOfColumns(o.Kernels, space, &b, width, func(x grid, cols int) {
		for top := 0; top < t.View.Rows; top += blockRows {
			end := min(top+blockRows, t.View.Rows)
			rows := t.View.Sub(top, 0, end-top, end)
			if top > 0 && rows.ColStride != 1 && rows.ColStride != -1 && (o.Exact || cols > width) {
				packed := alignedRoom[T](&space.a, rows.Rows, rows.Cols)
				Copy(o.Kernels, &packed, &rows)
				rows = packed
			}
			for left := 0; left < cols; left += width {
				m.solveRows(gridOf(&rows), x.from(0, left), top, end, min(width, cols-left), alpha, t.Unit)
			}
		}
	})
	space.release()
	return m.Counts
}

// solveRows finishes rows top to end−1 of a strip of x, for which t starts with row top of the triangle.
// A chain takes in the earlier blocks for all these rows together.
func (m *Multiplier[T]) solveRows(t, x grid, top, end, cols int, alpha T, unit bool) {
	known := 0
	if !m.Exact && top > 0 {
		m.setBeta(alpha)
		m.oneStrip(t, x, x.from(top, 0), end-top, cols, top)
		m.setBeta(1)
		known = top
	}
	for i := top; i < end; i++ {
		row := x.from(i, 0)
		m.oneStrip(t.from(i-top, known), x.from(known, 0), row, 1, cols, i-known)
		if !unit {
			Divide(m.Kernels, unsafe.Slice((*T)(row.first), cols), conjugateIf(m.form.ConjugateA, *(*T)(t.at(i-top, i))))
		}
	}
	if known > 0 {
		m.setBeta(alpha)
	}
}

func multiplyByTriangle[T view.Number](o Options, t *Triangle[T], alpha T, b view.View[T]) Counts {
	n, scale := t.View.Rows, T(1)
	if !o.Exact {
		scale, alpha = alpha, 1
	}
	var m Multiplier[T]
	m.Start(o, kernel.Form{}, alpha, 0)
	space, width := borrow(), m.width()
	whole := alignedRoom[T](&space.a, n, n)
	copyScaled(o.Kernels, &whole, &t.View, t.Conjugate, 1)
	for i := 0; t.Unit && i < n; i++ {
		whole.Set(i, i, 1)
	}
	scaleRows(o.Kernels, &whole, scale)
	a := gridOf(&whole)
	eachBlockOfColumns(o.Kernels, space, &b, width, func(x grid, cols int) {
		for left := 0; left < cols; left += width {
			// Each row overwrites what no later one reads.
			for step := range n {
				i, from, to := step, step, n
				if !t.Upper {
					i, from, to = n-1-step, 0, n-step
				}
				m.oneStrip(a.from(i, from), x.from(from, left), x.from(i, left), 1, min(width, cols-left), to-from)
			}
		}
	})
	space.release()
	return m.Counts
}
