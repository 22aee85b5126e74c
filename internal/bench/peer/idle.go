//go:build (linux || darwin) && (amd64 || arm64) && !nopeer

package peer

import (
	"syscall"
	"time"
)

// AwaitIdle returns once the threads of this process have stopped spinning, as
// a BLAS's workers do for a while after each call. It gives up after a second.
func AwaitIdle() {
	const window = 20 * time.Millisecond // longer than a tick of the kernel's accounting
	for range time.Second / window {
		before := cpuTime()
		time.Sleep(window)
		if cpuTime()-before < window/10 {
			return
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
