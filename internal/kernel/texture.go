package kernel

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/base/view"
)

// Texture tells what shortcuts some finite numbers allow.
type Texture struct {
	// Quantum is a power of two that divides them all, and is at least half of the largest such.
	Quantum float64
	Zeros   int
}

// grain gathers a Texture. least is one below the bits of the least amount that
// clearing its lowest bit takes from a nonzero entry.
type grain struct{ zeros, least uint64 }

func newGrain() grain { return grain{least: math.Float64bits(math.MaxFloat64)} }

func (g *grain) merge(zeros, least uint64) { g.zeros, g.least = g.zeros+zeros, min(g.least, least) }

func (g *grain) add(x float64) {
	bits := math.Float64bits(x) & Absolute
	g.merge((bits-1)>>63, math.Float64bits(math.Abs(x)-math.Float64frombits(bits&(bits-1)))-1)
}

// quantum rounds down to a power of two, since a power of two itself loses a bit of its exponent.
// A subnormal one becomes zero.
func (g *grain) quantum() float64 { return math.Float64frombits((g.least + 1) >> 52 << 52) }

func quantumOfPair(x, y float64) float64 {
	g := newGrain()
	g.add(x)
	g.add(y)
	return g.quantum()
}

// SinglesQuantum returns the Quantum of a row of float32s.
func (s *Set) SinglesQuantum(row []float32) float64 {
	var wide [20 * normLanes]float64
	quantum := math.Inf(1)
	for piece := range slices.Chunk(row, len(wide)) {
		s.Widen(view.Dense(wide[:len(piece)], 1, len(piece)), view.Dense(piece, 1, len(piece)))
		quantum = min(quantum, s.RowTexture(wide[:len(piece)]).Quantum)
	}
	return quantum
}

// RowTexture returns the texture of a row.
func (s *Set) RowTexture(row []float64) Texture {
	g := newGrain()
	if groups := len(row) / normLanes; s.simd && groups > 1 {
		var lanes [2][normLanes]uint64
		texturesSIMD(&lanes, &row[0], normLanes, groups)
		for lane, zeros := range lanes[0] {
			g.merge(zeros, lanes[1][lane])
		}
		row = row[groups*normLanes:]
	}
	for _, x := range row {
		g.add(x)
	}
	return Texture{g.quantum(), int(g.zeros)}
}

// PanelTexture returns the quantum of panels of k×width, and the most zeros in a
// column that is not all zeros.
func (s *Set) PanelTexture(panels []float64, k, width int) Texture {
	all := newGrain()
	note := func(zeros, least uint64) {
		if zeros < uint64(k) {
			all = grain{max(all.zeros, zeros), min(all.least, least)}
		}
	}
	for j := 0; j < len(panels)/k; {
		column := panels[j/width*width*k+j%width:]
		if s.simd && width%normLanes == 0 {
			var lanes [2][normLanes]uint64
			texturesSIMD(&lanes, &column[0], width, k)
			for lane, zeros := range lanes[0] {
				note(zeros, lanes[1][lane])
			}
			j += normLanes
			continue
		}
		g := newGrain()
		for p := range k {
			g.add(column[p*width])
		}
		note(g.zeros, g.least)
		j++
	}
	return Texture{all.quantum(), int(all.zeros)}
}
