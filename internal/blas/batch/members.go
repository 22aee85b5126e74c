package batch

import (
	"iter"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// run is some members in a row, of one group.
type run struct {
	position
	count int
}

// part returns members from to to−1 of the run.
func (r run) part(from, to int) run {
	return run{position{r.group, r.member + from, r.index + from}, to - from}
}

func (j *job[T]) end() position { return position{group: len(j.groups), index: j.members} }

func (j *job[T]) skips(group int) bool {
	_, found := slices.BinarySearch(j.skipped, group)
	return found
}

// between yields the members from one position to another, but for those skipped.
func (j *job[T]) between(at, end position) iter.Seq[run] {
	return func(yield func(run) bool) {
		for at.index < end.index {
			count := min(j.groups[at.group].Count-at.member, end.index-at.index)
			if count > 0 && !j.skips(at.group) && !yield(run{at, count}) {
				return
			}
			at = position{group: at.group + 1, index: at.index + count}
		}
	}
}

func (j *job[T]) do(o *engine.Options, from, to position) {
	for run := range j.between(from, to) {
		j.doRun(o, j.routine, run)
	}
}

func (j *job[T]) doRun(o *engine.Options, routine Routine, r run) {
	switch {
	case routine == Gesv:
		j.factorAndSolve(o, Getrf, Getrs, r)
	case routine == Posv:
		j.factorAndSolve(o, Potrf, Potrs, r)
	case routine == Potrs:
		j.solveDefinite(o, r)
	case routine == Potrf && j.factorSmall(o, r):
	case !j.bySmall(o, routine, r):
		j.callEach(o, routine, r)
	}
}

// factorAndSolve factors a few members at a time, and solves for each run of them in which no pivot failed.
func (j *job[T]) factorAndSolve(o *engine.Options, factor, solve Routine, r run) {
	const cachedEntries = 1 << 13
	// Gesv reads neither M nor TransA, so the two halves get a group of their own.
	groups, info := [1]Group[T]{j.groups[r.group]}, [kernel.MaxMembers]int{}
	g := &groups[0]
	g.M, g.TransA = g.N, gonum.NoTrans
	halves := job[T]{groups: groups[:], info: info[:]}
	chunk := min(1+cachedEntries/max(g.N, 1)/max(g.N, 1), len(info))
	for first := 0; first < r.count; first += chunk {
		few := run{position{member: r.member + first}, min(chunk, r.count-first)}
		clear(info[:few.count])
		halves.doRun(o, factor, few)
		if j.info != nil {
			copy(j.info[r.index+first:], info[:few.count])
		}
		for from, to := 0, 0; from < few.count; from = to + 1 {
			for to = from; to < few.count && info[to] == 0; {
				to++
			}
			if to > from {
				halves.doRun(o, solve, few.part(from, to))
			}
		}
	}
}

func (j *job[T]) callEach(o *engine.Options, routine Routine, r run) {
	g := &j.groups[r.group]
	s := g.shapes(routine)
	a, b, c := s.blocks[0].span(), s.blocks[1].span(), s.blocks[2].span()
	if a+b+c == 0 {
		return
	}
	for i := r.member; i < r.member+r.count; i++ {
		member := arguments[T]{g.A.member(i, a), g.B.member(i, b), g.C.member(i, c), g.Pivots[i*s.pivots : (i+1)*s.pivots]}
		info, err := call(o, routine, g, &member)
		if err != nil {
			panic(err) // The group has passed the same checks.
		}
		if j.info != nil {
			j.info[r.index+i-r.member] = info
		}
	}
}
