package level2

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// groupParts is how many parts of x are found one by one, before a kernel passes them on at once.
const groupParts = 8

// substitution overwrites x, which starts as the right-hand side. It counts the unknowns in the order in which it finds them.
type substitution[T view.Number] struct {
	rowSums[T]
	x       []T
	forward bool
}

// Solve overwrites b with the x that has x_i = RN(b_i − Σ a_ij·x_j) / a_ii, for a triangle a.
// A unit diagonal has no division. It changes a's band.
func Solve[T view.Number](set *kernel.Set, a *Matrix[T], b *level1.Vector[T]) {
	var room level1.Scratch
	var s substitution[T]
	s.x, s.forward = b.Gather(&room), a.dropDiagonal() == a.Transposed
	s.start(set, a)
	step := set.VectorLimits.SolveWindow
	for done := 0; done < b.Len; done += step {
		s.solveWindow(done, min(done+step, b.Len))
	}
	b.Scatter(s.x)
	s.release()
	room.Release()
}

// unknowns returns the entries that are found from one turn up to another.
func (s *substitution[T]) unknowns(from, to int) span {
	if s.forward {
		return span{from, to}
	}
	return span{len(s.x) - to, len(s.x) - from}
}

func (s *substitution[T]) solveWindow(start, end int) {
	window, step := s.unknowns(start, end), groupParts/scalar.Width[T]()
	s.begin(window, s.likelyReach(start, end))
	if s.across && start > 0 {
		s.add(vector.Products, window, s.unknowns(0, start), s.x)
	}
	for from := start; from < end; from += step {
		to := min(from+step, end)
		group := s.unknowns(from, to)
		if s.along && from > 0 {
			s.add(vector.Products, group, s.unknowns(0, from), s.x)
		}
		if done := s.solveGroup(group); done < group.len() {
			s.solveCarefully(from, from+done, to)
		}
		if s.across && to < end {
			s.add(vector.Products, s.unknowns(to, end), group, s.x)
		}
	}
}

// likelyReach guesses how large the sums of a window grow, from its right-hand sides and from the last sums before it.
func (s *substitution[T]) likelyReach(start, end int) float64 {
	const headroom, recent = 1024, 16
	if scalar.IsSingle[T]() {
		return 0
	}
	window := s.unknowns(start, end)
	reach := maxAbs(s.set, s.x[window.from:window.to])
	if start > 0 {
		last := s.unknowns(max(start-recent, 0), start)
		reach = max(reach, maxAbs(s.set, s.x[last.from:last.to])*scalar.Magnitude(s.diagonal(last.from)))
	}
	return headroom * reach
}

// solveGroup finds the unknowns of a group, whose sums have all earlier terms, and returns how many it could certify.
func (s *substitution[T]) solveGroup(group span) (done int) {
	if scalar.IsSingle[T]() {
		return solveGroup[float32](s, group)
	}
	return solveGroup[float64](s, group)
}

func solveGroup[R kernel.Real, T view.Number](s *substitution[T], group span) (done int) {
	var t vector.Triangle[R]
	width, first, direction := scalar.Width[T](), group.from, 1
	if !s.forward {
		first, direction = group.to-1, -1
	}
	t.Data, t.X, t.Parts, t.Conj = scalar.Reals[R](s.data), scalar.Reals[R](s.x), width, s.Conjugated
	t.Corner, t.First, t.At, t.Step = width*s.index(first, first), width*first, s.part(first), width*direction
	t.Stride, t.Curve = width*(s.index(first+direction, first)-s.index(first, first)), width*s.curve
	t.Along, t.Band, t.Unit = s.along, s.below+s.above+1, s.Structure == UnitTriangle
	if !scalar.IsComplex[T]() {
		return t.Solve(&s.Sums, s.rate, group.len())
	}
	for ; done < group.len(); done++ {
		re, im, ok := t.ComplexSum(&s.Sums, s.rate, done)
		if !ok {
			break
		}
		s.store(first+done*direction, scalar.From[T](float64(re), float64(im)))
	}
	return done
}

// term returns the factors of the term that unknown i has with the one found so many turns before it.
func (s *substitution[T]) term(i, back int) (a, x T) {
	j := i + back
	if s.forward {
		j = i - back
	}
	if s.along {
		return scalar.ConjugateIf(s.Conjugated, s.data[s.index(i, j)]), s.x[j]
	}
	return scalar.ConjugateIf(s.Conjugated, s.data[s.index(j, i)]), s.x[j]
}

// store sets unknown i from its rounded sum.
func (s *substitution[T]) store(i int, rounded T) {
	if s.Structure != UnitTriangle {
		rounded = scalar.Divide(rounded, s.diagonal(i))
	}
	s.x[i] = rounded
}

// solveCarefully finds the unknowns from turn from up to end, the rest of a group that began at start.
// It sums their terms from before the group again, and adds the others with an exact account of the errors.
func (s *substitution[T]) solveCarefully(start, from, end int) {
	var room level1.Scratch
	known, factor := s.unknowns(0, start), 1.0
	if !scalar.IsSingle[T]() {
		s.remeasure(s.unknowns(from, end), known, s.x, true)
	}
	for turn := from; turn < end; turn++ {
		i := s.unknowns(turn, turn+1).from
		rounded, ok := s.certify(i, turn-start, factor)
		if !ok && factor == 1 && !scalar.IsSingle[T]() && s.isTiny(i) {
			if raised, power := s.raise(&room, known, s.x); power != 0 {
				factor = power
				s.remeasure(s.unknowns(turn, end), known, raised, false)
				rounded, ok = s.certify(i, turn-start, factor)
			}
		}
		if !ok {
			rounded = s.exactSum(i, s.x).Finish(-1, 1, s.x[i])
		}
		s.store(i, rounded)
	}
	room.Release()
}

// certify rounds the sum of unknown i, which lacks its last few terms, and whose others are factor times too large.
func (s *substitution[T]) certify(i, lacking int, factor float64) (rounded T, ok bool) {
	lacking = min(lacking, s.below+s.above+1)
	if sum, notFinite := s.notFiniteSum(i); notFinite {
		if nan, isNaN := s.allNaN(sum); isNaN {
			return nan, true
		}
		exact := s.exactOf(sum)
		for back := lacking; back > 0; back-- {
			exact.AddProduct(s.term(i, back))
		}
		return exact.Finish(-1, 1, s.x[i]), true
	}
	sum := s.sum(i)
	for back := lacking; back > 0; back-- {
		a, x := s.term(i, back)
		sum.AddProduct(a, scalar.Scale(scalar.From[T](factor, 0), x))
	}
	if factor == 1 {
		return sum.Certify(-1, 1, s.x[i])
	}
	return sum.CertifyScaled(1/factor, -1, 1, s.x[i])
}
