package job

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/data/checkpoint"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
)

// Solve is the job A·X = B. An empty B means ones, and an empty Output no file.
type Solve struct {
	A, B, Output string
	solve.Options
	// A tolerance that is nil cannot be missed.
	MaxBackwardError, MaxForwardError *record.Number
}

// Run returns the record, whose status is the same on every rank.
func (s Solve) Run(r *Rank) *record.Record { return s.run(r, nil) }

// run shows a real system and its solution, if it has one, to inspect, unless that is nil.
func (s Solve) run(r *Rank, inspect func(a, x matrix)) *record.Record {
	l := r.startLog("solve")
	if r.Plan != nil {
		s.MaxForwardError = cmp.Or(s.MaxForwardError, new(record.Number(r.Plan.MaxError)))
	}
	l.Settings.Refine, l.Settings.Precision, l.Settings.Prove = &s.Steps, s.Precision.String(), s.Prove
	l.Settings.SPD = s.IsHermitian()
	l.Settings.MaxBackwardError, l.Settings.MaxForwardError = s.MaxBackwardError, s.MaxForwardError
	inA := r.io.OpenAny(s.A)
	defer inA.Close()
	inB := s.openRightSide(r, inA.Shape.Rows)
	defer inB.Close()
	shape := s.checkInputs(r, inA, inB)
	r.probe(s.Output, shape)
	r.reserveBytes(fmt.Sprintf("solving a %v system", inA.Shape), s.footprint(r, s.typeOfA(inA, shape), shape).RankBytes)
	switch {
	case s.typeOfA(inA, shape) == matfile.Complex128:
		return solveIn[complex128, complex128](s, l, inA, inB, shape, nil)
	case shape.Type == matfile.Complex128:
		return solveIn[float64, complex128](s, l, inA, inB, shape, nil)
	}
	return solveIn(s, l, inA, inB, shape, inspect)
}

// typeOfA keeps a real A real beside a complex X, whose parts are the solutions for those of B. But steps that are counted take both at once.
func (s Solve) typeOfA(inA *distio.Input, x matfile.Shape) matfile.Type {
	if s.IsCapped() {
		return x.Type
	}
	return matfile.Float64.Common(inA.Shape.Type)
}

func solveIn[T, X certify.Double](s Solve, l log, inA, inB *distio.Input, shape matfile.Shape, inspect func(a dist.Matrix[T], x dist.Matrix[X])) *record.Record {
	r, substituting := l.rank, l.rank.engine
	if r.Plan != nil {
		substituting = engine.AsFloat64(r.engine.In(r.Plan.Solves))
	}
	a, x := load[T](l, "A", inA), load[X](l, "B", inB)
	var report solve.Report
	var err error
	const passesPerSide = 6
	n, parts, sides := float64(shape.Rows), float64(scalar.Width[T]()), shape.Cols*scalar.Width[X]()/scalar.Width[T]()
	factoring := n / 3
	if s.IsHermitian() {
		factoring /= 2
	}
	l.compute(parts*parts*n*n*(factoring+passesPerSide*float64(sides)), func() {
		withCheckpoints(l, a, func(store *checkpoint.Store) {
			var system *solve.System
			system, err = solve.Factor(r.engine, a, sides, savingTo(store, s.Options, r.Arithmetic, matfile.TypeOf[T]()))
			if err == nil {
				report, err = solve.With(substituting, system, x, x, s.Goal)
			}
		})
	})
	l.Status, l.Message = s.judge(report, err)
	if !solve.HasSolution(err) {
		return l.finish()
	}
	l.Accuracy = &record.Accuracy{
		Certificate: report.Certificate.String(), Rounded: report.Rounded, AssumedTies: report.Ties,
		Factors: report.Factors, Fallback: report.Fallback, Steps: report.Steps, Converged: report.Converged,
		BackwardError: record.Number(report.BackwardError), ForwardError: record.Number(report.ForwardError),
		PivotGrowth: record.Number(report.PivotGrowth), Condition: record.Number(report.Condition),
	}
	run := l.finish(matrixResult(l, "X", s.Output, shape, x))
	if inspect != nil {
		inspect(a, x)
	}
	return run
}

// Order returns the order of the system, from the headers of its inputs.
func (s Solve) Order(r *Rank) int {
	_, x := s.shapes(r)
	return x.Rows
}

// Footprint reads only the headers of the inputs.
func (s Solve) Footprint(r *Rank) Footprint {
	typeOfA, x := s.shapes(r)
	return s.footprint(r, typeOfA, x)
}

