package certify

import (
	"math"
	"slices"
	"testing"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/testkit/oracle"
)

// A fixture is one system on one rank, with an honest solver for Â.
type fixture struct {
	*Checker
	a, b  oracle.Matrix
	solve Solver
	truth oracle.Solution
}

func newFixture(t *testing.T, a, b oracle.Matrix) fixture {
	t.Helper()
	e := engine.NewFloat64(engine.Options{Threads: 1, Kernels: oracle.Sets(t)[0]})
	t.Cleanup(e.Close)
	matrix := dist.Over(dist.Alone(), a.Rows, a.Cols, 32, oracle.Clone(a))
	m, err := Equilibrate(e, matrix)
	if err != nil {
		t.Fatal(err)
	}
	c := m.With(e, matrix.Grid)
	factors, _ := Copy[float64](c, true, new(view.Buffer[float64]))
	pivots, _ := lu.Factor(e, factors)
	return fixture{c, a, b, func(vectors [][]float64) {
		for _, v := range vectors {
			lu.Solve(e, factors, pivots, dist.Over(matrix.Grid, len(v), 1, 32, oracle.Column(v...)))
		}
	}, oracle.Solve(a, b)}
}

// nearlySingular returns a matrix of integers whose last row is the sum of two others, but for gap.
func nearlySingular(seed uint64, n int, gap float64) oracle.Matrix {
	random := oracle.Normal.Matrix(seed, n, n)
	a := oracle.Build(n, n, func(i, j int) float64 { return math.Round(4 * random.At(i, j)) })
	for j := range n {
		a.Set(n-1, j, a.At(0, j)+a.At(1, j))
	}
	a.Set(n-1, 0, a.At(n-1, 0)+gap)
	return a
}

// round reports whether a solve claims its x, and whether that is right.
func (f fixture) round(solve Solver, inverseNorm float64) (claimed, right bool) {
	s := f.Round(solve, Utmost, inverseNorm, Float64, [][]float64{oracle.Clone(f.b).Data})[0]
	return s.Rounded, oracle.Diff(oracle.Column(s.X...), oracle.RoundSolution[float64](f.truth)) == nil
}

// inverseNorms returns ‖Â⁻¹‖∞, and the largest 2-norm of a row, which is at most ‖Â⁻¹‖₂.
func (f fixture) inverseNorms() (byRows, longestRow float64) {
	scaled, _ := Copy[float64](f.Checker, true, new(view.Buffer[float64]))
	identity := oracle.Build(f.a.Rows, f.a.Rows, func(i, j int) float64 { return float64(1 - min(1, (i-j)*(i-j))) })
	inverse := oracle.RoundSolution[float64](oracle.Solve(scaled.Local, identity))
	for i := range inverse.Rows {
		byRows, longestRow = max(byRows, accum.Asum(inverse.Row(i))), max(longestRow, accum.Nrm2(inverse.Row(i)))
	}
	return byRows, longestRow
}

// orderedFactors returns the ordered LU of Â, and P·Â.
func (f fixture) orderedFactors() (*lu.Factors[float64], oracle.Matrix) {
	factors, _ := Copy[float64](f.Checker, true, new(view.Buffer[float64]))
	swapped := oracle.Clone(factors.Local)
	pivots, _ := lu.Factor(f.e.In(arith.Ordered), factors)
	for i, k := range pivots {
		row := slices.Clone(swapped.Row(i))
		copy(swapped.Row(i), swapped.Row(k))
		copy(swapped.Row(k), row)
	}
	return &lu.Factors[float64]{LU: factors}, swapped
}

// proveOrdered gives an estimate of 0, so that no hope is lost early.
func (f fixture) proveOrdered() (float64, error) {
	factors, _ := f.orderedFactors()
	return f.ProveOrdered(factors, 0)
}

func TestTheErrorOfOrderedFactorsIsBounded(t *testing.T) {
	closest := 0.0
	for seed := range uint64(60) {
		n := 2 + int(seed%12)
		f := newFixture(t, oracle.Normal.Matrix(seed, n, n), oracle.Filled(n, 1, 1))
		factors, swapped := f.orderedFactors()
		p, both := newProver(f.e.In(arith.Ordered), factors.LU), factors.LU.Local
		for i, bound := range p.orderedError(p.ones()) {
			rowError := 0.0
			for j := range n {
				var sum accum.Accumulator
				sum.Add(swapped.At(i, j))
				for k := range min(i, j+1) {
					sum.AddProduct(-both.At(i, k), both.At(k, j))
				}
				if i <= j {
					sum.Add(-both.At(i, j))
				}
				rowError += math.Abs(sum.Float64())
			}
			closest = max(closest, rowError/bound)
		}
	}
	if closest > 1 || closest < 0.1 {
		t.Errorf("the errors come to %g of their bounds", closest)
	}
}

