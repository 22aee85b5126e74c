package job

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/refine"
)

// Solve is the job A·X = B. An empty B means ones, and an empty Output no file.
type Solve struct {
	A, B, Output string
	Refine       int
	Precision    refine.Precision
	// A tolerance that is nil cannot be missed.
	MaxBackwardError, MaxForwardError *record.Number
}

// Run returns the record, whose status is the same on every rank.
func (s Solve) Run(r *Rank) *record.Record {
	run, _, _ := s.run(r)
	return run
}

func (s Solve) run(r *Rank) (run *record.Record, a, x matrix) {
	l, substituting := r.startLog("solve"), r.engine
	if r.Plan != nil {
		substituting = r.engine.In(r.Plan.Solves).(*engine.Float64)
		s.MaxForwardError = cmp.Or(s.MaxForwardError, new(record.Number(r.Plan.MaxError)))
	}
	l.Settings.Refine, l.Settings.Precision = &s.Refine, s.Precision.String()
	l.Settings.MaxBackwardError, l.Settings.MaxForwardError = s.MaxBackwardError, s.MaxForwardError
	inA := r.io.Open(s.A)
	defer inA.Close()
	inB := s.openRightSide(r, inA.Shape.Rows)
	defer inB.Close()
	s.checkShapes(inA.Shape, inB.Shape)
	r.probe(s.Output)
	r.reserveBytes(fmt.Sprintf("solving a %v system", inA.Shape), s.footprint(r, inA.Shape, inB.Shape).RankBytes)
	a, b := load[float64](l, "A", inA), load[float64](l, "B", inB)
	x = b.Like()

	var report refine.Report
	var err error
	n := float64(inA.Shape.Rows)
	l.compute(n*n*(n/3+float64(inB.Shape.Cols)*float64(1+2*min(s.Refine, 2))), func() {
		var system refine.Solver
		if system, err = s.Precision.Factor(r.engine, a); err == nil {
			report, err = system.Solve(substituting, b, x, s.Refine)
		}
	})
	if l.Status, l.Message = s.judge(report, err); l.Status == record.Singular {
		return l.finish(), a, x
	}
	l.Accuracy = &record.Accuracy{
		Steps: report.Steps, Converged: report.Converged,
		BackwardError: record.Number(report.BackwardError), ForwardError: record.Number(report.ForwardError),
		PivotGrowth: record.Number(report.PivotGrowth), Condition: record.Number(report.Condition),
		Fallback: report.Fallback,
	}
	return l.finish(matrixResult(l, "X", s.Output, inB.Shape, x)), a, x
}

// Order returns the order of the system, from the headers of its inputs.
func (s Solve) Order(r *Rank) int {
	a, _ := s.shapes(r)
	return a.Rows
}

// Footprint reads only the headers of the inputs.
func (s Solve) Footprint(r *Rank) Footprint {
	a, b := s.shapes(r)
	return s.footprint(r, a, b)
}

func (s Solve) footprint(r *Rank, a, b matfile.Shape) Footprint {
	// Beside A and B there are the factors, X, and refinement's residuals and corrections.
	shapes := []matfile.Shape{a, a, b, b, b, b}
	if s.Precision == refine.Mixed {
		// A fallback holds the float32 factors too, and its own columns of B and X.
		shapes = append(shapes, matfile.Shape{Rows: a.Rows, Cols: a.Cols / 2}, b, b)
	} else {
		r.tuneBlock(a)
	}
	return r.footprint(0, shapes...)
}

func (s Solve) shapes(r *Rank) (a, b matfile.Shape) {
	inA := r.io.Open(s.A)
	inA.Close()
	inB := s.openRightSide(r, inA.Shape.Rows)
	inB.Close()
	s.checkShapes(inA.Shape, inB.Shape)
	return inA.Shape, inB.Shape
}

func (s Solve) checkShapes(a, b matfile.Shape) {
	if a.Rows != a.Cols {
		refuse(fmt.Errorf("%s is %v, but a system to solve must be square", s.A, a))
	}
	if b.Rows != a.Rows {
		refuse(fmt.Errorf("%s is %v, but %s is %v: they need equally many rows", s.A, a, s.B, b))
	}
}

func (s Solve) openRightSide(r *Rank, rows int) *distio.Input {
	if s.B == "" {
		return r.io.Formula("", matfile.Shape{Rows: rows, Cols: 1, Vector: true}, func(int, int) float64 { return 1 })
	}
	return r.io.Open(s.B)
}

// judge returns how the solve ended, or fails the job if it was given no system.
func (s Solve) judge(report refine.Report, err error) (record.Status, string) {
	if entry, ok := errors.AsType[*refine.NotFiniteError](err); ok {
		refuse(fmt.Errorf("%s: %w", map[string]string{"A": s.A, "B": s.B}[entry.Matrix], err))
	}
	switch _, zeroPivot := errors.AsType[*refine.ZeroPivotError](err); {
	case zeroPivot:
		return record.Singular, err.Error()
	case errors.Is(err, refine.ErrNotConverged), errors.Is(err, refine.ErrIllConditioned):
		return record.Untrusted, err.Error() + "; x is not to be trusted"
	case err != nil:
		abort.Fail(err)
	case misses(report.BackwardError, s.MaxBackwardError):
		return record.ToleranceMissed, fmt.Sprintf("the backward error %.3g misses the tolerance %g", report.BackwardError, *s.MaxBackwardError)
	case misses(report.ForwardError, s.MaxForwardError):
		return record.ToleranceMissed, fmt.Sprintf("the estimated forward error %.3g misses the tolerance %g", report.ForwardError, *s.MaxForwardError)
	}
	return record.OK, ""
}

// misses holds for a NaN too.
func misses(figure float64, tolerance *record.Number) bool {
	return tolerance != nil && !(figure <= float64(*tolerance))
}
