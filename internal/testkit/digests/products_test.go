package digests

import (
	"fmt"
	"maps"
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
)

// hardKinds turn a normal number x into entry (i, j) of a matrix that the first tier cannot certify. A type's
// exponents reach as far as the given one.
var hardKinds = map[string]func(x float64, i, j, exponents int) float64{
	"normal": func(x float64, _, _, _ int) float64 { return x },
	// Sums of these are often zero, or on a tie, or far below their terms.
	"cancelling": func(x float64, i, j, _ int) float64 {
		return math.Round(x) + math.Ldexp(math.Round(4*x-4*math.Round(x)), -22*(1+(i+2*j)%3))
	},
	"sparse": func(x float64, i, j, _ int) float64 {
		if i != j && math.Abs(x) < 1.8 {
			return 0
		}
		return x
	},
	"decaying":  func(x float64, i, j, exponents int) float64 { return math.Ldexp(x, -(i-j)*(i-j)*exponents/400) },
	"tiny":      func(x float64, _, _, exponents int) float64 { return math.Ldexp(x, -exponents/2-8) },
	"subnormal": func(x float64, _, _, exponents int) float64 { return math.Ldexp(x, -exponents-8) },
	"huge":      func(x float64, _, _, exponents int) float64 { return math.Ldexp(x, exponents/2-2) },
	"special": func(x float64, i, j, _ int) float64 {
		if i == j && i < 4 {
			return []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)}[i]
		}
		return x
	},
}

// operand returns a row-major matrix of one of the hardKinds.
func operand[T view.Number](r results, kind string, rows, cols int, seed uint64) view.View[T] {
	exponents := 1024
	if scalar.IsSingle[T]() {
		exponents = 128
	}
	m, entry := view.Dense(draw[T](r, rows*cols, seed), rows, cols), hardKinds[kind]
	for k, z := range m.Data {
		re, im := scalar.Parts(z)
		m.Data[k] = scalar.From[T](entry(re, k/cols, k%cols, exponents), entry(im, k/cols, k%cols, exponents))
	}
	return m
}

// A shape is that of an m×k matrix times a k×n one.
type shape struct{ m, n, k int }

// shapes has one for each route of a product: small, thin in each way, with few terms, and deeper than a cache block.
var shapes = []shape{{4, 4, 4}, {24, 24, 24}, {1, 70, 70}, {70, 1, 70}, {3, 400, 3}, {400, 3, 5}, {2, 3, 1100}, {90, 75, 8}, {9, 26, 300}}

func (cases table) addProducts() {
	addProducts[float32](cases)
	addProducts[float64](cases)
	addProducts[complex64](cases)
	addProducts[complex128](cases)
	methods := []engine.Method{engine.Auto, engine.Certified, engine.Expansions, engine.Superaccumulator}
	for v := ozaki.Auto; v < ozaki.CPUVariants; v++ {
		methods = append(methods, engine.OzakiMethod(v))
	}
	for kind := range hardKinds {
		cases["methods/"+kind] = alike(methods, func(r results, method engine.Method) {
			o := r.options(arith.Exact)
			o.Method = method
			multiply[float64](r, o, kind, shape{9, 20, 33})
		})
	}
}

func addProducts[T view.Number](cases table) {
	for _, arithmetic := range arithmetics {
		name := fmt.Sprintf("/%v/%v", matfile.TypeOf[T](), arithmetic)
		cases["shapes/gemm"+name] = func(r results) {
			for _, s := range shapes {
				multiply[T](r, r.options(arithmetic), "normal", s)
			}
		}
		cases["hard/gemm"+name] = func(r results) {
			for _, kind := range slices.Sorted(maps.Keys(hardKinds)) {
				multiply[T](r, r.options(arithmetic), kind, shape{6, 5, 7})
				multiply[T](r, r.options(arithmetic), kind, shape{9, 70, 20})
			}
		}
		// One side is past the LU for small matrices, so this is the blocked one at its default block.
		cases["large/getrf"+name] = func(r results) {
			a, pivots := operand[T](r, "normal", 330, 37, 1), make([]int, 37)
			_, err := typed.For[T]().Getrf(new(r.options(arithmetic)), cblas.RowMajor, a.Rows, a.Cols, a.Data, a.Cols, pivots)
			r.must(err)
			note(r, a.Data...)
			r.noteIndices(pivots...)
		}
	}
}

// multiply notes a bare product, and one with alpha, beta and a transposed A.
func multiply[T view.Number](r results, o engine.Options, kind string, s shape) {
	a, b, c := operand[T](r, kind, s.m, s.k, 1).Data, operand[T](r, kind, s.k, s.n, 2).Data, make([]T, s.m*s.n)
	r.must(typed.For[T]().Gemm(&o, cblas.RowMajor, gonum.NoTrans, gonum.NoTrans, s.m, s.n, s.k, 1, a, s.k, b, s.n, 0, c, s.n))
	note(r, c...)
	r.must(typed.For[T]().Gemm(&o, cblas.RowMajor, gonum.ConjTrans, gonum.NoTrans, s.m, s.n, s.k, scalar.From[T](0.3, 0.6), a, s.m, b, s.n, -1.7, c, s.n))
	note(r, c...)
}
