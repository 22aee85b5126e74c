//go:build linux && cgo

package cabi

// #include <stdlib.h>
import "C"

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/setup/profile"
)

// MaxThreads is the most threads that one call may use.
const MaxThreads = 4096

// Settings are the choices that the environment may make.
type Settings struct {
	Arithmetic arith.Arithmetic
	// Threads is from 1 to MaxThreads, or 0 for the node's default.
	Threads int
}

// Environment returns the settings in IDEM_ARITH and IDEM_NUM_THREADS at its first
// call, and loads what IDEM_ISA and IDEM_PROFILE name.
var Environment = sync.OnceValues(func() (s Settings, err error) {
	if name := getenv("IDEM_ARITH"); name != "" {
		if s.Arithmetic, err = arith.ParseArithmetic(name); err != nil {
			return s, fmt.Errorf("IDEM_ARITH: %w", err)
		}
	}
	if text := getenv("IDEM_NUM_THREADS"); text != "" {
		if s.Threads, err = strconv.Atoi(text); err != nil || s.Threads < 1 || s.Threads > MaxThreads {
			return Settings{}, fmt.Errorf("IDEM_NUM_THREADS: %.40q is not a whole number from 1 to %d", text, MaxThreads)
		}
	}
	_, err = profile.Default()
	return s, err
})

// getenv sees what the program has set since it loaded the library, as os.Getenv does not.
func getenv(name string) string {
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	return strings.TrimSpace(C.GoString(C.getenv(cName)))
}

// made spares small calls an allocation.
var made [arith.Ordered + 1][MaxThreads + 1]atomic.Pointer[engine.Options]

// Options returns an engine's options, which callers share and must not change.
func (s Settings) Options() *engine.Options {
	slot := &made[s.Arithmetic][s.Threads]
	if o := slot.Load(); o != nil {
		return o
	}
	o, _ := profile.Default() // Environment reports its error.
	o.Arithmetic, o.Threads = s.Arithmetic, cmp.Or(s.Threads, min(o.Threads, MaxThreads))
	slot.Store(&o)
	return &o
}
