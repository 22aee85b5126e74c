package dist

import "github.com/idem/idem/internal/arith"

// A Layout is how matrices are dealt over a grid, which need not exist. Its methods
// estimate the entries that rank 0, which needs the most, holds beside its operands.
type Layout struct{ Block, GridRows, GridCols int }

func (l Layout) transposed() Layout { return Layout{l.Block, l.GridCols, l.GridRows} }

func (l Layout) localRows(n int) float64 { return float64(Share(n, l.Block, l.GridRows, 0)) }

func (l Layout) localCols(n int) float64 { return l.transposed().localRows(n) }

// step returns the widest step through n indices.
func (l Layout) step(n int) float64 { return float64(min(l.Block, WidestStep, n)) }

// FactorWorkspace is for a factorization of a matrix, or a triangular solve of it.
func (l Layout) FactorWorkspace(a arith.Arithmetic, rows, cols, threads int) float64 {
	const indices = 4 // of a panel's row, with room to grow
	width, height, length := l.step(min(rows, cols)), l.localRows(rows), l.localCols(cols)
	total := indices*height + localWorkspace(a, height, width, length, threads)
	if a == arith.Ordered {
		return total + width*height + relayWorkspace(width, height, l.GridCols) + relayWorkspace(width, length, l.GridRows)
	}
	return total + max(stripeWorkspace(width, height, l.GridCols), stripeWorkspace(width, length, l.GridRows))
}

// MultiplyWorkspace is for an m×k times a k×n matrix. The Ozaki methods have [WholeLinesWorkspace].
func (l Layout) MultiplyWorkspace(a arith.Arithmetic, m, k, n, threads int) float64 {
	switch {
	case l.GridRows*l.GridCols == 1:
		return productWorkspace(a, float64(m), float64(k), float64(n), threads)
	case a == arith.Ordered:
		rows, depth, cols := l.localRows(m), l.step(k), l.localCols(n)
		return productWorkspace(a, rows, depth, cols, threads) + relayWorkspace(depth, rows, l.GridCols) + relayWorkspace(depth, cols, l.GridRows)
	case finishesColumns(m, n, l.GridRows, l.GridCols):
		return l.transposed().MultiplyWorkspace(a, n, k, m, threads)
	}
	height, depth, cols := l.step(m), l.localRows(k), l.localCols(n)
	var stripe float64
	if l.GridRows == 1 {
		height = float64(min(m, tallStep(m, l.Block, l.GridCols)))
	} else {
		stripe = stripeWorkspace(height, cols, l.GridRows)
	}
	return height*depth + stripe + productWorkspace(a, height, depth, cols, threads)
}

// TransposeWorkspace is for the transpose of a matrix.
func (l Layout) TransposeWorkspace(rows, cols int) float64 { return l.step(rows) * l.localRows(cols) }

// relayWorkspace is for two blocks in transit among some ranks, with room to grow.
func relayWorkspace(width, length float64, ranks int) float64 {
	if ranks == 1 {
		return 0
	}
	return 2.5 * width * length
}

// stripeWorkspace is for the values and the words of a stripe, and those in transit among some ranks.
func stripeWorkspace(width, length float64, ranks int) float64 {
	const held, inTransit, batch = 6, 4, 32
	if ranks == 1 {
		return held * width * length
	}
	return (held*width + inTransit*min(width, batch)) * length
}

// productWorkspace adds what grows with k: the fewest rows that are packed, and the columns that the last tier copies.
func productWorkspace(a arith.Arithmetic, m, k, n float64, threads int) float64 {
	const packedRows, copiedColumns = 96, 256
	total := localWorkspace(a, m, k, n, threads) + min(m, packedRows)*k
	if a == arith.Exact && n > 1 {
		total += min(n, copiedColumns) * k
	}
	return total
}

// localWorkspace is for the engine's packed blocks and unfinished sums.
func localWorkspace(a arith.Arithmetic, m, k, n float64, threads int) float64 {
	const packedRows, blockOfAThread, sumsOfAThread, words = 1 << 22, 1 << 18, 1 << 20, 4
	total := min(m*k, packedRows) + min(k*n, blockOfAThread)*float64(threads)
	if a == arith.Exact {
		total += min(words*m*n, sumsOfAThread*float64(threads+2))
	}
	return total
}
