package cblas_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// nudges returns numbers that bring each part of a total onto a tie of T, or to either side of one by up to 2^-70 of a last place.
func (v *vectorTrial[T]) nudges(total *oracle.Total[T], count int) (nudges []T) {
	re, im := oracle.Parts(total.Round())
	var gap oracle.Total[T]
	gap.Re.Add(&total.Re)
	gap.Im.Add(&total.Im)
	for _, part := range []struct {
		sum     *oracle.Sum
		rounded float64
	}{{&gap.Re, re}, {&gap.Im, im}} {
		place := math.Nextafter(part.rounded, math.Inf(1)) - part.rounded
		if oracle.IsSingle[T]() {
			place = float64(math.Nextafter32(float32(part.rounded), math.MaxFloat32)) - part.rounded
		}
		miss := math.Ldexp(oneOf(v.Rand, -1.0, 1, -1, 1, 0), -v.IntN(70))
		part.sum.AddDot([]float64{part.rounded, place, place}, []float64{-1, -0.5, miss})
	}
	for range count {
		nudges = append(nudges, -gap.Round())
		gap.AddScaled(1, nudges[len(nudges)-1])
	}
	return nudges
}

func TestSumsNextToRoundingBoundaries(t *testing.T) {
	testBoundaries[float32, float32](t)
	testBoundaries[float64, float64](t)
	testBoundaries[complex64, float32](t)
	testBoundaries[complex128, float64](t)
}

func testBoundaries[T view.Number, R kernel.Real](t *testing.T) {
	scales := []float64{1, 1, 1, 0x1p-890, 0x1p-1010, 0x1p-1040, 0x1p900}
	if oracle.IsSingle[T]() {
		scales = []float64{1, 1, 0x1p-30, 0x1p-125}
	}
	for seed := range 2 * len(scales) {
		v := &vectorTrial[T]{T: t, Rand: rand.New(rand.NewPCG(uint64(seed), 7)), family: oracle.Normal, name: fmt.Sprintf("%T, seed %d", T(0), seed)}
		scale := oracle.From[T](scales[seed/2], 0)
		v.checkProductsAtBoundaries(scale)
		v.checkSolveAtBoundaries(scale)
		checkEntriesAtBoundaries[T, R](v, scale)
	}
}

func (v *vectorTrial[T]) scaled(scale T, n int) []T {
	return mapped(v.draw(n), func(_ int, x T) T { return oracle.Scale(scale, x) })
}

func totalOf[T view.Number](x, y []T) *oracle.Total[T] {
	var total oracle.Total[T]
	for i := range x {
		total.AddProduct(x[i], y[i])
	}
	return &total
}

func (v *vectorTrial[T]) checkProductsAtBoundaries(scale T) {
	const rows, nudges = 37, 3
	cols := nudges + oneOf(v.Rand, 2, 9, 40, 150)
	x, want := append(v.draw(cols-nudges), 1, 1, 1), make([]T, rows)
	var byRows []T
	for i := range rows {
		row := v.scaled(scale, cols-nudges)
		row = append(row, v.nudges(totalOf(row, x), nudges)...)
		byRows, want[i] = append(byRows, row...), totalOf(row, x).Round()
		expectValue(v, "dot", want[i], func(o *engine.Options) (T, error) { return cblas.Dot(o, cols, row, 1, x, 1) })
	}
	byColumns := mapped(byRows, func(p int, _ T) T { return byRows[p%rows*cols+p/rows] })
	v.expect("gemv along", make([]T, rows), want, func(o *engine.Options, y []T) error {
		return cblas.Gemv(o, cblas.RowMajor, gonum.NoTrans, rows, cols, 1, byRows, cols, x, 1, 0, y, 1)
	})
	v.expect("gemv across", make([]T, rows), want, func(o *engine.Options, y []T) error {
		return cblas.Gemv(o, cblas.ColMajor, gonum.NoTrans, rows, cols, 1, byColumns, rows, x, 1, 0, y, 1)
	})

	// Here it is y that brings a scaled sum to the boundary.
	alpha, y := v.draw(1)[0], make([]T, rows)
	for i := range rows {
		total := totalOf(byRows[i*cols:][:cols], x)
		total.Scale(alpha)
		y[i] = v.nudges(total, 1)[0]
		total.AddScaled(1, y[i])
		want[i] = total.Round()
	}
	v.expect("scaled gemv", y, want, func(o *engine.Options, y []T) error {
		return cblas.Gemv(o, cblas.RowMajor, gonum.NoTrans, rows, cols, alpha, byRows, cols, x, 1, 1, y, 1)
	})
}

