package direct

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// resume settles the vectors at which the kernel has stopped, and takes it through the rows that are left.
func (m *Multiplier[T]) resume(a, b, c grid, rows, cols, left, open int) {
	const fewOpen = 2
	s, rowNorms := &m.strip, m.strip.RowNorms
	for open != 0 {
		if bits.OnesCount(uint(open)) > fewOpen {
			rowNorms = nil // They may be what is at fault.
		}
		done := m.settleOpen(a, b, c, rows-left, rows, cols, open)
		m.seekQuantum()
		if done == rows {
			return
		}
		s.A, s.B, s.C, s.Rows, s.RowNorms = a.at(done, 0), b.first, c.at(done, 0), rows-done, nil
		if rowNorms != nil {
			s.RowNorms = &unsafe.Slice(rowNorms, rows)[done]
		}
		s.SetTerms(m.terms)
		s.SetParts(partsOf[T](cols))
		left, open = s.Sum()
	}
}

// settleOpen finishes the open vectors of the rows that are done, and on a detour more rows. It returns how many are done then.
func (m *Multiplier[T]) settleOpen(a, b, c grid, done, rows, cols, open int) int {
	s := &m.strip
	perVector, atOnce := s.Lanes()/scalar.Width[T](), kernel.SettledLanes/scalar.Width[T]()
	highest, _ := s.OpenVector(bits.Len(uint(open)) - 1)
	top := done - 1 - highest
	var d *detour[T]
	for ; open != 0; open &= open - 1 {
		above, part := s.OpenVector(bits.TrailingZeros(uint(open)))
		i, first := done-1-above, part/scalar.Width[T]()
		for j, end := first, min(first+perVector, cols); j < end; j += atOnce {
			count := min(atOnce, end-j)
			for d == nil {
				cause := m.settle(a.from(i, 0), b.from(0, j), c.from(i, j), count, rows-top >= fewestDetoured && m.detours < mostDetours)
				if cause == settled {
					break
				}
				d = m.takeDetour(cause, a.from(top, 0), b, c.from(top, 0), min(rows-top, mostDetoured), cols)
			}
			if d != nil {
				copy(rowOf[T](c, i, cols)[j:], d.c.Row(i - top)[j:j+count])
			}
		}
		m.openVectors++
	}
	if d == nil {
		return done
	}
	for ; done < top+d.c.Rows; done++ {
		copy(rowOf[T](c, done, cols), d.c.Row(done-top))
	}
	d.release()
	return done
}

func rowOf[T view.Number](g grid, i, cols int) []T { return unsafe.Slice((*T)(g.at(i, 0)), cols) }

// settle finishes a few entries of one row: in three words, then magnified, and last by the superaccumulator.
// If it may, it leaves them all to a detour that suits them, and returns its cause.
func (m *Multiplier[T]) settle(a, b, c grid, cols int, mayDetour bool) cause {
	s, parts := &m.strip, partsOf[T](cols)
	s.A, s.B, s.C = a.first, b.first, c.first
	var results [kernel.SettledLanes]float64
	open, nans := s.Settle(parts, 1, &results)
	largest, least := extremes(&results, open, parts)
	switch {
	case mayDetour && (nans != 0 || largest-largest != 0):
		return notFinite
	case mayDetour && least < tinyResult && !scalar.IsSingle[T]():
		return tiny
	}
	open &^= nans
	if open != 0 && !scalar.IsSingle[T]() {
		open = m.settleMagnified(parts, open, &results)
	}
	for ; nans != 0; nans &= nans - 1 {
		results[bits.TrailingZeros(uint(nans))] = kernel.NaN()
	}
	for j := range cols {
		part := partsOf[T](j)
		last := part + scalar.Width[T]() - 1
		if entry := (*T)(c.at(0, j)); (open>>part|open>>last)&1 != 0 {
			*entry = m.bySuperaccumulator(a, b.from(0, j), *entry)
		} else {
			*entry = scalar.From[T](results[part], results[last])
			m.ThreeWord++
		}
	}
	return settled
}

// extremes returns the largest magnitude among the open results, and the least of all that are open or not zero.
func extremes(results *[kernel.SettledLanes]float64, open, parts int) (largest, least float64) {
	least = 1
	for lane, result := range results[:parts] {
		size := math.Abs(result)
		if open>>lane&1 != 0 {
			largest = max(largest, size)
		}
		if size < least && (size != 0 || open>>lane&1 != 0) {
			least = size
		}
	}
	return largest, least
}

// settleMagnified tries again for results so small that underflow has spoilt their bounds. It returns those still open.
func (m *Multiplier[T]) settleMagnified(parts, open int, results *[kernel.SettledLanes]float64) int {
	var magnified [kernel.SettledLanes]float64
	failed, _ := m.strip.Settle(parts, kernel.Magnification, &magnified)
	for tried := open &^ failed; tried != 0; tried &= tried - 1 {
		lane := bits.TrailingZeros(uint(tried))
		if result, ok := kernel.Reduce(magnified[lane]); ok {
			results[lane], open = result, open&^(1<<lane)
		}
	}
	return open
}
