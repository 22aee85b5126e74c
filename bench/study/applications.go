package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/idem/idem/bench/internal/fmm"
	"github.com/idem/idem/bench/internal/stencil"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/tune/cost"
)

// whole stands for a block's side that spans the grid.
const whole = math.MaxInt

// planeStudy has flat grids that fit in the L2 cache, as in Ibeid et al.'s study of blocking.
func planeStudy(cpus int) hybridStudy {
	sides, blocks := []int{16, 32, 48, 64, 80, 96, 112, 128}, []int{1, 2, 4, 8, 16, whole}
	counts, _ := teamsUpTo(cpus)
	return stencilOn(combinations(sides, sides, []int{1}, counts, blocks, blocks, []int{1}), cpus)
}

// stencilStudy has grids from half a megabyte to 65.
func stencilStudy(cpus int) hybridStudy {
	sides, across := []int{32, 64, 112, 160}, []int{2, 8, whole}
	counts, _ := teamsUpTo(cpus)
	return stencilOn(combinations(sides, sides, sides, counts, []int{4, 8, 16, whole}, across, across), cpus)
}

// stencilOn takes for each configuration the sides of the grid, the threads, and the sides of the block.
func stencilOn(space [][]int, cpus int) hybridStudy {
	node, s := cost.ThisNode(), hybridStudy{percents: []int{1, 2, 4, 8}, measured: 0.1215, passes: 84}
	var grid *stencil.Grid // The configurations of one size share it.
	_, teams := teamsUpTo(cpus)
	seen := map[[7]int]bool{}
	for _, v := range space {
		v[4], v[5], v[6] = min(v[4], v[0]), min(v[5], v[1]), min(v[6], v[2])
		size, threads, block := stencil.Extent{I: v[0], J: v[1], K: v[2]}, v[3], stencil.Extent{I: v[4], J: v[5], K: v[6]}
		if seen[[7]int(v)] {
			continue
		}
		seen[[7]int(v)] = true
		s.space = append(s.space, configuration{
			settings: v, size: size.I * size.J * size.K, group: size.I<<20 + size.J<<10 + size.K, analytical: stencil.Seconds(node, size, block, threads),
			prepare: func() func() {
				step := func() { grid.Step(block, teams[threads]) }
				if grid == nil || grid.Extent != size {
					grid = stencil.New(size, func(i, j, k int) float64 { return float64(1 + (i+j+k)%7) })
					step()
				}
				return step
			},
		})
	}
	return s
}

// fmmStudy varies the threads, the bodies, the leaf size and the order.
func fmmStudy(cpus int) hybridStudy {
	s := hybridStudy{percents: []int{5, 10, 20}, measured: 0.39, passes: 2}
	counts, teams := teamsUpTo(cpus)
	for _, v := range combinations(counts, []int{4096, 8192, 16384}, []int{32, 48, 64, 128, 256}, []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}) {
		threads, n, settings := v[0], v[1], fmm.Settings{LeafSize: v[2], Order: v[3]}
		s.space = append(s.space, configuration{settings: v, size: n, analytical: fmm.Operations(n, settings) / float64(threads), prepare: func() func() {
			bodies := fmm.Uniform(n, 1)
			return func() { fmm.Potentials(bodies, settings, teams[threads]) }
		}})
	}
	return s
}

// teamsUpTo returns teams of 1, 4, 16, … threads, and of all the CPUs.
func teamsUpTo(cpus int) (counts []int, teams map[int]*team.Team) {
	teams = map[int]*team.Team{}
	for count := 1; !slices.Contains(counts, cpus); count = min(4*count, cpus) {
		counts, teams[count] = append(counts, count), team.New(count)
	}
	return counts, teams
}

// combinations returns every choice of one value from each axis, with the last axis varying fastest.
func combinations(axes ...[]int) [][]int {
	lengths := make([]int, len(axes))
	for i, axis := range axes {
		lengths[i] = len(axis)
	}
	all := combin.Cartesian(lengths)
	for _, choice := range all {
		for i, place := range choice {
			choice[i] = axes[i][place]
		}
	}
	return all
}
