package cblas_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// vectorTrial draws the operands of one seeded call, and runs it with every kernel set.
type vectorTrial[T view.Number] struct {
	*testing.T
	*rand.Rand
	family oracle.Family
	name   string
	tuning kernel.Tuning
}

func eachVectorTrial[T view.Number](t *testing.T, rounds int, test func(v *vectorTrial[T])) {
	for _, family := range oracle.FamiliesOf[T]() {
		for seed := range rounds {
			r := rand.New(rand.NewPCG(uint64(seed), uint64(len(family.Name))<<8|uint64(family.Name[1])))
			test(&vectorTrial[T]{T: t, Rand: r, family: family, name: fmt.Sprintf("%T, %s, seed %d", T(0), family.Name, seed)})
		}
	}
}

func oneOf[E any](r *rand.Rand, choices ...E) E { return choices[r.IntN(len(choices))] }

func (v *vectorTrial[T]) draw(n int) []T { return oracle.Draw[T](v.family, v.Uint64(), 1, n).Data }

func (v *vectorTrial[T]) scalar() T {
	if v.IntN(3) == 0 {
		return v.draw(4)[3]
	}
	return oneOf(v.Rand, oracle.Scalars[T]()...)
}

func (v *vectorTrial[T]) increment() int { return oneOf(v.Rand, 1, 1, 1, 1, -1, 2, -3) }

// spread stores entries as the BLAS does, with NaNs between and after them.
func spread[T view.Number](entries []T, inc int) []T {
	data := slices.Repeat([]T{oracle.Padding[T]()}, len(entries)*max(inc, -inc)+9)
	for i, x := range entries {
		data[i*inc+(len(entries)-1)*max(-inc, 0)] = x
	}
	return data
}

// expect checks what call leaves in a copy of before.
func (v *vectorTrial[T]) expect(what string, before, want []T, call func(o *engine.Options, data []T) error) {
	v.Helper()
	for _, set := range oracle.Sets(v) {
		set, err := set.Tuned(v.tuning)
		if err != nil {
			v.Fatal(err)
		}
		got := slices.Clone(before)
		err = call(&engine.Options{Kernels: set, Threads: 3, Arithmetic: oneOf(v.Rand, arith.Exact, arith.Ordered)}, got)
		if err == nil {
			err = oracle.Diff(view.Dense(got, 1, len(got)), view.Dense(want, 1, len(want)))
		}
		if err != nil {
			v.Fatalf("%s (%s, %s): %v", what, v.name, set.Name, err)
		}
	}
}

func expectValue[V, T view.Number](v *vectorTrial[T], what string, want V, call func(o *engine.Options) (V, error)) {
	v.Helper()
	for _, set := range oracle.Sets(v) {
		if got, err := call(&engine.Options{Kernels: set}); err != nil || !oracle.Same(got, want) {
			v.Fatalf("%s (%s, %s): got %x, %v; want %x", what, v.name, set.Name, got, err, want)
		}
	}
}

func mapped[A, B any](x []A, f func(i int, x A) B) (y []B) {
	for i, entry := range x {
		y = append(y, f(i, entry))
	}
	return y
}

func roundedPair[T view.Number](a, x, b, y T) T {
	var sum oracle.Total[T]
	sum.AddScaled(a, x)
	sum.AddScaled(b, y)
	return sum.Round()
}

func roundedNorm[R kernel.Real, T view.Number](x ...T) R {
	var sum oracle.Sum
	for _, entry := range x {
		re, im := oracle.Parts(entry)
		sum.AddDot([]float64{re, im}, []float64{re, im})
	}
	if !sum.Finite() || sum.Value().Sign() == 0 {
		return R(sum.Round())
	}
	sum.Value().Set(new(big.Float).SetPrec(4400).Sqrt(sum.Value()))
	return R(oracle.RoundTo[R](&sum))
}

func TestLevel1(t *testing.T) {
	testLevel1[float32, float32](t)
	testLevel1[float64, float64](t)
	testLevel1[complex64, float32](t)
	testLevel1[complex128, float64](t)
}

