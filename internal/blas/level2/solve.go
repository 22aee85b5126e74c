package level2

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/kernel"
)

// Solve overwrites b with the x that has x_i = RN(b_i − Σ a_ij·x_j) / a_ii, for a triangle a.
// A unit diagonal has no division.
func Solve[T view.Number](set *kernel.Set, a *Matrix[T], b level1.Vector[T]) {
	var room level1.Scratch
	var s rowSums[T]
	x, n := b.Gather(&room), b.Len
	s.start(set, a, x)
	forward := s.dropDiagonal() == a.Transposed
	if !forward {
		s.ahead = -s.ahead
	}
	if s.across {
		s.openWindow(0, n)
	}
	// Each group of unknowns is found one by one, and then passed on to the later ones at once.
	for done := 0; done < n; done += kernel.RunTerms {
		top, bottom := done, min(done+kernel.RunTerms, n)
		left, right := bottom, n
		if !forward {
			top, bottom, left, right = n-bottom, n-top, 0, n-bottom
		}
		for step := range bottom - top {
			i := top + step
			if !forward {
				i = bottom - 1 - step
			}
			if x[i] = s.finish(i, -1, 1, x[i]); a.Structure != UnitTriangle {
				x[i] = scalar.Divide(x[i], s.diagonal(i))
			}
			if from, to := s.span(i); s.across {
				s.addBlock(i, i+1, max(from, top), min(to, bottom))
			}
		}
		if s.across {
			s.addAcross(top, bottom, left, right)
		}
	}
	b.Scatter(x)
	s.release()
	room.Release()
}
