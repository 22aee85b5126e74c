package cabi

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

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

// Environment returns the settings that the variables give at its first call, and loads what IDEM_ISA
// and IDEM_PROFILE name. OMP_NUM_THREADS stands in for IDEM_NUM_THREADS, up to the number of CPUs.
var Environment = sync.OnceValues(func() (Settings, error) {
	arithmetic, errArithmetic := env.Arithmetic()
	threads, errThreads := env.Threads()
	_, errProfile := profile.Default()
	threads = cmp.Or(threads, min(env.OpenMPThreads(), runtime.GOMAXPROCS(0)))
	return Settings{arithmetic, env.Arith.Text() != "", threads}, cmp.Or(errArithmetic, errThreads, errProfile)
})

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
