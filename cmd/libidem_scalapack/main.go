//go:build linux && cgo

// Libidem_scalapack has ScaLAPACK's own names, and "make lib" builds it. Each symbol is a C function in
// symbols/ that passes the addresses of its arguments to goServe. The ranks talk through the program's
// BLACS, so the library needs no MPI.
package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/idem/idem/internal/blas/scalapack/blacs"
	"github.com/idem/idem/internal/blas/scalapack/fortran"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/setup/launch"
)

func main() {}

// link implements [blacs.Link].
type link struct{ context, cols C.int }

func (l link) Send(to int, data []byte) {
	C.send_bytes(l.context, C.int(to)/l.cols, C.int(to)%l.cols, (*C.char)(unsafe.Pointer(&data[0])), C.size_t(len(data)))
}

func (l link) Receive(from int, into []byte) {
	C.receive_bytes(l.context, C.int(from)/l.cols, C.int(from)%l.cols, (*C.char)(unsafe.Pointer(&into[0])), C.size_t(len(into)))
}

func open(context int) *blacs.Context {
	g := C.grid_of(C.int(context))
	if g.rows < 1 || g.row < 0 {
		return nil
	}
	return &blacs.Context{Link: link{C.int(context), g.cols}, Rows: int(g.rows), Cols: int(g.cols), Rank: int(g.row*g.cols + g.col)}
}

var process = sync.OnceValues(func() (fortran.Process, error) {
	settings, err := cabi.Environment()
	if err != nil {
		return fortran.Process{}, err
	}
	task, launched := launch.ThisTask()
	if settings.Threads == 0 && launched {
		settings.Threads = task.Threads()
	}
	return fortran.Process{Options: settings.Options(), Open: open}, nil
})

//export goServe
func goServe(routine *C.char, letter C.char, arguments *unsafe.Pointer, count C.int) C.struct_outcome {
	outcome := fortran.Outcome{Context: -1}
	err := cabi.Guard(func() error {
		p, err := process()
		if err == nil {
			outcome, err = p.Serve(C.GoString(routine), byte(letter), unsafe.Slice(arguments, count))
		}
		return err
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "idem:", err)
		outcome.Bad = C.STOP
	}
	return C.struct_outcome{context: C.int(outcome.Context), bad: C.int(outcome.Bad)}
}
