package forest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Node is a leaf, or sends x to Below if x[Feature] ≤ Threshold and else to Above.
type Node struct {
	Split
	Below, Above *Node
	// Examples counts those that reach the node, and Mean has their mean outputs.
	Examples int
	Mean     []float64
}

// A Split parts the examples by one feature.
type Split struct {
	Feature   int
	Threshold float64
}

func (s Split) isBelow(x []float64) bool { return x[s.Feature] <= s.Threshold }

// IsLeaf reports whether the node has no children.
func (n *Node) IsLeaf() bool { return n.Below == nil }

// Next returns the child that x goes to.
func (n *Node) Next(x []float64) *Node {
	if n.isBelow(x) {
		return n.Below
	}
	return n.Above
}

// LeafOf returns the leaf that x reaches.
func (n *Node) LeafOf(x []float64) *Node {
	for !n.IsLeaf() {
		n = n.Next(x)
	}
	return n
}

// A grower builds trees that minimize the squared error, summed over the outputs.
type grower struct {
	Method
	random *rand.Rand
	left   []float64 // the sums of the outputs, less the node's mean, below a cut
}

// grow returns the tree of a sample, which it reorders.
func (g *grower) grow(sample []*Example) *Node {
	n := &Node{Examples: len(sample), Mean: make([]float64, len(g.left))}
	for _, e := range sample {
		floats.Add(n.Mean, e.Y)
	}
	floats.Scale(1/float64(len(sample)), n.Mean)
	if !slices.ContainsFunc(sample, func(e *Example) bool { return !slices.Equal(e.Y, sample[0].Y) }) {
		return n
	}
	best, found := g.bestSplit(sample, n.Mean)
	if found {
		n.Split = best
		below := partition(sample, n.Split)
		n.Below, n.Above = g.grow(sample[:below]), g.grow(sample[below:])
	}
	return n
}

// bestSplit draws features until enough of them have offered a cut.
func (g *grower) bestSplit(sample []*Example, mean []float64) (best Split, found bool) {
	cut := g.bestCut
	if g.RandomCuts {
		cut = g.randomCut
	}
	bestGain, offers := float64(noCut), 0
	for _, feature := range g.random.Perm(len(sample[0].X)) {
		clear(g.left)
		threshold, gain := cut(sample, feature, mean)
		if gain == noCut {
			continue
		}
		if gain > bestGain {
			best, bestGain = Split{feature, threshold}, gain
		}
		offers++
		if offers == g.Features {
			break
		}
	}
	return best, offers > 0
}

// noCut is the gain of a cut that is not allowed.
const noCut = -1

// gain is proportional to the squared error that a cut with so many examples below it removes.
func (g *grower) gain(below, all int) float64 {
	if min(below, all-below) < max(g.MinLeaf, 1) {
		return noCut
	}
	return floats.Dot(g.left, g.left) / float64(below*(all-below))
}

func (g *grower) moveLeft(e *Example, mean []float64) {
	for o, y := range e.Y {
		g.left[o] += y - mean[o]
	}
}

func (g *grower) bestCut(sample []*Example, feature int, mean []float64) (threshold, gain float64) {
	slices.SortFunc(sample, func(a, b *Example) int { return cmp.Compare(a.X[feature], b.X[feature]) })
	gain = noCut
	for i, e := range sample[:len(sample)-1] {
		g.moveLeft(e, mean)
		if low, high := e.X[feature], sample[i+1].X[feature]; low < high {
			if here := g.gain(i+1, len(sample)); here > gain {
				threshold, gain = between(low, high, 0.5), here
			}
		}
	}
	return threshold, gain
}

func (g *grower) randomCut(sample []*Example, feature int, mean []float64) (threshold, gain float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, e := range sample {
		low, high = min(low, e.X[feature]), max(high, e.X[feature])
	}
	threshold = between(low, high, g.random.Float64())
	below := partition(sample, Split{feature, threshold})
	for _, e := range sample[:below] {
		g.moveLeft(e, mean)
	}
	return threshold, g.gain(below, len(sample))
}

// between returns a point at some share of the way from low to high, which rounding never takes to high.
func between(low, high, share float64) float64 {
	if point := float64((1-share)*low) + float64(share*high); low < point && point < high {
		return point
	}
	return low
}

// partition moves the examples below a split to the front, and counts them.
func partition(sample []*Example, s Split) (below int) {
	for i, e := range sample {
		if s.isBelow(e.X) {
			sample[below], sample[i] = e, sample[below]
			below++
		}
	}
	return below
}
