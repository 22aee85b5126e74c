package cblas_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/internal/testkit/pooltest"
)

type storageForm int

const (
	fullForm storageForm = iota
	bandForm
	packedForm
)

// storedMatrix lays a matrix out as the CBLAS standard says, with NaNs in every place that must not be read.
type storedMatrix[T view.Number] struct {
	form             storageForm
	layout           cblas.Layout
	uplo             cblas.Uplo
	m, n, kl, ku, ld int
	entries          view.View[T]
}

func (a *storedMatrix[T]) String() string {
	return fmt.Sprintf("form %d, layout %d, uplo %d, %d×%d, kl %d, ku %d", a.form, a.layout, a.uplo, a.m, a.n, a.kl, a.ku)
}

func (a *storedMatrix[T]) has(i, j int) bool { return j >= i-a.kl && j <= i+a.ku }

func (a *storedMatrix[T]) k() int { return max(a.kl, a.ku) }

func (a *storedMatrix[T]) store(entry func(i, j int) T) (data []T) {
	lines, length, before := a.m, a.n, a.kl
	if a.layout == cblas.ColMajor {
		lines, length, before = a.n, a.m, a.ku
	}
	if a.form != packedForm {
		data = slices.Repeat([]T{oracle.Padding[T]()}, lines*a.ld)
	}
	for line := range lines {
		for place := range length {
			i, j := line, place
			if a.layout == cblas.ColMajor {
				i, j = j, i
			}
			switch {
			case !a.has(i, j):
			case a.form == packedForm:
				data = append(data, entry(i, j))
			case a.form == bandForm:
				data[line*a.ld+before+place-line] = entry(i, j)
			default:
				data[line*a.ld+place] = entry(i, j)
			}
		}
	}
	return data
}

func (v *vectorTrial[T]) order() int {
	return 1 + oneOf(v.Rand, v.IntN(3), v.IntN(10), v.IntN(10), 8+v.IntN(20))
}

func (v *vectorTrial[T]) matrix(form storageForm, m, n int, triangle bool) *storedMatrix[T] {
	a := &storedMatrix[T]{form: form, layout: oneOf(v.Rand, cblas.RowMajor, cblas.ColMajor), m: m, n: n, kl: m, ku: n}
	a.ld, a.entries = max(m, n)+v.IntN(3), oracle.Draw[T](v.family, v.Uint64(), m, n)
	if form == bandForm {
		a.kl, a.ku = v.IntN(m+2), v.IntN(n+2)
	}
	if triangle {
		a.uplo = oneOf(v.Rand, gonum.Upper, gonum.Lower)
		if a.uplo == gonum.Upper {
			a.kl = 0
		} else {
			a.ku = 0
		}
	}
	if form == bandForm {
		a.ld = a.kl + a.ku + 1 + v.IntN(3)
	}
	return a
}

// termFunc gives entry (i, j) of a matrix, unless it is absent.
type termFunc[T view.Number] func(i, j int) (entry T, present bool)

func (a *storedMatrix[T]) applied(tA cblas.Transpose, d cblas.Diag) termFunc[T] {
	return func(i, j int) (T, bool) {
		switch {
		case i == j && d == gonum.Unit:
			return 1, true
		case tA == gonum.NoTrans:
			return a.entries.At(i, j), a.has(i, j)
		case tA == gonum.Trans:
			return a.entries.At(j, i), a.has(j, i)
		}
		return oracle.Conj(a.entries.At(j, i)), a.has(j, i)
	}
}

func realPartOf[T view.Number](x T) T {
	re, _ := oracle.Parts(x)
	return oracle.From[T](re, 0)
}

func (a *storedMatrix[T]) hermitian(i, j int) (T, bool) {
	switch {
	case i == j:
		return realPartOf(a.entries.At(i, i)), true
	case a.has(i, j):
		return a.entries.At(i, j), true
	}
	return oracle.Conj(a.entries.At(j, i)), a.has(j, i)
}

func (term termFunc[T]) row(i int, x []T, keep func(j int) bool) (entries, factors []T) {
	for j := range x {
		if entry, present := term(i, j); present && keep(j) {
			entries, factors = append(entries, entry), append(factors, x[j])
		}
	}
	return entries, factors
}

