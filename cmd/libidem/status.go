//go:build linux && cgo

package main

// #include <stdlib.h>
// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
)

// statusError is an error that names its own status.
type statusError struct {
	status C.int
	error
}

func unsupported(format string, arguments ...any) error {
	return statusError{C.IDEM_UNSUPPORTED, fmt.Errorf(format, arguments...)}
}

func isNull(name string) error { return fmt.Errorf("%s is null", name) }

// run returns the status of some work, and leaves the message of a failure with the calling thread.
func run(work func() error) C.int {
	err := cabi.Guard(work)
	if err == nil {
		return C.IDEM_OK
	}
	text := C.CString(inTermsOfC(err).Error())
	defer C.free(unsafe.Pointer(text))
	C.set_message(text)
	return statusOf(err)
}

// inTermsOfC rewords the fault of a slice that is too short, which [cabi.Array] rarely gives.
func inTermsOfC(err error) error {
	if bad, ok := err.(cblas.ArgumentError); ok && bad.Fault == cblas.Short {
		return unaddressable(bad.Name)
	}
	return err
}

func unaddressable(name string) error { return fmt.Errorf("%s is null, or too large to address", name) }

func has[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func statusOf(err error) C.int {
	if named, ok := errors.AsType[statusError](err); ok {
		return named.status
	}
	switch {
	case has[cabi.Panic](err):
		return C.IDEM_INTERNAL
	case has[host.Shortage](err):
		return C.IDEM_NO_MEMORY
	case has[*cholesky.NotPositiveError](err):
		return C.IDEM_NOT_POSITIVE_DEFINITE
	case errors.Is(err, cholesky.ErrNotHermitian):
		return C.IDEM_NOT_SYMMETRIC
	case zeroPivotOf(err) > 0:
		return C.IDEM_SINGULAR
	case has[*certify.NotFiniteError](err):
		return C.IDEM_NOT_FINITE
	case errors.Is(err, solve.ErrIllConditioned):
		return C.IDEM_ILL_CONDITIONED
	case errors.Is(err, solve.ErrNotConverged):
		return C.IDEM_NOT_CONVERGED
	case errors.Is(err, solve.ErrNotProved):
		return C.IDEM_NOT_PROVED
	}
	return C.IDEM_BAD_ARGUMENT
}

// zeroPivotOf returns the column, from 1, that an error finds singular, or else 0.
func zeroPivotOf(err error) int {
	if singular, ok := errors.AsType[*linalg.ZeroPivotError](err); ok {
		return singular.Column + 1
	}
	return 0
}

// passInfo stores LAPACK's info if the caller wants it, and returns the error that it means.
func passInfo(to *C.int, info int) error {
	put(to, C.int(info))
	if info > 0 {
		return &linalg.ZeroPivotError{Column: info - 1}
	}
	return nil
}

// put stores a result that the caller may not want.
func put[T any](to *T, value T) {
	if to != nil {
		*to = value
	}
}