func (v *vectorTrial[T]) checkSolveAtBoundaries(scale T) {
	const n = 30
	a, b, want := v.draw(n*n), v.scaled(scale, n), make([]T, n)
	for i := range n {
		total := totalOf(a[i*n:][:i], want)
		total.Scale(-1)
		if i%3 == 2 {
			b[i] = v.nudges(total, 1)[0]
		}
		total.AddScaled(1, b[i])
		want[i] = total.Round()
	}
	byColumns := mapped(a, func(p int, _ T) T { return a[p%n*n+p/n] })
	for layout, data := range map[cblas.Layout][]T{cblas.RowMajor: a, cblas.ColMajor: byColumns} {
		v.expect("trsv", b, want, func(o *engine.Options, x []T) error {
			return cblas.Trsv(o, layout, gonum.Lower, gonum.NoTrans, gonum.Unit, n, data, n, x, 1)
		})
	}
}

func checkEntriesAtBoundaries[T view.Number, R kernel.Real](v *vectorTrial[T], scale T) {
	const n = 150
	alpha, entry, x := v.draw(1)[0], v.draw(1), v.scaled(scale, n)
	// nudged returns the y that brings each term to a boundary, and the sums.
	nudged := func(term func(total *oracle.Total[T], x T)) (y, want []T) {
		for _, x := range x {
			var total oracle.Total[T]
			term(&total, x)
			y = append(y, v.nudges(&total, 1)...)
			total.AddScaled(1, y[len(y)-1])
			want = append(want, total.Round())
		}
		return y, want
	}
	y, want := nudged(func(total *oracle.Total[T], x T) { total.AddScaled(alpha, x) })
	v.expect("axpy", y, want, func(o *engine.Options, y []T) error { return cblas.Axpy(o, n, alpha, x, 1, y, 1) })
	v.expect("axpby", x, want, func(o *engine.Options, x []T) error { return cblas.Axpby(o, n, 1, y, 1, alpha, x, 1) })

	y, want = nudged(func(total *oracle.Total[T], x T) {
		total.AddProduct(entry[0], x)
		total.Scale(alpha)
	})
	v.expect("ger", y, want, func(o *engine.Options, a []T) error {
		return cblas.Ger(o, cblas.RowMajor, 1, n, alpha, entry, 1, x, 1, a, n)
	})

	cosine := realPartOf(alpha)
	c, _ := oracle.Parts(cosine)
	y, want = nudged(func(total *oracle.Total[T], x T) { total.AddScaled(cosine, x) })
	want = append(want, mapped(y, func(i int, y T) T { return roundedPair(cosine, y, -1, x[i]) })...)
	v.expect("rot", slices.Concat(x, y), want, func(o *engine.Options, both []T) error {
		return cblas.Rot(o, n, both, 1, both[n:], 1, R(c), 1)
	})
}

