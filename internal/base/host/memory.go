// Package host tells whether a job fits, so that it can be refused with a
// message: a Go program cannot recover from a failed allocation.
package host

import (
	"fmt"
	"math"
	"os"
	"runtime"
)

// addressable is the most that one process can map on common CPUs.
const addressable = min(math.MaxInt, 1<<47)

// Available returns how many more bytes this process can use without swapping.
// On Linux that is the least of the system's available memory, the headroom
// under each cgroup limit, and that under ulimit -v and -d. Elsewhere it
// is not known.
func Available() (bytes uint64, known bool) {
	if runtime.GOOS != "linux" {
		return 0, false
	}
	return linux{os.DirFS("/")}.available()
}

// CheckLimits returns a [Shortage] if ulimit leaves the process too little even to plan a job.
func CheckLimits() error {
	const leastHeap = 16 << 20
	l := linux{os.DirFS("/")}
	room, _ := l.roomToMap()
	if need := l.stacksToCome() + leastHeap; need > room {
		return Shortage(fmt.Sprintf("idem needs %s more memory to start, and ulimit -d or -v leaves %s", Format(float64(need)), Format(float64(room))))
	}
	return nil
}

// Shortage is the error of a job that does not fit.
type Shortage string

func (s Shortage) Error() string { return string(s) }

// Check returns a [Shortage] if the job called what needs more bytes than are
// available or, where that is not known, than can be addressed. The count is a
// float64 so that the caller's product cannot overflow.
func Check(what string, bytes float64) error {
	available, known := Available()
	return check(what, bytes, available, known)
}

func check(what string, bytes float64, available uint64, known bool) error {
	switch {
	case known && bytes > float64(available):
		return Shortage(fmt.Sprintf("%s needs %s of memory, and %s is available", what, Format(bytes), Format(float64(available))))
	case bytes > addressable:
		return Shortage(fmt.Sprintf("%s needs %s of memory, more than can be addressed", what, Format(bytes)))
	}
	return nil
}

// Format returns a number of bytes as in 1.5 GiB.
func Format(bytes float64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%.0f B", bytes)
	}
	scaled := bytes
	for _, unit := range []string{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"} {
		scaled /= 1024
		if scaled < 1024 {
			return fmt.Sprintf("%.1f %s", scaled, unit)
		}
	}
	return fmt.Sprintf("%.3g B", bytes)
}
