//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/refine"
	"github.com/idem/idem/internal/setup/env"
)

// largestStruct tells a later release's struct from one that was never initialised.
const largestStruct = 1024

// settings are the options of one call, with their defaults filled in.
type settings struct {
	cabi.Settings
	precision refine.Precision
	steps     int
}

func settingsOf(options C.input_options) (settings, error) {
	environment, err := cabi.Environment()
	if err != nil {
		return settings{}, err
	}
	return settings{Settings: environment, steps: refine.DefaultSteps}.with(options)
}

func (s settings) with(options C.input_options) (settings, error) {
	o := (*C.idem_options)(options)
	if o == nil {
		return s, nil
	}
	if o.size != C.sizeof_idem_options {
		if err := checkLaterOptions(o); err != nil {
			return s, err
		}
	}
	switch {
	case o.arithmetic < 0 || o.arithmetic > C.IDEM_ORDERED:
		return s, fmt.Errorf("options: arithmetic is %d, not IDEM_EXACT or IDEM_ORDERED", o.arithmetic)
	case o.precision < 0 || o.precision > C.IDEM_MIXED:
		return s, fmt.Errorf("options: precision is %d, not IDEM_DOUBLE or IDEM_MIXED", o.precision)
	case o.threads < 0 || o.threads > env.MaxThreads:
		return s, fmt.Errorf("options: threads is %d, not from 0 to %d", o.threads, env.MaxThreads)
	case o.refine < C.IDEM_NO_REFINEMENT:
		return s, fmt.Errorf("options: cannot refine for %d steps", o.refine)
	}
	if o.arithmetic != 0 {
		s.Arithmetic = arith.Exact + arith.Arithmetic(o.arithmetic-C.IDEM_EXACT)
	}
	if o.precision != 0 {
		s.precision = refine.Double + refine.Precision(o.precision-C.IDEM_DOUBLE)
	}
	if o.threads != 0 {
		s.Threads = int(o.threads)
	}
	if o.refine != 0 {
		s.steps = max(int(o.refine), 0)
	}
	return s, nil
}

// checkLaterOptions accepts a later release's options if they leave its new fields at their defaults.
func checkLaterOptions(o *C.idem_options) error {
	if o.size < C.sizeof_idem_options || o.size > largestStruct {
		return fmt.Errorf("options: size is %d: start from IDEM_OPTIONS_INIT", o.size)
	}
	later := unsafe.Slice((*byte)(unsafe.Pointer(o)), o.size)[C.sizeof_idem_options:]
	if slices.Max(later) != 0 {
		return unsupported("options: a field is set that release %s does not know", C.IDEM_VERSION)
	}
	return nil
}

// engineOptions serves the calls that do not refine.
func engineOptions(options C.input_options) (*engine.Options, error) {
	s, err := settingsOf(options)
	if err != nil {
		return nil, err
	}
	return s.Options(), nil
}

// clearReport checks a report, unless it is null, and zeroes all its fields but the size.
func clearReport(report *C.idem_report) error {
	if report == nil {
		return nil
	}
	if report.size < C.sizeof_idem_report || report.size > largestStruct {
		return fmt.Errorf("report: size is %d: start from IDEM_REPORT_INIT", report.size)
	}
	clear(unsafe.Slice((*byte)(unsafe.Pointer(report)), report.size)[C.sizeof_size_t:])
	return nil
}

// fillReport describes the outcome of a solve, and passes its error on.
func fillReport(report *C.idem_report, r refine.Report, err error) error {
	if report != nil {
		report.steps, report.converged = C.int(r.Steps), truth(r.Converged)
		report.zero_pivot, report.fell_back = C.int(zeroPivotOf(err)), truth(r.Fallback != "")
		report.backward_error, report.forward_error = C.double(r.BackwardError), C.double(r.ForwardError)
		report.pivot_growth, report.condition = C.double(r.PivotGrowth), C.double(r.Condition)
	}
	return err
}

func truth(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