func TestNormsNextToRoundingBoundaries(t *testing.T) {
	// (1 + 2^-53)² is 1 + 2^-52 + 2^-106, and an even neighbour lies below.
	for _, scale := range []float64{1, 0x1p-700, 0x1p700} {
		v := &vectorTrial[float64]{T: t, name: fmt.Sprint("scale ", scale)}
		for exponent := -53; exponent > -120; exponent-- {
			for _, x := range [][]float64{
				{1, 0x1p-26, 0x1p-53, math.Ldexp(1, exponent)},
				{1, 0x1p-26, 0x1p-53 - math.Ldexp(1, max(exponent-1, -106))},
				{1, 0x1p-53, math.Ldexp(1, exponent)},
				{1, 0x1p-53 - math.Ldexp(1, max(exponent-1, -106))},
			} {
				x = mapped(append(x, make([]float64, 40)...), func(_ int, x float64) float64 { return scale * x })
				expectValue(v, "nrm2", roundedNorm[float64](x...), func(o *engine.Options) (float64, error) {
					return cblas.Nrm2[float64, float64](o, len(x), x, 1)
				})
				expectValue(v, "asum", totalOf(x, slices.Repeat([]float64{1}, len(x))).Round(), func(o *engine.Options) (float64, error) {
					return cblas.Asum[float64, float64](o, len(x), x, 1)
				})
			}
		}
	}
}

// TestLoneUnusualEntries puts one among ordinary entries, where a kernel has no other reason to look closely.
func TestLoneUnusualEntries(t *testing.T) {
	testLoneEntries[float32](t)
	testLoneEntries[float64](t)
	testLoneEntries[complex64](t)
	testLoneEntries[complex128](t)
}

func testLoneEntries[T view.Number](t *testing.T) {
	const n = 36
	v := &vectorTrial[T]{T: t, Rand: rand.New(rand.NewPCG(1, 9)), family: oracle.Normal, name: fmt.Sprintf("%T", T(0))}
	minusZero, entry := math.Copysign(0, -1), []T{-3}
	for _, unusual := range [][2]float64{{0, minusZero}, {0x1p-149, 0}, {0x1p-1074, 0}, {2, 3}, {math.Inf(1), 1}, {1, math.NaN()}} {
		for place := 0; place < n; place += 5 {
			x, y := v.draw(n), v.draw(n)
			x[place], y[place] = oracle.From[T](unusual[0], unusual[0]), oracle.From[T](unusual[1], unusual[1])
			for _, alpha := range []T{0.5, oracle.From[T](0.1, 0.3)} {
				want := mapped(y, func(j int, y T) T { return oracle.Entry(oracle.Exact, alpha, entry, x[j:j+1], 1, y) })
				v.expect(fmt.Sprint("ger with ", unusual), y, want, func(o *engine.Options, a []T) error {
					return cblas.Ger(o, cblas.RowMajor, 1, n, alpha, entry, 1, x, 1, a, n)
				})
				want = mapped(y, func(j int, y T) T { return roundedPair(-alpha, x[j], alpha, y) })
				v.expect(fmt.Sprint("axpby with ", unusual), y, want, func(o *engine.Options, y []T) error {
					return cblas.Axpby(o, n, -alpha, x, 1, alpha, y, 1)
				})
			}
		}
	}
}

// unevenData are matrices and vectors on which one offset cannot serve all sums.
var unevenData = map[string]func(r *rand.Rand, i, j int) float64{
	"Gaussian":  func(_ *rand.Rand, i, j int) float64 { return math.Exp(-float64((i-j)*(i-j)) / 20) },
	"growing":   func(r *rand.Rand, i, j int) float64 { return math.Ldexp(r.NormFloat64(), (i+j)%900/12) },
	"subnormal": func(r *rand.Rand, i, _ int) float64 { return math.Ldexp(r.NormFloat64(), -1040*min(i, 1)) },
	"sparse":    func(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() * float64(r.IntN(50)/49) },
	"holes": func(r *rand.Rand, i, _ int) float64 {
		if i > 0 && r.IntN(400) == 0 {
			return oneOf(r, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64)
		}
		return r.NormFloat64()
	},
}

// TestLevel2OnUnevenData has sizes that need several windows, pieces and panels. Its reference is the superaccumulator.
func TestLevel2OnUnevenData(t *testing.T) {
	testUnevenData[float64](t)
	testUnevenData[complex128](t)
	testUnevenData[float32](t)
}

