package engine_test

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestPivot(t *testing.T) {
	e, nan, inf := newEngine(t, engine.Options{Kernels: fastestSet()}), kernel.NaN(), math.Inf(1)
	for name, c := range map[string]struct {
		x         []float64
		positions []int
		want      int
	}{
		"largest magnitude":     {[]float64{1, -3, 2}, []int{0, 1, 2}, 1},
		"least position of two": {[]float64{3, -3, 3}, []int{5, 2, 4}, 1},
		"first NaN":             {[]float64{inf, nan, nan}, []int{0, 2, 1}, 2},
		"zeros of either sign":  {[]float64{math.Copysign(0, -1), 0}, []int{1, 0}, 1},
		"subnormal":             {[]float64{0, -0x1p-1074}, []int{0, 1}, 1},
		"excluded entries":      {[]float64{nan, 0, 9}, []int{-1, 7, -1}, 1},
		"no candidate":          {[]float64{1}, []int{-1}, -1},
		"no entries":            {nil, nil, -1},
	} {
		if got, _ := e.Pivot(c.x, c.positions); got != c.want {
			t.Errorf("%s: got index %d, want %d", name, got, c.want)
		}
	}
	var previous uint64
	for _, x := range []float64{-0x1p-1074, 1, -2, -inf, nan} {
		_, key := e.Pivot([]float64{x}, []int{0})
		if key <= previous {
			t.Errorf("the key of %v is not above that of the worse pivot before it", x)
		}
		previous = key
	}
}

func TestCopyOnThreads(t *testing.T) {
	e := newEngine(t, engine.Options{Threads: 3, Kernels: fastestSet()})
	for _, m := range []matrix{oracle.Normal.Matrix(1, 301, 230), oracle.Normal.Matrix(1, 2, 40000)} {
		for _, layout := range oracle.Layouts {
			dst := layout.Place(oracle.Filled(m.Rows, m.Cols, 0))
			e.Copy(dst, m)
			if err := oracle.DiffPlaced(dst, m); err != nil {
				t.Errorf("%d×%d, %s: %v", m.Rows, m.Cols, layout.Name, err)
			}
		}
	}
}

func TestSwapRows(t *testing.T) {
	e, m := newEngine(t, engine.Options{Kernels: fastestSet()}), oracle.Specials.Matrix(1, 3, 11)
	for _, layout := range oracle.Layouts {
		got := layout.Place(m)
		e.Swap(got, 0, 2)
		e.Swap(got, 1, 1)
		if err := oracle.DiffPlaced(got, m.ReverseRows()); err != nil {
			t.Errorf("%s: %v", layout.Name, err)
		}
	}
}

func TestTwinUsesTheOtherArithmetic(t *testing.T) {
	p := newProblem(oracle.Normal, shape{9, 13, 20}, 1, 0)
	for _, own := range arithmetics {
		e := newEngine(t, engine.Options{Arithmetic: own, Threads: 2, Kernels: fastestSet()})
		for _, arith := range arithmetics {
			for _, twin := range []engine.Engine[float64]{e.In(arith), e.In(arith).Serial(1), e.Serial(1).In(arith)} {
				c := oracle.Clone(p.c)
				twin.Multiply(1, p.a, p.b, 0, c)
				if err := oracle.Diff(c, p.want(arith)); err != nil {
					t.Errorf("%s, in %v: %v", e.name, arith, err)
				}
			}
		}
	}
}

func TestProgressHearsAllWorkAndMayAbandonIt(t *testing.T) {
	for _, s := range []shape{{40, 110, 30}, {3000, 2, 20}} {
		p := newProblem(oracle.Normal, s, 1, 0)
		want := p.want(arith.Exact)
		for _, method := range methods {
			var heard atomic.Int64
			abandon := true
			e := newEngine(t, engine.Options{Method: method, Threads: 3, Kernels: fastestSet(), Progress: func(work int) {
				if abandon {
					panic("abandoned")
				}
				heard.Add(int64(work))
			}})
			func() {
				defer func() { abandon = recover() != "abandoned" }()
				e.Multiply(1, p.a, p.b, 0, oracle.Clone(p.c))
			}()
			if abandon {
				t.Fatalf("%v; %s: the panic did not reach the caller", p, e.name)
			}
			checkMultiply(t, e, p, 0, want)
			if got := heard.Load(); got != int64(s.m*s.n*s.k) {
				t.Errorf("%v; %s: heard of %d multiply-adds", p, e.name, got)
			}
		}
	}
}

func TestChoicesParse(t *testing.T) {
	for _, want := range arithmetics {
		if got, err := arith.ParseArithmetic(strings.ToUpper(want.String())); got != want || err != nil {
			t.Errorf("%v parsed as %v, %v", want, got, err)
		}
	}
	for _, want := range methods {
		if got, err := engine.ParseMethod(want.String()); got != want || err != nil {
			t.Errorf("%v parsed as %v, %v", want, got, err)
		}
	}
	if _, err := engine.ParseMethod("fast"); err == nil || !strings.Contains(err.Error(), "auto, certified, fpe, superacc") {
		t.Errorf("an unknown method gave %v", err)
	}
}
