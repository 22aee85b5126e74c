package job

import (
	"fmt"
	"math/cmplx"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// GEMM is the job Alpha·op(A)·op(B) + Beta·C. An empty C means zeros, and an empty Output no file.
type GEMM struct {
	A, B, C, Output string
	Alpha, Beta     complex128
	TransA, TransB  Transposition
}

// Run returns the record. The result has the narrowest type that holds all the inputs.
func (g GEMM) Run(r *Rank) *record.Record {
	l := r.startLog("gemm")
	var run *record.Record
	g.withInputs(r, func(inputs []*distio.Input, f Footprint) {
		g.noteFormula(l, f.Result.Type)
		r.probe(g.Output, f.Result)
		r.reserveBytes(fmt.Sprintf("multiplying %v by %v", inputs[0].Shape, inputs[1].Shape), f.RankBytes)
		multiply := byType(f.Result.Type, product[float64], product[float32], product[complex128], product[complex64])
		run = l.finish(multiply(g, l, inputs, f.Result))
	})
	return run
}

// Footprint reads only the headers of the inputs.
func (g GEMM) Footprint(r *Rank) (footprint Footprint) {
	g.withInputs(r, func(_ []*distio.Input, f Footprint) { footprint = f })
	return footprint
}

// withInputs opens A, B and any C for the time of a call, and checks that they make a product.
func (g GEMM) withInputs(r *Rank, use func(inputs []*distio.Input, f Footprint)) {
	inA := r.io.OpenAny(g.A)
	defer inA.Close()
	inB := r.io.OpenAny(g.B)
	defer inB.Close()
	inputs := []*distio.Input{inA, inB}
	a, b := g.TransA.of(inA.Shape), g.TransB.of(inB.Shape)
	shape := matfile.Shape{Rows: a.Rows, Cols: b.Cols, Vector: b.Vector, Type: a.Type.Common(b.Type)}
	if g.C != "" {
		inC := r.io.OpenAny(g.C)
		defer inC.Close()
		inputs, shape.Type = append(inputs, inC), shape.Type.Common(inC.Shape.Type)
	}
	for _, in := range inputs {
		in.RequireMatrix(shape.Type)
	}
	a, b = g.checkFactors(inA, inB)
	if g.C != "" && !sameSize(inputs[2].Shape, shape) {
		refuse(fmt.Errorf("%s is %v, but the product is %v", g.C, inputs[2].Shape, shape))
	}
	r.requireGPUTakes(shape.Type)
	layout := r.layoutFor(inA.Shape, inB.Shape)
	workspace := layout.MultiplyWorkspace(r.Arithmetic, shape.Rows, a.Cols, shape.Cols, r.Threads)
	if r.multipliesBySlices() {
		if shape.Type != matfile.Float64 {
			refuse(fmt.Errorf("the ozaki methods take only float64, and the matrices are %v", shape.Type))
		}
		workspace = dist.WholeLinesWorkspace(shape.Rows, a.Cols, shape.Cols, r.Grid.Ranks(), r.Threads)
	}
	held := []matfile.Shape{a, b}
	for k, t := range []Transposition{g.TransA, g.TransB} {
		if original := inputs[k].Shape; t != "" {
			held = append(held, original)
			workspace = max(workspace, layout.TransposeWorkspace(original.Rows, original.Cols))
		}
	}
	use(inputs, r.holding(workspace, append(held, shape)...))
}

// product loads A, B and any C, and multiplies them.
func product[T view.Number](g GEMM, l log, inputs []*distio.Input, shape matfile.Shape) result {
	r := l.rank
	a, b := load[T](l, "A", inputs[0]), load[T](l, "B", inputs[1])
	var c dist.Matrix[T]
	if g.C != "" {
		c = load[T](l, "C", inputs[2])
	} else {
		c = dist.New[T](r.io.Grid, shape.Rows, shape.Cols, r.Block)
	}
	eng, isFloat64 := any(r.engine).(engine.Engine[T])
	if !isFloat64 {
		eng = engine.New[T](r.engine.Options())
		defer eng.Close()
	}
	a, b = transposed(eng, g.TransA, a), transposed(eng, g.TransB, b)
	if r.multipliesBySlices() {
		l.describeSlices(any(a).(matrix), any(b).(matrix))
	}
	alpha, beta := scalar.From[T](real(g.Alpha), imag(g.Alpha)), scalar.From[T](real(g.Beta), imag(g.Beta))
	realProducts := float64(shape.Type.Parts() * shape.Type.Parts())
	l.compute(realProducts*float64(shape.Rows)*float64(shape.Cols)*float64(a.Cols.Len), func() { dist.Multiply(eng, alpha, a, b, beta, c) })
	l.Tiers = record.Tiers(dist.Tiers(eng, r.io.Grid))
	return matrixResult(l, "OUT", g.Output, shape, c)
}

func (g GEMM) noteFormula(l log, t matfile.Type) {
	l.Settings.TransA, l.Settings.TransB = string(g.TransA), string(g.TransB)
	l.Settings.Alpha, l.Settings.AlphaImag = recordedScalar("alpha", g.Alpha, t)
	l.Settings.Beta, l.Settings.BetaImag = recordedScalar("beta", g.Beta, t)
}

// recordedScalar returns the parts of a factor as rounded for matrices of type t, or refuses it.
func recordedScalar(name string, value complex128, t matfile.Type) (re *record.Number, im record.Number) {
	if imag(value) != 0 && !t.IsComplex() {
		refuse(fmt.Errorf("--%s is %v, but the matrices are real", name, value))
	}
	if t.IsSingle() {
		rounded := complex128(complex64(value))
		if cmplx.IsInf(rounded) && !cmplx.IsInf(value) {
			refuse(fmt.Errorf("--%s is too large for %v, the type of the matrices", name, t))
		}
		value = rounded
	}
	return new(record.Number(real(value))), record.Number(imag(value))
}

func sameSize(a, b matfile.Shape) bool { return a.String() == b.String() }

// checkFactors returns the shapes of op(A) and op(B).
func (g GEMM) checkFactors(inA, inB *distio.Input) (a, b matfile.Shape) {
	a, b = g.TransA.of(inA.Shape), g.TransB.of(inB.Shape)
	if a.Cols != b.Rows {
		refuse(fmt.Errorf("%s and %s: the columns of the first must match the rows of the second", g.TransA.describe(inA), g.TransB.describe(inB)))
	}
	return a, b
}
