package dist

import "github.com/idem/idem/internal/collective"

// Add combines for [collective.AllReduce]. Sums of floats must be exact.
func Add[T collective.Scalar](into, other []T) {
	for i, x := range other {
		into[i] += x
	}
}

// Max combines for [collective.AllReduce]. A NaN wins.
func Max[T collective.Scalar](into, other []T) {
	for i, x := range other {
		into[i] = max(into[i], x)
	}
}