func (term termFunc[T]) times(alpha T, x []T, beta T, y []T) []T {
	return mapped(y, func(i int, y T) T {
		entries, factors := term.row(i, x, func(int) bool { return true })
		return oracle.Entry(oracle.Exact, alpha, entries, factors, beta, y)
	})
}

func (v *vectorTrial[T]) transpose() cblas.Transpose {
	return oneOf(v.Rand, gonum.NoTrans, gonum.NoTrans, gonum.Trans, gonum.ConjTrans)
}

func TestLevel2(t *testing.T) {
	testLevel2[float32, float32](t)
	testLevel2[float64, float64](t)
	testLevel2[complex64, float32](t)
	testLevel2[complex128, float64](t)
}

func testLevel2[T view.Number, R kernel.Real](t *testing.T) {
	eachVectorTrial(t, 4, func(v *vectorTrial[T]) {
		v.checkGemv(v.matrix(fullForm, v.order(), v.order(), false))
		v.checkGemv(v.matrix(fullForm, 64+v.IntN(30), 1+v.IntN(9), false))
		v.checkGemv(v.matrix(bandForm, v.order(), v.order(), false))
		v.checkGer(v.matrix(fullForm, v.order(), v.order(), false))
		for _, form := range []storageForm{fullForm, bandForm, packedForm} {
			n := v.order()
			v.checkHemv(v.matrix(form, n, n, true))
			v.checkTriangle(v.matrix(form, n, n, true))
			if form != bandForm {
				checkHer[T, R](v, v.matrix(form, n, n, true))
			}
		}
	})
}

// TestLevel2OnThreads has sizes that are shared among threads, and that need several windows.
func TestLevel2OnThreads(t *testing.T) {
	eachVectorTrial(t, 1, func(v *vectorTrial[float64]) {
		if v.family.Name != oracle.Normal.Name {
			return
		}
		v.tuning.VectorLimits.ThreadEntries = 1 << 15
		for _, tA := range []cblas.Transpose{gonum.NoTrans, gonum.Trans} {
			const m, n = 33, 8500
			a, x, want := v.draw(m*n), v.draw(n), make([]float64, n)
			y := v.draw(n)
			copy(want, y)
			alone := fastestOptions()
			for i := range n {
				if tA == gonum.Trans {
					want[i], _ = cblas.Dot(alone, m, a[i:], n, x, 1)
				} else if i < m {
					want[i], _ = cblas.Dot(alone, n, a[i*n:], 1, x, 1)
				}
			}
			v.expect("gemv", y, want, func(o *engine.Options, y []float64) error {
				return cblas.Gemv(o, cblas.RowMajor, tA, m, n, 1, a, n, x, 1, 0, y, 1)
			})
		}
		const n = 520
		ap, x := v.draw(n*(n+1)/2), v.draw(n)
		for name, call := range map[string]func(o *engine.Options, data []float64) error{
			"spmv": func(o *engine.Options, y []float64) error {
				return cblas.Hpmv(o, cblas.RowMajor, gonum.Upper, n, 0.7, ap, x, 1, 2, y, 1)
			},
			"spr": func(o *engine.Options, a []float64) error {
				return cblas.Hpr(o, cblas.ColMajor, gonum.Upper, n, 0.7, x, 1, a)
			},
		} {
			want := slices.Clone(ap)
			if err := call(fastestOptions(), want); err != nil {
				t.Fatal(err)
			}
			v.expect(name, ap, want, call)
		}
	})
}

// checkProduct runs call on spread vectors.
func (v *vectorTrial[T]) checkProduct(what string, term termFunc[T], rows, cols int, call func(o *engine.Options, alpha T, x []T, incX int, beta T, y []T, incY int) error) {
	v.Helper()
	alpha, beta, x, y, incX, incY := v.scalar(), v.scalar(), v.draw(cols), v.draw(rows), v.increment(), v.increment()
	v.expect(fmt.Sprint(what, " with ", alpha, beta), spread(y, incY), spread(term.times(alpha, x, beta, y), incY),
		func(o *engine.Options, y []T) error { return call(o, alpha, spread(x, incX), incX, beta, y, incY) })
}

