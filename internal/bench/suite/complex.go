package suite

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/solve"
)

// complexSolve is the default solve. The matrix is symmetric, so that each side has it in its own layout.
var complexSolve = renamed("solve-complex", routineOf("zgesv", 1, linearSolve.flops, func(n int) call[complex128] {
	a, b, size := symmetricNormals[complex128](n), normals[complex128](n, 2), peer.Value(n)
	return call[complex128]{
		result: b, overwritten: a,
		idem: func(o *engine.Options) error {
			e := engine.NewFloat64(*o)
			defer e.Close()
			system, err := solve.FactorAlone(e, view.RowMajor(a, n, n, n), 1, false, solve.Defaults())
			if err != nil {
				return err
			}
			defer system.Close()
			x := view.RowMajor(b, n, 1, 1)
			_, err = solve.WithAlone(e, system, x, x, solve.Defaults().Goal)
			return err
		},
		peer: []peer.Argument{size, peer.Value(1), peer.Array(a), size, peer.Array(make([]int32, 2*n)), peer.Array(b), size, peer.Value(0)},
	}
}))

func symmetricNormals[T view.Number](n int) []T {
	a := normals[T](n*n, 1)
	for i := range n {
		for j := range i {
			a[i*n+j] = a[j*n+i]
		}
	}
	return a
}