func TestBoundsOnTheInverseHold(t *testing.T) {
	proved, provedOrdered := 0, 0
	for seed := range uint64(100) {
		n := 3 + int(seed%6)
		f := newFixture(t, nearlySingular(seed, n, math.Ldexp(1, -int(seed/2))), oracle.Filled(n, 1, 1))
		if f.truth == nil {
			continue
		}
		byRows, longestRow := f.inverseNorms()
		for _, effort := range []Effort{Patient, Utmost} {
			if found := f.Probe(f.solve, effort); found.Bound < longestRow || (seed < 70 && found.Bound > 1e5*byRows) {
				t.Errorf("seed %d: the probes give %+v for a norm near %g", seed, found, longestRow)
			}
		}
		bound, err := f.Prove(nil)
		if err == nil {
			proved++
		}
		if err == nil && (bound < byRows || bound > 1e3*byRows) {
			t.Errorf("seed %d: the proof gives %g for a norm of %g", seed, bound, byRows)
		}
		bound, err = f.proveOrdered()
		if err == nil {
			provedOrdered++
		}
		if err == nil && bound < byRows {
			t.Errorf("seed %d: ordered factors give %g for a norm of %g", seed, bound, byRows)
		}
	}
	if proved < 80 || provedOrdered < 70 {
		t.Errorf("only %d were proved, and %d from ordered factors", proved, provedOrdered)
	}
}

func TestSingularMatricesHaveNoBound(t *testing.T) {
	for seed := range uint64(200) {
		n := 3 + int(seed%6)
		f := newFixture(t, nearlySingular(seed, n, 0), oracle.Filled(n, 1, 1))
		_, orderedErr := f.proveOrdered()
		if _, err := f.Prove(nil); err == nil || orderedErr == nil || isFinite(f.Probe(f.solve, Effort(seed%3)).Bound) {
			t.Errorf("seed %d: a singular matrix has a bound", seed)
		}
	}
}

func TestSpoiledFactorsGiveNoWrongCertificate(t *testing.T) {
	spoilers := map[string]func(step int, d []float64){
		"zeros":          func(_ int, d []float64) { clear(d) },
		"NaN":            func(_ int, d []float64) { d[0] = math.NaN() },
		"a blind spot":   func(_ int, d []float64) { d[1] = 0 },
		"far too small":  func(_ int, d []float64) { scaleEach(d, make([]int, len(d)), 0, -70) },
		"late blindness": func(step int, d []float64) { clear(d[:min(step, 1)*len(d)]) },
		"noise":          func(step int, d []float64) { d[step%len(d)] *= 1 + 1e-9 },
	}
	f := newFixture(t, nearlySingular(1, 6, 0x1p-10), oracle.Normal.Matrix(2, 6, 1))
	honest := f.Probe(f.solve, Patient).Bound
	for name, spoil := range spoilers {
		step := 0
		spoiled := func(vectors [][]float64) {
			f.solve(vectors)
			for _, d := range vectors {
				spoil(step, d)
			}
			step++
		}
		claimed, right := f.round(spoiled, honest)
		if claimed != (name == "noise") || (claimed && !right) {
			t.Errorf("%s: claimed %v, right %v", name, claimed, right)
		}
		step = 0
		if _, longestRow := f.inverseNorms(); f.Probe(spoiled, Patient).Bound < longestRow {
			t.Errorf("%s: the probes' bound is too small", name)
		}
	}
}

// The certificate does trust its bound and its residuals. So a fault in either must show in tests like the above.
func TestTheOracleCatchesASpoiledBoundOrResidual(t *testing.T) {
	f := newFixture(t, nearlySingular(1, 6, 0x1p-40), oracle.Normal.Matrix(2, 6, 1))
	honest := f.Probe(f.solve, Patient).Bound
	if claimed, right := f.round(f.solve, honest); !claimed || !right {
		t.Fatalf("unspoiled: claimed %v, right %v", claimed, right)
	}
	if claimed, right := f.round(f.solve, honest*0x1p-40); !claimed || right {
		t.Errorf("with too small a bound: claimed %v, right %v", claimed, right)
	}
	row := f.Checker.a.Local.Row(0)
	row[0] = math.Nextafter(row[0], 99)
	if claimed, right := f.round(f.solve, honest); !claimed || right {
		t.Errorf("with residuals that are an ulp off: claimed %v, right %v", claimed, right)
	}
}

