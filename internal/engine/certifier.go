package engine

import (
	"math"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// certifier is the boundedSummer of a tier that has words. This file measures the rows of A.
type certifier struct {
	*kernel.Set
	tier Tier
	*rowMeasures
}

// rowMeasures describes a chunk. Each field is by slice first.
type rowMeasures struct {
	offsets  []float64        // then by row
	textures []kernel.Texture // then by row
	largest  matrix           // of each column: a row for each piece of the chunk
	// weights and their reciprocals balance the columns of A, and the rows of B, where that is needed.
	weights, reciprocals                     [][]float64
	balanced                                 bool // whether any slice has them
	probing                                  bool // whether the product is a sample, which must take the packed kernels as the whole would
	offsetStorage, columnStorage, weightPool view.Buffer[float64]
}

func (e *doubleEngine) certifierOf(tier Tier) *certifier {
	return &certifier{e.Kernels(), tier, &e.rowMeasures}
}

// haveFewBits reports whether each row's entries lie within half a float's precision of its norm.
func (m *rowMeasures) haveFewBits(single bool) bool {
	span := 0x1p28
	if single {
		span = 0x1p16
	}
	for line, offset := range m.offsets {
		if !(offset <= span*m.textures[line].Quantum) {
			return false
		}
	}
	return len(m.offsets) > 0
}

// Tiles implements boundedSummer.
func (t *certifier) Tiles() *kernel.Tiles[float64] {
	if t.tier != OneWord {
		return &t.Certified
	}
	return &t.Rounded
}

// Words implements boundedSummer.
func (t *certifier) Words() int { return t.tier.Words() }

// Begin implements boundedSummer.
func (t *certifier) Begin(c *chunk[float64], pieces int) {
	lines := c.rows * c.slices()
	t.offsets = t.offsetStorage.Slice(lines)
	t.textures = append(t.textures[:0], make([]kernel.Texture, lines)...)
	t.weights = append(t.weights[:0], make([][]float64, c.slices())...)
	t.reciprocals = append(t.reciprocals[:0], make([][]float64, c.slices())...)
	t.largest = t.columnStorage.Matrix(pieces, c.a.Cols)
	t.largest.Clear()
}

// Measure implements boundedSummer.
func (t *certifier) Measure(c *chunk[float64], slice, piece, from int, rows matrix) {
	largest := t.largest.Row(piece)[slice*c.depth:]
	for i := range rows.Rows {
		row, line := rows.Row(i), slice*c.rows+from+i
		t.offsets[line] = t.RowOffset(row, nil)
		if t.offsets[line] == 0 {
			t.textures[line] = kernel.Texture{Quantum: math.Inf(1), Zeros: len(row)}
			continue
		}
		t.textures[line] = t.RowTexture(row)
		t.RaiseColumns(largest, row, 1)
	}
}

// Balance implements boundedSummer. Σ|a·b| is at most ‖a·D‖·‖D⁻¹·b‖ for any positive diagonal D.
// Where A's columns differ much in size, the D that levels them gives far the
// better bound. Only the norms see it, so no entry is scaled or can underflow.
func (t *certifier) Balance(e *core[float64], c *chunk[float64]) {
	k, largest := c.a.Cols, t.largest.Row(0)
	for piece := 1; piece < t.largest.Rows; piece++ {
		t.RaiseColumns(largest, t.largest.Row(piece), 1)
	}
	pool := t.weightPool.Slice(2 * k)
	t.balanced = false
	for s := range c.slices() {
		from, to := s*c.depth, min((s+1)*c.depth, k)
		if level(pool[from:to], pool[k+from:k+to], largest[from:to]) {
			t.weights[s], t.reciprocals[s], t.balanced = pool[from:to], pool[k+from:k+to], true
		}
	}
	if !t.balanced {
		return
	}
	e.team.ForRanges(len(t.offsets), 1+ParallelWork/c.depth, func(_, from, to int) {
		for line := from; line < to; line++ {
			if s := line / c.rows; t.weights[s] != nil && t.offsets[line] != 0 {
				t.offsets[line] = t.RowOffset(c.slice(s).Row(line%c.rows), t.weights[s])
			}
		}
	})
}

// level sets powers of two that bring magnitudes to the middle of their range, and reports whether that range is wide.
func level(weights, reciprocals, magnitudes []float64) bool {
	const wide, bias, infinite, farthest = 10, 1023, 2047, 1000
	exponent := func(x float64) int { return int(math.Float64bits(x) >> 52 & infinite) }
	lowest, highest := infinite, 0
	for _, x := range magnitudes {
		if x != 0 {
			lowest, highest = min(lowest, exponent(x)), max(highest, exponent(x))
		}
	}
	if highest-lowest < wide {
		return false
	}
	for p, x := range magnitudes {
		shift := max(-farthest, min((lowest+highest)/2-exponent(x), farthest))
		if x == 0 {
			shift = farthest // B's row meets only zeros, and so should not count.
		}
		weights[p], reciprocals[p] = math.Float64frombits(uint64(bias+shift)<<52), math.Float64frombits(uint64(bias-shift)<<52)
	}
	return true
}
