// Package forest grows regression trees and their ensembles. Whatever is random
// follows a seed, so the same data give the same forest.
package forest

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// An Example pairs finite features with the outputs to learn. All the examples of
// one model have equally many of each.
type Example struct{ X, Y []float64 }

// Method says how to grow an ensemble. Its zero value is one plain tree.
type Method struct {
	Trees int
	// Bagging gives each tree a bootstrap sample of the examples.
	Bagging bool
	// Features is how many a split may choose from, drawn at random; 0 means all.
	Features int
	// RandomCuts tries one random threshold on each feature, and not the best.
	RandomCuts bool
	// MinLeaf is the fewest examples in a leaf.
	MinLeaf int
}

// RandomForest is Breiman's method, where each split sees so many features.
func RandomForest(trees, features int) Method {
	return Method{Trees: trees, Bagging: true, Features: features}
}

// ExtraTrees is the extremely randomized trees of Geurts, Ernst and Wehenkel.
func ExtraTrees(trees int) Method { return Method{Trees: trees, RandomCuts: true} }

// A Forest predicts the mean of its trees. It is safe for concurrent use.
type Forest struct {
	Trees             []*Node
	Features, Outputs int
}

// Fit grows a forest on at least one example.
func (m Method) Fit(examples []Example, seed uint64) *Forest {
	f := &Forest{Features: len(examples[0].X), Outputs: len(examples[0].Y)}
	g := grower{Method: m, random: Random(seed), left: make([]float64, f.Outputs)}
	sample := make([]*Example, len(examples))
	for range max(m.Trees, 1) {
		for i := range sample {
			sample[i] = &examples[i]
			if m.Bagging {
				sample[i] = &examples[g.random.IntN(len(examples))]
			}
		}
		f.Trees = append(f.Trees, g.grow(sample))
	}
	return f
}

// Random returns the numbers that a model draws from a seed.
func Random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x6d6f64656c)) }

// Predict returns the outputs for x. A NaN counts as larger than any number.
func (f *Forest) Predict(x []float64) []float64 {
	return f.average(func(root *Node) *Node { return root.LeafOf(x) })
}

// Expected returns the mean outputs over the examples that the trees saw.
func (f *Forest) Expected() []float64 { return f.average(func(root *Node) *Node { return root }) }

func (f *Forest) average(pick func(root *Node) *Node) []float64 {
	sum := make([]float64, f.Outputs)
	for _, root := range f.Trees {
		floats.Add(sum, pick(root).Mean)
	}
	floats.Scale(1/float64(len(f.Trees)), sum)
	return sum
}
