package collective

// Scalar is a number that the ranks can compare and add.
type Scalar interface{ int | int64 | float64 }

// Min returns the least of the ranks' values. A NaN wins.
func Min[T Scalar](g *Group, x T) T { return reduce(g, x, func(a, b T) T { return min(a, b) }) }

// Max returns the greatest of the ranks' values. A NaN wins.
func Max[T Scalar](g *Group, x T) T { return reduce(g, x, func(a, b T) T { return max(a, b) }) }

// Sum returns the total of the ranks' values, which must be exact in any order.
func Sum[T Scalar](g *Group, x T) T { return reduce(g, x, func(a, b T) T { return a + b }) }

func reduce[T Scalar](g *Group, x T, combine func(a, b T) T) T {
	if g.size == 1 {
		return x
	}
	value := []T{x}
	AllReduce(g, value, func(into, other []T) { into[0] = combine(into[0], other[0]) })
	return value[0]
}
