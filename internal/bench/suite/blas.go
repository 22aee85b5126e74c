package suite

import (
	"fmt"
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

// blasSuite times routines of the BLAS by name. Both sides work on column-major arrays, as Fortran does.
func blasSuite() []problem {
	const order = 2048
	dgemm, dgetrf := typedGemm[float64]("dgemm"), getrf[float64]("dgetrf")
	return []problem{
		repeated(dgemm, 64, false), repeated(dgemm, 256, false),
		repeated(dgetrf, 64, true), repeated(dgetrf, 256, true),
		{typedGemm[float32]("sgemm"), order, arithmetics},
		{typedGemm[complex64]("cgemm"), order, arithmetics},
		{typedGemm[complex128]("zgemm"), order, arithmetics},
		{dsyrk, order, arithmetics},
		{dtrsm(gonum.Left), order, arithmetics},
		{renamed("dtrsm-right", dtrsm(gonum.Right)), order, arithmetics},
		{dgesv(cblas.ColMajor), order, arithmetics},
		{getrf[float32]("sgetrf"), 2 * order, arithmetics},
		{renamed("dgesv-rows", dgesv(cblas.RowMajor)), order, arithmetics},
	}
}

// repeated is an operation of a small size, in bursts.
func repeated(op operation, size int, inPlace bool) problem {
	return problem{inBursts(renamed(fmt.Sprintf("%s-%d", op.name, size), op), inPlace), size, arithmetics}
}

// inBursts times many calls in a row, so that they find the caches warm.
// If the operation works in place, both sides' times include a copy of the operand for each call.
func inBursts(op operation, inPlace bool) operation {
	const burstFlops, leastFlops = 1 << 26, 1 << 18
	calls := func(n float64) float64 { return math.Ceil(burstFlops / max(op.flops(n), leastFlops)) }
	many := op
	many.flops = func(n float64) float64 { return calls(n) * op.flops(n) }
	many.prepare = func(s side, l layout, n int) trial {
		t := op.prepare(s, l, n)
		once := t.run
		t.run = func() {
			for range int(calls(float64(n))) {
				if inPlace {
					t.reset()
				}
				once()
			}
		}
		return t
	}
	return many
}

func typedGemm[T view.Number](name string) operation {
	return routineOf(name, 3, func(n float64) float64 { return 2 * n * n * n }, func(n int) call[T] {
		return squareProduct(n, n, 1, normals[T](n*n, 1), normals[T](n*n, 2))
	})
}

// squareProduct is the GEMM alpha·a·b, for an n×terms a and a terms×n b.
func squareProduct[T view.Number](n, terms int, alpha T, a, b []T) call[T] {
	c, size, depth := view.Make[T](n*n), peer.Value(n), peer.Value(terms)
	return call[T]{
		result: c,
		idem: func(o *engine.Options) error {
			return typed.For[T]().Gemm(o, cblas.ColMajor, gonum.NoTrans, gonum.NoTrans, n, n, terms, alpha, a, n, b, terms, 0, c, n)
		},
		peer: []peer.Argument{
			peer.Flag('N'), peer.Flag('N'), size, size, depth,
			peer.Value(alpha), peer.Array(a), size, peer.Array(b), depth, peer.Value(T(0)), peer.Array(c), size,
		},
	}
}

// call is one call of a routine, spelled for idem and for the peer.
type call[T view.Number] struct {
	idem   func(o *engine.Options) error
	peer   []peer.Argument
	result []T // which gets its first contents back before each run
	// overwritten gets them back too, but is not compared.
	overwritten []T
}

// routineOf returns the operation of a routine that takes so many matrices. flops counts as for a real type.
func routineOf[T view.Number](name string, matrices float64, flops func(n float64) float64, setUp func(n int) call[T]) operation {
	width := float64(scalar.Width[T]())
	return operation{
		name: name, peerRoutine: name, sizeFor: sameOrder, single: scalar.IsSingle[T](),
		flops: func(n float64) float64 { return width * width * flops(n) },
		words: squares(width * (2*matrices + 3)),
		prepare: func(s side, _ layout, n int) trial {
			c := setUp(n)
			original, other := slices.Clone(c.result), slices.Clone(c.overwritten)
			return trial{
				reset:   func() { copy(c.result, original); copy(c.overwritten, other) },
				run:     s.routine(name, c.idem, c.peer),
				numbers: func() []float64 { return partsOf(c.result) },
			}
		},
	}
}

// normals returns n numbers with standard normal parts.
func normals[T view.Number](n int, seed uint64) []T {
	x, entry := view.Make[T](n), normal(seed)
	for i := range x {
		var im float64
		if scalar.IsComplex[T]() {
			im = entry(1, i)
		}
		x[i] = scalar.From[T](entry(0, i), im)
	}
	return x
}

func partsOf[T view.Number](x []T) []float64 {
	parts := make([]float64, 2*len(x))
	for i, v := range x {
		parts[2*i], parts[2*i+1] = scalar.Parts(v)
	}
	return parts
}

func (s idemSide) routine(_ string, idem func(*engine.Options) error, _ []peer.Argument) func() {
	return func() { failOn(idem(&s.Options)) }
}

func (s blasSide) routine(name string, _ func(*engine.Options) error, arguments []peer.Argument) func() {
	run, err := s.library.Routine(name, arguments...)
	failOn(err)
	return run
}