func (v *vectorTrial[T]) checkGemv(a *storedMatrix[T]) {
	tA, rows, cols, data := v.transpose(), a.m, a.n, a.store(a.entries.At)
	if tA != gonum.NoTrans {
		rows, cols = cols, rows
	}
	v.checkProduct(fmt.Sprint("gemv ", tA, a), a.applied(tA, gonum.NonUnit), rows, cols,
		func(o *engine.Options, alpha T, x []T, incX int, beta T, y []T, incY int) error {
			if a.form == bandForm {
				return cblas.Gbmv(o, a.layout, tA, a.m, a.n, a.kl, a.ku, alpha, data, a.ld, x, incX, beta, y, incY)
			}
			return cblas.Gemv(o, a.layout, tA, a.m, a.n, alpha, data, a.ld, x, incX, beta, y, incY)
		})
}

// storeHermitian hides the imaginary parts of the diagonal.
func (a *storedMatrix[T]) storeHermitian() []T {
	return a.store(func(i, j int) T {
		if re, _ := oracle.Parts(a.entries.At(i, j)); i == j {
			return oracle.From[T](re, math.NaN())
		}
		return a.entries.At(i, j)
	})
}

func (v *vectorTrial[T]) checkHemv(a *storedMatrix[T]) {
	data := a.storeHermitian()
	v.checkProduct(fmt.Sprint("hemv ", a), a.hermitian, a.n, a.n, func(o *engine.Options, alpha T, x []T, incX int, beta T, y []T, incY int) error {
		switch a.form {
		case bandForm:
			return cblas.Hbmv(o, a.layout, a.uplo, a.n, a.k(), alpha, data, a.ld, x, incX, beta, y, incY)
		case packedForm:
			return cblas.Hpmv(o, a.layout, a.uplo, a.n, alpha, data, x, incX, beta, y, incY)
		}
		return cblas.Hemv(o, a.layout, a.uplo, a.n, alpha, data, a.ld, x, incX, beta, y, incY)
	})
}

func (v *vectorTrial[T]) checkTriangle(a *storedMatrix[T]) {
	tA, d, b, inc := v.transpose(), oneOf(v.Rand, gonum.Unit, gonum.NonUnit), v.draw(a.n), v.increment()
	term, data := a.applied(tA, d), a.store(func(i, j int) T {
		if i == j && d == gonum.Unit {
			return oracle.Padding[T]()
		}
		return a.entries.At(i, j)
	})
	solution := slices.Clone(b)
	for step := range a.n {
		i := step
		if (a.uplo == gonum.Upper) == (tA == gonum.NoTrans) {
			i = a.n - 1 - step
		}
		entries, known := term.row(i, solution, func(j int) bool { return j != i })
		solution[i] = oracle.Eliminate(oracle.Exact, 1, b[i], entries, known)
		if d == gonum.NonUnit {
			pivot, _ := term(i, i)
			solution[i] = oracle.Divide(solution[i], pivot)
		}
	}
	full, band, packed := cblas.Trmv[T], cblas.Tbmv[T], cblas.Tpmv[T]
	for pass, want := range [][]T{term.times(1, b, 0, b), solution} {
		v.expect(fmt.Sprint([]string{"trmv ", "trsv "}[pass], tA, d, a), spread(b, inc), spread(want, inc), func(o *engine.Options, x []T) error {
			switch a.form {
			case bandForm:
				return band(o, a.layout, a.uplo, tA, d, a.n, a.k(), data, a.ld, x, inc)
			case packedForm:
				return packed(o, a.layout, a.uplo, tA, d, a.n, data, x, inc)
			}
			return full(o, a.layout, a.uplo, tA, d, a.n, data, a.ld, x, inc)
		})
		full, band, packed = cblas.Trsv[T], cblas.Tbsv[T], cblas.Tpsv[T]
	}
}

func (v *vectorTrial[T]) checkGer(a *storedMatrix[T]) {
	alpha, x, y, incX, incY := v.scalar(), v.draw(a.m), v.draw(a.n), v.increment(), v.increment()
	routine, right := cblas.Ger[T], y
	if v.IntN(2) == 0 {
		routine, right = cblas.Gerc[T], mapped(y, func(_ int, y T) T { return oracle.Conj(y) })
	}
	want := a.store(func(i, j int) T {
		return oracle.Entry(oracle.Exact, alpha, x[i:i+1], right[j:j+1], 1, a.entries.At(i, j))
	})
	v.expect(fmt.Sprint("ger ", alpha, a), a.store(a.entries.At), want, func(o *engine.Options, data []T) error {
		return routine(o, a.layout, a.m, a.n, alpha, spread(x, incX), incX, spread(y, incY), incY, data, a.ld)
	})
}

