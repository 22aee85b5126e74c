//go:build linux && cgo

package cabi

// #include <stdlib.h>
import "C"

import (
	"cmp"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/setup/env"
	"github.com/idem/idem/internal/setup/profile"
)

// Settings are the choices that the environment may make.
type Settings struct {
	Arithmetic arith.Arithmetic
	// ArithmeticGiven holds unless Arithmetic is the default for want of a choice.
	ArithmeticGiven bool
	// Threads is from 1 to env.MaxThreads, or 0 for the node's default.
	Threads int
}

// Environment returns the settings in IDEM_ARITH and IDEM_NUM_THREADS at its first
// call, and loads what IDEM_ISA and IDEM_PROFILE name.
var Environment = sync.OnceValues(func() (Settings, error) {
	for _, v := range []env.Variable{env.Arith, env.NumThreads} {
		refresh(string(v))
	}
	arithmetic, errArithmetic := env.Arithmetic()
	threads, errThreads := env.Threads()
	_, errProfile := profile.Default()
	return Settings{arithmetic, env.Arith.Text() != "", threads}, cmp.Or(errArithmetic, errThreads, errProfile)
})

// refresh shows Go what the program has set since it loaded the library.
func refresh(name string) {
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	if value := C.GoString(C.getenv(cName)); value != os.Getenv(name) {
		_ = os.Setenv(name, value) // The name is good.
	}
}

// made spares small calls an allocation.
var made [arith.Ordered + 1][env.MaxThreads + 1]atomic.Pointer[engine.Options]

// Options returns an engine's options, which callers share and must not change.
func (s Settings) Options() *engine.Options {
	slot := &made[s.Arithmetic][s.Threads]
	if o := slot.Load(); o != nil {
		return o
	}
	o, _ := profile.Default() // Environment reports its error.
	o.Arithmetic, o.Threads = s.Arithmetic, cmp.Or(s.Threads, min(o.Threads, env.MaxThreads))
	slot.Store(&o)
	return &o
}
