package batch

import (
	"slices"

	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

const (
	// threadCost is the least work, in flops, that repays a thread.
	threadCost = 1 << 19
	// progressCost is the most work between two progress reports, unless one member has more.
	progressCost = 1 << 26
	// largeCost is the least work with which one member keeps several threads busy.
	largeCost = 1 << 24
	// tasksPerThread lets threads make up for a poor estimate, or a slow neighbour.
	tasksPerThread = 8
)

// job is a batch whose arguments have been checked.
type job[T view.Number] struct {
	routine Routine
	groups  []Group[T]
	info    []int
	// skipped lists in order the groups that are bad, or already done.
	skipped []int
	// members and cost count all groups, and the good ones.
	members int
	cost    float64
	// first is the Error of the first bad group.
	first error
}

// prepare checks a batch, and reports its bad groups. With an error, nothing may run.
func prepare[T view.Number](o *engine.Options, r Routine, groups []Group[T], info []int, handle func(Error)) (j job[T], err error) {
	j = job[T]{routine: r, groups: groups, info: info}
	j.members, err = countMembers(r, groups, info)
	if err != nil {
		return j, err
	}
	for i := range groups {
		g, code := &groups[i], 0
		if bad := checkGroup(o, r, g); bad.Name == "" {
			j.cost += cost(r, g) * float64(g.Count)
		} else {
			e := newError(r, i, bad)
			j.skipped, code = append(j.skipped, i), -e.Position
			if j.first == nil {
				j.first = e
			}
			if handle != nil {
				handle(e)
			}
		}
		if info != nil {
			for member := range info[:g.Count] {
				info[member] = code
			}
			info = info[g.Count:]
		}
	}
	return j, nil
}

// Loop is the reference for Run: it calls package cblas for one member after another.
func Loop[T view.Number](o *engine.Options, r Routine, groups []Group[T], info []int, handle func(Error)) error {
	j, err := prepare(o, r, groups, info, handle)
	if err != nil {
		return err
	}
	for run := range j.between(position{}, j.end()) {
		j.callEach(o, r, run)
	}
	return j.first
}

// Run does r for every member of each good group. Before that, it calls handle for each bad
// group, unless handle is nil. It returns the first bad group's Error; after any other error, nothing has run.
//
// info is nil, or gets an entry for each member: 0, minus the Position of its group's Error,
// or the column of its first pivot that failed, counting from 1.
func Run[T view.Number](o *engine.Options, r Routine, groups []Group[T], info []int, handle func(Error)) error {
	j, err := prepare(o, r, groups, info, handle)
	if err != nil {
		return err
	}
	if o.GPU != nil {
		return runWithGPU(*o, j)
	}
	if j.cost < 2*threadCost || (o.Threads <= 1 && (o.Progress == nil || j.cost < progressCost)) {
		j.do(o, position{}, j.end())
	} else {
		share(*o, j)
	}
	return j.first
}

// share gives all threads to each member that would unbalance them, and then deals out the rest.
func share[T view.Number](o engine.Options, j job[T]) {
	large := max(largeCost, j.cost/float64(2*max(o.Threads, 1)))
	var done []int
	for run := range j.between(position{}, j.end()) {
		if each := cost(j.routine, &j.groups[run.group]); each >= large {
			j.callEach(&o, j.routine, run)
			done, j.cost = append(done, run.group), j.cost-each*float64(run.count)
		}
	}
	j.skipped = slices.Concat(j.skipped, done)
	slices.Sort(j.skipped)

	threads := int(max(1, min(float64(o.Threads), j.cost/threadCost)))
	tasks := int(min(max(float64(threads*tasksPerThread), j.cost/progressCost), float64(j.members)))
	bounds := cut(j.groups, tasks, func(group int) float64 {
		if j.skips(group) {
			return 0
		}
		return cost(j.routine, &j.groups[group])
	})
	serial := o
	serial.Threads, serial.Progress = 1, nil
	team.New(threads).For(tasks, func(_, task int) {
		j.do(&serial, bounds[task], bounds[task+1])
		if o.Progress != nil {
			o.Progress(int(max(j.cost, 0) / float64(2*tasks)))
		}
	})
}
