package suite

import (
	"maps"
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

// vectorCliffs time levels 1 and 2 in the cache, on data that their first sums cannot settle.
func vectorCliffs() (problems []problem) {
	const order = 200
	entry := normal(1)
	kinds := map[string]entries{
		"decaying":  func(i, j int) float64 { return entry(i, j) * math.Exp(-float64((i-j)*(i-j))/40) },
		"subnormal": scaled(1e-312),
		"integers":  func(i, j int) float64 { return math.Round(3 * entry(i, j)) },
		"infinities": func(i, j int) float64 {
			if i > 0 && (31*i+j)%500 == 0 {
				return math.Inf(1)
			}
			return entry(i, j)
		},
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		for _, routine := range []string{"dgemv", "dger", "drot"} {
			op := routineOf(routine, 2, twiceSquared, func(n int) call[float64] { return vectorCall(routine, kinds[kind], n) })
			problems = append(problems, problem{inBursts(renamed(routine+"-"+kind, onFiniteParts(op)), true), order, []variant{exact}})
		}
	}
	return problems
}

// vectorCall applies a routine to an n×n matrix. drot takes its two halves.
func vectorCall(routine string, entry entries, n int) call[float64] {
	a, x, y := normals[float64](n*n, 1), normals[float64](n, 2), normals[float64](n, 3)
	for p := range a {
		a[p] = entry(p%n, p/n)
	}
	size, one := peer.Value(n), peer.Value(1)
	switch routine {
	case "dgemv":
		return call[float64]{
			result: y,
			idem: func(o *engine.Options) error {
				return typed.Float64.Gemv(o, cblas.ColMajor, gonum.NoTrans, n, n, 0.7, a, n, x, 1, 0, y, 1)
			},
			peer: []peer.Argument{peer.Flag('N'), size, size, peer.Value(0.7), peer.Array(a), size, peer.Array(x), one, peer.Value(0.0), peer.Array(y), one},
		}
	case "dger":
		copy(x, a[n/2*n:])
		return call[float64]{
			result: a,
			idem: func(o *engine.Options) error {
				return typed.Float64.Ger(o, cblas.ColMajor, n, n, 0.7, x, 1, y, 1, a, n)
			},
			peer: []peer.Argument{size, size, peer.Value(0.7), peer.Array(x), one, peer.Array(y), one, peer.Array(a), size},
		}
	}
	half := len(a) / 2
	return call[float64]{
		result: a,
		idem:   func(o *engine.Options) error { return typed.Float64.Rot(o, half, a, 1, a[half:], 1, 0.6, 0.8) },
		peer:   []peer.Argument{peer.Value(half), peer.Array(a), one, peer.Array(a[half:]), one, peer.Value(0.6), peer.Value(0.8)},
	}
}

// onFiniteParts has the sides agree on the numbers that are finite.
func onFiniteParts(op operation) operation {
	prepare := op.prepare
	op.prepare = func(s side, l layout, n int) trial {
		t := prepare(s, l, n)
		numbers := t.numbers
		t.numbers = func() []float64 { return slices.DeleteFunc(numbers(), func(x float64) bool { return x-x != 0 }) }
		return t
	}
	return op
}