func testLevel1[T view.Number, R kernel.Real](t *testing.T) {
	eachVectorTrial(t, 8, func(v *vectorTrial[T]) {
		n := oneOf(v.Rand, v.IntN(4), v.IntN(12), v.IntN(12), v.IntN(40), v.IntN(40), 64+v.IntN(90), 257+v.IntN(9))
		checkReductions[T, R](v, v.draw(n), v.draw(n))
		checkElementwise[T, R](v, v.draw(n), v.draw(n))
	})
}

func checkReductions[T view.Number, R kernel.Real](v *vectorTrial[T], x, y []T) {
	n, incX, incY := len(x), v.increment(), v.increment()
	xs, ys := spread(x, incX), spread(y, incY)
	var dot, dotc oracle.Total[T]
	var asum oracle.Sum
	largest := -1
	for i := range x {
		dot.AddProduct(x[i], y[i])
		dotc.AddProduct(oracle.Conj(x[i]), y[i])
		re, im := oracle.Parts(x[i])
		asum.AddDot([]float64{math.Abs(re), math.Abs(im)}, []float64{1, 1})
		if largest < 0 || math.Float64bits(oracle.Magnitude(x[i])) > math.Float64bits(oracle.Magnitude(x[largest])) {
			largest = i
		}
	}
	if incX < 0 {
		asum.Reset()
		largest = -1
	}
	expectValue(v, "dot", dot.Round(), func(o *engine.Options) (T, error) { return cblas.Dot(o, n, xs, incX, ys, incY) })
	expectValue(v, "dotc", dotc.Round(), func(o *engine.Options) (T, error) { return cblas.Dotc(o, n, xs, incX, ys, incY) })
	expectValue(v, "nrm2", roundedNorm[R](x...), func(o *engine.Options) (R, error) { return cblas.Nrm2[T, R](o, n, xs, incX) })
	expectValue(v, "asum", R(oracle.RoundTo[R](&asum)), func(o *engine.Options) (R, error) { return cblas.Asum[T, R](o, n, xs, incX) })
	expectValue(v, "iamax", float64(largest), func(o *engine.Options) (float64, error) {
		index, err := cblas.Iamax(o, n, xs, incX)
		return float64(index), err
	})
}

func checkElementwise[T view.Number, R kernel.Real](v *vectorTrial[T], x, y []T) {
	n, incX, incY, alpha := len(x), v.increment(), v.increment(), v.scalar()
	xs, ys := spread(x, incX), spread(y, incY)
	// both checks a routine on its two vectors, laid end to end.
	both := func(what string, newX, newY []T, call func(o *engine.Options, x, y []T) error) {
		v.Helper()
		v.expect(fmt.Sprint(what, " with ", alpha), slices.Concat(xs, ys), slices.Concat(spread(newX, incX), spread(newY, incY)),
			func(o *engine.Options, data []T) error { return call(o, data[:len(xs)], data[len(xs):]) })
	}
	both("swap", y, x, func(o *engine.Options, x, y []T) error { return cblas.Swap(o, n, x, incX, y, incY) })
	both("copy", x, x, func(o *engine.Options, x, y []T) error { return cblas.Copy(o, n, x, incX, y, incY) })
	both("axpy", x, mapped(y, func(i int, y T) T {
		if alpha == 0 {
			return y
		}
		return roundedPair(alpha, x[i], 1, y)
	}), func(o *engine.Options, x, y []T) error { return cblas.Axpy(o, n, alpha, x, incX, y, incY) })

	beta := v.scalar()
	both(fmt.Sprint("axpby, beta ", beta), x, mapped(y, func(i int, y T) T {
		switch {
		case alpha == 0 && beta == 1:
			return y
		case alpha == 0 && beta == 0:
			return 0
		case alpha == 0:
			return roundedPair(0, 0, beta, y)
		case beta == 0:
			return roundedPair(alpha, x[i], 0, 0)
		}
		return roundedPair(alpha, x[i], beta, y)
	}), func(o *engine.Options, x, y []T) error { return cblas.Axpby(o, n, alpha, x, incX, beta, y, incY) })

	scaled := func(alpha T) []T {
		return mapped(x, func(_ int, x T) T {
			switch _, im := oracle.Parts(alpha); {
			case incX < 0:
				return x
			case im == 0:
				return oracle.Scale(alpha, x)
			}
			return roundedPair(alpha, x, 0, 0)
		})
	}
	c, _ := oracle.Parts(alpha)
	s, _ := oracle.Parts(v.scalar())
	cosine, sine := oracle.From[T](c, 0), oracle.From[T](s, 0)
	both("scal", scaled(alpha), y, func(o *engine.Options, x, _ []T) error { return cblas.Scal(o, n, alpha, x, incX) })
	both("real scal", scaled(cosine), y, func(o *engine.Options, x, _ []T) error { return cblas.RealScal(o, n, R(c), x, incX) })
	both("rot", mapped(x, func(i int, x T) T { return roundedPair(cosine, x, sine, y[i]) }),
		mapped(y, func(i int, y T) T { return roundedPair(cosine, y, -sine, x[i]) }),
		func(o *engine.Options, x, y []T) error { return cblas.Rot(o, n, x, incX, y, incY, R(c), R(s)) })
}

