//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"context"
	"fmt"
	"unsafe"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/solvers"
)

// dense is a caller's matrix.
type dense struct{ view.View[float64] }

func denseOf(name string, layout C.int, rows, cols C.int, data unsafe.Pointer, ld C.int) (dense, error) {
	v := view.RowMajor(cabi.Array[float64](data), int(rows), int(cols), int(ld))
	line := cols
	if layout == C.IDEM_COL_MAJOR {
		v.RowStride, v.ColStride, line = 1, int(ld), rows
	}
	switch {
	case layout != C.IDEM_ROW_MAJOR && layout != C.IDEM_COL_MAJOR:
		return dense{}, fmt.Errorf("layout is %d, not IDEM_ROW_MAJOR or IDEM_COL_MAJOR", layout)
	case rows < 0 || cols < 0:
		return dense{}, fmt.Errorf("%s cannot be %d×%d", name, rows, cols)
	case ld < max(line, 1):
		return dense{}, fmt.Errorf("ld%s is %d, but must be at least %d", name, ld, max(line, 1))
	case !v.Empty() && v.Index(v.Rows-1, v.Cols-1) >= len(v.Data):
		return dense{}, unaddressable(name)
	}
	return dense{v}, nil
}

// matrix returns gonum's view of d, which is not empty.
func (d dense) matrix() mat.Matrix {
	if d.ColStride != 1 {
		return dense{d.T()}.matrix().T()
	}
	var m mat.Dense
	m.SetRawMatrix(blas64.General{Rows: d.Rows, Cols: d.Cols, Stride: max(d.RowStride, d.Cols), Data: d.Data})
	return &m
}

// Row implements [matfile.Source].
func (d dense) Row(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = d.At(i, j+k)
	}
}

// Column implements [matfile.Source].
func (d dense) Column(i, j int, dst []float64) { dense{d.T()}.Row(j, i, dst) }

func (s settings) solverOptions() []solvers.Option {
	return []solvers.Option{solvers.Arithmetic(s.Arithmetic), solvers.Precision(s.precision), solvers.Threads(s.Options().Threads), solvers.Refine(s.steps)}
}

// system is the right-hand sides of a solve, with the places for its results.
type system struct {
	b, x   dense
	report *C.idem_report
}

func systemOf(layout, n, nrhs C.int, b C.input, ldb C.int, x unsafe.Pointer, ldx C.int, report *C.idem_report) (system, error) {
	sides, errB := denseOf("b", layout, n, nrhs, unsafe.Pointer(b), ldb)
	solution, errX := denseOf("x", layout, n, nrhs, x, ldx)
	return system{sides, solution, report}, cmp.Or(errB, errX, clearReport(report))
}

func (s system) solveBy(solve func(b mat.Matrix) (*mat.Dense, solvers.Report, error)) error {
	if s.b.Empty() {
		return fillReport(s.report, refine.Report{Converged: true}, nil)
	}
	x, report, err := solve(s.b.matrix())
	for i := 0; x != nil && i < s.x.Rows; i++ {
		for j, value := range x.RawRowView(i) {
			s.x.Set(i, j, value)
		}
	}
	return fillReport(s.report, refine.Report(report), err)
}

//export goSolve
func goSolve(layout, n, nrhs C.int, a C.input, lda C.int, b C.input, ldb C.int, x unsafe.Pointer, ldx C.int, report *C.idem_report, options C.input_options) C.int {
	return run(func() error {
		left, errA := denseOf("a", layout, n, n, unsafe.Pointer(a), lda)
		right, errB := systemOf(layout, n, nrhs, b, ldb, x, ldx, report)
		s, errOptions := settingsOf(options)
		if err := cmp.Or(errA, errB, errOptions); err != nil {
			return err
		}
		return right.solveBy(func(b mat.Matrix) (*mat.Dense, solvers.Report, error) {
			return solvers.Solve(context.Background(), left.matrix(), b, s.solverOptions()...)
		})
	})
}

// factored is what an idem_factors stands for.
type factored struct {
	factors  *solvers.Factors // nil for order 0
	order    C.int
	settings settings
}

var factorHandles handles[factored]

//export goFactor
func goFactor(layout, n C.int, a C.input, lda C.int, handle *C.uintptr_t, options C.input_options) C.int {
	return run(func() (err error) {
		if handle == nil {
			return isNull("factors")
		}
		left, errA := denseOf("a", layout, n, n, unsafe.Pointer(a), lda)
		s, errOptions := settingsOf(options)
		f := &factored{order: n, settings: s}
		if err = cmp.Or(errA, errOptions); err == nil && n > 0 {
			f.factors, err = solvers.Factor(context.Background(), left.matrix(), s.solverOptions()...)
		}
		if err == nil {
			*handle = C.uintptr_t(factorHandles.add(f))
		}
		return err
	})
}

//export goSolveFactored
func goSolveFactored(handle C.uintptr_t, layout, nrhs C.int, b C.input, ldb C.int, x unsafe.Pointer, ldx C.int, report *C.idem_report, options C.input_options) C.int {
	return run(func() error {
		f, err := factorHandles.get("factors", uintptr(handle))
		if err != nil {
			return err
		}
		right, errB := systemOf(layout, f.order, nrhs, b, ldb, x, ldx, report)
		s, errOptions := f.settings.with(options)
		if err := cmp.Or(errB, errOptions); err != nil {
			return err
		}
		return right.solveBy(func(b mat.Matrix) (*mat.Dense, solvers.Report, error) {
			return f.factors.Solve(context.Background(), b, s.solverOptions()...)
		})
	})
}

//export goFreeFactors
func goFreeFactors(handle C.uintptr_t) C.int {
	return run(func() error {
		_, err := factorHandles.remove("factors", uintptr(handle))
		return err
	})
}

//export goDigest
func goDigest(layout, m, n C.int, a C.input, lda C.int, digest *C.char) C.int {
	return run(func() error {
		values, err := denseOf("a", layout, m, n, unsafe.Pointer(a), lda)
		if err != nil {
			return err
		}
		if digest == nil {
			return isNull("digest")
		}
		text := matfile.Digest(matfile.Shape{Rows: values.Rows, Cols: values.Cols}, values) + "\x00"
		copy(cabi.Slice[byte](unsafe.Pointer(digest), len(text)), text)
		return nil
	})
}
