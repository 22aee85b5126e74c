//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/blas/scalapack"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

func arrayOf(a C.struct_array) scalapack.Array {
	return scalapack.Array{Local: (*float64)(a.local), Row: int(a.row), Col: int(a.col), Descriptor: (*scalapack.Descriptor)(unsafe.Pointer(a.descriptor))}
}

func checkTranspose(name string, flag C.int) error {
	if flag < C.IDEM_NO_TRANS || flag > C.IDEM_CONJ_TRANS {
		return fmt.Errorf("%s is %d, not IDEM_NO_TRANS or IDEM_TRANS", name, flag)
	}
	return nil
}

// withEngine runs collective work on an engine, unless any rank has a fault in its arguments.
func withEngine(handle C.uintptr_t, options C.input_options, work func(*engine.Float64, dist.Grid, settings) error, faults ...error) C.int {
	return onGrid(handle, func(g *grid) error {
		s := g.settle(options, faults...)
		e := engine.NewFloat64(*s.Options())
		defer e.Close()
		return work(e, g.Grid, s)
	})
}

//export goPdgemm
func goPdgemm(handle C.uintptr_t, transa, transb, m, n, k C.int, alpha C.double, a, b C.struct_array, beta C.double, c C.struct_array, options C.input_options) C.int {
	return withEngine(handle, options, func(e *engine.Float64, g dist.Grid, _ settings) error {
		scalapack.Gemm(e, g, transa != C.IDEM_NO_TRANS, transb != C.IDEM_NO_TRANS, int(m), int(n), int(k), float64(alpha), arrayOf(a), arrayOf(b), float64(beta), arrayOf(c))
		return nil
	}, checkTranspose("transa", transa), checkTranspose("transb", transb))
}

//export goPdgetrf
func goPdgetrf(handle C.uintptr_t, m, n C.int, a C.struct_array, ipiv, info *C.int, options C.input_options) C.int {
	return withEngine(handle, options, func(e *engine.Float64, g dist.Grid, _ settings) error {
		return passInfo(info, scalapack.Getrf(e, g, int(m), int(n), arrayOf(a), (*int32)(ipiv)))
	})
}

//export goPdgetrs
func goPdgetrs(handle C.uintptr_t, trans, n, nrhs C.int, a C.struct_array, ipiv C.input, b C.struct_array, options C.input_options) C.int {
	return withEngine(handle, options, func(e *engine.Float64, g dist.Grid, _ settings) error {
		scalapack.Getrs(e, g, trans != C.IDEM_NO_TRANS, int(n), int(nrhs), arrayOf(a), (*int32)(ipiv), arrayOf(b))
		return nil
	}, checkTranspose("trans", trans))
}

//export goPdgesv
func goPdgesv(handle C.uintptr_t, n, nrhs C.int, a C.struct_array, ipiv *C.int, b C.struct_array, info *C.int, options C.input_options) C.int {
	return withEngine(handle, options, func(e *engine.Float64, g dist.Grid, _ settings) error {
		return passInfo(info, scalapack.Gesv(e, g, int(n), int(nrhs), arrayOf(a), (*int32)(ipiv), arrayOf(b)))
	})
}

//export goPdsolve
func goPdsolve(handle C.uintptr_t, n, nrhs C.int, a, b C.struct_array, report *C.idem_report, options C.input_options) C.int {
	return withEngine(handle, options, func(e *engine.Float64, g dist.Grid, s settings) error {
		r, err := scalapack.Solve(e, g, s.solving, int(n), int(nrhs), arrayOf(a), arrayOf(b))
		return fillReport(report, r, err)
	}, clearReport(report))
}

//export goAllreduce
func goAllreduce(handle C.uintptr_t, kind C.enum_reduction, n C.int64_t, x C.input, incx C.int, y C.input, incy C.int, result *C.double, options C.input_options) C.int {
	return onGrid(handle, func(g *grid) error {
		t, err := termsOf(kind, n, x, incx, y, incy)
		if result == nil {
			err = isNull("result")
		}
		total := t.total(g.settle(options, err).Options(), g.All)
		*result = total
		return nil
	})
}

//export goAllreduceAccumulator
func goAllreduceAccumulator(handle C.uintptr_t, storage unsafe.Pointer) C.int {
	return onGrid(handle, func(g *grid) (err error) {
		if storage == nil {
			err = isNull("the accumulator")
		}
		agree.On(g.All, err)
		dist.MergeAll(g.All, (*accum.Accumulator)(storage))
		return nil
	})
}
