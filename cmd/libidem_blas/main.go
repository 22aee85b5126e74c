//go:build linux && cgo

// Libidem_blas is the drop-in BLAS, which "make lib" builds. Each symbol is a C function in symbols/
// that passes the addresses of its arguments, and the number of a routine, to goCall. The folder gate/ has
// the exported stubs in front of those and of the pinned LAPACK, and lapack/ what that needs to run.
package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
)

func main() {}

// badPosition is that of a bad argument, where the layout is the first.
type badPosition int

func (p badPosition) Error() string { return fmt.Sprintf("argument %d is bad", int(p)) }

// unlisted report a bad argument by a badPosition, and the listed by a cblas.ArgumentError.
var unlisted = [C.LISTED]cabi.Call{
	C.ROTG_s: rotg[float32], C.ROTG_d: rotg[float64],
	C.ROTG_c: complexRotg[complex64, float32], C.ROTG_z: complexRotg[complex128, float64],
	C.ROTMG_s: rotmg[float32], C.ROTMG_d: rotmg[float64],
	C.CABS1_s: cabs1[complex64, float32], C.CABS1_d: cabs1[complex128, float64],
	C.BATCH_s: groupedGemm(signatures.Float32), C.BATCH_d: groupedGemm(signatures.Float64),
	C.BATCH_c: groupedGemm(signatures.Complex64), C.BATCH_z: groupedGemm(signatures.Complex128),
	C.STRIDED_s: stridedGemm[float32], C.STRIDED_d: stridedGemm[float64],
	C.STRIDED_c: stridedGemm[complex64], C.STRIDED_z: stridedGemm[complex128],
}

var table = append(unlisted[:], cabi.Calls[:]...)

// options is set by the first call.
var options atomic.Pointer[engine.Options]

func start() (*engine.Options, error) {
	settings, err := cabi.Environment()
	if err != nil {
		return nil, err
	}
	o := settings.Options()
	if o.Kernels.Name != "generic" {
		C.short_calls = C.SHORT_EXACT + C.int(o.Arithmetic-arith.Exact)
	}
	options.Store(o)
	return o, nil
}

//export goCall
func goCall(number, layout C.int, arguments unsafe.Pointer) C.int {
	err := cabi.Guard(func() (err error) {
		o := options.Load()
		if o == nil {
			o, err = start()
		}
		if err != nil {
			return err
		}
		return table[number](o, cblas.Layout(layout), (*cabi.Arguments)(arguments))
	})
	switch err := err.(type) {
	case nil:
		return 0
	case badPosition:
		return C.int(err)
	case cblas.ArgumentError:
		return C.int(1 + cabi.Listed[number-C.LISTED].Position(err.Name))
	}
	fmt.Fprintln(os.Stderr, "idem:", err)
	return C.STOP
}
