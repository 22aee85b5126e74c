package node

import (
	"context"
	"fmt"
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

func gemmCall(rows, cols, terms int) call {
	return call{rows, cols, terms, func(o *engine.Options, a []float64, order int, c []float64) error {
		return typed.Float64.Gemm(o, cblas.ColMajor, gonum.NoTrans, gonum.NoTrans, rows, cols, terms, 1, a, order, a, order, 1, c, rows)
	}}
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

func gemvCall(rows, terms int) call {
	return call{rows, 1, terms, func(o *engine.Options, a []float64, order int, c []float64) error {
		return typed.Float64.Gemv(o, cblas.ColMajor, gonum.NoTrans, rows, terms, 1, a, order, a, 1, 0, c, 1)
	}}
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
	// at returns a call on which the candidates up to this one differ from the rest.
	at func(candidate int) call
}

// thresholds has them by their keys.
var thresholds = map[string]threshold{
	"terms":          {"GEMMs with short sums", []int{16, 32, 64, 128, 256, 384, 512, 768}, func(k int) call { return gemmCall(320, 320, k) }},
	"thin-side":      {"thin GEMMs", []int{4, 8, 16, 32, 64}, func(side int) call { return gemmCall(600, side, 600) }},
	"small-side":     {"small GEMMs with long sums", []int{48, 64, 96, 128, 192}, func(n int) call { return gemmCall(n/2, n/2, 4*n) }},
	"triangle":       {"triangular solves", []int{64, 128, 224, 320, 448}, func(n int) call { return trsmCall(n, 200) }},
	"lu":             {"small LUs", []int{128, 256, 400, 512, 640}, getrfCall},
	"thread-entries": {"GEMVs of middle size", []int{1 << 15, 1 << 16, 1 << 17, 1 << 18, 1 << 19}, func(entries int) call { return gemvCall(1024, entries/512) }},
	"panel-lines":    {"large GEMVs", []int{4, 8, 16, 32, 64}, func(lines int) call { return gemvCall(1024, 1024-lines) }},
	"solve-window":   {"TRSVs", []int{64, 128, 256, 512, 1024}, trsvCall},
	"short-line":     {"thin updates", []int{8, 16, 32, 64, 128}, func(n int) call { return gerCall(n, 300) }},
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
				calls = append(calls, th.at(candidate))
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

// callsWorkload repeats the shorter calls, so that each counts about as much.
func (t *tuner) callsWorkload(name string, arithmetic arith.Arithmetic, calls []call) workload {
	const finishing, sampleSize = 8, 256 // An entry takes as long to finish as so many terms do.
	work := func(c call) int { return c.rows * c.cols * (c.terms + finishing) }
	order, mostWork := 0, 0
	for _, c := range calls {
		order, mostWork = max(order, c.rows, c.cols, c.terms), max(mostWork, work(c))
	}
	perTerm := productSeconds[float64](t, t.builtInKernel(arithmetic), sampleSize) / (sampleSize * sampleSize * sampleSize)
	w := workload{name: name, bytes: 8 * float64((3+2*len(calls))*order*order), seconds: perTerm * float64(len(calls)*mostWork)}
	w.open = func() run {
		a, start := generated[float64]("normal", order, 1, t.CPUs), generated[float64]("normal", order, 2, t.CPUs)
		for i := range order {
			a.Set(i, i, float64(order))
		}
		results := make([][]float64, len(calls))
		return func(ctx context.Context, o engine.Options) (seconds float64, bits [][]byte, err error) {
			o.Arithmetic = arithmetic
			for i, c := range calls {
				for range mostWork / work(c) {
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
