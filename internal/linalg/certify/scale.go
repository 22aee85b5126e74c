package certify

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/big"
	"slices"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

const (
	// tameExponent bounds the scales under which no product of a solve overflows or underflows.
	tameExponent = 400
	// widestShift is the most by which a correction may grow on its way to A's variables.
	widestShift = 960
)

// NotFiniteError is the first NaN or infinity of an operand, in row order.
type NotFiniteError struct {
	Matrix   string // "A" or "B"
	Row, Col int    // from 0
}

func (e *NotFiniteError) Error() string {
	return fmt.Sprintf("%s has a NaN or an infinity in row %d, column %d", e.Matrix, e.Row+1, e.Col+1)
}

// CheckFinite returns a [NotFiniteError] if m has such an entry.
func CheckFinite[T view.Number](name string, m dist.Matrix[T]) error {
	first := []int{m.Rows.Len, 0}
	for i := 0; i < m.Local.Rows && first[0] == m.Rows.Len; i++ {
		for j := range m.Local.Cols {
			if x := m.Local.At(i, j); x-x != 0 {
				first = []int{m.Rows.Global(i), m.Cols.Global(j)}
				break
			}
		}
	}
	first = slices.MinFunc(collective.AllGather(m.Grid.All, first), slices.Compare)
	if first[0] == m.Rows.Len {
		return nil
	}
	return &NotFiniteError{name, first[0], first[1]}
}

// Equilibrate scales the rows of a, and then its columns, to a largest part in [1, 2). The
// result keeps a, which has contiguous rows, is not empty, and must not change.
func Equilibrate[T Double](e *engine.Float64, a dist.Matrix[T]) (*Matrix, error) {
	m := &Matrix{a: dist.ByParts(a), parts: scalar.Width[T]()}
	c := m.With(e, a.Grid)
	rowLargest := c.measureRows()
	m.unscaledLargest = NormInf(rowLargest)
	if !isFinite(m.unscaledLargest) {
		return nil, CheckFinite("A", a)
	}
	m.rows = m.forEachPart(orZero(exponents(rowLargest)))
	m.tame = areTame(m.rows)
	c.measureColumns()
	m.shift = max(0, -slices.Min(m.cols)-widestShift)
	m.graded = c.isGraded()
	return m, nil
}

// measureRows returns the largest part in each row, and takes the digest of A.
func (c *Checker) measureRows() []float64 {
	a := c.a
	keys := make([]uint64, a.Local.Cols)
	for j := range keys {
		keys[j] = mix(uint64(a.Cols.Global(j))) | 1
	}
	largest, hashes := make([]float64, a.Local.Rows), make([]int64, a.Local.Rows)
	c.eachRow(func(_, i int) {
		largest[i] = c.e.Kernels().MaxAbs(a.Local.Row(i))
		hashes[i] = int64(hashOf(a.Local.Row(i), keys))
	})
	collective.AllReduce(a.Grid.Across, largest, dist.Max)
	collective.AllReduce(a.Grid.Across, hashes, dist.Add)
	c.digest = sha256.Sum256(collective.Bytes(dist.Collect(a.Rows, hashes)))
	return dist.Collect(a.Rows, largest)
}

// hashOf is a sum modulo 2^64, so that ranks can share it. A change to any one entry changes it.
func hashOf(row []float64, keys []uint64) (hash uint64) {
	words := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(row))), len(row))
	term := func(word, key uint64) uint64 { return (word ^ word>>32) * key }
	for ; len(words) >= 4 && len(keys) >= 4; words, keys = words[4:], keys[4:] {
		hash += term(words[0], keys[0]) + term(words[1], keys[1]) + term(words[2], keys[2]) + term(words[3], keys[3])
	}
	for j, word := range words {
		hash += term(word, keys[j])
	}
	return hash
}

// mix spreads the bits of a counter.
func mix(x uint64) uint64 {
	for range 3 {
		x = (x + 1) * 0x9E3779B97F4A7C15
		x ^= x >> 29
	}
	return x
}

// measureColumns finds the columns' scales. Sums are taken on a fixed grid, which makes them the same in any order.
func (c *Checker) measureColumns() {
	a := c.a
	c.cols = make([]int, a.Cols.Len)
	rowSums, scaledRow := make([]float64, a.Local.Rows), c.scaledRows()
	largest := c.byEntries(c.byColumns(0, dist.Max, func(worker, i int, largest []float64) {
		row, factor := scaledRow(worker, i)
		rowSums[i] = c.e.Kernels().RaiseColumns(largest, row, factor)
	}), math.Max)
	collective.AllReduce(a.Grid.Across, rowSums, dist.Add)
	c.unscaledNorm = c.largestUnscaled(dist.Collect(a.Rows, rowSums))

	cols := exponents(largest)
	c.tame = c.tame && areTame(cols)
	if !c.tame {
		cols = c.wildColumnExponents()
	}
	c.cols = c.forEachPart(cols)
	for j, x := range largest {
		c.largest = max(c.largest, 1, ldexp(x, -cols[j]))
	}
}

// wildColumnExponents subtracts exponents, since a scaled row's small entries may underflow.
func (c *Checker) wildColumnExponents() []int {
	largest := c.byEntries(c.byColumns(belowAll, dist.Max, func(_, i int, largest []float64) {
		scale := c.rowExponent(i)
		for j, x := range c.a.Local.Row(i) {
			if x != 0 {
				largest[j] = max(largest[j], float64(exponent(x)-scale))
			}
		}
	}), math.Max)
	cols := make([]int, len(largest))
	for j, x := range largest {
		cols[j] = int(x)
	}
	return orZero(cols)
}