func TestWrongGuessesFixNothing(t *testing.T) {
	// Equal guesses for the first two components satisfy row 0, whatever they are.
	f := newFixture(t, oracle.Rows([]float64{1, -1, 0}, []float64{1, 2, 3}, []float64{0, 0, 1}), oracle.Column(0.0, 1, 0))
	for _, c := range []struct {
		residual []float64
		want     []bool
	}{
		{[]float64{0, 1, 1}, []bool{false, false, false}},
		{[]float64{0, 1, 0}, []bool{false, false, false}},
		{[]float64{1, 1, 0}, []bool{false, false, true}},
		{[]float64{0, 0, 0}, []bool{true, true, true}},
	} {
		if got := f.fixedBy(c.residual); !slices.Equal(got, c.want) {
			t.Errorf("the residual %v fixes %v", c.residual, got)
		}
	}
}

func TestProbesDependOnEveryBit(t *testing.T) {
	a := oracle.Normal.Matrix(1, 4, 4)
	seen := map[float64]bool{}
	for k := range a.Data {
		a.Data[k] = math.Nextafter(a.Data[k], 9)
		seen[newFixture(t, a, a).drawProbes()[0][0]] = true
	}
	if len(seen) != len(a.Data) {
		t.Errorf("%d matrices have %d probes", len(a.Data), len(seen))
	}
}

func TestRoundedResidualsStayWithinTheirLoss(t *testing.T) {
	const n = 9
	for seed := range uint64(12) {
		f := newFixture(t, nearlySingular(seed, n, math.Ldexp(1, -4*int(seed))), oracle.Normal.Matrix(seed, n, 1))
		scaled, _ := Copy[float64](f.Checker, true, new(view.Buffer[float64]))
		for _, tolerance := range []float64{0, 0x1p-60, 0x1p-20, 0x1p60} {
			r, d := oracle.Clone(f.b).Data, oracle.Clone(f.b).Data
			f.solve([][]float64{d})
			lost := f.subtractRounded([][]float64{r}, [][]float64{slices.Clone(d)}, tolerance)[0]
			errors := make([]float64, n)
			for i := range errors {
				errors[i] = oracle.Dot(append([]float64{r[i], f.b.At(i, 0)}, scaled.Local.Row(i)...), append([]float64{1, -1}, d...))
			}
			if got := accum.Nrm2(errors); got > lost || lost > tolerance+0x1p-50*(accum.Nrm2(f.b.Data)+accum.Nrm2(r)) {
				t.Errorf("seed %d, tolerance %g: the error is %g, and the loss %g", seed, tolerance, got, lost)
			}
		}
	}
}

// Scaled as b is, the first residual is 1.25·2^-1074. A proof's bound is too tight to hide its rounding.
func TestAResidualThatUnderflowsIsNotUnderrated(t *testing.T) {
	const pivot = 17.0 / 16
	a := oracle.Rows([]float64{pivot, 0, 0}, []float64{0, pivot, 1.0 / 32}, []float64{0, 0, pivot})
	f := newFixture(t, a, oracle.Column(pivot*0x1p1000, 0x1.8000000000010p-21, pivot*0x1p-70))
	bound, err := f.Prove(nil)
	if claimed, right := f.round(f.solve, bound); err != nil || !claimed || !right {
		t.Errorf("claimed %v, right %v, with the bound %g, %v", claimed, right, bound, err)
	}
}

func TestTheLossCoversAResidualWhoseSquaresUnderflow(t *testing.T) {
	f := newFixture(t, oracle.Rows([]float64{1}), oracle.Column(1.0))
	const d = 0x1p-595 // less than half the last place of r
	r := []float64{0x1p-540}
	if lost := f.subtractRounded([][]float64{r}, [][]float64{{d}}, 0)[0]; r[0] != 0x1p-540 || lost < d {
		t.Errorf("the residual %g has lost %g, but is charged %g", r[0], d, lost)
	}
}
