package direct

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

var effort = flag.Int("effort", 1, "multiplies the number of random trials")

func inEachType(t *testing.T, tests ...func(*testing.T)) {
	for i, name := range []string{"float32", "float64", "complex64", "complex128"} {
		t.Run(name, tests[i])
	}
}

func pick[E any](r *rand.Rand, choices ...E) E { return choices[r.IntN(len(choices))] }

// trial is the random choices of one call.
type trial[T view.Number] struct {
	*rand.Rand
	arithmetic oracle.Arithmetic
	family     oracle.Family
}

func eachTrial[T view.Number](trials int, test func(r trial[T])) {
	r := rand.New(rand.NewPCG(1, uint64(*effort)))
	for range trials * *effort {
		test(trial[T]{r, pick(r, oracle.Exact, oracle.Exact, oracle.Ordered), pick(r, oracle.Normal, pick(r, oracle.FamiliesOf[T]()...), pick(r, oracle.FamiliesOf[T]()...))})
	}
}

func (r trial[T]) options(set *kernel.Set) Options { return Options{r.arithmetic == oracle.Exact, set} }

func (r trial[T]) matrix(rows, cols int) view.View[T] {
	return oracle.Draw[T](pick(r.Rand, r.family, r.family, r.family, oracle.Normal), r.Uint64(), rows, cols)
}

// scalar favours the values that have code of their own.
func (r trial[T]) scalar(mayBeZero bool) T {
	for {
		if x := pick(r.Rand, pick[T](r.Rand, 0, 1, -1), pick(r.Rand, oracle.Scalars[T]()...)); mayBeZero || x != 0 {
			return x
		}
	}
}

func (r trial[T]) place(m view.View[T]) view.View[T] {
	return oracle.Place(pick(r.Rand, oracle.Layouts[0], oracle.Layouts[1], pick(r.Rand, oracle.Layouts...)), m)
}

func conjugatedIf[T view.Number](yes bool, m view.View[T]) view.View[T] {
	return oracle.Build(m.Rows, m.Cols, func(i, j int) T { return conjugateIf(yes, m.At(i, j)) })
}

func (r trial[T]) product(m, n, k int) Product[T] {
	return Product[T]{
		A: r.matrix(m, k), B: r.matrix(n, k).T(), C: r.matrix(m, n), Alpha: r.scalar(false), Beta: r.scalar(true),
		ConjugateA: r.IntN(2) == 0, ConjugateB: r.IntN(2) == 0, Half: pick(r.Rand, Whole, Whole, Whole, Lower, Upper), Diagonal: r.IntN(5) - 2,
	}
}

// run returns the result of p in some layouts.
func (r trial[T]) run(set *kernel.Set, p Product[T]) view.View[T] {
	c := r.place(p.C)
	if p.Half != Whole {
		c = oracle.Place(oracle.Layouts[r.IntN(2)], p.C)
	}
	p.A, p.B, p.C = r.place(p.A), r.place(p.B), c
	Multiply(r.options(set), &p)
	return c
}

func (r trial[T]) check(t *testing.T, set *kernel.Set, p Product[T], want view.View[T]) {
	t.Helper()
	if err := oracle.DiffPlaced(r.run(set, p), want); err != nil {
		t.Fatalf("%s, %v, %s: %s: %v", set.Name, r.arithmetic, r.family.Name, fmt.Sprint(p.C.Rows, p.C.Cols, p.A.Cols, p.Alpha, p.Beta, p.Half), err)
	}
}

func TestProductsFollowTheFormula(t *testing.T) {
	inEachType(t, testProducts[float32], testProducts[float64], testProducts[complex64], testProducts[complex128])
}

func testProducts[T view.Number](t *testing.T) {
	eachTrial(200/partsOf[T](1), func(r trial[T]) {
		p := r.product(1+r.IntN(10), 1+r.IntN(pick(r.Rand, 4, 9, 19, 70/partsOf[T](1))), 1+r.IntN(6))
		whole := oracle.Gemm(r.arithmetic, p.Alpha, conjugatedIf(p.ConjugateA, p.A), conjugatedIf(p.ConjugateB, p.B), p.Beta, p.C)
		want := oracle.Build(p.C.Rows, p.C.Cols, func(i, j int) T {
			if int(p.Half)*(j-i-p.Diagonal) < 0 {
				return p.C.At(i, j)
			}
			return whole.At(i, j)
		})
		for _, set := range oracle.Sets(t) {
			r.check(t, set, p, want)
		}
	})
}

