//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/lu"
)

// goLogDet takes the letter of the type.
//
//export goLogDet
func goLogDet(letter C.char, n C.int, a C.input, lda C.int, ipiv C.input, logDet *C.double, sign unsafe.Pointer) C.int {
	return run(func() error {
		if logDet == nil {
			return isNull("logdet")
		}
		inType := map[C.char]func(C.int, C.input, C.int, C.input, *C.double, unsafe.Pointer) error{
			's': logDetIn[float32], 'd': logDetIn[float64], 'c': logDetIn[complex64], 'z': logDetIn[complex128],
		}
		return inType[letter](n, a, lda, ipiv, logDet, sign)
	})
}

func logDetIn[T view.Number](n C.int, a C.input, lda C.int, ipiv C.input, logDet *C.double, sign unsafe.Pointer) error {
	entries, err := denseOf[T]("a", C.IDEM_ROW_MAJOR, n, n, unsafe.Pointer(a), lda)
	if err != nil {
		return err
	}
	factor := dist.Over(dist.Alone(), int(n), int(n), max(int(n), 1), entries)
	var d linalg.Determinant
	if ipiv == nil {
		d = cholesky.Determinant(factor)
	} else {
		pivots := make([]int, n)
		for k, row := range cabi.Slice[C.int](unsafe.Pointer(ipiv), int(n)) {
			if row < 1 || row > n {
				return fmt.Errorf("ipiv names row %d, which is outside the matrix", row)
			}
			pivots[k] = int(row) - 1
		}
		d = lu.Determinant(factor, pivots)
	}
	if ipiv == nil && d.Sign != 1 {
		return errors.New("a is not the result of a successful potrf")
	}
	*logDet = C.double(d.Log)
	put((*T)(sign), scalar.From[T](real(d.Sign), imag(d.Sign)))
	return nil
}
