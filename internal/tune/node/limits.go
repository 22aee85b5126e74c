package node

import (
	"context"
	"fmt"
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/tune/search"
)

// A call is one of the BLAS or LAPACK. It overwrites c, which is rows×cols, and has sums of so many terms.
type call struct {
	rows, cols, terms int
	// a is a square that is safe to solve with, and large enough for any operand.
	run func(o *engine.Options, a []float64, order int, c []float64) error
}

// gemmCalls has A as it lies, and transposed.
func gemmCalls(rows, cols, terms int) (calls []call) {
	for _, transpose := range []cblas.Transpose{gonum.NoTrans, gonum.Trans} {
		calls = append(calls, call{rows, cols, terms, func(o *engine.Options, a []float64, order int, c []float64) error {
			return typed.Float64.Gemm(o, cblas.ColMajor, transpose, gonum.NoTrans, rows, cols, terms, 1, a, order, a, order, 1, c, rows)
		}})
	}
	return calls
}

func trsmCall(rows, cols int) call {
	return call{rows, cols, rows / 2, func(o *engine.Options, a []float64, order int, c []float64) error {
		return typed.Float64.Trsm(o, cblas.ColMajor, gonum.Left, gonum.Lower, gonum.NoTrans, gonum.NonUnit, rows, cols, 1, a, order, c, rows)
	}}
}

func getrfCall(n int) call {
	return call{n, n, n / 3, func(o *engine.Options, _ []float64, _ int, c []float64) error {
		_, err := typed.Float64.Getrf(o, cblas.ColMajor, n, n, c, n, make([]int, n))
		return err
	}}
}

// gemvCalls has one for each direction.
func gemvCalls(rows, terms int) (calls []call) {
	for _, transpose := range []cblas.Transpose{gonum.NoTrans, gonum.Trans} {
		m, n := rows, terms
		if transpose == gonum.Trans {
			m, n = terms, rows
		}
		calls = append(calls, call{rows, 1, terms, func(o *engine.Options, a []float64, order int, c []float64) error {
			return typed.Float64.Gemv(o, cblas.ColMajor, transpose, m, n, 1, a, order, a, 1, 0, c, 1)
		}})
	}
	return calls
}

func trsvCall(n int) call {
	return call{n, 1, n / 2, func(o *engine.Options, a []float64, order int, c []float64) error {
		return typed.Float64.Trsv(o, cblas.ColMajor, gonum.Lower, gonum.NoTrans, gonum.NonUnit, n, a, order, c, 1)
	}}
}

func gerCall(rows, cols int) call {
	return call{rows, cols, 1, func(o *engine.Options, a []float64, order int, c []float64) error {
		return typed.Float64.Ger(o, cblas.ColMajor, rows, cols, 0.7, a, 1, a[order:], 1, c, rows)
	}}
}

// A threshold is one of [kernel.AllLimits], with its candidates.
type threshold struct {
	what       string // the calls that it bears on
	candidates []int
	// at returns calls on which the candidates up to this one differ from the rest.
	at func(candidate int) []call
}