// These sizes reach each copy, cut and norm of the loops. The plain Go kernels stand in for the oracle, row by row.
func TestLoopsChangeNoBit(t *testing.T) {
	inEachType(t, testLoops[float32], testLoops[float64], testLoops[complex64], testLoops[complex128])
}

func testLoops[T view.Number](t *testing.T) {
	sets, shapes := oracle.Sets(t), [][3]int{{50, 45, 7}, {41, 38, 27}, {39, 43, 26}, {50, 200, 18}, {3, 2100, 35}, {2100, 3, 35}, {3, 5, 1100}, {13, 140, 260}}
	next := 0
	eachTrial(len(shapes), func(r trial[T]) {
		shape := shapes[next%len(shapes)]
		next++
		p := r.product(shape[0], shape[1], shape[2])
		want := oracle.Clone(p.C)
		for i := range want.Rows {
			from, to := 0, want.Cols
			if diagonal := i + p.Diagonal; p.Half == Upper {
				from = max(from, diagonal)
			} else if p.Half == Lower {
				to = min(to, diagonal+1)
			}
			if from < to {
				row := p.Block(i, from, 1, to-from)
				row.C, row.Half = want.Sub(i, from, 1, to-from), Whole
				Multiply(r.options(sets[0]), &row)
			}
		}
		for _, set := range sets[1:] {
			r.check(t, set, p, want)
		}
	})
}

func TestTrianglesFollowTheFormula(t *testing.T) {
	inEachType(t, testTriangles[float32], testTriangles[float64], testTriangles[complex64], testTriangles[complex128])
}

func testTriangles[T view.Number](t *testing.T) {
	eachTrial(40/partsOf[T](1), func(r trial[T]) {
		m, n := 1+r.IntN(6), 1+r.IntN(70)
		if r.IntN(3) == 0 {
			m, n = 15+r.IntN(22), 1+r.IntN(5)
		}
		triangle := Triangle[T]{View: r.matrix(m, m), Upper: r.IntN(2) == 0, Conjugate: r.IntN(2) == 0, Unit: r.IntN(2) == 0, Inverse: r.IntN(2) == 0}
		alpha, b := r.scalar(false), r.matrix(m, n)
		want := applied(r.arithmetic, triangle, alpha, b)
		for _, set := range oracle.Sets(t) {
			placed, got := triangle, r.place(b)
			placed.View = r.place(triangle.View)
			Apply(r.options(set), &placed, alpha, got)
			if err := oracle.DiffPlaced(got, want); err != nil {
				placed.View.Data = nil
				t.Fatalf("%s, %v, %s, %+v, %d columns, alpha %v: %v", set.Name, r.arithmetic, r.family.Name, placed, n, alpha, err)
			}
		}
	})
}

func TestTinySolvesFollowTheFormula(t *testing.T) {
	eachTrial(200, func(r trial[float64]) {
		order := 1 + r.IntN(tinyOrder+1)
		triangle := Triangle[float64]{View: r.matrix(order, order), Upper: r.IntN(2) == 0, Unit: r.IntN(2) == 0, Inverse: true}
		b := r.matrix(order, 1)
		want, got := applied(r.arithmetic, triangle, 1, b), r.place(b)
		triangle.View = r.place(triangle.View)
		Apply(r.options(pick(r.Rand, oracle.Sets(t)...)), &triangle, 1, got)
		if err := oracle.DiffPlaced(got, want); err != nil {
			t.Fatalf("%v, %s, order %d: %v", r.arithmetic, r.family.Name, order, err)
		}
	})
}

