package direct

import "github.com/idem/idem/internal/base/view"

// ShortSum bounds the terms of a sum that the strips settle faster than any later tier does, however it cancels.
const ShortSum = 32

// IsHard reports whether a sample shows that the first tier would leave most entries of p open, as in a
// residual. The later tiers here take a few entries at a time, where an engine's take them in bulk.
// A product too small to repay the sample is not hard. Unless it is Whole, its Diagonal is 0.
func IsHard[T view.Number](o Options, p *Product[T]) bool {
	const leastEntries, leastWork, sampleRows, sampleCols = 1 << 10, 1 << 18, 2, 8
	rows, cols := p.C.Rows, p.C.Cols
	if !o.Exact || !o.Kernels.HasStrips() || p.A.Cols <= ShortSum {
		return false
	}
	if rows*cols < leastEntries || partsOf[T](rows*cols)*partsOf[T](p.A.Cols) < leastWork {
		return false
	}
	whole := *p
	if p.Half == Upper || (p.Half == Whole && !p.B.ContiguousRows()) {
		whole.transpose()
		rows, cols = cols, rows
	}
	sample := whole.Block(rows/2, cols/4, min(sampleRows, rows-rows/2), min(sampleCols, cols-cols/4))
	if !isMostlyOpen(o, sample) {
		return false
	}
	sample.quantum = quantumOfFactors[T](o.Kernels, factorsOf(p), p.A.Cols)
	return isMostlyOpen(o, sample)
}

// isMostlyOpen does a sample on a copy of its C.
func isMostlyOpen[T view.Number](o Options, sample Product[T]) bool {
	space := borrow()
	defer space.release()
	result := alignedRoom[T](&space.c, sample.C.Rows, sample.C.Cols)
	if sample.Beta != 0 {
		Copy(o.Kernels, &result, &sample.C)
	}
	sample.C, sample.Half, sample.isSample = result, Whole, true
	later := Multiply(o, &sample)
	return 2*(later.ThreeWord+later.Superaccumulator) > result.Rows*result.Cols
}
