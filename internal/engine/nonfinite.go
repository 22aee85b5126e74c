package engine

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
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
// Outside the places from to to−1 it has only zeros.
type survey struct {
	done, hasNaN bool
	places       []int
	from, to     int
}

// surveyed returns the survey of row i, which the worker makes at the first call.
func (c *lineCache[T]) surveyed(e Engine[T], worker int, m *view.View[T], i int) *survey {
	if c.surveys == nil {
		c.surveys = make([]survey, m.Rows)
	}
	s := &c.surveys[i]
	if !s.done && m.Cols > 0 {
		*s = surveyOf(e.Options().Kernels, c.get(e.Serial(worker), *m, i))
	}
	return s
}

func surveyOf[T view.Number](set *kernel.Set, line []T) survey {
	s := survey{done: true, to: len(line)}
	for s.to > 0 && line[s.to-1] == 0 {
		s.to--
	}
	for s.from < s.to && line[s.from] == 0 {
		s.from++
	}
	if index, _ := direct.Largest(set, line, math.MaxFloat64); index < 0 {
		return s
	}
	for p := 0; !s.hasNaN && p < len(line); p++ {
		if x := line[p]; x-x != 0 {
			s.places, s.hasNaN = append(s.places, p), x != x
		}
	}
	return s
}

func (d *Dots[T]) rowSurvey(worker, i int) *survey {
	return d.rows[worker].surveyed(d.engine, worker, &d.a, i)
}

func (d *Dots[T]) colSurvey(worker, j int) *survey {
	return d.cols[worker].surveyed(d.engine, worker, &d.bT, j)
}

// isKnownNotFinite reports whether row i has had a survey that found something.
func (c *lineCache[T]) isKnownNotFinite(i int) bool {
	return c.surveys != nil && len(c.surveys[i].places) > 0
}

// HasNaN reports whether a factor of entry (i, j) is a NaN. If some are infinite, Sum is quick from then on.
func (d *Dots[T]) HasNaN(worker, i, j int) bool {
	return d.rowSurvey(worker, i).hasNaN || d.colSurvey(worker, j).hasNaN
}

// isKnownNotFinite reports whether HasNaN has met a factor of entry (i, j) that is not finite.
func (d *Dots[T]) isKnownNotFinite(worker, i, j int) bool {
	return d.rows[worker].isKnownNotFinite(i) || d.cols[worker].isKnownNotFinite(j)
}

// addNotFinite adds the terms that have such a factor. Adding one twice changes nothing.
func (d *Dots[T]) addNotFinite(sum ExactSum[T], worker, i, j int) {
	for _, s := range [...]*survey{d.rowSurvey(worker, i), d.colSurvey(worker, j)} {
		for _, p := range s.places {
			sum.AddProduct(d.a.At(i, p), d.bT.At(j, p))
		}
	}
}
