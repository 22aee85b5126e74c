package engine

import (
	"math"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// A product with one row or a few columns uses each entry of its large operand so
// seldom that packing would cost more than the arithmetic. These kernels read it in place.

const (
	thinCols = 3
	// streams is how many rows of a matrix the hardware prefetcher can follow.
	streams = 8
)

// thinKernel adds one block of a product to its sums.
type thinKernel[T kernel.Real] func(member *core[T], p *product[T], b block, sums view.View[T])

// hasFewCols and isLine recognize the thin products. The scale of the large operand
// moves to the small one, which is exact for ±1 and for a magnification.
func (p *product[T]) hasFewCols() bool {
	return p.b.Cols <= thinCols && p.mayMove(p.scaleA)
}

func (p *product[T]) isLine() bool {
	return p.a.Rows == 1 && p.b.ContiguousRows() && p.mayMove(p.scaleB)
}

func (p *product[T]) mayMove(scale T) bool { return p.certified() || math.Abs(float64(scale)) == 1 }

// thinKernel returns the kernel for a thin product, or nil.
func (p *product[T]) thinKernel() thinKernel[T] {
	switch {
	case p.certified():
		return p.summer.ThinKernel(p)
	case p.loadA != nil:
	case p.hasFewCols() && p.a.RowStride == 1:
		return (*core[T]).chainTransposed
	case p.hasFewCols():
		return (*core[T]).chainColumns
	case p.isLine():
		return (*core[T]).chainLine
	}
	return nil
}

// runThin shares the long side among the threads. With no terms, add may be nil.
func (e *core[T]) runThin(p *product[T], add thinKernel[T]) {
	m, n, k := p.a.Rows, p.b.Cols, p.a.Cols
	long := max(m, n)
	grain := long
	if e.team.Size() > 1 && m*n*k >= e.options.parallelWork()/2 {
		grain = roundUp((long+2*e.team.Size()-1)/(2*e.team.Size()), 16)
	}
	e.team.ForRanges(long, min(grain, 4096), func(worker, from, to int) {
		b := block{from, 0, to - from, n}
		if m < n {
			b = block{0, from, m, to - from}
		}
		sums := p.sumsOf(b, e.members[worker])
		if p.begin != nil {
			p.begin(worker, sums, b.top, b.left)
		}
		if k > 0 {
			add(e.members[worker], p, b, sums)
		}
		if p.end != nil {
			p.end(worker, sums, b.top, b.left)
		}
		e.Progress(b.rows * b.cols * k)
	})
}

// scaledRow returns a contiguous copy of a row of the small operand, with both scales.
func (e *core[T]) scaledRow(p *product[T], m view.View[T], i int) []T {
	row := e.factors.Slice(m.Cols)
	e.basics.Copy(view.Dense(row, 1, m.Cols), m.RowRange(i, i+1), p.scaleA*p.scaleB)
	return row
}

func (e *core[T]) chainLine(p *product[T], b block, sums view.View[T]) {
	e.chainRowTimes(e.scaledRow(p, p.a, 0), p.b.ColRange(b.left, b.left+b.cols), sums)
}

func (e *core[T]) chainRowTimes(x []T, m, sums view.View[T]) {
	for from := 0; from < len(x); from += streams {
		to := min(from+streams, len(x))
		e.basics.ChainLine(sums.Row(0), x[from:to], m.RowRange(from, to))
	}
}

func (e *core[T]) chainTransposed(p *product[T], b block, sums view.View[T]) {
	aT, line := p.a.RowRange(b.top, b.top+b.rows).T(), e.gathered.Matrix(1, b.rows)
	for j := range b.cols {
		column := sums.ColRange(j, j+1).T()
		e.basics.Copy(line, column, 1)
		e.chainRowTimes(e.scaledRow(p, p.b.T(), b.left+j), aT, line)
		e.basics.Copy(column, line, 1)
	}
}

func (e *core[T]) chainColumns(p *product[T], b block, sums view.View[T]) {
	for j := range b.cols {
		e.basics.ChainColumn(sums.ColRange(j, j+1), p.a.RowRange(b.top, b.top+b.rows), e.scaledRow(p, p.b.T(), b.left+j))
	}
}