// footprint takes the shape of X, which overwrites B.
func (s Solve) footprint(r *Rank, typeOfA matfile.Type, x matfile.Shape) Footprint {
	a, sides := matfile.Shape{Rows: x.Rows, Cols: x.Rows, Type: typeOfA}, x.Cols*x.Type.Parts()/typeOfA.Parts()
	single, arithmetic := s.First(r.Arithmetic, r.GPU, x.Rows, sides)
	switch {
	case s.IsHermitian():
		r.Block = cmp.Or(r.Block, cholesky.DefaultBlock(x.Rows, max(r.Grid.Rows, r.Grid.Cols)))
	case !single && typeOfA == matfile.Float64:
		r.tuneBlockFor(arithmetic, a)
	}
	r.footprint(0, a, x) // This settles the block size.
	entries := float64(dist.Share(a.Rows, r.Block, r.Grid.Rows, 0)) * float64(dist.Share(a.Cols, r.Block, r.Grid.Cols, 0))
	return r.footprint(s.Workspace(x.Rows, sides, typeOfA.Parts(), entries), a, x)
}

func (s Solve) shapes(r *Rank) (typeOfA matfile.Type, x matfile.Shape) {
	inA := r.io.OpenAny(s.A)
	defer inA.Close()
	inB := s.openRightSide(r, inA.Shape.Rows)
	defer inB.Close()
	x = s.checkInputs(r, inA, inB)
	return s.typeOfA(inA, x), x
}

// checkInputs returns the shape of X, which is complex128 if an input is complex, and else float64.
func (s Solve) checkInputs(r *Rank, inA, inB *distio.Input) matfile.Shape {
	inB.RowAsColumn(inA.Shape.Rows)
	a, b := inA.Shape, inB.Shape
	x := b
	x.Type = matfile.Float64.Common(a.Type).Common(b.Type)
	inA.RequireMatrix(s.typeOfA(inA, x))
	inB.RequireMatrix(x.Type)
	r.requireGPUTakes(s.typeOfA(inA, x))
	if a.Rows != a.Cols {
		refuse(fmt.Errorf("%s is %v, but a system to solve must be square%s", s.A, a, whyNotSquare(a)))
	}
	if b.Rows != a.Rows {
		var hint string
		if b.Rows == a.Rows+1 {
			hint = extraRowHint
		}
		refuse(fmt.Errorf("%s is %v, but %s is %v: they need equally many rows%s", s.A, a, s.B, b, hint))
	}
	return x
}

const extraRowHint = "; in text, a first line with a size, or with numbers as names of columns, must start with #"

// whyNotSquare returns the end of a message: how a square matrix in text comes to have such a shape.
func whyNotSquare(a matfile.Shape) string {
	switch {
	case min(a.Rows, a.Cols) == 1:
		return "; text needs one row on each line"
	case a.Rows == a.Cols+1:
		return extraRowHint
	case a.Cols == a.Rows+1:
		return "; save it with no column that numbers the rows, and with B in a file of its own"
	}
	return ""
}

func (s Solve) openRightSide(r *Rank, rows int) *distio.Input {
	if s.B == "" {
		return r.io.Formula("", matfile.Shape{Rows: rows, Cols: 1, Vector: true}, func(int, int) float64 { return 1 })
	}
	return r.io.OpenAny(s.B)
}

// judge returns how the solve ended, or fails the job if it was given no system.
func (s Solve) judge(report solve.Report, err error) (record.Status, string) {
	if entry, ok := errors.AsType[*certify.NotFiniteError](err); ok {
		refuse(fmt.Errorf("%s: %w", map[string]string{"A": s.A, "B": s.B}[entry.Matrix], err))
	}
	_, notPositive := errors.AsType[*cholesky.NotPositiveError](err)
	switch _, zeroPivot := errors.AsType[*linalg.ZeroPivotError](err); {
	case zeroPivot:
		return record.Singular, err.Error()
	case notPositive:
		return record.NotPositiveDefinite, err.Error()
	case errors.Is(err, cholesky.ErrNotHermitian):
		refuse(fmt.Errorf("%s: %w", s.A, err))
	case errors.Is(err, solve.ErrNotConverged), errors.Is(err, solve.ErrIllConditioned):
		return record.Untrusted, err.Error() + "; x is not to be trusted"
	case errors.Is(err, solve.ErrNotProved):
		return record.Unproved, err.Error()
	case err != nil:
		abort.Fail(err)
	case misses(report.BackwardError, s.MaxBackwardError):
		return record.ToleranceMissed, fmt.Sprintf("the backward error %.3g misses the tolerance %g", report.BackwardError, *s.MaxBackwardError)
	case misses(report.ForwardError, s.MaxForwardError):
		return record.ToleranceMissed, fmt.Sprintf("the bound %.3g on the forward error misses the tolerance %g", report.ForwardError, *s.MaxForwardError)
	}
	return record.OK, ""
}

// misses holds for a NaN too.
func misses(figure float64, tolerance *record.Number) bool {
	return tolerance != nil && !(figure <= float64(*tolerance))
}
