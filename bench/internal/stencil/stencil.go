// Package stencil is a blocked, threaded 7-point stencil with a model of its cache misses.
package stencil

import "github.com/idem/idem/internal/base/team"

// The weights of a point and of each of its six neighbours: a step of the heat equation.
const ownWeight, neighbourWeight = 0.25, 0.125

// Extent counts points along three axes. I is contiguous in memory.
type Extent struct{ I, J, K int }

func (e Extent) points() int { return e.I * e.J * e.K }

func (e Extent) withHalo() Extent { return Extent{e.I + 2, e.J + 2, e.K + 2} }

// blocks returns how many blocks cover e along each axis.
func (e Extent) blocks(block Extent) Extent {
	return Extent{(e.I + block.I - 1) / block.I, (e.J + block.J - 1) / block.J, (e.K + block.K - 1) / block.K}
}

// A Grid has its points at 1 to I, 1 to J and 1 to K, inside a halo that never changes.
type Grid struct {
	Extent
	now, next []float64
}

// New returns a grid with the given values, halo included.
func New(e Extent, value func(i, j, k int) float64) *Grid {
	whole := e.withHalo()
	g := &Grid{Extent: e, now: make([]float64, whole.points()), next: make([]float64, whole.points())}
	for k := range whole.K {
		for j := range whole.J {
			for i := range whole.I {
				g.now[g.index(i, j, k)] = value(i, j, k)
			}
		}
	}
	copy(g.next, g.now)
	return g
}

func (g *Grid) index(i, j, k int) int { return (k*(g.J+2)+j)*(g.I+2) + i }

// At returns the value of a point.
func (g *Grid) At(i, j, k int) float64 { return g.now[g.index(i, j, k)] }

// Step advances the grid once. Each thread takes a run of consecutive blocks.
func (g *Grid) Step(block Extent, threads *team.Team) {
	count := g.blocks(block)
	threads.ForRanges(count.points(), (count.points()+threads.Size()-1)/threads.Size(), func(_, from, to int) {
		for b := from; b < to; b++ {
			i, j, k := b%count.I*block.I, b/count.I%count.J*block.J, b/(count.I*count.J)*block.K
			g.stepBlock(g.index(i+1, j+1, k+1), Extent{min(block.I, g.I-i), min(block.J, g.J-j), min(block.K, g.K-k)})
		}
	})
	g.now, g.next = g.next, g.now
}

func (g *Grid) stepBlock(corner int, size Extent) {
	row, plane := g.index(0, 1, 0), g.index(0, 0, 1)
	for k := range size.K {
		for j := range size.J {
			at := corner + k*plane + j*row
			out := g.next[at:][:size.I]
			line := func(offset int) []float64 { return g.now[at+offset:][:len(out)] }
			own, west, east, south, north, down, up := line(0), line(-1), line(1), line(-row), line(row), line(-plane), line(plane)
			for i := range out {
				out[i] = float64(ownWeight*own[i]) + float64(neighbourWeight*(west[i]+east[i]+south[i]+north[i]+down[i]+up[i]))
			}
		}
	}
}