// thresholds has them by their keys.
var thresholds = map[string]threshold{
	"terms": {"GEMMs with short sums", []int{16, 64, 128, 256, 512}, func(terms int) []call {
		return []call{gemmCalls(1000, 1000, terms)[0], gemmCalls(320, 320, terms)[1]}
	}},
	"thin-side": {"thin GEMMs", []int{8, 16, 32, 64}, func(side int) []call {
		return slices.Concat(gemmCalls(800, side, 800), gemmCalls(side, 800, 800), gemmCalls(side, side, 800))
	}},
	"small-side": {"small GEMMs", []int{48, 64, 96, 128, 192}, func(n int) []call {
		return slices.Concat(gemmCalls(n, n, n), gemmCalls(n/2, n/2, 4*n))
	}},
	"triangle": {"triangular solves", []int{64, 128, 224, 320, 448}, func(n int) []call {
		return []call{trsmCall(n, 40), trsmCall(n, 400)}
	}},
	"lu": {"small LUs", []int{128, 256, 400, 512, 640}, func(n int) []call { return []call{getrfCall(n)} }},
	"thread-entries": {"GEMVs of middle size", []int{1 << 15, 1 << 16, 1 << 17, 1 << 18, 1 << 19}, func(entries int) []call {
		return gemvCalls(1024, entries/512)
	}},
	"panel-lines":  {"large GEMVs", []int{4, 8, 16, 32, 64}, func(lines int) []call { return gemvCalls(1500, 20*lines) }},
	"solve-window": {"TRSVs", []int{64, 128, 256, 512, 1024}, func(n int) []call { return []call{trsvCall(n)} }},
	"short-line":   {"thin updates", []int{8, 16, 32, 64, 128}, func(n int) []call { return []call{gerCall(n, 300)} }},
}

// limitKnobs searches each threshold in one table of a profile.
func limitKnobs(table string, arithmetic arith.Arithmetic) func(*tuner) []*knob {
	return func(t *tuner) (knobs []*knob) {
		for i, limit := range t.Kernels.All() {
			if limit.Table != table || !t.feelsLimit(limit.Name) {
				continue
			}
			th := thresholds[limit.Name]
			var calls []call
			for _, candidate := range th.candidates {
				calls = append(calls, th.at(candidate)...)
			}
			choose := func(t *kernel.Tuning, value int) { *t.All()[i].Value = value }
			w := t.callsWorkload(fmt.Sprint(arithmetic, " ", th.what), arithmetic, calls)
			knobs = append(knobs, numberKnob(w, limit.Name, choose, *limit.Value, slices.Clone(th.candidates)...))
		}
		return knobs
	}
}

// feelsLimit leaves out the thresholds of threads on one CPU, and the others with no vector kernels to choose between.
func (t *tuner) feelsLimit(name string) bool {
	if name == "thread-entries" {
		return t.CPUs > 1
	}
	return t.Kernels.HasStrips()
}

// callsWorkload repeats the shorter calls, but not so often that their overheads outweigh the rest.
func (t *tuner) callsWorkload(name string, arithmetic arith.Arithmetic, calls []call) workload {
	const finishing, sampleSize = 8, 256 // An entry takes as long to finish as so many terms do.
	work := func(c call) int { return c.rows * c.cols * (c.terms + finishing) }
	order, mostWork, allWork, entries := 0, 0, 0, 0
	for _, c := range calls {
		order, mostWork = max(order, c.rows, c.cols, c.terms), max(mostWork, work(c))
	}
	repeats := func(c call) int { return int(math.Sqrt(float64(mostWork / work(c)))) }
	for _, c := range calls {
		allWork, entries = allWork+repeats(c)*work(c), entries+c.rows*c.cols
	}
	perTerm := productSeconds[float64](t, t.builtInKernel(arithmetic), sampleSize) / (sampleSize * sampleSize * sampleSize)
	w := workload{name: name, bytes: 8 * float64(3*order*order+3*entries), seconds: perTerm * float64(allWork)}
	w.open = func() run {
		a, start := generated[float64]("normal", order, 1, t.CPUs), generated[float64]("normal", order, 2, t.CPUs)
		for i := range order {
			a.Set(i, i, float64(order))
		}
		results := make([][]float64, len(calls))
		return func(ctx context.Context, o engine.Options) (seconds float64, bits [][]byte, err error) {
			o.Arithmetic = arithmetic
			for i, c := range calls {
				for range repeats(c) {
					results[i] = append(results[i][:0], start.Data[:c.rows*c.cols]...)
					seconds += search.Timed(func() { err = c.run(&o, a.Data, order, results[i]) })
					if err != nil {
						return 0, nil, err
					}
				}
				bits = append(bits, matfile.LittleEndian(results[i]))
			}
			return seconds, bits, ctx.Err()
		}
	}
	return w
}
