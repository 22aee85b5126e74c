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
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/setup/env"
)

const (
	// These are the sizes of the structs in the first release.
	leastOptions, leastReport = unsafe.Offsetof(C.idem_options{}.prove), unsafe.Offsetof(C.idem_report{}.certificate)
	// largestStruct tells a later release's struct from one that was never initialised.
	largestStruct = 1024
)

// settings are the options of one call, with their defaults filled in.
type settings struct {
	cabi.Settings
	solving solve.Options
}

func settingsOf(options C.input_options) (settings, error) {
	environment, err := cabi.Environment()
	if err != nil {
		return settings{}, err
	}
	solving := solve.Defaults()
	solving.ArithmeticGiven = environment.ArithmeticGiven
	return settings{environment, solving}.with(options)
}

func (s settings) with(options C.input_options) (settings, error) {
	if options == nil {
		return s, nil
	}
	o, err := inThisRelease((*C.idem_options)(options))
	if err != nil {
		return s, err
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
	case o.prove < 0 || o.prove > 1:
		return s, fmt.Errorf("options: prove is %d, not 0 or 1", o.prove)
	case o.positive_definite < 0 || o.positive_definite > 1:
		return s, fmt.Errorf("options: positive_definite is %d, not 0 or 1", o.positive_definite)
	}
	if o.positive_definite == 1 {
		s.solving.Algorithm = cholesky.Algorithm
	}
	s.solving.Prove = s.solving.Prove || o.prove == 1
	if o.arithmetic != 0 {
		s.solving.ArithmeticGiven = true
		s.Arithmetic = arith.Exact + arith.Arithmetic(o.arithmetic-C.IDEM_EXACT)
	}
	if o.precision != 0 {
		s.solving.Precision = solve.Double + solve.Precision(o.precision-C.IDEM_DOUBLE)
	}
	if o.threads != 0 {
		s.Threads = int(o.threads)
	}
	if o.refine != 0 {
		s.solving.Steps = max(int(o.refine), 0)
	}
	return s, nil
}

// inThisRelease reads any release's options. A later one must leave its new fields at their defaults.
func inThisRelease(given *C.idem_options) (o C.idem_options, err error) {
	if uintptr(given.size) < leastOptions || given.size > largestStruct {
		return o, fmt.Errorf("options: size is %d: start from IDEM_OPTIONS_INIT", given.size)
	}
	bytes := bytesOf(given, given.size)
	known := copy(bytesOf(&o, C.sizeof_idem_options), bytes)
	if slices.ContainsFunc(bytes[known:], func(b byte) bool { return b != 0 }) {
		return o, unsupported("options: a field is set that release %s does not know", C.IDEM_VERSION)
	}
	return o, nil
}

func bytesOf[T C.idem_options | C.idem_report](p *T, size C.size_t) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), size)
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
	if uintptr(report.size) < leastReport || report.size > largestStruct {
		return fmt.Errorf("report: size is %d: start from IDEM_REPORT_INIT", report.size)
	}
	clear(bytesOf(report, report.size)[C.sizeof_size_t:])
	return nil
}

// fillReport describes the outcome of a solve, and passes its error on.
func fillReport(report *C.idem_report, r solve.Report, err error) error {
	if report == nil {
		return err
	}
	whole := C.idem_report{
		size: report.size, steps: C.int(r.Steps), converged: truth(r.Converged),
		zero_pivot: C.int(zeroPivotOf(err)), fell_back: truth(r.Fallback != ""),
		backward_error: C.double(r.BackwardError), forward_error: C.double(r.ForwardError),
		pivot_growth: C.double(r.PivotGrowth), condition: C.double(r.Condition),
		certificate: C.int(r.Certificate), rounded_once: truth(r.Rounded), assumed_ties: C.int64_t(r.Ties),
	}
	copy(bytesOf(report, report.size), bytesOf(&whole, C.sizeof_idem_report))
	return err
}

func truth(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
