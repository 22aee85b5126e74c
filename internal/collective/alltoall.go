package collective

import (
	"fmt"
	"slices"

	"github.com/idem/idem/internal/base/abort"
)

// exchangeScratch has one arena for all senders: a buffer for each would grow
// to P times the largest message.
type exchangeScratch struct {
	arena  []byte
	needed int // by the last call, which may have overflowed into new storage
	result table
}

// AllToAll sends parts[r] to each rank r, and returns what each rank sent to
// the caller, by rank. Lengths may differ, and the caller's own entry aliases
// its part. The result is valid until g's next AllToAll, to which it may be
// passed at the cost of an allocation.
func AllToAll[T Word](g *Group, parts [][]T) [][]T {
	if len(parts) != g.size {
		abort.Fail(fmt.Errorf("collective: AllToAll of %d parts in a group of %d", len(parts), g.size))
	}
	s := &g.exchange
	if g.size > 1 && liesInScratch(parts, s) {
		*s = exchangeScratch{}
	}
	if s.needed > len(s.arena) {
		s.arena = newScratch(s.needed)
	}
	s.needed = 0

	result := rows[T](&s.result, g.size)
	result[g.rank] = parts[g.rank]
	spare := s.arena
	for step := 1; step < g.size; step++ {
		to, from := g.neighbor(step), g.neighbor(-step)
		got := g.sendRecv(Bytes(parts[to]), to, spare, from)
		result[from] = words[T](got)
		size := alignUp(len(got))
		s.needed += size
		if size <= len(spare) {
			spare = spare[size:]
		}
	}
	return result
}

// liesInScratch reports whether receiving into s would overwrite parts.
func liesInScratch[T Word](parts [][]T, s *exchangeScratch) bool {
	return &parts[0] == &rows[T](&s.result, len(parts))[0] ||
		slices.ContainsFunc(parts, func(part []T) bool { return startsWithin(Bytes(part), s.arena) })
}
