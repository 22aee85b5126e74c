package suite

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

func twiceSquared(n float64) float64 { return 2 * n * n }

func gemv[T view.Number](name string, trans byte) operation {
	return renamed(name+"-"+string(trans), routineOf(name, 1, twiceSquared, func(n int) call[T] {
		a, x, y := normals[T](n*n, 1), normals[T](n, 2), normals[T](n, 3)
		size, one := peer.Value(n), peer.Value(1)
		return call[T]{
			result: y,
			idem: func(o *engine.Options) error {
				return typed.For[T]().Gemv(o, cblas.ColMajor, cblas.Transpose(trans), n, n, 0.7, a, n, x, 1, 1.3, y, 1)
			},
			peer: []peer.Argument{
				peer.Flag(trans), size, size, peer.Value(T(0.7)), peer.Array(a), size, peer.Array(x), one, peer.Value(T(1.3)), peer.Array(y), one,
			},
		}
	}))
}

func symv() operation {
	return routineOf("dsymv", 1, twiceSquared, func(n int) call[float64] {
		a, x, y := normals[float64](n*n, 1), normals[float64](n, 2), normals[float64](n, 3)
		size, one := peer.Value(n), peer.Value(1)
		return call[float64]{
			result: y,
			idem: func(o *engine.Options) error {
				return typed.Float64.Hemv(o, cblas.ColMajor, gonum.Lower, n, 0.7, a, n, x, 1, 1.3, y, 1)
			},
			peer: []peer.Argument{peer.Flag('L'), size, peer.Value(0.7), peer.Array(a), size, peer.Array(x), one, peer.Value(1.3), peer.Array(y), one},
		}
	})
}

func ger() operation {
	return routineOf("dger", 1, twiceSquared, func(n int) call[float64] {
		a, x, y := normals[float64](n*n, 1), normals[float64](n, 2), normals[float64](n, 3)
		size, one := peer.Value(n), peer.Value(1)
		return call[float64]{
			result: a,
			idem: func(o *engine.Options) error {
				return typed.Float64.Ger(o, cblas.ColMajor, n, n, 0.7, x, 1, y, 1, a, n)
			},
			peer: []peer.Argument{size, size, peer.Value(0.7), peer.Array(x), one, peer.Array(y), one, peer.Array(a), size},
		}
	})
}

// dtrsv solves with a lower triangle.
func dtrsv(trans byte) operation {
	return renamed("dtrsv-"+string(trans), routineOf("dtrsv", 1, trsv.flops, func(n int) call[float64] {
		a, x, size := normals[float64](n*n, 1), normals[float64](n, 2), peer.Value(n)
		for i := range n {
			a[i*n+i] = heavyDiagonal(n)
		}
		return call[float64]{
			result: x,
			idem: func(o *engine.Options) error {
				return typed.Float64.Trsv(o, cblas.ColMajor, gonum.Lower, cblas.Transpose(trans), gonum.NonUnit, n, a, n, x, 1)
			},
			peer: []peer.Argument{peer.Flag('L'), peer.Flag(trans), peer.Flag('N'), size, peer.Array(a), size, peer.Array(x), peer.Value(1)},
		}
	}))
}
