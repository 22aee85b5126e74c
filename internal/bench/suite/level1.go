package suite

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

// vectorSuite times levels 1 and 2. Its problems have one variant, since those are exact under both arithmetics.
func vectorSuite() (problems []problem) {
	const order = 2048
	for _, op := range []operation{
		gemv[float64]("dgemv", 'N'), gemv[float64]("dgemv", 'T'), gemv[float32]("sgemv", 'N'), gemv[float32]("sgemv", 'T'),
		gemv[complex128]("zgemv", 'N'), gemv[complex128]("zgemv", 'T'), symv(), dtrsv('N'), dtrsv('T'), ger(),
		axpy[float64]("daxpy", 0.7), axpy[complex128]("zaxpy", 0.6+0.8i), dscal, drot, ddot, dnrm2, dasum, idamax,
	} {
		problems = append(problems, problem{op, op.sizeFor(order), []variant{exact}})
	}
	return problems
}

// onVectors returns the operation of a routine on two vectors, which takes so many flops for each place.
func onVectors[T view.Number](name string, flops float64, setUp func(x, y []T) call[T]) operation {
	op := routineOf(name, 0, func(n float64) float64 { return flops * n }, func(n int) call[T] {
		return setUp(normals[T](n, 1), normals[T](n, 2))
	})
	op.sizeFor, op.words = dot.sizeFor, func(n float64) float64 { return 14 * n * float64(scalar.Width[T]()) }
	return op
}

func axpy[T view.Number](name string, alpha T) operation {
	return onVectors(name, 2, func(x, y []T) call[T] {
		return call[T]{
			result: y,
			idem:   func(o *engine.Options) error { return typed.For[T]().Axpy(o, len(x), alpha, x, 1, y, 1) },
			peer:   []peer.Argument{peer.Value(len(x)), peer.Value(alpha), peer.Array(x), peer.Value(1), peer.Array(y), peer.Value(1)},
		}
	})
}

var dscal = onVectors("dscal", 1, func(x, _ []float64) call[float64] {
	return call[float64]{
		result: x,
		idem:   func(o *engine.Options) error { return typed.Float64.Scal(o, len(x), 0.7, x, 1) },
		peer:   []peer.Argument{peer.Value(len(x)), peer.Value(0.7), peer.Array(x), peer.Value(1)},
	}
})

var drot = onVectors("drot", 6, func(x, y []float64) call[float64] {
	return call[float64]{
		result: x, overwritten: y,
		idem: func(o *engine.Options) error { return typed.Float64.Rot(o, len(x), x, 1, y, 1, 0.6, 0.8) },
		peer: []peer.Argument{peer.Value(len(x)), peer.Array(x), peer.Value(1), peer.Array(y), peer.Value(1), peer.Value(0.6), peer.Value(0.8)},
	}
})

// A reduction is a function of one or two vectors, spelled for idem and for the peer.
type reduction struct {
	idem func(o *engine.Options, x, y []float64) (float64, error)
	peer func(l *peer.BLAS, x, y []float64) float64
}

func (r reduction) operation(name string, flops float64) operation {
	op := dot
	op.name, op.peerRoutine, op.flops = name, name, func(n float64) float64 { return flops * n }
	op.prepare = func(s side, _ layout, n int) trial {
		x, y, result := normals[float64](n, 1), normals[float64](n, 2), []float64{0}
		return trial{reset: func() { clear(result) }, run: func() { result[0] = s.reduce(r, x, y) }, numbers: func() []float64 { return result }}
	}
	return op
}

func (s idemSide) reduce(r reduction, x, y []float64) float64 {
	result, err := r.idem(&s.Options, x, y)
	failOn(err)
	return result
}

func (s blasSide) reduce(r reduction, x, y []float64) float64 { return r.peer(s.library, x, y) }

var (
	ddot = reduction{
		func(o *engine.Options, x, y []float64) (float64, error) {
			return typed.Float64.Dot(o, len(x), x, 1, y, 1)
		},
		(*peer.BLAS).Dot,
	}.operation("ddot", 2)
	dnrm2 = reduction{
		func(o *engine.Options, x, _ []float64) (float64, error) {
			return typed.Float64.Nrm2(o, len(x), x, 1)
		},
		func(l *peer.BLAS, x, _ []float64) float64 { return l.Nrm2(x) },
	}.operation("dnrm2", 2)
	dasum = reduction{
		func(o *engine.Options, x, _ []float64) (float64, error) {
			return typed.Float64.Asum(o, len(x), x, 1)
		},
		func(l *peer.BLAS, x, _ []float64) float64 { return l.Asum(x) },
	}.operation("dasum", 1)
	idamax = reduction{
		func(o *engine.Options, x, _ []float64) (float64, error) {
			index, err := typed.Float64.Iamax(o, len(x), x, 1)
			return float64(index), err
		},
		func(l *peer.BLAS, x, _ []float64) float64 { return float64(l.Iamax(x)) },
	}.operation("idamax", 1)
)