func TestMixedDots(t *testing.T) {
	eachVectorTrial(t, 6, func(v *vectorTrial[float32]) {
		n, incX, incY, alpha := v.IntN(100), v.increment(), v.increment(), v.scalar()
		x, y := v.draw(n), v.draw(n)
		xs, ys := spread(x, incX), spread(y, incY)
		var sum oracle.Total[float32]
		for i := range x {
			sum.AddProduct(x[i], y[i])
		}
		expectValue(v, "dsdot", sum.Re.Round(), func(o *engine.Options) (float64, error) { return cblas.Dsdot(o, n, xs, incX, ys, incY) })
		sum.AddScaled(1, alpha)
		expectValue(v, "sdsdot", sum.Round(), func(o *engine.Options) (float32, error) { return cblas.Sdsdot(o, n, alpha, xs, incX, ys, incY) })
	})
}

func TestRotm(t *testing.T) {
	testRotm[float32](t)
	testRotm[float64](t)
}

func testRotm[R kernel.Real](t *testing.T) {
	eachVectorTrial(t, 6, func(v *vectorTrial[R]) {
		n, inc, flag, h := v.IntN(20), v.increment(), gonum.Flag(v.IntN(4)-2), [4]R(v.draw(4))
		x, y := v.draw(n), v.draw(n)
		before, want := slices.Concat(spread(x, inc), y), slices.Concat(spread(x, inc), y)
		if m, ok := map[gonum.Flag][4]R{-1: h, 0: {1, h[1], h[2], 1}, 1: {h[0], -1, 1, h[3]}}[flag]; ok {
			want = slices.Concat(spread(mapped(x, func(i int, x R) R { return roundedPair(m[0], x, m[2], y[i]) }), inc),
				mapped(y, func(i int, y R) R { return roundedPair(m[1], x[i], m[3], y) }))
		}
		v.expect("rotm", before, want, func(o *engine.Options, data []R) error {
			return cblas.Rotm(o, n, data, inc, data[len(data)-n:], 1, flag, h)
		})
	})
}

func fastestOptions() *engine.Options {
	set, _ := kernel.Default()
	return &engine.Options{Kernels: set, Threads: 1}
}

func TestScalByZeroMultiplies(t *testing.T) {
	x := []float64{math.NaN(), math.Inf(1), -3, 3}
	want := []float64{kernel.NaN(), kernel.NaN(), math.Copysign(0, -1), 0}
	if err := cblas.Scal(fastestOptions(), len(x), 0, x, 1); err != nil || !slices.EqualFunc(x, want, oracle.Same) {
		t.Errorf("got %v, %v", x, err)
	}
}

