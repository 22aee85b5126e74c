package matfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/base/safefile"
)

// An assembler stores one part of coordinate entries that come in any order. The first
// value for a position goes straight to the sink; later ones wait for sumRepeats.
type assembler struct {
	sink        Sink
	cols        int
	part, parts int
	symmetry    symmetry
	seen        map[int]uint64 // a bitmap in 8×8 tiles, so that it grows with the entries read
	repeats     []repeat
	cell        [1]float64 // spares set an allocation
}

type repeat struct {
	position int // in row order
	value    float64
	line     int
}

func newAssembler(sink Sink, shape Shape, symmetry symmetry, part int) *assembler {
	return &assembler{sink: sink, cols: shape.Cols, part: part, parts: shape.Type.Parts(), symmetry: symmetry.ofPart(part), seen: map[int]uint64{}}
}

// column returns the sink's column for the part in column j.
func (a *assembler) column(j int) int { return a.parts*j + a.part }

func (a *assembler) add(i, j int, value float64, line int) error {
	if a.symmetry == skewSymmetric && i == j && value != 0 {
		return fmt.Errorf("a skew-symmetric matrix has a zero diagonal, but entry (%d, %d) is %v", i+1, j+1, value)
	}
	if a.symmetry != general && i != j {
		// Such a pair may be two terms of a sum or one value listed twice.
		if tile, bit := a.seenBit(j, i); a.seen[tile]&bit != 0 {
			return fmt.Errorf("both (%d, %d) and (%[2]d, %[1]d) are listed; keep one triangle, or declare the matrix general", j+1, i+1)
		}
	}
	tile, bit := a.seenBit(i, j)
	if bits := a.seen[tile]; bits&bit == 0 {
		a.seen[tile] = bits | bit
		a.set(i, j, value)
	} else {
		a.repeats = append(a.repeats, repeat{i*a.cols + j, value, line})
	}
	return nil
}

func (a *assembler) seenBit(i, j int) (tile int, bit uint64) {
	return (i>>3)*a.cols + (j >> 3), 1 << (8*(i&7) + (j & 7))
}

func (a *assembler) set(i, j int, value float64) {
	a.cell[0] = value
	a.sink.SetRow(i, a.column(j), a.cell[:])
	if a.symmetry != general && i != j {
		a.cell[0] = a.symmetry.mirror(value)
		a.sink.SetRow(j, a.column(i), a.cell[:])
	}
}

// sumRepeats replaces each repeated entry by the exact sum of its values, rounded once.
func (a *assembler) sumRepeats() error {
	slices.SortFunc(a.repeats, func(x, y repeat) int {
		return cmp.Or(cmp.Compare(x.position, y.position), cmp.Compare(x.line, y.line))
	})
	var sum accum.Accumulator
	for rest := a.repeats; len(rest) > 0; {
		head := rest[0]
		i, j := head.position/a.cols, head.position%a.cols
		first := a.sink.At(i, a.column(j))
		sum.Reset()
		sum.Add(first)
		infiniteTerm := math.IsInf(first, 0)
		for ; len(rest) > 0 && rest[0].position == head.position; rest = rest[1:] {
			sum.Add(rest[0].value)
			infiniteTerm = infiniteTerm || math.IsInf(rest[0].value, 0)
		}
		total := sum.Float64()
		if math.IsInf(total, 0) && !infiniteTerm {
			return safefile.OnLine(head.line, fmt.Errorf("the sum of the values for entry (%d, %d) overflows float64", i+1, j+1))
		}
		a.set(i, j, total)
	}
	return nil
}
