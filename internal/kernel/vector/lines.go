package vector

import (
	"unsafe"

	"github.com/idem/idem/internal/kernel"
)

// Lines is a block of a band. Line i has the places from From + i·Parts to To + i·Parts − 1 that lie in the range
// from 0 to Length − 1, and no other is read. Place 0 of the first is Data[Start]. The next starts Stride further on,
// and each such distance is Curve more than the one before.
type Lines[R kernel.Real] struct {
	Data                 []R
	Start, Stride, Curve int
	Count, Length        int
	From, To             int
	// Parts is 2 for complex numbers, which count as their conjugates if Conj.
	Parts int
	Conj  bool
}

// line returns where place 0 of line i would lie, and the places that it has.
func (l *Lines[R]) line(i int) (start, from, to int) {
	start = l.Start + i*l.Stride + l.Curve*(i*(i-1)/2)
	return start, max(l.From+i*l.Parts, 0), min(l.To+i*l.Parts, l.Length)
}

// signs has the sign bits of the four real products in a complex one: those of a pair of a times a pair
// of x, and then those with one of the pairs swapped.
type signs = [4]uint64

const minus = 1 << 63

var (
	noSigns     signs
	signsAlong  = [2]signs{{0, minus, 0, 0}, {0, 0, 0, minus}}
	signsAcross = [2]signs{{0, 0, minus, 0}, {0, minus, 0, 0}}
)

func signsOf(table *[2]signs, mode Mode, conj bool) *signs {
	switch {
	case mode == Magnitudes:
		return &noSigns
	case conj:
		return &table[1]
	}
	return &table[0]
}

// Along adds the dot product of each line with x to the sums from at on. The lines are at most MostPlaces long.
func Along[R kernel.Real](set *kernel.Set, mode Mode, s *Sums, at int, l *Lines[R], x []R) {
	size, high := int(unsafe.Sizeof(R(0))), &s.High[at : at+l.Count*l.Parts : Capacity][0]
	x, flips := x[:l.Length], signsOf(&signsAlong, mode, l.Conj)
	switch {
	case set.HasAVX512():
		alongAVX512(kind[R](mode, l.Parts), high, address(l.Data), size*l.Start, size*l.Stride, size*l.Curve, l.Count, l.Length, l.From, l.To, address(x), flips, mode.keep())
	case set.HasAVX2():
		alongAVX2(kind[R](mode, l.Parts), high, address(l.Data), size*l.Start, size*l.Stride, size*l.Curve, l.Count, l.Length, l.From, l.To, address(x), flips, mode.keep())
	default:
		for i := range l.Count {
			start, from, to := l.line(i)
			for part := 0; part < l.Parts && from < to; part++ {
				j := at + i*l.Parts + part
				s.Store(j, dotLane(mode, s.Lane(j), l.Data[start+from:start+to], x[from:to], l.Parts, part, flips))
			}
		}
	}
}

// dotLane adds one part of a dot product.
func dotLane[R kernel.Real](mode Mode, l Lane, a, x []R, parts, part int, flips *signs) Lane {
	const run = 256
	for from := 0; from < len(a); from += run {
		a, x := a[from:min(from+run, len(a))], x[from:]
		if parts == 1 && mode == Products && !isSingle[R]() {
			for p, factor := range a {
				l = l.Add(float64(factor), float64(x[p]))
			}
		} else {
			for p, factor := range a {
				l = Step[R](mode, l, flipped(factor, flips[2*part+p&(parts-1)]), float64(x[p^part]))
			}
		}
		l = Settled[R](mode, l)
	}
	return l
}

func flipped[R kernel.Real](x R, sign uint64) float64 {
	if sign != 0 {
		return -float64(x)
	}
	return float64(x)
}

// Across adds each line, times its entry of x, to the sums from at on. There are at most MostLines.
// The next few sums may be Settled too.
func Across[R kernel.Real](set *kernel.Set, mode Mode, s *Sums, at int, l *Lines[R], x []R) {
	size, high := int(unsafe.Sizeof(R(0))), &s.High[at : at+l.Length : Capacity][0]
	x, flips := x[:l.Count*l.Parts], signsOf(&signsAcross, mode, l.Conj)
	switch {
	case set.HasAVX512():
		acrossAVX512(kind[R](mode, l.Parts), high, address(l.Data), size*l.Start, size*l.Stride, size*l.Curve, l.Count, l.Length, l.From, l.To, address(x), flips, mode.keep())
	case set.HasAVX2():
		acrossAVX2(kind[R](mode, l.Parts), high, address(l.Data), size*l.Start, size*l.Stride, size*l.Curve, l.Count, l.Length, l.From, l.To, address(x), flips, mode.keep())
	default:
		acrossGo(mode, s, at, l, x, flips)
	}
}

// acrossGo takes a few places down all lines at a time.
func acrossGo[R kernel.Real](mode Mode, s *Sums, at int, l *Lines[R], x []R, flips *signs) {
	const places = 64
	var lanes [places]Lane
	for left := 0; left < l.Length; left += places {
		right := min(left+places, l.Length)
		for j := left; j < right; j++ {
			lanes[j-left] = s.Lane(at + j)
		}
		for i := range l.Count {
			start, from, to := l.line(i)
			from, to = max(from, left), min(to, right)
			if from < to {
				addMultiple(mode, lanes[from-left:to-left], l.Data[start+from:start+to], x[i*l.Parts:][:l.Parts], flips)
			}
		}
		for j := left; j < right; j++ {
			s.Store(at+j, Settled[R](mode, lanes[j-left]))
		}
	}
}

// addMultiple adds a times one real or complex number.
func addMultiple[R kernel.Real](mode Mode, lanes []Lane, a, number []R, flips *signs) {
	if len(number) == 1 && mode == Products && !isSingle[R]() {
		for p, factor := range a {
			lanes[p] = lanes[p].Add(float64(factor), float64(number[0]))
		}
		return
	}
	for part, x := range number {
		for p := range lanes {
			lanes[p] = Step[R](mode, lanes[p], float64(a[p^part]), flipped(x, flips[2*part+p&(len(number)-1)]))
		}
	}
}
