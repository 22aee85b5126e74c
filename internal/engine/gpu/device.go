// Package gpu multiplies float64 matrices on an NVIDIA GPU, with the bits that the CPU gives.
// Package selftest checks a GPU before it is used. docs/gpu.md describes the whole.
//
// A failure of CUDA unwinds to [abort.Catch].
package gpu

import (
	"bytes"
	_ "embed" // for the kernels
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/engine/gpu/cuda"
)

//go:embed kernels.cu
var source string

// A Device is one user's streams and memory on a GPU. Its calls take turns.
type Device struct {
	api     *cuda.API
	name    string
	context cuda.Handle
	module  cuda.Handle
	work    atomic.Int64

	mutex     sync.Mutex
	functions map[string]cuda.Handle
	lanes     [2]lane
	memory    buffer
	// budget bounds memory, and stagingLimit each lane's pinned buffer, in float64s.
	budget, stagingLimit int
	// undo releases what the GPU holds, the last first.
	undo []func()
}

// Count returns the number of GPUs, which is at least 1.
func Count() (count int, err error) {
	api, err := cuda.Load()
	if err != nil {
		return 0, err
	}
	defer abort.Catch(&err)
	var n int32
	api.DeviceCount(&n)
	if n == 0 {
		return 0, errors.New("the driver sees none")
	}
	return int(n), nil
}

// Open prepares a GPU, counted from 0, whose free memory so many users share.
func Open(index, users int) (*Device, error) {
	count, err := Count()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= count {
		return nil, fmt.Errorf("there is no GPU %d among the %d, counted from 0", index, count)
	}
	const stagingBytes = 256 << 20
	c := &Device{functions: map[string]cuda.Handle{}, stagingLimit: stagingBytes / 8}
	c.api, _ = cuda.Load() // Count has loaded it.
	if err := c.start(int32(index), users); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Device) start(index int32, users int) (err error) {
	defer abort.Catch(&err)
	api := c.api
	var device, major, minor int32
	api.Device(&device, index)
	name := make([]byte, 256)
	api.DeviceName(&name[0], int32(len(name)-1), device)
	c.name = string(name[:bytes.IndexByte(name, 0)])
	api.DeviceAttribute(&major, cuda.MajorCapability, device)
	api.DeviceAttribute(&minor, cuda.MinorCapability, device)
	binary, err := compiled(api, int(10*major+minor))
	if err != nil {
		return err
	}
	api.RetainContext(&c.context, device)
	c.undo = []func(){func() { api.ReleaseContext(device) }}
	defer c.enter()()
	api.LoadModule(&c.module, &binary[0])
	c.onClose(func() { api.UnloadModule(c.module) })
	c.onClose(func() { c.memory.free(api) })
	for i := range c.lanes {
		c.lanes[i].open(c)
	}
	var free, total uint64
	api.MemoryInfo(&free, &total)
	c.budget = int(free/8) / users * 3 / 4 // The rest is for the libraries and the kernels' stacks.
	return nil
}

var binaries = struct {
	sync.Mutex
	byCapability map[int][]byte
}{byCapability: map[int][]byte{}}

func compiled(api *cuda.API, capability int) (binary []byte, err error) {
	binaries.Lock()
	defer binaries.Unlock()
	binary = binaries.byCapability[capability]
	if binary == nil {
		binary, err = api.Compile(source, capability)
		binaries.byCapability[capability] = binary
	}
	return binary, err
}

// onClose adds a step that needs the context.
func (c *Device) onClose(step func()) {
	c.undo = append(c.undo, func() {
		defer c.pushContext()()
		step()
	})
}

// Close releases the GPU. A second call does nothing.
func (c *Device) Close() (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for ; len(c.undo) > 0; c.undo = c.undo[:len(c.undo)-1] {
		err = errors.Join(err, attempt(c.undo[len(c.undo)-1]))
	}
	return err
}

func attempt(step func()) (err error) {
	defer abort.Catch(&err)
	step()
	return nil
}

// Name returns the GPU's model.
func (c *Device) Name() string { return c.name }

// TakeWork returns the multiply-adds of the products that the GPU has been given since the last call.
func (c *Device) TakeWork() int64 { return c.work.Swap(0) }

// pushContext makes the context current, which CUDA notes by thread. The caller's own comes back afterwards.
func (c *Device) pushContext() (pop func()) {
	runtime.LockOSThread()
	if err := attempt(func() { c.api.PushContext(c.context) }); err != nil {
		runtime.UnlockOSThread()
		abort.Fail(err)
	}
	return func() {
		defer runtime.UnlockOSThread()
		c.api.PopContext(new(cuda.Handle))
	}
}

// enter takes the GPU for one call. The result ends the call, and leaves nothing under way even after a failure.
func (c *Device) enter() (leave func()) {
	c.mutex.Lock()
	var pop func()
	err := errors.New("the GPU is closed")
	if len(c.undo) > 0 {
		err = attempt(func() { pop = c.pushContext() })
	}
	if err != nil {
		c.mutex.Unlock()
		abort.Fail(err)
	}
	return func() {
		defer c.mutex.Unlock()
		defer pop()
		for i := range c.lanes {
			c.lanes[i].abandon()
		}
	}
}

func (c *Device) function(name string) cuda.Handle {
	function, known := c.functions[name]
	if !known {
		c.api.Function(&function, c.module, name)
		c.functions[name] = function
	}
	return function
}
