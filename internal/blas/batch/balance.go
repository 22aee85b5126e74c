package batch

import (
	"math"

	"github.com/idem/idem/internal/base/view"
)

// callCost is the time that any member takes, in flops. It keeps the tiniest from counting as free.
const callCost = 64

func cost[T view.Number](r Routine, g *Group[T]) float64 { return Flops(r, g) + callCost }

// position is a place between two members.
type position struct {
	group, member int
	// index counts the members of all groups before it.
	index int
}

// Cut returns the bounds of parts runs of members, counted across the groups, whose
// flops are as equal as whole members allow. Part p has those from bounds[p] to bounds[p+1]−1.
func Cut[T view.Number](r Routine, groups []Group[T], parts int) (bounds []int) {
	for _, at := range cut(groups, parts, func(group int) float64 { return cost(r, &groups[group]) }) {
		bounds = append(bounds, at.index)
	}
	return bounds
}

// cut is Cut for any weight of each group's members.
func cut[T view.Number](groups []Group[T], parts int, weight func(group int) float64) []position {
	var total, before float64
	for i := range groups {
		total += float64(weight(i) * float64(groups[i].Count))
	}
	bounds, index := make([]position, 1, parts+1), 0
	for i := range groups {
		each, count := weight(i), groups[i].Count
		after := before + float64(each*float64(count))
		for len(bounds) < parts {
			goal := total * float64(len(bounds)) / float64(parts)
			if goal >= after {
				break
			}
			member := min(int(math.Round((goal-before)/each)), count)
			bounds = append(bounds, position{i, member, index + member})
		}
		before, index = after, index+count
	}
	for len(bounds) <= parts {
		bounds = append(bounds, position{group: len(groups), index: index})
	}
	return bounds
}
