package direct

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Whole numbers, and float32s stored as float64s, give many ties and zeros. The first tier
// certifies those once it knows the quantum of the factors, which takes a pass over them.

// factors are the A and B of a product.
type factors struct {
	a, b       grid
	rows, cols int
}

func factorsOf[T view.Number](p *Product[T]) factors {
	return factors{gridOf(&p.A), gridOf(&p.B), p.A.Rows, p.B.Cols}
}

func (m *Multiplier[T]) setFactors(p *Product[T]) {
	m.whole, m.seeksQuantum, m.strip.Quantum = factorsOf(p), !p.isSample, p.quantum
}

// seekQuantum measures the factors, once the open vectors have cost about half as much as that does.
func (m *Multiplier[T]) seekQuantum() {
	const linesForEachVector = 128
	if m.seeksQuantum && m.openVectors*linesForEachVector >= m.whole.rows+m.whole.cols {
		m.strip.Quantum, m.seeksQuantum = quantumOfFactors[T](m.Kernels, m.whole, m.terms), false
	}
}

func quantumOfFactors[T view.Number](set *kernel.Set, f factors, terms int) float64 {
	return quantumOf[T](set, f.a, f.rows, terms) * quantumOf[T](set, f.b, terms, f.cols)
}

func quantumOf[T view.Number](set *kernel.Set, g grid, rows, cols int) float64 {
	size := sizeOf[T]()
	if g.across != size {
		g, rows, cols = g.transposed(), cols, rows
	}
	run := cols // entries that lie together
	if g.across != size {
		run = 1
	} else if g.down == cols*size {
		rows, cols, run = 1, rows*cols, rows*cols
	}
	quantum := math.MaxFloat64
	for i := range rows {
		for j := 0; j < cols; j += run {
			entries := unsafe.Slice((*T)(g.at(i, j)), run)
			if scalar.IsSingle[T]() {
				quantum = min(quantum, set.SinglesQuantum(scalar.Reals[float32](entries)))
			} else {
				quantum = min(quantum, set.RowTexture(scalar.Reals[float64](entries)).Quantum)
			}
		}
	}
	return quantum
}
