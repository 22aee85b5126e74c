package kernel

import (
	"math"
	"unsafe"
)

// remedies are the kernels for what the certified tiles cannot settle. They take the
// same panels and rows, and store their sums in c rather than adding them.
type remedies struct {
	tight     []tightFunc // for 1, 2, … rows
	threeWord func(a *float64, aStride int, b *float64, k, panels int, c *float64, cStride int,
		rowOffset float64, colNorms *float64, midRate, errorRate float64)
}

type tightFunc func(a *float64, aStride int, b *float64, k, panels int, c *float64, cStride int,
	terms *int, panelStride int, errorRate float64)

// SmallestQuantum is the least product of quanta for which nothing in a tile can underflow.
const SmallestQuantum = 0x1p-900

// TightUnderflow is the charge for what TightTiles may lose where it can.
const TightUnderflow = 0x1p-940

// TightTiles sets c to Triples whose offsets, and so whose bounds, follow each
// entry's own Σ|a·b|. Column p of a meets the row that starts at terms[p] in each
// of the panels, which are depth deep. Unless the product of the operands' quanta
// is at least SmallestQuantum, the caller must add TightUnderflow to the bounds.
func (s *Set) TightTiles(c, a *Matrix, panels []float64, depth int, terms []int) {
	k, width := len(terms), s.Certified.cols
	_, _, _ = a.Data[a.Index(a.Rows-1, k-1)], panels[depth*c.Cols-1], c.Data[c.Index(TripleWords*a.Rows-1, c.Cols-1)]
	s.tight[a.Rows-1](&a.Data[a.Offset], a.RowStride, &panels[0], k, c.Cols/width, &c.Data[c.Offset], c.RowStride,
		&terms[0], depth*width, ErrorRate(k))
}

// ThreeWordTiles sets c to a line of Quads, from the offsets of the certified tiles.
func (s *Set) ThreeWordTiles(c *Matrix, row, panels []float64, rowOffset float64, colNorms []float64) {
	k := len(row)
	_, _, _ = panels[k*c.Cols-1], colNorms[c.Cols-1], c.Data[c.Index(QuadWords-1, c.Cols-1)]
	// The middle word starts at 3M, for M = 8(k+1)·u·N, and is charged 5(k+3)²·u²·M.
	midRate, errorRate := float64(k+1)*0x1p-50, float64((k+3)*(k+3))*(5*0x1p-106/3)
	s.threeWord(&row[0], k, &panels[0], k, c.Cols/s.Certified.cols, &c.Data[c.Offset], c.RowStride,
		rowOffset, &colNorms[0], midRate, errorRate)
}

func portableRemedies() remedies {
	r := remedies{threeWord: threeWordTilesGo}
	for rows := 1; rows <= portableRows; rows++ {
		r.tight = append(r.tight, func(a *float64, aStride int, b *float64, k, panels int, c *float64, cStride int,
			terms *int, panelStride int, errorRate float64,
		) {
			for j := range panels * portableCols {
				column := step(b, j/portableCols*panelStride+j%portableCols)
				for i := range rows {
					hi, lo, offset := tightSum(unsafe.Slice(step(a, i*aStride), k), column, unsafe.Slice(terms, k))
					storeWords(step(c, TripleWords*i*cStride+j), cStride, hi, lo, errorRate*offset)
				}
			}
		})
	}
	return r
}

func storeWords(c *float64, stride int, words ...float64) {
	for n, word := range words {
		*step(c, n*stride) = word
	}
}

func tightSum(row []float64, column *float64, terms []int) (hi, lo, offset float64) {
	for p, a := range row {
		offset += math.Abs(a * *step(column, terms[p]))
	}
	offset = float64(offset * (3 * normSlack))
	sum := offset
	for p, a := range row {
		sum, lo = offsetStep(a, *step(column, terms[p]), sum, lo)
	}
	return sum - offset, lo, offset
}

// threeWordStep adds a·b to top, what that rounds away to mid, and what is left to lo.
func threeWordStep(a, b, top, mid, lo float64) (newTop, newMid, newLo float64) {
	product, rest := TwoProd(a, b)
	newTop = top + product
	moved := top - newTop
	newMid = mid + math.FMA(a, b, moved)
	return newTop, newMid, lo + (((product + moved) + (mid - newMid)) + rest)
}

func threeWordTilesGo(a *float64, _ int, b *float64, k, panels int, c *float64, cStride int,
	rowOffset float64, colNorms *float64, midRate, errorRate float64,
) {
	for j, norm := range unsafe.Slice(colNorms, panels*portableCols) {
		column := step(b, j/portableCols*portableCols*k+j%portableCols)
		offset := float64(rowOffset * norm)
		midOffset := float64(offset * midRate)
		top, mid, lo := offset, midOffset, 0.0
		for p, factor := range unsafe.Slice(a, k) {
			top, mid, lo = threeWordStep(factor, *step(column, p*portableCols), top, mid, lo)
		}
		storeWords(step(c, j), cStride, mid-midOffset, lo, errorRate*midOffset+min(offset, underflowSlack), top-offset)
	}
}
