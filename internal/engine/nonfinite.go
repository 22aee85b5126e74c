package engine

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// A sum with a NaN among its factors is a NaN in each part, and one with an infinity depends on those terms alone.

// NaN returns the canonical NaN in each part.
func NaN[T view.Number]() T { return scalar.From[T](kernel.NaN(), kernel.NaN()) }

// IsLost reports whether an entry's words are not finite, through overflow or because its terms are not.
func (s *Sums[T]) IsLost(i, j int) bool {
	if s.Tier == NoWords {
		return false
	}
	hi := s.Words.Data[s.Words.Offset+s.Tier.Words()*i*s.Words.RowStride+scalar.Width[T]()*j]
	return hi-hi != 0
}

// survey lists the places in a row or column that are not finite, as far as its first NaN.
type survey struct {
	done, hasNaN bool
	places       []int
}

// surveyed returns the survey of row i, which it makes at the first call.
func (c *lineCache[T]) surveyed(m *view.View[T], i int) *survey {
	if c.surveys == nil {
		c.surveys = make([]survey, m.Rows)
	}
	s := &c.surveys[i]
	for p := 0; !s.done && !s.hasNaN && p < m.Cols; p++ {
		if x := m.At(i, p); x-x != 0 {
			s.places, s.hasNaN = append(s.places, p), x != x
		}
	}
	s.done = true
	return s
}

// isKnownNotFinite reports whether row i has had a survey that found something.
func (c *lineCache[T]) isKnownNotFinite(i int) bool {
	return c.surveys != nil && len(c.surveys[i].places) > 0
}

// HasNaN reports whether a factor of entry (i, j) is a NaN. If some are infinite, Sum is quick from then on.
func (d *Dots[T]) HasNaN(worker, i, j int) bool {
	return d.rows[worker].surveyed(&d.a, i).hasNaN || d.cols[worker].surveyed(&d.bT, j).hasNaN
}

// isKnownNotFinite reports whether HasNaN has met a factor of entry (i, j) that is not finite.
func (d *Dots[T]) isKnownNotFinite(worker, i, j int) bool {
	return d.rows[worker].isKnownNotFinite(i) || d.cols[worker].isKnownNotFinite(j)
}

// addNotFinite adds the terms that have such a factor. Adding one twice changes nothing.
func (d *Dots[T]) addNotFinite(sum ExactSum[T], worker, i, j int) {
	for _, s := range [...]*survey{d.rows[worker].surveyed(&d.a, i), d.cols[worker].surveyed(&d.bT, j)} {
		for _, p := range s.places {
			sum.AddProduct(d.a.At(i, p), d.bT.At(j, p))
		}
	}
}
