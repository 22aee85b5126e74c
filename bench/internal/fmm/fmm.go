// Package fmm sums Coulomb potentials by the fast multipole method, on an adaptive
// octree with expansions in solid harmonics, and models its cost.
package fmm

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/idem/idem/internal/base/team"
)

// A Body is a charge in the unit cube.
type Body struct {
	At     r3.Vec
	Charge float64
}

// Uniform returns n bodies, spread at random, with charges in [0, 1).
func Uniform(n int, seed uint64) []Body {
	random, bodies := rand.New(rand.NewPCG(seed, 0x666d6d)), make([]Body, n)
	for i := range bodies {
		bodies[i] = Body{r3.Vec{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}, random.Float64()}
	}
	return bodies
}

// Settings trade the parts of the work against each other, and all of it against accuracy.
type Settings struct {
	// LeafSize is the most bodies in a leaf, and Order the number of degrees in an expansion.
	LeafSize, Order int
}

// Potentials reorders the bodies, and returns for each Σ charge/distance over those elsewhere.
func Potentials(bodies []Body, s Settings, threads *team.Team) []float64 {
	potentials := make([]float64, len(bodies))
	t := newTree(bodies, potentials, s)
	scratch := make([]expansion, threads.Size())
	for worker := range scratch {
		scratch[worker] = newExpansion(s.Order)
	}
	each := func(cells []*cell, step func(c *cell, scratch expansion)) {
		threads.For(len(cells), func(worker, i int) { step(cells[i], scratch[worker]) })
	}
	for depth := len(t.levels) - 1; depth >= 0; depth-- {
		each(t.levels[depth], (*cell).gather)
	}
	for _, level := range t.levels {
		each(level, (*cell).receive)
	}
	return potentials
}

// gather forms the multipole expansion from the bodies (P2M) or the children (M2M).
func (c *cell) gather(harmonics expansion) {
	for _, child := range c.children {
		c.multipole.addShiftedMultipole(child.multipole, harmonics.regular(r3.Sub(child.centre, c.centre)))
	}
	if c.isLeaf() {
		for _, b := range c.bodies {
			c.multipole.addCharge(b.Charge, harmonics.regular(r3.Sub(b.At, c.centre)))
		}
	}
	c.multipole.mirror()
}

// receive forms the local expansion from the parent's (L2L) and the far cells (M2L). A leaf
// then evaluates it (L2P), and adds the near bodies (P2P).
func (c *cell) receive(harmonics expansion) {
	if c.parent != nil {
		c.local.addShiftedLocal(c.parent.local, harmonics.regular(r3.Sub(c.parent.centre, c.centre)))
	}
	for _, source := range c.far {
		c.local.addFarField(source.multipole, harmonics.irregular(r3.Sub(c.centre, source.centre)))
	}
	c.local.mirror()
	if !c.isLeaf() {
		return
	}
	for i, b := range c.bodies {
		c.potentials[i] = c.local.evaluate(harmonics.regular(r3.Sub(c.centre, b.At)))
		for _, source := range c.near {
			c.potentials[i] += Direct(b.At, source.bodies)
		}
	}
}

// Direct returns the potential at a point, term by term.
func Direct(at r3.Vec, sources []Body) (potential float64) {
	for i := range sources {
		if squared := r3.Norm2(r3.Sub(at, sources[i].At)); squared > 0 {
			potential += sources[i].Charge / math.Sqrt(squared)
		}
	}
	return potential
}