func TestZeroIncrementsActInTurn(t *testing.T) {
	o := fastestOptions()
	x, y := []float64{1, 0x1p-53, 0x1p-53}, []float64{0}
	if err := cblas.Axpy(o, 3, 1, x, 1, y, 0); err != nil || y[0] != 1 {
		t.Errorf("axpy into one entry gave %x, %v", y, err)
	}
	if dot, err := cblas.Dot(o, 3, x, 1, y, 0); err != nil || dot != 1+0x1p-52 {
		t.Errorf("dot with one entry gave %x, %v", dot, err)
	}
	if norm, err := cblas.Nrm2[float64, float64](o, 9, y, 0); err != nil || norm != 3 {
		t.Errorf("nrm2 of one entry gave %v, %v", norm, err)
	}
	x, y = []float64{1, 2, 3}, []float64{4}
	if err := cblas.Swap(o, 3, x, 1, y, 0); err != nil || !slices.Equal(append(x, y...), []float64{4, 1, 2, 3}) {
		t.Errorf("swap gave %v and %v, %v", x, y, err)
	}
}

func TestIamaxFindsTheFirstAcrossBlocks(t *testing.T) {
	for _, places := range [][2]int{{0, 4999}, {63, 64}, {2047, 2048}, {2100, 4200}, {4998, 4999}} {
		for _, values := range [][2]float64{{-7, 7}, {math.NaN(), math.NaN()}, {math.NaN(), math.Inf(1)}, {math.Inf(1), math.NaN()}} {
			x, want := slices.Repeat([]float64{1}, 5000), places[0]
			x[places[0]], x[places[1]] = values[0], values[1]
			if math.IsInf(values[0], 0) {
				want = places[1]
			}
			double, _ := cblas.Iamax(fastestOptions(), len(x), x, 1)
			single, _ := cblas.Iamax(fastestOptions(), len(x), mapped(x, func(_ int, x float64) float32 { return float32(x) }), 1)
			wide, _ := cblas.Iamax(fastestOptions(), len(x), mapped(x, func(_ int, x float64) complex128 { return complex(-2, x) }), 1)
			narrow, _ := cblas.Iamax(fastestOptions(), len(x), mapped(x, func(_ int, x float64) complex64 { return complex(float32(x), -2) }), 1)
			if double != want || single != want || wide != want || narrow != want {
				t.Errorf("%v at %v: got %d, %d, %d and %d", values, places, double, single, wide, narrow)
			}
		}
	}
}

func TestSingleNormIsRoundedOnce(t *testing.T) {
	// The first two have a norm of 2^24 + 1, a tie, and the third adds less than a float64 can show.
	x := []float32{1<<24 - 1, 1 << 13, 0x1p-40}
	for n, want := range map[int]float32{2: 1 << 24, 3: 1<<24 + 2} {
		if got, _ := cblas.Nrm2[float32, float32](fastestOptions(), n, x, 1); got != want {
			t.Errorf("%d entries: got %x, want %x", n, got, want)
		}
	}
}

// TestReportedDotFaults takes each sum as a dot product, and as GEMV along and across the storage.
func TestReportedDotFaults(t *testing.T) {
	v, ones := []float64{0x1p53, 1, -0x1p53, 1}, slices.Repeat([]float64{1}, 1<<14+8)
	check := func(x, y []float64, want float64) {
		for _, set := range oracle.Sets(t) {
			o, n, got := &engine.Options{Kernels: set, Threads: 2}, len(x), make([]float64, 3)
			got[0], _ = cblas.Dot(o, n, x, 1, y, 1)
			_ = cblas.Gemv(o, cblas.RowMajor, gonum.NoTrans, 1, n, 1, x, n, y, 1, 0, got[1:], 1)
			_ = cblas.Gemv(o, cblas.RowMajor, gonum.Trans, n, 1, 1, x, 1, y, 1, 0, got[2:], 1)
			if slices.Max(got) != want || slices.Min(got) != want {
				t.Errorf("%s, %d terms: got %x, want %x", set.Name, n, got, want)
			}
		}
	}
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() { check(slices.Repeat(v, 4096), ones, 8192) })
	}
	callers.Wait()
	for offset := range 8 {
		check(append(make([]float64, offset), v...)[offset:], ones[offset:], 2)
	}
	check([]float64{1 + 0x1p-27, -1}, []float64{1 - 0x1p-27, 1}, -0x1p-54)
	check([]float64{1, 0x1p-53}, ones, 1)
	for i := range 3 {
		check([]float64{1, 0x1p-53, 0x1p-200, 1, 0x1p-53}[i:i+3], ones, 1+0x1p-52)
	}
}
