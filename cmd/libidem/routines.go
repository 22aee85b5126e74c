//go:build linux && cgo

package main

// #include "bridge.h"
import (
	"C"

	"github.com/idem/idem/internal/blas/typed"
)

import (
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
)

// routines are those that come in four number types.
type routines interface {
	gemm(o *engine.Options, call *C.struct_gemm) error
	lu(o *engine.Options, call *C.struct_lu) (info int, err error)
}

type routinesOf[T view.Number] struct{}

var byType = [...]routines{
	C.TYPE_s: routinesOf[float32]{}, C.TYPE_d: routinesOf[float64]{},
	C.TYPE_c: routinesOf[complex64]{}, C.TYPE_z: routinesOf[complex128]{},
}

//export goGemm
func goGemm(number C.enum_number, call *C.struct_gemm, options C.input_options) C.int {
	return run(func() error {
		o, err := engineOptions(options)
		if err != nil {
			return err
		}
		return byType[number].gemm(o, call)
	})
}

func (routinesOf[T]) gemm(o *engine.Options, call *C.struct_gemm) error {
	if call.alpha == nil || call.beta == nil {
		return isNull("alpha or beta")
	}
	layout, tA, tB := cblas.Layout(call.layout), cabi.Transpose(int(call.transa)), cabi.Transpose(int(call.transb))
	return typed.For[T]().Gemm(o, layout, tA, tB, int(call.m), int(call.n), int(call.k), *(*T)(call.alpha), cabi.Array[T](call.a), int(call.lda),
		cabi.Array[T](call.b), int(call.ldb), *(*T)(call.beta), cabi.Array[T](call.c), int(call.ldc))
}

//export goLU
func goLU(number C.enum_number, call *C.struct_lu, info *C.int, options C.input_options) C.int {
	return run(func() error {
		put(info, 0)
		o, err := engineOptions(options)
		if err != nil {
			return err
		}
		zeroPivot, err := byType[number].lu(o, call)
		if err != nil {
			return err
		}
		return passInfo(info, zeroPivot)
	})
}

func (routinesOf[T]) lu(o *engine.Options, call *C.struct_lu) (info int, err error) {
	layout, m, n, nrhs, lda, ldb := cblas.Layout(call.layout), int(call.m), int(call.n), int(call.nrhs), int(call.lda), int(call.ldb)
	a, b, ipiv := cabi.Array[T](call.a), cabi.Array[T](call.b), cabi.Array[int32](unsafe.Pointer(call.ipiv))
	switch call.routine {
	case C.GETRF:
		return cabi.Getrf(o, layout, m, n, a, lda, ipiv)
	case C.GETRS:
		return 0, cabi.Getrs(o, layout, cabi.Transpose(int(call.trans)), n, nrhs, a, lda, ipiv, b, ldb)
	}
	return cabi.Gesv(o, layout, n, nrhs, a, lda, ipiv, b, ldb)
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
