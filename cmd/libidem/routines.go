//go:build linux && cgo

package main

// #include "bridge.h"
import (
	"C"
)

import (
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/cabi"
)

// goRoutine gets the addresses of a routine's arguments, and then that of an int for its result.
//
//export goRoutine
func goRoutine(routine, layout C.int, arguments unsafe.Pointer, info *C.int, options C.input_options) C.int {
	return run(func() error {
		put(info, 0)
		o, err := engineOptions(options)
		if err != nil {
			return err
		}
		parameters, addresses := cabi.Listed[routine].Parameters, (*cabi.Arguments)(arguments)
		for i := range parameters {
			if addresses[i] == nil && parameters[i].Kind == signatures.Scalar {
				return isNull(parameters[i].Name)
			}
		}
		if err := cabi.Calls[routine](o, cblas.Layout(layout), addresses); err != nil {
			return err
		}
		code := addresses.Int(len(parameters))
		put(info, C.int(code))
		return cabi.PivotError(cabi.Listed[routine], code)
	})
}

//export goBatch
func goBatch(routine, layout C.int, arguments unsafe.Pointer, count, form C.int, info *C.int, options C.input_options) C.int {
	return run(func() error {
		o, err := engineOptions(options)
		b := cabi.Batch{
			Routine: cabi.Listed[routine], Layout: cblas.Layout(layout), Arguments: (*cabi.Arguments)(arguments),
			Groups: int(count), Info: cabi.Slice[int32](unsafe.Pointer(info), int(count)),
		}
		for i := range b.Info {
			b.Info[i] = -1
		}
		switch {
		case err != nil:
			return err
		case count < 0:
			return fmt.Errorf("batch_count is %d", count)
		case form == C.IDEM_BATCH_FIXED:
			b.Groups, b.Sizes = min(b.Groups, 1), []int32{int32(count)}
		case form != C.IDEM_BATCH_VARIABLE:
			return fmt.Errorf("batch_opts is %d, not IDEM_BATCH_FIXED or IDEM_BATCH_VARIABLE", form)
		}
		err = b.Run(o)
		if bad, ok := err.(batch.Error); ok {
			return fmt.Errorf("info[%d]: %w", bad.Group, inTermsOfC(bad.Argument))
		}
		return err
	})
}
