package suite

import (
	"math"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

func renamed(name string, o operation) operation {
	o.name = name
	return o
}

func cubed(n float64) float64 { return n * n * n }

var dsyrk = routineOf("dsyrk", 2, cubed, func(n int) call[float64] {
	a, c, size := normals[float64](n*n, 1), view.Make[float64](n*n), peer.Value(n)
	return call[float64]{
		result: c,
		idem: func(o *engine.Options) error {
			return typed.Float64.Syrk(o, cblas.ColMajor, gonum.Lower, gonum.NoTrans, n, n, 1, a, n, 0, c, n)
		},
		peer: []peer.Argument{peer.Flag('L'), peer.Flag('N'), size, size, peer.Value(1.0), peer.Array(a), size, peer.Value(0.0), peer.Array(c), size},
	}
})

// dtrsm on the right side is also the row-major solve on the left.
func dtrsm(s cblas.Side) operation {
	return routineOf("dtrsm", 2, cubed, func(n int) call[float64] {
		a, b, size := normals[float64](n*n, 1), normals[float64](n*n, 2), peer.Value(n)
		for i := range n {
			a[i*n+i] = heavyDiagonal(n)
		}
		return call[float64]{
			result: b,
			idem: func(o *engine.Options) error {
				return typed.Float64.Trsm(o, cblas.ColMajor, s, gonum.Lower, gonum.NoTrans, gonum.NonUnit, n, n, 1, a, n, b, n)
			},
			peer: []peer.Argument{
				peer.Flag(byte(s)), peer.Flag('L'), peer.Flag('N'), peer.Flag('N'), size, size, peer.Value(1.0), peer.Array(a), size, peer.Array(b), size,
			},
		}
	})
}

// heavyDiagonal keeps a triangle of normal entries well conditioned. Without it, κ would grow like 2^n.
func heavyDiagonal(n int) float64 { return 2 * math.Sqrt(float64(n)) }

// dgesv solves for one right-hand side. The matrix is symmetric, and so the same in either layout.
func dgesv(l cblas.Layout) operation {
	return routineOf("dgesv", 1, linearSolve.flops, func(n int) call[float64] {
		a, b, size, ldb := symmetricNormals[float64](n), normals[float64](n, 2), peer.Value(n), n
		if l == cblas.RowMajor {
			ldb = 1
		}
		pivots := make([]int, n)
		return call[float64]{
			result: b, overwritten: a,
			idem: func(o *engine.Options) error {
				_, err := typed.Float64.Gesv(o, l, n, 1, a, n, pivots, b, ldb)
				return err
			},
			peer: []peer.Argument{size, peer.Value(1), peer.Array(a), size, peer.Array(make([]int32, 2*n)), peer.Array(b), size, peer.Value(0)},
		}
	})
}

func getrf[T view.Number](name string) operation {
	return routineOf(name, 1, unblockedLU.flops, func(n int) call[T] { return spell[T](shape{"getrf", "", n, n, n}) })
}
