package ampt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// mostPartners bounds the parameters of one statement that count as its neighbours, so that the pairs stay few.
const mostPartners = 32

// A statement is the parameters that must all be single for one expression, with its store, to need no cast.
type statement struct {
	parameters []int
	weight     float64
}

// statements returns one for each operation whose result no other takes.
func (m *staticModel) statements() (list []statement) {
	under, taken := make([][]int, len(m.graph.Ops)), make([]bool, len(m.graph.Ops))
	for k, op := range m.graph.Ops {
		for _, operand := range op.Operands {
			if operand.From == rewrite.FromOp {
				under[k], taken[operand.Index] = append(under[k], under[operand.Index]...), true
			} else if operand.From == rewrite.FromVariable && m.parameter[operand.Index] >= 0 {
				under[k] = append(under[k], m.parameter[operand.Index])
			}
		}
		under[k] = sortedSet(under[k])
		under[k] = under[k][:min(len(under[k]), mostPartners)]
	}
	for k, parameters := range under {
		if !taken[k] && len(parameters) > 1 && m.weights[k] > 0 {
			list = append(list, statement{parameters, m.weights[k]})
		}
	}
	return list
}

func sortedSet(list []int) []int {
	slices.Sort(list)
	return slices.Compact(list)
}

// groups returns the parameters of each statement and of each function, and the clusters that the statements bind.
func (m *staticModel) groups(size int) (groups [][]int) {
	statements, byFunction := m.statements(), map[string][]int{}
	for _, s := range statements {
		groups = append(groups, s.parameters)
	}
	for k, v := range m.graph.Variables {
		if m.parameter[k] >= 0 {
			byFunction[v.Function] = append(byFunction[v.Function], m.parameter[k])
		}
	}
	for _, function := range slices.Sorted(maps.Keys(byFunction)) {
		groups = append(groups, sortedSet(byFunction[function]))
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(groups, clusters(size, statements)...), func(group []int) bool {
		key := fmt.Sprint(group)
		useless := seen[key] || len(group) < 2 || len(group) == size
		seen[key] = true
		return useless
	})
}

// clusters merges, round by round, each cluster with the free one that most casts would
// part it from, for their sizes. It returns every cluster that it made on the way.
func clusters(size int, statements []statement) (all [][]int) {
	members, home := make([][]int, size), indices(size)
	for k := range members {
		members[k] = []int{k}
	}
	for {
		bonds := map[[2]int]float64{}
		for _, s := range statements {
			for k, first := range s.parameters {
				for _, second := range s.parameters[:k] {
					if a, b := min(home[first], home[second]), max(home[first], home[second]); a != b {
						bonds[[2]int{a, b}] += s.weight / float64((len(s.parameters)-1)*len(members[a])*len(members[b]))
					}
				}
			}
		}
		if len(bonds) == 0 {
			return all
		}
		pairs := slices.SortedFunc(maps.Keys(bonds), func(x, y [2]int) int {
			return cmp.Or(cmp.Compare(bonds[y], bonds[x]), slices.Compare(x[:], y[:]))
		})
		// A cluster whose partners are all taken joins the closest, or a star would take a round for each ray.
		merged := make([]bool, size)
		for _, mayJoin := range []bool{false, true} {
			for _, pair := range pairs {
				if freeA, freeB := !merged[pair[0]], !merged[pair[1]]; (freeA && freeB) || (mayJoin && (freeA || freeB)) {
					a, b := home[pair[0]], home[pair[1]]
					for _, k := range members[b] {
						home[k] = a
					}
					members[a], members[b], merged[pair[0]], merged[pair[1]] = append(members[a], members[b]...), nil, true, true
				}
			}
			for k, cluster := range members {
				if cluster != nil && merged[k] {
					all = append(all, slices.Sorted(slices.Values(cluster)))
				}
			}
		}
	}
}

// accumulatorRisk is how many times likelier than another a running sum is to need double precision.
const accumulatorRisk = 8

// risks marks the parameters that are set, in a loop, to a sum with themselves as a term.
func (m *staticModel) risks(size int) []float64 {
	risks := slices.Repeat([]float64{1}, size)
	for _, op := range m.graph.Ops {
		if op.Kind != rewrite.Store || op.Depth == 0 || op.Operands[0].From != rewrite.FromVariable || op.Operands[1].From != rewrite.FromOp {
			continue
		}
		if k := m.parameter[op.Operands[0].Index]; k >= 0 && m.hasTerm(op.Operands[1], op.Operands[0]) {
			risks[k] = accumulatorRisk
		}
	}
	return risks
}

func (m *staticModel) hasTerm(sum, term rewrite.Operand) bool {
	if sum.From != rewrite.FromOp {
		return sum == term
	}
	op := m.graph.Ops[sum.Index]
	return op.Kind == rewrite.Add && slices.ContainsFunc(op.Operands, func(part rewrite.Operand) bool { return m.hasTerm(part, term) })
}
