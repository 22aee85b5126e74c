package rewrite

import (
	"maps"
	"math"
	"slices"
)

// A fitting finds the best value of a knob from the costs of a few.
type fitting struct {
	degree  int   // of the polynomial, or 0 for a discrete spline
	sampled []int // or nil for values spread evenly
}

const (
	maxDegree = 16
	// stiffness weighs a discrete spline's second differences against its distance from the samples.
	stiffness = 0.1
	// evenSamples is how many values are measured where the directive lists none.
	evenSamples = 6
)

func (m *Mark) readFitting(r *reader) {
	if m.Kind != Unroll && m.Kind != Varied {
		r.fail("fitting must stand directly in an unroll or variable region")
	}
	f := &fitting{}
	switch {
	case r.take("least", "-", "squares"):
		f.degree = r.number()
		if f.degree < 1 || f.degree > maxDegree {
			r.fail("least-squares takes a degree from 1 to %d", maxDegree)
		}
	case r.take("user", "-", "defined"): // all values are measured
		r.rest()
		return
	case r.take("dspline"), r.take("dynamicdspline"), r.take("auto"):
	default:
		r.want("least-squares, dspline, user-defined or auto")
	}
	if r.take("sampled") && !r.take("auto") && !r.take("(", "auto", ")") {
		f.sampled = slices.Concat(list(r, r.interval)...)
	}
	m.fitting = f
}

// interval reads "8" or "1-5".
func (r *reader) interval() []int {
	first := r.number()
	last := first
	if r.take("-") {
		last = r.number()
	}
	if last < first || last-first >= maxCandidates {
		r.fail("a range must give from 1 to %d values", maxCandidates)
	}
	var values []int
	for v := first; v <= last && r.err == nil; v++ {
		values = append(values, v)
	}
	return values
}

// samples returns those of a knob's values that are measured before the fit.
func (f *fitting) samples(values []int) []int {
	listed := slices.DeleteFunc(slices.Clone(values), func(v int) bool { return !slices.Contains(f.sampled, v) })
	if len(listed) > 0 {
		return listed
	}
	count := max(evenSamples, f.degree+2)
	for k := range count {
		listed = append(listed, values[k*(len(values)-1)/(count-1)])
	}
	return slices.Compact(listed)
}

// Shortlist returns the [Candidates] that are to be measured at a problem size. Of a region with "fitting"
// these are its samples, and of one with "according estimated" the alternative with the least estimate.
func Shortlist(regions []Region, size string) []Candidate {
	return candidatesOf(regions, func(r Region) []Candidate {
		r.Knobs = slices.Clone(r.Knobs)
		if r.fitting != nil {
			for k, knob := range r.Knobs {
				r.Knobs[k].Values = r.fitting.samples(knob.Values)
			}
		}
		if r.estimates != nil {
			if alternative, found := r.cheapest(size); found {
				r.Knobs[0].Values = []int{alternative}
			}
		}
		return r.candidates()
	})
}

// Fitted returns the candidate that a region's "fitting" expects to be the best, from the costs of
// some, by name. Each knob is fitted with the others as in the cheapest sample.
func (r Region) Fitted(costs map[string]float64) (Candidate, bool) {
	if r.fitting == nil {
		return Candidate{}, false
	}
	all := r.candidates()
	measured := slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool { return costs[c.Name] == 0 })
	if len(measured) == 0 {
		return Candidate{}, false
	}
	best := measured[0]
	for _, c := range measured {
		if costs[c.Name] < costs[best.Name] {
			best = c
		}
	}
	fitted := Setting{}
	for _, knob := range r.Knobs {
		along := make([]float64, len(knob.Values))
		for _, c := range measured {
			moved := maps.Clone(c.Setting)
			moved[knob.Name] = best.Setting[knob.Name]
			if maps.Equal(moved, best.Setting) {
				along[slices.Index(knob.Values, c.Setting[knob.Name])] = costs[c.Name]
			}
		}
		curve := r.fitting.curve(along)
		fitted[knob.Name] = knob.Values[slices.Index(curve, slices.Min(curve))]
	}
	c := all[slices.IndexFunc(all, func(c Candidate) bool { return maps.Equal(c.Setting, fitted) })]
	return c, true
}

// curve returns the fit at evenly spaced points, from the costs there that are not 0.
func (f *fitting) curve(costs []float64) []float64 {
	var measured []int
	for k, cost := range costs {
		if cost != 0 {
			measured = append(measured, k)
		}
	}
	switch {
	case len(measured) == 1:
		curve := slices.Repeat([]float64{math.Inf(1)}, len(costs))
		curve[measured[0]] = costs[measured[0]]
		return curve
	case f.degree == 0:
		return discreteSpline(costs, measured)
	}
	return polynomial(costs, measured, min(f.degree, len(measured)-1))
}

// polynomial projects the costs on polynomials that are orthogonal over the measured points.
func polynomial(costs []float64, measured []int, degree int) []float64 {
	dot := func(a, b []float64) (sum float64) {
		for _, k := range measured {
			sum += a[k] * b[k]
		}
		return sum
	}
	addMultiple := func(to []float64, factor float64, of []float64) {
		for k := range to {
			to[k] += factor * of[k]
		}
	}
	curve := make([]float64, len(costs))
	var basis [][]float64
	for next := slices.Repeat([]float64{1}, len(costs)); len(basis) <= degree; {
		for _, lower := range basis {
			addMultiple(next, -dot(next, lower)/dot(lower, lower), lower)
		}
		addMultiple(curve, dot(costs, next)/dot(next, next), next)
		basis, next = append(basis, next), slices.Clone(next)
		for k := range next {
			next[k] *= float64(k) / float64(len(next))
		}
	}
	return curve
}

// discreteSpline minimizes the squared distances from the measured costs plus the weighted squared second
// differences. The normal equations have five diagonals, and are positive definite given two measured points.
func discreteSpline(costs []float64, measured []int) []float64 {
	n := len(costs)
	upper := make([][3]float64, n) // upper[i][d] is entry (i, i+d)
	for _, k := range measured {
		upper[k][0] = 1
	}
	difference := [3]float64{stiffness, -2 * stiffness, stiffness}
	for first := range n - 2 {
		for i := range 3 {
			for j := i; j < 3; j++ {
				upper[first+i][j-i] += difference[i] * difference[j]
			}
		}
	}
	curve := slices.Clone(costs)
	for i := range n {
		for d := 1; d < 3 && i+d < n; d++ {
			factor := upper[i][d] / upper[i][0]
			for e := d; e < 3; e++ {
				upper[i+d][e-d] -= factor * upper[i][e]
			}
			curve[i+d] -= factor * curve[i]
		}
	}
	for i := n - 1; i >= 0; i-- {
		for d := 1; d < 3 && i+d < n; d++ {
			curve[i] -= upper[i][d] * curve[i+d]
		}
		curve[i] /= upper[i][0]
	}
	return curve
}
