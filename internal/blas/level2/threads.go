package level2

import (
	"sync"

	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/engine"
)

// threads returns how many threads should share a pass over s.
func (s *Storage[T]) threads(o *engine.Options) int {
	if o.Threads <= 1 {
		return 1
	}
	entries := s.lines * min(s.length, s.below+s.above+1)
	if s.below == 0 || s.above == 0 {
		entries = min(entries, s.lines*s.length/2)
	}
	return min(o.Threads, entries/o.Kernels.VectorLimits.ThreadEntries)
}

// teams keeps the helpers of one call awake for the next.
var teams sync.Pool

// share cuts 0 to n−1 into ranges for some threads: one each, or several where lines differ in length.
func (s *Storage[T]) share(threads, n int, body func(part span)) {
	ranges := threads
	if s.below < s.lines || s.above < s.length {
		ranges *= 2
	}
	t, _ := teams.Get().(*team.Team)
	if t == nil || t.Size() != threads {
		t = team.New(threads)
	}
	t.ForRanges(n, ((n+ranges-1)/ranges+7)&^7, func(_, from, to int) { body(span{from, to}) })
	teams.Put(t)
}
