package digests

import (
	"fmt"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/solvers"
	"github.com/idem/idem/solvers/ozaki"
)

// order is past the sizes that have a path of their own, and leaves every tile an edge.
const order = 71

var arithmetics = []arith.Arithmetic{arith.Exact, arith.Ordered}

func (r results) options(arithmetic arith.Arithmetic) engine.Options {
	kernels, err := kernel.Default()
	r.must(err)
	return engine.Options{Arithmetic: arithmetic, Threads: 2, Kernels: kernels}
}

func (r results) generate(kind string, rows, cols int, seed uint64) *mat.Dense {
	generator, err := matgen.New(kind, max(rows, cols), seed)
	r.must(err)
	m := mat.NewDense(rows, cols, nil)
	for i := range rows {
		generator.Row(i, 0, m.RawRowView(i))
	}
	return m
}

func (r results) noteMatrix(m *mat.Dense) { note(r, mat.DenseCopyOf(m).RawMatrix().Data...) }

func (cases table) addSolvers() {
	for _, kind := range matgen.Kinds() {
		cases["gen/"+kind] = func(r results) { r.noteMatrix(r.generate(kind, order, order, 1)) }
	}
	for _, arithmetic := range arithmetics {
		cases["cholesky/"+arithmetic.String()] = func(r results) {
			l, logDet, err := solvers.Cholesky(r.Context(), r.generate("definite", order, order, 1), solvers.Arithmetic(arithmetic))
			r.must(err)
			note(r, append(l.RawTriangular().Data, logDet)...)
		}
	}
	cases["solve/definite"] = func(r results) { r.solve("definite", solvers.PositiveDefinite(true), solvers.Mixed) }
	for _, kind := range []string{"normal", "graded", "ill-conditioned", "banded", "integer", "hilbert"} {
		cases["reductions/"+kind] = func(r results) {
			x, y := r.generate(kind, order, order, 1).RawMatrix().Data, r.generate(kind, order, order, 2).RawMatrix().Data
			note(r, accum.Sum(x), accum.Asum(x), accum.Nrm2(x), accum.Dot(x, y))
		}
		cases["slices/"+kind] = func(r results) {
			var c mat.Dense
			_, err := ozaki.Multiply(r.Context(), 0.3, r.generate(kind, 30, order, 1), r.generate(kind, order, 27, 2), 0, &c, ozaki.Slices(2))
			r.must(err)
			r.noteMatrix(&c)
		}
		for _, arithmetic := range arithmetics {
			name := fmt.Sprintf("/%s/%v", kind, arithmetic)
			cases["gemm"+name] = func(r results) {
				c := r.generate(kind, 37, order, 3)
				r.must(solvers.Multiply(r.Context(), 0.3, r.generate(kind, 400, 37, 1).T(), r.generate(kind, 400, order, 2), -1.7, c, solvers.Arithmetic(arithmetic)))
				r.noteMatrix(c)
			}
			cases["lu"+name] = func(r results) { r.factor(kind, arithmetic) }
			cases["solve"+name] = func(r results) { r.solve(kind, solvers.Arithmetic(arithmetic)) }
			cases["mixed"+name] = func(r results) { r.solve(kind, solvers.Arithmetic(arithmetic), solvers.Mixed) }
		}
		cases["proof/"+kind] = func(r results) { r.solve(kind, solvers.Prove(true)) }
		cases["mixed-steps/"+kind] = func(r results) { r.solve(kind, solvers.Mixed, solvers.Refine(1)) }
		cases["complex-solve/"+kind] = func(r results) { r.solveComplex(kind) }
	}
}

func (r results) factor(kind string, arithmetic arith.Arithmetic) {
	engine := engine.NewFloat64(r.options(arithmetic))
	defer engine.Close()
	entries := r.generate(kind, order, order, 1).RawMatrix().Data
	local := view.View[float64]{Data: entries, Rows: order, Cols: order, RowStride: order, ColStride: 1}
	pivots, _ := lu.Factor(engine, dist.Over(dist.NewGrid(collective.Self(), 1), order, order, 32, local))
	note(r, entries...)
	r.noteIndices(pivots...)
}

// solve notes the report too, since its figures decide between success and failure.
func (r results) solve(kind string, options ...solvers.Option) {
	x, report, err := solvers.Solve(r.Context(), r.generate(kind, order, order, 1), r.generate("normal", order, 2, 2), options...)
	r.noteReport(report, err)
	r.noteMatrix(x)
}

func (r results) solveComplex(kind string) {
	const n = 23
	complexOf := func(kind string, cols int) *mat.CDense {
		parts := r.generate(kind, n, 2*cols, uint64(cols)).RawMatrix().Data
		return mat.NewCDense(n, cols, unsafe.Slice((*complex128)(unsafe.Pointer(&parts[0])), n*cols))
	}
	x, report, err := solvers.SolveComplex(r.Context(), complexOf("normal", n), complexOf(kind, 1), solvers.Mixed)
	r.noteReport(report, err)
	note(r, x.RawCMatrix().Data...)
}

func (r results) noteReport(report solvers.Report, err error) {
	if !solve.HasSolution(err) {
		r.must(err)
	}
	r.noteIndices(report.Steps, int(report.Certificate))
	note(r, report.BackwardError, report.ForwardError, report.PivotGrowth, report.Condition)
}
