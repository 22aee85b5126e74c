package matgen

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func Example() {
	g, _ := New("hilbert", 4, 0)
	row := make([]float64, 4)
	g.Row(1, 0, row)
	fmt.Printf("%.4f\n", row)
	// Output: [0.5000 0.3333 0.2500 0.2000]
}

func generator(t *testing.T, kind string, size int, seed uint64) *Generator {
	t.Helper()
	g, err := New(kind, size, seed)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func corner(g *Generator, rows, cols int) *mat.Dense {
	a := mat.NewDense(rows, cols, nil)
	for i := range rows {
		g.Row(i, 0, a.RawRowView(i))
	}
	return a
}

func square(t *testing.T, kind string, size int, seed uint64) *mat.Dense {
	t.Helper()
	return corner(generator(t, kind, size, seed), size, size)
}

func entries(a *mat.Dense) []float64 { return a.RawMatrix().Data }

// Published runs name a kind and a seed, so these digests must never change.
func TestPinnedDigests(t *testing.T) {
	want := map[string]string{
		"normal":          "fabab2fd495a54a0c56a0b9f5e492458",
		"graded":          "03f1b5e9a4407957245a0da6871f8cb5",
		"ill-conditioned": "953c8da7ba90737ec44a85f3e8157083",
		"banded":          "55727b600150cac1aff8fd7d176106e0",
		"integer":         "59ee0f9f64a641f4f2bd025590d06fa7",
		"hilbert":         "0a4b8007b3cdde9c2992f3b42b11fc1c",
		"definite":        "70fda859126d12bc93ce00f26350ea35",
		"family1":         "bc09113e0471d9703e139bcb1c0c7036",
		"family2":         "89cd51a851914e1546c72122a3ef55a6",
		"family3":         "9f7c14f3b63836aad31b97a83b7ad98f",
	}
	for _, kind := range Kinds() {
		hash := sha256.New()
		if err := binary.Write(hash, binary.LittleEndian, entries(corner(generator(t, kind, 90, 7), 100, 110))); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%.16x", hash.Sum(nil)); got != want[kind] {
			t.Errorf("%s: digest %s, want %s", kind, got, want[kind])
		}
	}
}

func TestEntriesDependOnSeedAndPositionAlone(t *testing.T) {
	for _, kind := range Kinds() {
		g := generator(t, kind, 6, 1)
		a := corner(g, 9, 9)
		row, column := make([]float64, 7), make([]float64, 6)
		g.Row(3, 2, row)
		g.Column(3, 2, column)
		if !slices.Equal(row, a.RawRowView(3)[2:]) || !slices.Equal(column, mat.Col(nil, 2, a)[3:]) || g.At(4, 1) != a.At(4, 1) {
			t.Errorf("%s: Row, Column and At disagree", kind)
		}
		if mat.Equal(a, corner(generator(t, kind, 6, 2), 9, 9)) != (kind == "hilbert") {
			t.Errorf("%s: wrong dependence on the seed", kind)
		}
		if mat.Equal(a, corner(generator(t, kind, math.MaxInt, 1), 9, 9)) == (kind == "ill-conditioned" || kind == "definite") {
			t.Errorf("%s: wrong dependence on the size", kind)
		}
	}
}

func TestNew(t *testing.T) {
	if _, err := New("gaussian", 1, 0); err == nil || !strings.Contains(err.Error(), "normal, graded") {
		t.Errorf("an unknown kind gave %v", err)
	}
	if _, err := New("normal", 0, 0); err == nil {
		t.Error("size 0 was accepted")
	}
	for _, kind := range Kinds() {
		if x := generator(t, strings.ToUpper(kind), 1, 0).At(0, 0); math.IsNaN(x-x) || Describe(kind) == "" {
			t.Errorf("%s: entry %v, description %q", kind, x, Describe(kind))
		}
	}
}

