//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"errors"
	"unsafe"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/solve"
)

// A solver is the calls of one type. Its matrices are those of a system with so many parts to an entry.
type solver interface {
	Factor(s settings, layout, n C.int, a C.input, lda C.int, sides int, outlives bool) (*solve.System, error)
	CheckSides(layout, n, nrhs C.int, sides system) error
	Solve(s settings, factors *solve.System, layout, n, nrhs C.int, sides system) error
}

type solverOf[T certify.Double] struct{}

// solvers is by the parts of an entry.
var solvers = [...]solver{1: solverOf[float64]{}, 2: solverOf[complex128]{}}

// system is the right-hand sides of a solve, with the places for its results.
type system struct {
	b, x     unsafe.Pointer
	ldb, ldx C.int
	report   *C.idem_report
}

func (solverOf[T]) Factor(s settings, layout, n C.int, a C.input, lda C.int, sides int, outlives bool) (_ *solve.System, err error) {
	defer abort.Catch(&err)
	left, err := denseOf[T]("a", layout, n, n, unsafe.Pointer(a), lda)
	if err != nil {
		return nil, err
	}
	if sides == 0 {
		left.Rows, left.Cols = 0, 0 // There is nothing to solve, and A is not read.
	}
	e := engine.NewFloat64(*s.Options())
	defer e.Close()
	return solve.FactorAlone(e, left, sides, outlives, s.solving)
}

func (solverOf[T]) sidesOf(layout, n, nrhs C.int, sides system) (b, x view.View[T], err error) {
	b, errB := denseOf[T]("b", layout, n, nrhs, sides.b, sides.ldb)
	x, errX := denseOf[T]("x", layout, n, nrhs, sides.x, sides.ldx)
	return b, x, cmp.Or(errB, errX, clearReport(sides.report))
}

func (v solverOf[T]) CheckSides(layout, n, nrhs C.int, sides system) error {
	_, _, err := v.sidesOf(layout, n, nrhs, sides)
	return err
}

func (v solverOf[T]) Solve(s settings, factors *solve.System, layout, n, nrhs C.int, sides system) (err error) {
	defer abort.Catch(&err)
	b, x, err := v.sidesOf(layout, n, nrhs, sides)
	if err != nil {
		return err
	}
	e := engine.NewFloat64(*s.Options())
	defer e.Close()
	report, err := solve.WithAlone(e, factors, b, x, s.solving.Goal)
	return fillReport(sides.report, report, err)
}

//export goSolve
func goSolve(parts, layout, n, nrhs C.int, a C.input, lda C.int, b C.input, ldb C.int, x unsafe.Pointer, ldx C.int, report *C.idem_report, options C.input_options) C.int {
	return run(func() error {
		sides := system{unsafe.Pointer(b), x, ldb, ldx, report}
		_, errA := denseOf[float64]("a", layout, n, n, unsafe.Pointer(a), lda)
		s, errOptions := settingsOf(options)
		if err := cmp.Or(errA, solvers[parts].CheckSides(layout, n, nrhs, sides), errOptions); err != nil {
			return err
		}
		factors, err := solvers[parts].Factor(s, layout, n, a, lda, int(nrhs), false)
		if err != nil {
			return fillReport(report, solve.Report{}, err)
		}
		defer factors.Close()
		return solvers[parts].Solve(s, factors, layout, n, nrhs, sides)
	})
}

// factored is what an idem_factors stands for.
type factored struct {
	system       *solve.System
	parts, order C.int
	settings     settings
}

var factorHandles handles[factored]

//export goFactor
func goFactor(parts, layout, n C.int, a C.input, lda C.int, handle *C.uintptr_t, options C.input_options) C.int {
	return run(func() error {
		if handle == nil {
			return isNull("factors")
		}
		s, err := settingsOf(options)
		if err != nil {
			return err
		}
		factors, err := solvers[parts].Factor(s, layout, n, a, lda, solve.ManySides, true)
		if err != nil {
			return err
		}
		*handle = C.uintptr_t(factorHandles.add(&factored{factors, parts, n, s}))
		return nil
	})
}

//export goSolveFactored
func goSolveFactored(parts C.int, handle C.uintptr_t, layout, nrhs C.int, b C.input, ldb C.int, x unsafe.Pointer, ldx C.int, report *C.idem_report, options C.input_options) C.int {
	return run(func() error {
		f, err := factorHandles.get("factors", uintptr(handle))
		if err != nil {
			return err
		}
		if f.parts != parts {
			return errors.New("the factors are of a real matrix and the solve is complex, or the other way round")
		}
		s, err := f.settings.with(options)
		if err != nil {
			return err
		}
		return solvers[parts].Solve(s, f.system, layout, f.order, nrhs, system{unsafe.Pointer(b), x, ldb, ldx, report})
	})
}

//export goFreeFactors
func goFreeFactors(handle C.uintptr_t) C.int {
	return run(func() error {
		_, err := factorHandles.remove("factors", uintptr(handle))
		return err
	})
}
