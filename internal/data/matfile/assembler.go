package matfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/base/safefile"
)

// An assembler stores one part of coordinate entries that come in any order. The first
// value for a position goes straight to the sink; the sum of later ones waits for sumRepeats.
type assembler struct {
	sink        Sink
	cols        int
	part, parts int
	symmetry    symmetry
	seen        map[int]uint64  // a bitmap in 8×8 tiles, so that it grows with the entries read
	repeats     map[int]repeats // by position in row order
	sum         accum.Accumulator
	cell        [1]float64 // spares set an allocation
}

// repeats are the values of one entry after its first.
type repeats struct {
	sum  []byte // exact, as an accumulator encodes it
	line int    // of the first of them
}

func newAssembler(sink Sink, shape Shape, symmetry symmetry, part int) *assembler {
	return &assembler{sink: sink, cols: shape.Cols, part: part, parts: shape.Type.Parts(), symmetry: symmetry.ofPart(part), seen: map[int]uint64{}, repeats: map[int]repeats{}}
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
		return nil
	}
	return a.addRepeat(i*a.cols+j, value, line)
}

func (a *assembler) addRepeat(position int, value float64, line int) error {
	const checkEvery, bytesEach = 1 << 18, 160
	earlier, known := a.repeats[position]
	a.resume(earlier)
	a.sum.Add(value)
	sum, _ := a.sum.AppendBinary(earlier.sum[:0])
	a.repeats[position] = repeats{sum, cmp.Or(earlier.line, line)}
	if !known && len(a.repeats)%checkEvery == 0 {
		// The table may double before the next check.
		return host.Check("summing the repeated entries", bytesEach*float64(len(a.repeats)))
	}
	return nil
}

func (a *assembler) resume(r repeats) {
	a.sum.Reset()
	if r.sum != nil {
		_ = a.sum.UnmarshalBinary(r.sum) // AppendBinary made it
	}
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
	for _, position := range slices.Sorted(maps.Keys(a.repeats)) {
		i, j, later := position/a.cols, position%a.cols, a.repeats[position]
		a.resume(later)
		a.sum.Add(a.sink.At(i, a.column(j)))
		total := a.sum.Float64()
		if math.IsInf(total, 0) && a.overflows() {
			return safefile.OnLine(later.line, fmt.Errorf("the sum of the values for entry (%d, %d) overflows float64", i+1, j+1))
		}
		a.set(i, j, total)
	}
	return nil
}

// overflows tells a sum that is too large from one with an infinite term. It spoils the sum.
func (a *assembler) overflows() bool {
	return a.sum.Scale(0x1p-100) == nil && !math.IsInf(a.sum.Float64(), 0)
}
