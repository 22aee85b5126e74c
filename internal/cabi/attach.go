//go:build linux && cgo

package cabi

import "C"

import (
	"os"
	"runtime"
)

// goAttach is a thread's first call. The thread keeps its goroutine, and that its stack.
// newCPUs counts the CPUs that this thread may use and no caller before it, so that threads
// which are bound to a CPU each do not take turns.
//
//export goAttach
func goAttach(newCPUs C.int) {
	growStack(false)
	if newCPUs > 0 && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + int(newCPUs))
	}
}

// room is within the most that Go keeps on a stack in one variable.
type room [120 << 10]byte

// growStack has a frame for which Go doubles the stack to 1 MiB. Go's other frames take a small part of
// that, and the host's signal handlers have the rest. Unless the frame is used, its pages stay untouched.
//
//go:noinline
func growStack(use bool) {
	if use {
		var a, b, c, d, e room
		keep(&a, &b, &c, &d, &e)
	}
}

//go:noinline
func keep(...*room) {}