func checkHer[T view.Number, R kernel.Real](v *vectorTrial[T], a *storedMatrix[T]) {
	alpha, x, y, incX, incY := v.scalar(), v.draw(a.n), v.draw(a.n), v.increment(), v.increment()
	xs, ys, before := spread(x, incX), spread(y, incY), a.storeHermitian()
	updated := func(alpha T, add func(sum *oracle.Total[T], i, j int)) []T {
		if alpha == 0 {
			return before
		}
		return a.store(func(i, j int) T {
			var sum oracle.Total[T]
			add(&sum, i, j)
			old, _ := a.hermitian(i, j)
			sum.AddScaled(1, old)
			if i == j {
				return realPartOf(sum.Round())
			}
			return sum.Round()
		})
	}
	re, im := oracle.Parts(alpha)
	v.expect(fmt.Sprint("her ", re, a), before, updated(realPartOf(alpha), func(sum *oracle.Total[T], i, j int) {
		sum.AddProduct(x[i], oracle.Conj(x[j]))
		sum.Scale(realPartOf(alpha))
	}), func(o *engine.Options, data []T) error {
		if a.form == packedForm {
			return cblas.Hpr(o, a.layout, a.uplo, a.n, R(re), xs, incX, data)
		}
		return cblas.Her(o, a.layout, a.uplo, a.n, R(re), xs, incX, data, a.ld)
	})
	v.expect(fmt.Sprint("her2 ", alpha, a), before, updated(alpha, func(sum *oracle.Total[T], i, j int) {
		var other oracle.Total[T]
		second := &other
		if im == 0 {
			second = sum
		}
		sum.AddProduct(x[i], oracle.Conj(y[j]))
		second.AddProduct(y[i], oracle.Conj(x[j]))
		sum.Scale(alpha)
		if im != 0 {
			other.Scale(oracle.Conj(alpha))
			sum.Re.Add(&other.Re)
			sum.Im.Add(&other.Im)
		}
	}), func(o *engine.Options, data []T) error {
		if a.form == packedForm {
			return cblas.Hpr2(o, a.layout, a.uplo, a.n, alpha, xs, incX, ys, incY, data)
		}
		return cblas.Her2(o, a.layout, a.uplo, a.n, alpha, xs, incX, ys, incY, data, a.ld)
	})
}

func TestLevel2UnderAnyLimits(t *testing.T) {
	for _, limits := range []kernel.VectorLimits{
		{ThreadEntries: 1, PanelLines: 1, SolveWindow: 1},
		{ThreadEntries: 1, PanelLines: 3, SolveWindow: 11},
		{PanelLines: kernel.MaxPanelLines, SolveWindow: kernel.MaxSolveWindow},
	} {
		eachVectorTrial(t, 1, func(v *vectorTrial[complex128]) {
			v.tuning.VectorLimits = limits
			form, n := oneOf(v.Rand, fullForm, bandForm, packedForm), v.order()
			v.checkHemv(v.matrix(form, n, n, true))
			v.checkTriangle(v.matrix(form, n, n, true))
		})
	}
}

