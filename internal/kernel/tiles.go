package kernel

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
)

// tileFunc adds a·b to a row of tiles of c. a has contiguous rows of k entries,
// and b is panels of k×cols, one after another.
//
// A chain kernel continues each entry's FMA chain, for p ascending, and ignores
// the last three arguments. For a certified kernel each row of tiles is three rows
// of c, the words of its Triples; entry (i, j) is summed on the offset
// rowOffsets[i]·colNorms[j], and errorRate times that offset joins its bound.
type tileFunc[T Real] func(a *T, aStride int, b *T, k, panels int, c *T, cStride int,
	rowOffsets, colNorms *float64, errorRate float64)

type tileFamily[T Real] struct {
	cols, unroll int
	byRows       []tileFunc[T] // for 1, 2, … rows
}

// Tiles is a matrix kernel with its cache blocking.
type Tiles[T Real] struct {
	tileFamily[T]
	// Depth×Width is the block of B that stays in the L2 cache. Width is a multiple
	// of Cols. The certified kernel's proof needs a Depth of at most 1024.
	Depth, Width int

	variants []tileFamily[T]
	tuned    []tunedTiles[T]
}

// Rows returns the most rows that Run takes.
func (t *Tiles[T]) Rows() int { return len(t.byRows) }

// Cols returns the width of a panel of B.
func (t *Tiles[T]) Cols() int { return t.cols }

// Offsets are what certified tiles start their sums from: Rows[i]·Cols[j] for entry
// (i, j). ErrorRate times an offset joins the entry's bound.
type Offsets struct {
	Rows, Cols []float64
	ErrorRate  float64
}

// ErrorRate returns twice the error of k steps, 2k(k+3)·u²·N, over the offset 3N.
func ErrorRate(k int) float64 { return float64((k+2)*(k+2)) * (0x1p-104 / 3) }

// Run adds a·b to c, where b is packed by PackPanels and c is a whole number of
// panels wide. Chain tiles ignore the offsets.
func (t *Tiles[T]) Run(c, a *view.View[T], b []T, o *Offsets) {
	k := a.Cols
	_, _, _ = a.Data[a.Index(a.Rows-1, k-1)], b[k*c.Cols-1], c.Data[c.Index(c.Rows-1, c.Cols-1)]
	t.byRows[a.Rows-1](&a.Data[a.Offset], a.RowStride, &b[0], k, c.Cols/t.cols, &c.Data[c.Offset], c.RowStride,
		unsafe.SliceData(o.Rows), unsafe.SliceData(o.Cols), o.ErrorRate)
}

const portableRows, portableCols = 4, 4

// portableTile is one row of one tile.
type portableTile[T Real] struct {
	a, b                 []T
	c                    *T
	row, cStride         int
	rowOffsets, colNorms *float64
	errorRate            float64
}

func step[T Real](p *T, elements int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), int(unsafe.Sizeof(*p))*elements))
}

func (t *portableTile[T]) cRow(i int) *[portableCols]T {
	return (*[portableCols]T)(unsafe.Pointer(step(t.c, i*t.cStride)))
}

func portableFamily[T Real](tile func(t portableTile[T], col int)) tileFamily[T] {
	family := tileFamily[T]{cols: portableCols}
	for rows := 1; rows <= portableRows; rows++ {
		family.byRows = append(family.byRows, func(a *T, aStride int, b *T, k, panels int,
			c *T, cStride int, rowOffsets, colNorms *float64, errorRate float64,
		) {
			for col := 0; col < panels*portableCols; col += portableCols {
				for row := range rows {
					tile(portableTile[T]{
						unsafe.Slice(step(a, row*aStride), k), unsafe.Slice(step(b, col*k), k*portableCols),
						step(c, col), row, cStride, rowOffsets, colNorms, errorRate,
					}, col)
				}
			}
		})
	}
	return family
}

func chainTilesSingleGo(t portableTile[float32], _ int) {
	c := t.cRow(t.row)
	for j, sum := range c {
		c[j] = chain(sum, t.a, t.b, j, portableCols)
	}
}

func chainTilesGo(t portableTile[float64], _ int) {
	c := t.cRow(t.row)
	c0, c1, c2, c3 := c[0], c[1], c[2], c[3]
	for p, a := range t.a {
		b := (*[portableCols]float64)(t.b[p*portableCols:])
		c0, c1 = math.FMA(a, b[0], c0), math.FMA(a, b[1], c1)
		c2, c3 = math.FMA(a, b[2], c2), math.FMA(a, b[3], c3)
	}
	*c = [portableCols]float64{c0, c1, c2, c3}
}

// offsetStep adds a·b to sum, which must stay within a factor of two, and what
// that rounds away to lo.
func offsetStep(a, b, sum, lo float64) (newSum, newLo float64) {
	newSum = math.FMA(a, b, sum)
	return newSum, lo + math.FMA(a, b, sum-newSum)
}

func certifiedTilesGo(t portableTile[float64], col int) {
	var offsets [portableCols]float64
	for j := range offsets {
		offsets[j] = float64(*step(t.rowOffsets, t.row) * *step(t.colNorms, col+j))
	}
	s0, s1, s2, s3 := offsets[0], offsets[1], offsets[2], offsets[3]
	var lo0, lo1, lo2, lo3 float64
	for p, a := range t.a {
		b := (*[portableCols]float64)(t.b[p*portableCols:])
		s0, lo0 = offsetStep(a, b[0], s0, lo0)
		s1, lo1 = offsetStep(a, b[1], s1, lo1)
		s2, lo2 = offsetStep(a, b[2], s2, lo2)
		s3, lo3 = offsetStep(a, b[3], s3, lo3)
	}
	sums, lows := [...]float64{s0, s1, s2, s3}, [...]float64{lo0, lo1, lo2, lo3}
	hi, lo, bound := t.cRow(3*t.row), t.cRow(3*t.row+1), t.cRow(3*t.row+2)
	for j, offset := range offsets {
		sum := Triple{hi[j], lo[j], bound[j]}
		sum.Merge(Triple{sums[j] - offset, lows[j], t.errorRate * offset})
		hi[j], lo[j], bound[j] = sum.Hi, sum.Lo, sum.Bound
	}
}