func applied[T view.Number](arithmetic oracle.Arithmetic, t Triangle[T], alpha T, b view.View[T]) view.View[T] {
	a := conjugatedIf(t.Conjugate, t.View)
	switch {
	case t.Inverse && t.Upper:
		return oracle.Trsm(arithmetic, a.ReverseRows().ReverseCols(), t.Unit, alpha, b.ReverseRows()).ReverseRows()
	case t.Inverse:
		return oracle.Trsm(arithmetic, a, t.Unit, alpha, b)
	}
	return oracle.Build(b.Rows, b.Cols, func(i, j int) T {
		from, to := 0, i+1
		if t.Upper {
			from, to = i, b.Rows
		}
		if t.Unit {
			a.Set(i, i, 1)
		}
		return oracle.Entry(arithmetic, alpha, a.Row(i)[from:to], oracle.Clone(b.Sub(from, j, to-from, 1)).Data, 0, 0)
	})
}

func TestSumsBesideARoundingBoundary(t *testing.T) {
	inEachType(t, testBoundaries[float32], testBoundaries[float64], testBoundaries[complex64], testBoundaries[complex128])
}

func testBoundaries[T view.Number](t *testing.T) {
	const rows = 44
	eachTrial(4, func(r trial[T]) {
		r.arithmetic = oracle.Exact
		scale := 1.0
		if !oracle.IsSingle[T]() {
			scale = pick(r.Rand, 1, 1, 0x1p-445, 0x1p-525)
		}
		cols, terms := pick(r.Rand, 3, rows), oracle.Steering+pick(r.Rand, 1, 8, 60)
		s := oracle.Steer[T](r.Rand, rows, cols, terms, pick(r.Rand, 1, -1, 0.75, 3), pick(r.Rand, 0, 1, 0.625), scale, scale)
		for _, set := range oracle.Sets(t) {
			r.check(t, set, Product[T]{A: s.A, B: s.B, C: s.C, Alpha: s.Alpha, Beta: s.Beta}, s.Want)
		}
	})
}

func TestFewTermsBesideARoundingBoundary(t *testing.T) {
	r := rand.New(rand.NewPCG(2, uint64(*effort)))
	for _, scale := range []float64{1, 0x1p-490} {
		s := oracle.Steer[float64](r, 200, 1, oracle.Steering+4, -1, 1, scale, scale)
		for _, set := range oracle.Sets(t) {
			var m Multiplier[float64]
			m.Start(Options{true, set}, kernel.Form{}, -1, 1)
			got := oracle.Clone(s.C)
			for i := range got.Rows {
				m.Row(got.Row(i), s.A.Row(i), 1, s.B.Data, 1, s.A.Cols)
			}
			if err := oracle.Diff(got, s.Want); err != nil {
				t.Errorf("%s, scale %x: %v", set.Name, scale, err)
			}
		}
	}
}

func TestASampleShowsCancellation(t *testing.T) {
	const n = 70
	a, b, c := oracle.Normal.Matrix(1, n, n), oracle.Normal.Matrix(2, n, n), view.New[float64](n, n)
	for _, set := range oracle.Sets(t) {
		o := Options{true, set}
		Multiply(o, &Product[float64]{A: a, B: b, C: c, Alpha: 1})
		for _, half := range []Half{Lower, Whole, Upper} {
			residual, sum := Product[float64]{A: a, B: b, C: c, Alpha: -1, Beta: 1, Half: half}, Product[float64]{A: a, B: b, C: c, Alpha: 1, Beta: 1, Half: half}
			if IsHard(o, &residual) != set.HasStrips() || IsHard(o, &sum) {
				t.Errorf("%s, half %d: residual %v, sum %v", set.Name, half, IsHard(o, &residual), IsHard(o, &sum))
			}
		}
	}
}

func TestANaNHidesNoUnderflowBesideIt(t *testing.T) {
	for _, set := range oracle.Sets(t) {
		for row := range 4 {
			a, b, c := oracle.Filled(4, 1, math.NaN()), oracle.Filled(1, 1, 0.75), view.New[float64](4, 1)
			a.Set(row, 0, 0x1p-1074)
			Multiply(Options{true, set}, &Product[float64]{A: a, B: b, C: c, Alpha: 0x1p1000})
			if got := c.At(row, 0); got != 0.75*0x1p-74 {
				t.Errorf("%s, row %d: got %x", set.Name, row, got)
			}
		}
	}
}

