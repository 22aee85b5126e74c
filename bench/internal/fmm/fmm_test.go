package fmm

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/idem/idem/internal/base/team"
)

// clustered crowds the bodies into a corner, and puts many on one point.
func clustered(n int) []Body {
	bodies := Uniform(n, 2)
	for i := range bodies {
		bodies[i].At = r3.Scale(cube(bodies[i].At.X), bodies[i].At)
		if i < 30 {
			bodies[i].At = bodies[0].At
		}
	}
	return bodies
}

func TestConvergesToDirectSummation(t *testing.T) {
	for name, bodies := range map[string][]Body{"uniform": Uniform(1000, 1), "clustered": clustered(400)} {
		for order, tolerance := range map[int]float64{3: 1e-2, 6: 1e-3, 12: 5e-5} {
			got, squares := Potentials(bodies, Settings{LeafSize: 24, Order: order}, team.New(2)), 0.0
			for i, b := range bodies {
				var want float64
				for _, source := range bodies {
					if source.At != b.At {
						want += source.Charge / r3.Norm(r3.Sub(b.At, source.At))
					}
				}
				squares += (got[i]/want - 1) * (got[i]/want - 1)
			}
			// An error near rounding would mean that no expansion was used.
			if rms := math.Sqrt(squares / float64(len(bodies))); !(rms < tolerance && rms > 1e-12) {
				t.Errorf("%s, order %d: the relative error is %.1e", name, order, rms)
			}
		}
	}
}

// With short shifts the series converge fast, so that a wrong term of a high degree shows.
func TestAChargePassesThroughEveryOperator(t *testing.T) {
	const order = 14
	source, child, parent := r3.Vec{X: 0.1, Y: -0.05, Z: 0.07}, r3.Vec{X: 0.02, Y: 0.04, Z: 0.09}, r3.Vec{}
	farParent, farChild, target := r3.Vec{X: 1, Y: -0.7, Z: 0.6}, r3.Vec{X: 1.05, Y: -0.62, Z: 0.5}, r3.Vec{X: 0.93, Y: -0.6, Z: 0.55}
	h, m1, m2, l1, l2 := newExpansion(order), newExpansion(order), newExpansion(order), newExpansion(order), newExpansion(order)
	m1.addCharge(3, h.regular(r3.Sub(source, child)))
	m2.addShiftedMultipole(m1, h.regular(r3.Sub(child, parent)))
	l1.addFarField(m2.mirror(), h.irregular(r3.Sub(farParent, parent)))
	l2.addShiftedLocal(l1.mirror(), h.regular(r3.Sub(farParent, farChild)))
	if got, want := l2.mirror().evaluate(h.regular(r3.Sub(farChild, target))), 3/r3.Norm(r3.Sub(target, source)); !(math.Abs(got-want) < 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	run := func(threads int) []float64 { return Potentials(Uniform(600, 1), Settings{8, 4}, team.New(threads)) }
	if !slices.Equal(run(1), run(3)) {
		t.Error("the potentials differ")
	}
}

func TestModelCountsTheWorkOnALattice(t *testing.T) {
	const side = 16
	var bodies []Body
	for i := range side * side * side {
		bodies = append(bodies, Body{At: r3.Scale(1.0/side, r3.Vec{X: float64(i % side), Y: float64(i / side % side), Z: float64(i / side / side)})})
	}
	// At order 2 a translation has 4 harmonics and 6 terms.
	const harmonics = 4 * harmonicOperations
	s, want := Settings{LeafSize: 8, Order: 2}, float64(2*len(bodies)*harmonics)
	for _, level := range newTree(bodies, make([]float64, len(bodies)), s).levels {
		for _, c := range level {
			want += float64((len(c.far)+2*len(c.children))*(harmonics+6*termOperations) + len(c.near)*8*8*pairOperations)
		}
	}
	if got := Operations(len(bodies), s); !floats.EqualApprox([]float64{got}, []float64{want}, 1e-12) {
		t.Errorf("got %v operations, want %v", got, want)
	}
}