func TestLevel2NamesTheFirstBadArgument(t *testing.T) {
	const row, col, no, up, unit = cblas.RowMajor, cblas.ColMajor, gonum.NoTrans, gonum.Upper, gonum.Unit
	o, a, x := fastestOptions(), slices.Repeat([]float64{1}, 9), []float64{1, 1, 1}
	for i, c := range []struct {
		name string
		err  error
	}{
		{"layout", cblas.Gemv(o, 0, 0, -1, 3, 1, a, 3, x, 1, 2, x, 1)},
		{"trans", cblas.Gemv(o, row, 0, -1, 3, 1, a, 3, x, 1, 2, x, 1)},
		{"m", cblas.Gemv(o, col, no, -1, -1, 1, a, 3, x, 1, 2, x, 1)},
		{"lda", cblas.Gemv(o, col, no, 3, 0, 1, a, 2, x, 0, 2, x, 1)},
		{"incx", cblas.Gemv(o, col, no, 0, 0, 1, a, 1, x, 0, 2, x, 0)},
		{"incy", cblas.Gemv(o, row, no, 3, 3, 1, nil, 3, x, 1, 2, x, 0)},
		{"a", cblas.Gemv(o, row, no, 3, 3, 1, a[:8], 3, x, 1, 2, x, 1)},
		{"a", cblas.Gemv(o, row, no, 3, 3, 1, a, math.MaxInt, x, 1, 2, x, 1)},
		{"x", cblas.Gemv(o, row, no, 3, 3, 1, a, 3, x, math.MinInt, 2, x, 1)},
		{"y", cblas.Gemv(o, row, gonum.Trans, 2, 3, 1, a, 3, x, 1, 2, x[:2], -1)},
		{"kl", cblas.Gbmv(o, col, no, 3, 3, -1, -1, 1, a, 3, x, 1, 2, x, 1)},
		{"lda", cblas.Gbmv(o, col, no, 3, 3, 1, math.MaxInt, 1, a, 3, x, 1, 2, x, 1)},
		{"k", cblas.Hbmv(o, col, up, 3, -1, 1, a, 0, x, 1, 2, x, 1)},
		{"ap", cblas.Hpmv(o, col, up, 3, 1, a[:5], x, 1, 2, x, 1)},
		{"ap", cblas.Tpsv(o, col, up, no, unit, 2, a[:2], x, 1)},
		{"uplo", cblas.Trmv(o, col, 0, 0, 0, 3, a, 3, x, 1)},
		{"diag", cblas.Tbsv(o, col, up, no, 0, -1, 0, a, 3, x, 1)},
		{"lda", cblas.Trsv(o, col, up, no, unit, 3, a, 2, x, 0)},
		{"incy", cblas.Ger(o, col, 3, 3, 1, x, 1, x, 0, a, 2)},
		{"incx", cblas.Her(o, col, up, 3, 1.0, x, 0, a, 2)},
		{"lda", cblas.Her2(o, col, up, 3, 1, x, 1, x, 1, a, 2)},
		{"y", cblas.Axpy(o, 3, 1, x, 1, a, 5)},
		{"", cblas.Gemv(o, row, no, 3, 0, 1, nil, 1, nil, 1, 2, x, 1)},
		{"", cblas.Scal(o, -1, 2, x, 1)},
	} {
		if bad, _ := errors.AsType[cblas.ArgumentError](c.err); bad.Name != c.name {
			t.Errorf("call %d: got %v, want a fault in %q", i, c.err, c.name)
		}
	}
	if slices.Max(slices.Concat(a, x)) != 1 {
		t.Errorf("an operand was changed: %v, %v", a, x)
	}
}

func TestSolveWithASubnormalPivot(t *testing.T) {
	const s = 0x1p-1030
	x := []float64{s, 2 * s}
	if err := cblas.Tpsv(fastestOptions(), cblas.RowMajor, gonum.Upper, gonum.NoTrans, gonum.NonUnit, 2, []float64{s, 0, s}, x, 1); err != nil || x[0] != 1 || x[1] != 2 {
		t.Errorf("got %v, %v", x, err)
	}
}

func TestSmallCallsOfLevels1And2AllocateNothing(t *testing.T) {
	pooltest.NeedPools(t)
	const n, row = 9, cblas.RowMajor
	o, a, x, y := fastestOptions(), make([]complex128, n*n), make([]complex128, 2*n), make([]complex128, 2*n)
	x[0] = complex(math.NaN(), 0) // so that the last tier runs too
	for name, call := range map[string]func() error{
		"dot":  func() error { _, err := cblas.Dot(o, n, x, 2, y, 1); return err },
		"axpy": func() error { return cblas.Axpy(o, n, 1i, x, 1, y, 1) },
		"rot":  func() error { return cblas.Rot(o, n, x, 1, y, 1, 0.6, 0.8) },
		"gemv": func() error { return cblas.Gemv(o, row, gonum.Trans, n, 1, 1i, a, n, x, 1, 1, y, 2) },
		"trsv": func() error { return cblas.Trsv(o, row, gonum.Upper, gonum.NoTrans, gonum.Unit, 2, a, n, x, 1) },
		"ger":  func() error { return cblas.Ger(o, row, 1, 2, 1i, x, 1, y, 1, a, n) },
	} {
		if count := testing.AllocsPerRun(100, func() { _ = call() }); count > 0 {
			t.Errorf("%s allocates %v times", name, count)
		}
	}
}