func testUnevenData[T view.Number](t *testing.T) {
	for name, entry := range unevenData {
		v := &vectorTrial[T]{T: t, Rand: rand.New(rand.NewPCG(1, 8)), family: oracle.Normal, name: fmt.Sprintf("%T, %s", T(0), name)}
		// Row 0 is x, and the others are the matrix.
		build := func(rows, cols int) (x []T, a view.View[T]) {
			all := oracle.Build(rows+1, cols, func(i, j int) T { return oracle.From[T](entry(v.Rand, i, j), entry(v.Rand, i, j)) })
			return all.Row(0), all.RowRange(1, rows+1)
		}
		for _, shape := range [][2]int{{5, 4200}, {4200, 5}, {150, 150}} {
			x, a := build(shape[0], shape[1])
			want := make([]T, a.Rows)
			for i := range want {
				want[i] = exactEntry(a.Row(i), x, 1, 0)
			}
			expectValue(v, "dot", want[4], func(o *engine.Options) (T, error) { return cblas.Dot(o, a.Cols, a.Row(4), 1, x, 1) })
			inBothLayouts(a, func(layout cblas.Layout, data []T, ld int) {
				v.expect("gemv", make([]T, a.Rows), want, func(o *engine.Options, y []T) error {
					return cblas.Gemv(o, layout, gonum.NoTrans, a.Rows, a.Cols, 1, data, ld, x, 1, 0, y, 1)
				})
			})
		}
		b, a := build(280, 280)
		want := make([]T, a.Rows)
		for i := range want {
			want[i] = oracle.Divide(exactEntry(a.Row(i)[:i], want[:i], -1, b[i]), 16)
			a.Set(i, i, 16)
		}
		inBothLayouts(a, func(layout cblas.Layout, data []T, ld int) {
			v.expect("trsv", b, want, func(o *engine.Options, x []T) error {
				return cblas.Trsv(o, layout, gonum.Lower, gonum.NoTrans, gonum.NonUnit, a.Rows, data, ld, x, 1)
			})
		})
	}
}

func exactEntry[T view.Number](a, x []T, alpha, c T) T {
	sum := sums.NewExact[T]()
	for p := range a {
		sum.AddProduct(a[p], x[p])
	}
	return sum.Finish(alpha, 1, c)
}

func inBothLayouts[T view.Number](a view.View[T], check func(layout cblas.Layout, data []T, ld int)) {
	check(cblas.RowMajor, a.Data[a.Offset:], a.Cols)
	check(cblas.ColMajor, oracle.Build(a.Cols, a.Rows, a.T().At).Data, a.Rows)
}

// TestSinglesThatWouldRoundTwice has a sum whose nearest float64 is a tie of float32, among ordinary ones.
func TestSinglesThatWouldRoundTwice(t *testing.T) {
	const n, c = 80, float32(1 + 0x1p-12)
	v := &vectorTrial[float32]{T: t, Rand: rand.New(rand.NewPCG(1, 10)), family: oracle.Normal, name: "float32"}
	// c·x is a tie, the second time between two subnormals, and s·y is far below it.
	for _, tie := range []struct{ x, s, y float32 }{{1 + 0x1p-12, 0.3, 0x1p-80}, {0x1p-138, 0.3 * 0x1p-45, 0x1p-149}} {
		for place := 0; place < n; place += 7 {
			s, x, y := tie.s, v.draw(n), v.scaled(0.3/tie.s, n)
			x[place], y[place] = tie.x, oneOf(v.Rand, tie.y, -tie.y)
			want := slices.Concat(
				mapped(x, func(i int, x float32) float32 { return roundedPair(c, x, s, y[i]) }),
				mapped(y, func(i int, y float32) float32 { return roundedPair(c, y, -s, x[i]) }))
			v.expect("rot", slices.Concat(x, y), want, func(o *engine.Options, both []float32) error {
				return cblas.Rot(o, n, both, 1, both[n:], 1, c, s)
			})
		}
	}
}
