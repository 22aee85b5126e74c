package engine

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// adder multiplies a few rows of A at a time by one packed block of B, each by the
// cheapest kernel that its tier and the operands' zeros and low bits allow.
type adder struct {
	*certifier
	member   *core[float64]
	tiles    *kernel.Tiles[float64]
	a        matrix // the slice
	offsets  []float64
	textures []kernel.Texture

	columns, columnNorms []float64 // the block of B
	panels, norms        []float64 // the same, from the first column of the sums on
	normSum, largestNorm float64
	texture              kernel.Texture // of the panels, once measured
	measured             bool

	normStorage, aside, kept view.Buffer[float64]
	ones                     []float64
	terms                    []int
	oneWord
}

// Adder implements boundedSummer.
func (t *certifier) Adder(member *core[float64], c *chunk[float64], slice int, panels []float64) func(sums matrix, row, rows, col int) {
	d := &member.adder
	d.certifier, d.member, d.tiles, d.a, d.columns, d.measured = t, member, c.tiles, c.slice(slice), panels, false
	d.offsets, d.textures = t.offsets[slice*c.rows:], t.textures[slice*c.rows:]
	d.columnNorms, d.absoluteColumns = d.normStorage.Slice(len(panels)/d.a.Cols), nil
	d.PanelNorms(d.columnNorms, panels, d.a.Cols, d.tiles.Cols(), d.reciprocals[slice])
	d.normSum, d.largestNorm = total(d.columnNorms)
	return d.addFrom
}

func (d *adder) addFrom(sums matrix, row, rows, col int) {
	d.panels, d.norms = d.columns[col*d.a.Cols:], d.columnNorms[col:]
	if d.tier == OneWord {
		d.addOneWord(sums, row, rows)
	} else {
		d.add(sums, row, rows)
	}
}

// total returns the sum of some norms, which is not finite if any is not, and the largest.
func total(norms []float64) (sum, largest float64) {
	for _, norm := range norms {
		sum += norm
		if norm > largest {
			largest = norm
		}
	}
	return sum, largest
}

func (d *adder) panelTexture() kernel.Texture {
	if !d.measured {
		d.texture, d.measured = d.PanelTexture(d.columns, d.a.Cols, d.tiles.Cols()), true
	}
	return d.texture
}

func (d *adder) add(sums matrix, row, rows int) {
	a, offsets := d.a.RowRange(row, row+rows), d.offsets[row:row+rows]
	offsetSum, largestOffset := total(offsets)
	size := offsetSum * d.normSum
	if size == 0 {
		return // Zeros times finite numbers add nothing to an exact sum.
	}
	quantum, mostZeros := d.rowsTexture(row, rows)
	finite := size <= math.MaxFloat64
	switch {
	case finite && d.addExactly(sums, &a, quantum, largestOffset):
	case d.tier == ThreeWords:
		d.addThreeWords(sums, &a, offsets)
	case finite && (d.tier == Magnitudes || d.tier == Magnified || d.isSparse(mostZeros)):
		d.addTightly(sums, &a, 8*mostZeros >= a.Cols)
		if !(quantum*d.panelTexture().Quantum >= kernel.SmallestQuantum) {
			d.coverUnderflow(sums, offsets)
		}
	default:
		d.addTiles(sums, &a, kernel.Offsets{Rows: offsets, Cols: d.norms, ErrorRate: kernel.ErrorRate(a.Cols)})
	}
}

// rowsTexture returns the quantum of some rows, and the most zeros in one that is not all zeros.
func (d *adder) rowsTexture(row, rows int) (quantum float64, mostZeros int) {
	quantum = math.Inf(1)
	for _, texture := range d.textures[row : row+rows] {
		if texture.Zeros < d.a.Cols {
			quantum, mostZeros = min(quantum, texture.Quantum), max(mostZeros, texture.Zeros)
		}
	}
	return quantum, mostZeros
}

// room is the offset, in quanta, on which sums stay where floats are one quantum apart.
const room = 3 * 0x1p51

// fewBits returns a quantum of which every product is a multiple, and whether the sums are so
// small beside it that no step rounds.
func (d *adder) fewBits(rowQuantum, largestOffset float64) (quantum float64, ok bool) {
	if largestOffset > room*rowQuantum {
		return 0, false // It is not worth a look at B.
	}
	quantum = rowQuantum * d.panelTexture().Quantum
	return quantum, quantum >= kernel.SmallestQuantum && largestOffset*d.largestNorm <= room*quantum
}

