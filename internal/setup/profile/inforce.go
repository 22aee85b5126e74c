package profile

import (
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// InForce is what a process runs with.
type InForce struct {
	// Options hold the kernels, as tuned, and the selector.
	Options engine.Options
	// Profile is nil, and Path empty, for the defaults.
	Profile *Profile
	Path    string
	// Warning says why a profile is not in force, unless it is empty.
	Warning string
}

// Resolve applies the profile that the environment leads to, if it suits this node and these kernels.
func Resolve(set *kernel.Set) InForce {
	hardware := sync.OnceValue(func() Hardware { return ThisHardware(set) })
	f := InForce{Options: engine.Options{Kernels: set}}
	path, err := find(hardware)
	if path != "" {
		err = f.adopt(path, hardware())
	}
	if err != nil {
		f.Warning = fmt.Sprintf("%v; running with the default tuning, which gives the same bits", err)
	}
	return f
}

// Open is [Resolve] for one file, whose faults are errors.
func Open(path string, set *kernel.Set) (InForce, error) {
	f := InForce{Options: engine.Options{Kernels: set}}
	err := f.adopt(path, ThisHardware(set))
	return f, err
}

// adopt changes nothing unless all of the profile is good.
func (f *InForce) adopt(path string, h Hardware) error {
	p, err := Load(path)
	if err != nil {
		return err
	}
	if p.Hardware != h {
		return fmt.Errorf("%s: this profile is for another kind of node (%.200q, not %q)", path, p.Hardware, h)
	}
	tuned, err := f.Options.Kernels.Tuned(p.Tuning)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	f.Options.Kernels, f.Profile, f.Path = tuned, p, path
	if p.Selector != nil {
		f.Options.Selector = p.Selector
	}
	if p.GPUSelector != nil {
		f.Options.GPUSelector = p.GPUSelector
	}
	return nil
}

var ofProcess = sync.OnceValues(func() (engine.Options, error) {
	set, err := kernel.Default()
	f := Resolve(set)
	if f.Warning != "" {
		fmt.Fprintln(os.Stderr, "idem: warning: "+f.Warning)
	}
	return f.Options, err
})

// Default returns the options that a library call starts from: the kernels that IDEM_ISA selects, as
// IDEM_PROFILE tunes them, the selector, and the threads of a process that has the node to itself.
// The first call reads the environment, and prints any warning. The options are usable even with an error.
func Default() (engine.Options, error) {
	o, err := ofProcess()
	o.Threads = o.Kernels.Tuning.ThreadsFor(runtime.GOMAXPROCS(0), 1)
	return o, err
}