// largestUnscaled returns the largest of the rows' values, each times its row's scale.
func (c *Checker) largestUnscaled(values []float64) *big.Float {
	best, scale := 0.0, belowAll
	for i, value := range values {
		if own := c.rows[c.parts*i]; value > 0 && ldexp(value, own-scale) > best {
			best, scale = value, own
		}
	}
	return new(big.Float).SetMantExp(big.NewFloat(best), scale)
}

func (c *Checker) rowExponent(place int) int { return c.rows[c.parts*c.a.Rows.Global(place)] }

// scaledRows returns a function that gives a local row and the factor that scales it. If the
// scales are tame, those of the columns are left to the caller. Wild ones are all applied at once.
func (c *Checker) scaledRows() func(worker, i int) (row []float64, factor float64) {
	if c.tame {
		return func(_, i int) ([]float64, float64) { return c.a.Local.Row(i), ldexp(1, -c.rowExponent(i)) }
	}
	scratch, cols := view.New[float64](c.e.Team().Size(), c.a.Local.Cols), dist.Mine(c.a.Cols, c.cols)
	return func(worker, i int) ([]float64, float64) {
		row := scratch.Row(worker)
		copy(row, c.a.Local.Row(i))
		scaleEach(row, cols, -1, -c.rowExponent(i))
		return row, 1
	}
}

// Copy returns Â rounded to T, or A itself unless scaled, and ‖Â‖₁. T is complex if A is.
// In a float64 copy of Â, only underflow costs anything: less than 2^-670 in each part.
func Copy[T view.Number](c *Checker, scaled bool, storage *view.Buffer[float64]) (copied dist.Matrix[T], norm float64) {
	n := c.a.Rows.Len
	copied = dist.Over(c.a.Grid, n, n, c.a.Rows.Block, view.MatrixIn[T](storage, c.a.Local.Rows, c.a.Local.Cols/c.parts))
	return copied, c.eachScaledRow(func(i int, row []float64, factor float64, colFactors []float64) {
		switch into := copied.Local.Row(i); {
		case scalar.IsSingle[T]():
			c.e.Kernels().Narrow(scalar.Reals[float32](into), row, factor, colFactors)
		case scaled:
			applyScales(scalar.Reals[float64](into), row, factor, colFactors)
		default:
			copy(scalar.Reals[float64](into), c.a.Local.Row(i))
		}
	})
}

func applyScales(into, row []float64, factor float64, colFactors []float64) {
	into, colFactors = into[:len(row)], colFactors[:len(row)]
	for j, x := range row {
		into[j] = x * factor * colFactors[j]
	}
}

// eachScaledRow shows visit each local row of Â as row[j]·factor·colFactors[j], on any thread. It returns ‖Â‖₁.
func (c *Checker) eachScaledRow(visit func(i int, row []float64, factor float64, colFactors []float64)) float64 {
	colFactors := slices.Repeat([]float64{1}, c.a.Local.Cols)
	if c.tame {
		scaleEach(colFactors, dist.Mine(c.a.Cols, c.cols), -1, 0)
	}
	scaledRow := c.scaledRows()
	sums := c.byColumns(0, dist.Add, func(worker, i int, sums []float64) {
		row, factor := scaledRow(worker, i)
		c.e.Kernels().AddToColumns(sums, row, factor, colFactors)
		visit(i, row, factor, colFactors)
	})
	return NormInf(c.byEntries(sums, func(re, im float64) float64 { return re + im }))
}

// byEntries combines the values for the two parts of each entry.
func (m *Matrix) byEntries(values []float64, combine func(re, im float64) float64) []float64 {
	if !m.IsComplex() {
		return values
	}
	combined := make([]float64, len(values)/2)
	for j := range combined {
		combined[j] = combine(values[2*j], values[2*j+1])
	}
	return combined
}

// eachRow calls f for the local rows, on the engine's threads.
func (c *Checker) eachRow(f func(worker, i int)) {
	const entriesPerTask = 1 << 17
	c.e.Team().ForRanges(c.a.Local.Rows, 1+entriesPerTask/(c.a.Local.Cols+1), func(worker, from, to int) {
		for i := from; i < to; i++ {
			f(worker, i)
		}
	})
}

// byColumns lets f fold each local row into a value for each local column. It combines those
// of all threads and ranks, and returns one for every column.
func (c *Checker) byColumns(start float64, combine func(into, other []float64), f func(worker, i int, columns []float64)) []float64 {
	columns := make([][]float64, c.e.Team().Size())
	for worker := range columns {
		columns[worker] = slices.Repeat([]float64{start}, c.a.Local.Cols)
	}
	c.eachRow(func(worker, i int) { f(worker, i, columns[worker]) })
	for _, other := range columns[1:] {
		combine(columns[0], other)
	}
	collective.AllReduce(c.a.Grid.Down, columns[0], combine)
	return dist.Collect(c.a.Cols, columns[0])
}

func exponents(magnitudes []float64) []int {
	result := make([]int, len(magnitudes))
	for i, x := range magnitudes {
		result[i] = exponent(x)
	}
	return result
}

// orZero leaves the rows or columns of zeros unscaled.
func orZero(exponents []int) []int {
	for i, e := range exponents {
		if e == belowAll {
			exponents[i] = 0
		}
	}
	return exponents
}

func areTame(exponents []int) bool {
	return slices.Min(exponents) >= -tameExponent && slices.Max(exponents) <= tameExponent
}
