package engine

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

// ThinKernel implements boundedSummer. These kernels bound their errors as they go, so they
// serve every tier. In a Quad they add to the Triple.
func (t *certifier) ThinKernel(p *product[float64]) thinKernel[float64] {
	switch {
	case p.inPlace != nil && p.inPlace.serves(t.tier) && !t.probing:
		return func(_ *core[float64], p *product[float64], b block, sums matrix) { p.inPlace.add(b, sums) }
	case p.loadA != nil:
	case p.hasFewCols() && p.a.ContiguousRows():
		return t.absorbColumns
	case p.isLine():
		return t.absorbLine
	case p.a.Rows == 1 && p.b.RowStride == 1:
		return t.absorbRow
	}
	return nil
}

func (t *certifier) absorbLine(e *core[float64], p *product[float64], b block, sums matrix) {
	x, m := e.scaledRow(p, p.a, 0), p.b.ColRange(b.left, b.left+b.cols)
	for from := 0; from < len(x); from += streams {
		to := min(from+streams, len(x))
		t.AbsorbLine(sums, x[from:to], m.RowRange(from, to))
	}
}

func (t *certifier) absorbColumns(e *core[float64], p *product[float64], b block, sums matrix) {
	for j := range b.cols {
		x := e.scaledRow(p, p.b.T(), b.left+j)
		for i := range b.rows {
			line := sums.RowRange(t.Words()*i, t.Words()*(i+1))
			kernel.MergeAt(&line, j, t.AbsorbDot(p.a.Row(b.top+i), x))
		}
	}
}

func (t *certifier) absorbRow(e *core[float64], p *product[float64], b block, sums matrix) {
	x, columns := e.scaledRow(p, p.a, 0), p.b.T()
	for j := range b.cols {
		kernel.MergeAt(&sums, j, t.AbsorbDot(columns.Row(b.left+j), x))
	}
}

// inPlaceProduct is a thin product for the strip kernels, which bound each sum by its magnitudes.
type inPlaceProduct struct {
	single bool
	add    func(b block, triples matrix)
}

// isThin reports whether packing would serve too few entries to repay itself.
func isThin(limits *kernel.Limits, rows, cols int) bool {
	return min(rows, cols) <= limits.ThinSide || max(rows, cols) <= 3*limits.ThinSide
}

// inPlace returns nil unless a·b is thin.
func inPlace[T view.Number](set *kernel.Set, a, b view.View[T]) *inPlaceProduct {
	if !set.HasStrips() || !isThin(&set.ExactLimits, a.Rows, b.Cols) {
		return nil
	}
	width := scalar.Width[T]()
	return &inPlaceProduct{scalar.IsSingle[T](), func(part block, triples matrix) {
		direct.AddToWords(set, triples, a.RowRange(part.top, part.top+part.rows), b.ColRange(part.left/width, (part.left+part.cols)/width))
	}}
}

// serves reports whether the kernels' bound is as close as the tier's.
func (p *inPlaceProduct) serves(tier Tier) bool {
	if p.single {
		return tier == OneWord
	}
	return tier == Norms || tier == Magnitudes
}
