package model

import (
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/idem/idem/internal/setup/forest"
)

// SHAP returns, by output and feature, the exact Shapley values of the prediction for x.
// Those of an output sum to its prediction less its [forest.Forest.Expected] value.
//
// The game is TreeSHAP's: at a split on a feature outside the coalition, a tree
// averages both branches by their examples. So a leaf has the weight Π p_f, where p_f is
// the share z_f of the examples that its path's splits on f let pass or, for f in the
// coalition, o_f = 1 if they let x pass and else 0. In that game feature i is worth
//
//	(o_i − z_i) · ∫₀¹ Π_{f≠i} (z_f + t·(o_f − z_f)) dt,
//
// a polynomial that Gauss–Legendre quadrature integrates exactly.
func SHAP(f *forest.Forest, x []float64) [][]float64 {
	points := f.Features/2 + 1
	w := walk{
		x: x, path: make([]passage, f.Features), values: make([][]float64, f.Outputs),
		points: make([]float64, points), weights: make([]float64, points), products: make([]float64, points),
	}
	quad.Legendre{}.FixedLocations(w.points, w.weights, 0, 1)
	for q := range w.weights {
		w.weights[q] /= float64(len(f.Trees))
	}
	for o := range w.values {
		w.values[o] = make([]float64, f.Features)
	}
	for i := range w.path {
		w.path[i] = passage{1, 1}
	}
	for _, root := range f.Trees {
		w.visit(root)
	}
	return w.values
}

// A passage is z_f and o_f.
type passage struct{ examples, x float64 }

// at is positive for t < 1.
func (p passage) at(t float64) float64 { return p.examples + t*(p.x-p.examples) }

type walk struct {
	x                         []float64
	path                      []passage // by feature
	points, weights, products []float64
	values                    [][]float64
}

func (w *walk) visit(n *forest.Node) {
	if n.IsLeaf() {
		w.credit(n.Mean)
		return
	}
	before := w.path[n.Feature]
	for _, child := range [...]*forest.Node{n.Below, n.Above} {
		after := passage{examples: before.examples * float64(child.Examples) / float64(n.Examples)}
		if child == n.Next(w.x) {
			after.x = before.x
		}
		w.path[n.Feature] = after
		w.visit(child)
	}
	w.path[n.Feature] = before
}

// credit shares a leaf's outputs among the features on its path.
func (w *walk) credit(outputs []float64) {
	for q, t := range w.points {
		w.products[q] = w.weights[q]
		for _, p := range w.path {
			w.products[q] *= p.at(t)
		}
	}
	for feature, p := range w.path {
		if p.x == p.examples {
			continue
		}
		var integral float64
		for q, t := range w.points {
			integral += w.products[q] / p.at(t)
		}
		for o, y := range outputs {
			w.values[o][feature] += (p.x - p.examples) * integral * y
		}
	}
}