// addExactly adds with no bound at all, if the operands have few bits.
func (d *adder) addExactly(sums matrix, a *matrix, rowQuantum, largestOffset float64) bool {
	quantum, ok := d.fewBits(rowQuantum, largestOffset)
	if !ok {
		return false
	}
	for len(d.ones) < len(d.norms) {
		d.ones = append(d.ones, 1)
	}
	offsets := d.kept.Slice(a.Rows)
	for i := range offsets {
		offsets[i] = room * quantum
	}
	d.addTiles(sums, a, kernel.Offsets{Rows: offsets, Cols: d.ones})
	return true
}

// isSparse reports whether skipping a row's zeros saves time, or is needed.
func (d *adder) isSparse(zeros int) bool { return 3*zeros > 2*d.a.Cols || d.mayLackTerms(zeros) }

// mayLackTerms reports whether a row's zeros may leave an entry with no terms, which a bound from norms could never certify.
func (d *adder) mayLackTerms(zeros int) bool {
	return zeros > 0 && zeros+d.panelTexture().Zeros >= d.a.Cols
}

// setAside returns workspace for the words of some rows, as wide as the panels.
func (d *adder) setAside(rows int) matrix { return d.aside.Matrix(rows, len(d.norms)) }

// mergeTriples adds Triples that were set aside to sums of the tier's kind.
func (d *adder) mergeTriples(sums, aside matrix) {
	for i, per := 0, d.Words(); i*per < sums.Rows; i++ {
		d.MergeLine(sums.RowRange(per*i, per*(i+1)), aside.RowRange(kernel.TripleWords*i, kernel.TripleWords*(i+1)))
	}
}

func (d *adder) addTiles(sums matrix, a *matrix, offsets kernel.Offsets) {
	if d.tier != ThreeWords {
		d.member.runTiles(d.tiles, sums, a, d.panels, offsets)
		return
	}
	aside := d.setAside(kernel.TripleWords * a.Rows)
	aside.Clear()
	d.tiles.Run(&aside, a, d.panels, &offsets)
	d.mergeTriples(sums, aside)
}

func (d *adder) addThreeWords(sums matrix, a *matrix, offsets []float64) {
	aside := d.setAside(kernel.QuadWords)
	for i, offset := range offsets {
		d.ThreeWordTiles(&aside, a.Row(i), d.panels, offset, d.norms)
		d.MergeLine(sums.RowRange(kernel.QuadWords*i, kernel.QuadWords*(i+1)), aside)
	}
}

// addTightly leaves out the terms in which all the rows have zeros.
func (d *adder) addTightly(sums matrix, a *matrix, hasZeros bool) {
	k, width := a.Cols, d.Certified.Cols()
	d.terms = slices.Grow(d.terms[:0], k)[:k]
	if !hasZeros || !d.dropZeros(a) {
		for p := range d.terms {
			d.terms[p] = p * width
		}
	}
	aside := d.setAside(kernel.TripleWords * a.Rows)
	d.TightTiles(&aside, a, d.panels, k, d.terms[:a.Cols])
	d.mergeTriples(sums, aside)
}

// coverUnderflow charges for what the tight tiles may lose of tiny products, unless the row or the column is all zeros.
func (d *adder) coverUnderflow(sums matrix, offsets []float64) {
	covers := d.kept.Slice(sums.Cols)
	for j := range covers {
		covers[j] = 0
		if d.norms[j] != 0 {
			covers[j] = kernel.TightUnderflow
		}
	}
	for i, offset := range offsets {
		if offset != 0 {
			d.ChainLine(sums.Row(kernel.TripleWords*(i+1)-1), []float64{1}, view.Dense(covers, 1, len(covers)))
		}
	}
}

// dropZeros replaces a by its columns that are not all zeros, and lists their terms. It reports false if too few would go.
func (d *adder) dropZeros(a *matrix) bool {
	largest := d.kept.Slice(a.Cols)
	clear(largest)
	for i := range a.Rows {
		d.RaiseColumns(largest, a.Row(i), 1)
	}
	terms, count := d.terms, 0
	for p, size := range largest {
		terms[count] = p
		count += int(-math.Float64bits(size) >> 63) // A branch would be hard to predict.
	}
	if 8*count > 7*a.Cols {
		return false
	}
	terms = terms[:count]
	kept := view.Dense(d.kept.Slice(a.Rows*a.Cols), a.Rows, a.Cols)
	for i := range a.Rows {
		dst, src := kept.Row(i)[:count], a.Row(i)
		for n, p := range terms {
			dst[n] = src[p]
		}
	}
	width := d.Certified.Cols()
	for n := range terms {
		terms[n] *= width
	}
	*a = kept.ColRange(0, count)
	return true
}