func TestNormalIsStandardNormal(t *testing.T) {
	const size = 700
	x := entries(square(t, "normal", size, 0))
	// Each statistic is scaled to a standard deviation of 1/size.
	check := func(name string, deviation float64) {
		if !(math.Abs(deviation) < 4.0/size) {
			t.Errorf("%s is off by %.1f standard deviations", name, deviation*size)
		}
	}
	odd := 0
	for _, value := range x {
		odd += int(math.Float64bits(value) & 1)
	}
	check("the last bit", 2*float64(odd)/float64(len(x))-1)
	check("the mean", stat.Mean(x, nil))
	check("the variance", (stat.Variance(x, nil)-1)/math.Sqrt2)
	check("the skew", stat.Skew(x, nil)/math.Sqrt(6))
	check("the kurtosis", stat.ExKurtosis(x, nil)/math.Sqrt(24))
	check("the correlation along rows", stat.Correlation(x[1:], x[:len(x)-1], nil))
	check("the correlation along columns", stat.Correlation(x[size:], x[:len(x)-size], nil))
	check("the correlation with the transpose", stat.Correlation(x, entries(mat.DenseCopyOf(mat.NewDense(size, size, x).T())), nil)/2)
	check("the correlation between seeds", stat.Correlation(x, entries(square(t, "normal", size, 1)), nil))
	slices.Sort(x)
	for _, p := range []float64{1e-4, 0.01, 0.3, 0.5, 0.9, 0.9999} {
		check(fmt.Sprint("quantile ", p), (distuv.UnitNormal.CDF(x[int(p*float64(len(x)))])-p)/math.Sqrt(p*(1-p)))
	}
}

func TestLog(t *testing.T) {
	for k := range 10000 {
		x := math.Abs(newSource(uint64(k)).uniform())
		for _, x := range []float64{x, math.Ldexp(x, -k%110), 1 - x/(1<<20)} {
			if got, want := log(x), math.Log(x); !(math.Abs(got-want) <= 0x1p-50*math.Abs(want)) {
				t.Fatalf("log(%v) = %v, want %v", x, got, want)
			}
		}
	}
}

func TestGradedScalesRowsAndColumns(t *testing.T) {
	const size = 200
	var scales mat.Dense
	scales.DivElem(square(t, "graded", size, 5), square(t, "normal", size, 5))
	for i := range size {
		for j := range size {
			fraction, _ := math.Frexp(scales.At(i, j))
			if fraction != 0.5 || scales.At(i, j)*scales.At(0, 0) != scales.At(i, 0)*scales.At(0, j) {
				t.Fatalf("entry (%d, %d) is scaled by %v", i, j, scales.At(i, j))
			}
		}
	}
	if low, high := mat.Min(&scales), mat.Max(&scales); low < 0x1p-60 || low > 0x1p-56 || high < 0x1p56 || high > 0x1p60 {
		t.Errorf("the scales run from %v to %v", low, high)
	}
}

func TestIllConditioned(t *testing.T) {
	for _, size := range []int{2, 3, 4, 17, 200} {
		a := square(t, "ill-conditioned", size, uint64(size))
		if got := mat.Cond(a, 2); !(math.Abs(got/1e12-1) < 0.01) {
			t.Errorf("size %d: the condition number is %g", size, got)
		}
		if slices.Contains(entries(a), 0) {
			t.Errorf("size %d: an entry is zero", size)
		}
		// No scaling brings κ∞ below ρ(|A|·|A⁻¹|), which is at least that product's least row sum.
		var inverse, product mat.Dense
		if err := inverse.Inverse(a); err != nil {
			t.Fatal(err)
		}
		for _, m := range []*mat.Dense{a, &inverse} {
			m.Apply(func(_, _ int, x float64) float64 { return math.Abs(x) }, m)
		}
		product.Mul(a, &inverse)
		if bound := mat.Min(&product) * float64(size); bound < 1e11 {
			t.Errorf("size %d: scaling may bring the condition number down to %g", size, bound)
		}
	}
}

func TestBanded(t *testing.T) {
	const size = 150
	a := square(t, "banded", size, 3)
	for k, value := range entries(a) {
		if offset := k/size - k%size; (math.Float64bits(value) == 0) != (offset < -4 || offset > 4) {
			t.Fatalf("entry (%d, %d) is %v", k/size, k%size, value)
		}
	}
	if got := mat.Cond(a, math.Inf(1)); got > 18 {
		t.Errorf("the condition number is %g", got)
	}
}

func TestIntegerTakesEveryValueInItsRange(t *testing.T) {
	got := slices.Compact(slices.Sorted(slices.Values(entries(square(t, "integer", 30, 0)))))
	if fmt.Sprint(got) != "[-9 -8 -7 -6 -5 -4 -3 -2 -1 0 1 2 3 4 5 6 7 8 9]" {
		t.Errorf("the values are %v", got)
	}
}