// Zeros, ties, NaNs, cancellation and underflow each defeat the first bound, and must not reach the last tier all the same.
func TestCommonDataStayOffTheLastTier(t *testing.T) {
	const n = 60
	r := rand.New(rand.NewPCG(3, 4))
	for name, entry := range map[string]func(i, j int) float64{
		"triangular":    func(i, j int) float64 { return r.NormFloat64() * float64(max(0, j-i)) },
		"signs":         func(int, int) float64 { return pick(r, -1.0, 1) },
		"ties":          func(int, int) float64 { return pick(r, 0, 0, 1, 1+0x1p-26) },
		"NaNs":          func(int, int) float64 { return pick(r, 1, 2, 3, pick(r, 4, 5, 6, math.NaN())) },
		"decaying":      func(i, j int) float64 { return math.Exp(-float64((i-j)*(i-j)) / 1.7) },
		"huge and tiny": func(i, j int) float64 { return math.Ldexp(r.NormFloat64(), 660*(i%2-j%2)) },
	} {
		for _, set := range oracle.Sets(t) {
			a := oracle.Build(n, n, entry)
			later := Multiply(Options{true, set}, &Product[float64]{A: a, B: a, C: view.New[float64](n, n), Alpha: 1})
			if set.HasStrips() && later.Superaccumulator > n*n/50 {
				t.Errorf("%s, %s: %+v", name, set.Name, later)
			}
		}
	}
}

// These have enough rows for detours, and tiny results or numbers that are not finite in a few places or in many.
func TestDetours(t *testing.T) {
	inEachType(t, testDetours[float32], testDetours[float64], testDetours[complex64], testDetours[complex128])
}

func testDetours[T view.Number](t *testing.T) {
	eachTrial(60/partsOf[T](1), func(r trial[T]) {
		r.arithmetic, r.family = oracle.Exact, oracle.Normal
		p := r.product(pick(r.Rand, 3, 9, 70), 1+r.IntN(pick(r.Rand, 6, 36)), 1+r.IntN(6))
		rarity, decay := pick(r.Rand, 5, 60, 1<<30, 1<<30), pick(r.Rand, 0, 0, 12)
		for _, m := range []view.View[T]{p.A, p.B, p.C} {
			scale := pick(r.Rand, 0, 0, -500, -530, -1030, -1060, 200)
			if oracle.IsSingle[T]() {
				scale /= 8
			}
			part := func(x float64, i int) float64 {
				if r.IntN(rarity) == 0 {
					return pick(r.Rand, 0, math.Inf(1), math.Inf(-1), math.NaN())
				}
				return math.Ldexp(x, scale-decay*i)
			}
			for i := range m.Rows {
				for j := range m.Cols {
					re, im := oracle.Parts(m.At(i, j))
					m.Set(i, j, oracle.From[T](part(re, i), part(im, i)))
				}
			}
		}
		p.Half = Whole
		want := oracle.Gemm(r.arithmetic, p.Alpha, conjugatedIf(p.ConjugateA, p.A), conjugatedIf(p.ConjugateB, p.B), p.Beta, p.C)
		for _, set := range oracle.Sets(t) {
			r.check(t, set, p, want)
		}
	})
}

// c is the first product rounded, so that product's error leads the sum.
func TestFewTermsThatCancel(t *testing.T) {
	eachTrial(600, func(r trial[float64]) {
		terms := 1 + r.IntN(4)
		a, b := r.matrix(1, terms), r.matrix(terms, 1)
		for p := 1; p < terms; p++ {
			a.Set(0, p, a.At(0, p)*0x1p-53)
		}
		c := oracle.Build(1, 1, func(_, _ int) float64 { return a.At(0, 0) * b.At(0, 0) })
		want := oracle.Gemm(oracle.Exact, -1, a, b, 1, c)
		var m Multiplier[float64]
		m.Start(Options{true, pick(r.Rand, oracle.Sets(t)...)}, kernel.Form{}, -1, 1)
		m.Row(c.Row(0), a.Row(0), 1, b.Data, 1, terms)
		if err := oracle.Diff(c, want); err != nil {
			t.Fatalf("%s: %v·%v: %v", r.family.Name, a.Data, b.Data, err)
		}
	})
}
