package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/idem/idem/internal/setup/forest"
)

// A Surrogate is a linear model of a function near one point.
type Surrogate struct {
	Intercept float64
	Terms     []Term // by feature
	// Fit is the weighted R² on the neighbours: 1 if the surrogate is faithful.
	Fit float64
}

// A Term adds its Weight where Above < feature ≤ AtMost, as holds for the point itself.
// An end is infinite if it is open.
type Term struct{ Above, AtMost, Weight float64 }

// holds counts a NaN as larger than any number, as the trees do.
func (t Term) holds(value float64) bool {
	if math.IsNaN(value) {
		value = math.Inf(1)
	}
	return t.Above < value && value <= t.AtMost
}

// LIME explains predict near x. Each neighbour keeps about half of x's features and draws
// the others from the examples. It is described by which of its features lie in the same
// quartile as x's, and it weighs more in a ridge regression the more of them do.
func LIME(predict func(x []float64) float64, x []float64, examples []forest.Example, seed uint64) Surrogate {
	const neighbours, ridge = 4000, 1.0
	s := Surrogate{Terms: make([]Term, len(x))}
	for f := range x {
		s.Terms[f] = quartileOf(x[f], examples, f)
	}
	random, squaredWidth := forest.Random(seed), 0.75*0.75*float64(len(x))
	design := mat.NewDense(neighbours, 1+len(x), nil)
	outputs, weights, neighbour := make([]float64, neighbours), make([]float64, neighbours), make([]float64, len(x))
	for i := range neighbours {
		row := design.RawRowView(i)
		row[0] = 1
		for f := range x {
			neighbour[f] = x[f]
			if random.IntN(2) == 0 {
				neighbour[f] = examples[random.IntN(len(examples))].X[f]
			}
			if s.Terms[f].holds(neighbour[f]) {
				row[1+f] = 1
			}
		}
		outputs[i], weights[i] = predict(neighbour), math.Exp((floats.Sum(row)-float64(len(row)))/(2*squaredWidth))
	}
	coefficients := ridgeRegression(design, outputs, weights, ridge)
	s.Intercept = coefficients.AtVec(0)
	for f := range x {
		s.Terms[f].Weight = coefficients.AtVec(1 + f)
	}
	var fitted mat.VecDense
	fitted.MulVec(design, coefficients)
	s.Fit = 1
	if floats.Max(outputs) > floats.Min(outputs) {
		s.Fit = stat.RSquaredFrom(fitted.RawVector().Data, outputs, weights)
	}
	return s
}

// quartileOf returns the range between the examples' quartiles of a feature that holds value.
func quartileOf(value float64, examples []forest.Example, feature int) Term {
	sorted := make([]float64, len(examples))
	for i, e := range examples {
		sorted[i] = e.X[feature]
	}
	slices.Sort(sorted)
	t := Term{Above: math.Inf(-1), AtMost: math.Inf(1)}
	for _, share := range []float64{0.25, 0.5, 0.75} {
		if cut := stat.Quantile(share, stat.Empirical, sorted, nil); value <= cut {
			t.AtMost = min(t.AtMost, cut)
		} else {
			t.Above = cut
		}
	}
	return t
}

// ridgeRegression penalizes all coefficients but the first.
func ridgeRegression(design *mat.Dense, outputs, weights []float64, ridge float64) *mat.VecDense {
	_, terms := design.Dims()
	normal, right := mat.NewSymDense(terms, nil), mat.NewVecDense(terms, nil)
	for i, weight := range weights {
		normal.SymRankOne(normal, weight, design.RowView(i))
		right.AddScaledVec(right, weight*outputs[i], design.RowView(i))
	}
	for term := 1; term < terms; term++ {
		normal.SetSym(term, term, normal.At(term, term)+ridge)
	}
	_ = right.SolveVec(normal, right) // The ridge makes the matrix positive definite.
	return right
}
