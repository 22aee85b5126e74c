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
	"github.com/idem/idem/internal/linalg/cholesky"
)

func arrayOf(a C.struct_array) scalapack.Array {
	return scalapack.Array{Local: a.local, Row: int(a.row), Col: int(a.col), Descriptor: scalapack.DescriptorAt(unsafe.Pointer(a.descriptor))}
}

func transposeOf(name string, flag C.int) (scalapack.Transpose, error) {
	if flag < C.IDEM_NO_TRANS || flag > C.IDEM_CONJ_TRANS {
		return 0, fmt.Errorf("%s is %d, not IDEM_NO_TRANS, IDEM_TRANS or IDEM_CONJ_TRANS", name, flag)
	}
	return scalapack.Transpose(flag - C.IDEM_NO_TRANS), nil
}

func checkUplo(flag C.int) error {
	if flag != C.IDEM_UPPER && flag != C.IDEM_LOWER {
		return fmt.Errorf("uplo is %d, not IDEM_UPPER or IDEM_LOWER", flag)
	}
	return nil
}

// onAllRanks runs collective work, unless any rank has a fault in its arguments.
func onAllRanks(handle C.uintptr_t, options C.input_options, work func(scalapack.Call, settings) error, faults ...error) C.int {
	return onGrid(handle, func(g *grid) error {
		s := g.settle(options, faults...)
		return work(scalapack.Call{Options: s.Options(), Grid: g.Grid}, s)
	})
}

//export goPdgemm
func goPdgemm(handle C.uintptr_t, transa, transb, m, n, k C.int, alpha C.double, a, b C.struct_array, beta C.double, c C.struct_array, options C.input_options) C.int {
	transA, errA := transposeOf("transa", transa)
	transB, errB := transposeOf("transb", transb)
	return onAllRanks(handle, options, func(call scalapack.Call, _ settings) error {
		scalapack.For['d'].Gemm(call, transA, transB, int(m), int(n), int(k), complex(float64(alpha), 0), arrayOf(a), arrayOf(b), complex(float64(beta), 0), arrayOf(c))
		return nil
	}, errA, errB)
}

//export goPgetrf
func goPgetrf(letter C.char, handle C.uintptr_t, m, n C.int, a C.struct_array, ipiv, info *C.int, options C.input_options) C.int {
	return onAllRanks(handle, options, func(c scalapack.Call, _ settings) error {
		return passInfo(info, scalapack.For[byte(letter)].Getrf(c, int(m), int(n), arrayOf(a), (*int32)(ipiv)))
	})
}

//export goPgetrs
func goPgetrs(letter C.char, handle C.uintptr_t, trans, n, nrhs C.int, a C.struct_array, ipiv C.input, b C.struct_array, options C.input_options) C.int {
	transpose, fault := transposeOf("trans", trans)
	return onAllRanks(handle, options, func(c scalapack.Call, _ settings) error {
		scalapack.For[byte(letter)].Getrs(c, transpose, int(n), int(nrhs), arrayOf(a), (*int32)(ipiv), arrayOf(b))
		return nil
	}, fault)
}

//export goPgesv
func goPgesv(letter C.char, handle C.uintptr_t, n, nrhs C.int, a C.struct_array, ipiv *C.int, b C.struct_array, info *C.int, options C.input_options) C.int {
	return onAllRanks(handle, options, func(c scalapack.Call, _ settings) error {
		return passInfo(info, scalapack.For[byte(letter)].Gesv(c, int(n), int(nrhs), arrayOf(a), (*int32)(ipiv), arrayOf(b)))
	})
}

//export goPpotrf
func goPpotrf(letter C.char, handle C.uintptr_t, uplo, n C.int, a C.struct_array, info *C.int, options C.input_options) C.int {
	return onAllRanks(handle, options, func(c scalapack.Call, _ settings) error {
		return passCholeskyInfo(info, scalapack.For[byte(letter)].Potrf(c, uplo == C.IDEM_UPPER, int(n), arrayOf(a)))
	}, checkUplo(uplo))
}

//export goPpotrs
func goPpotrs(letter C.char, handle C.uintptr_t, uplo, n, nrhs C.int, a, b C.struct_array, options C.input_options) C.int {
	return onAllRanks(handle, options, func(c scalapack.Call, _ settings) error {
		scalapack.For[byte(letter)].Potrs(c, uplo == C.IDEM_UPPER, int(n), int(nrhs), arrayOf(a), arrayOf(b))
		return nil
	}, checkUplo(uplo))
}

//export goPposv
func goPposv(letter C.char, handle C.uintptr_t, uplo, n, nrhs C.int, a, b C.struct_array, info *C.int, options C.input_options) C.int {
	return onAllRanks(handle, options, func(c scalapack.Call, _ settings) error {
		return passCholeskyInfo(info, scalapack.For[byte(letter)].Posv(c, uplo == C.IDEM_UPPER, int(n), int(nrhs), arrayOf(a), arrayOf(b)))
	}, checkUplo(uplo))
}

func passCholeskyInfo(to *C.int, info int) error {
	put(to, C.int(info))
	if info > 0 {
		return &cholesky.NotPositiveError{Column: info - 1}
	}
	return nil
}

//export goPsolve
func goPsolve(letter C.char, handle C.uintptr_t, n, nrhs C.int, a, b C.struct_array, report *C.idem_report, options C.input_options) C.int {
	solveOnGrid := scalapack.Solve[float64]
	if letter == 'z' {
		solveOnGrid = scalapack.Solve[complex128]
	}
	return onAllRanks(handle, options, func(c scalapack.Call, s settings) error {
		r, err := solveOnGrid(c, s.solving, int(n), int(nrhs), arrayOf(a), arrayOf(b))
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
