package gpu

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/engine/gpu/cuda"
)

// A lane is a stream with its pinned buffer. While one lane computes, the host fills and empties the other.
type lane struct {
	*cuda.API
	device               *Device
	stream, blas, sparse cuda.Handle
	staging              []float64
	sparseSpace          buffer
	// busy holds while the stream may have work. collect, if set, takes the results of that work.
	busy    bool
	collect func()
}

func (l *lane) open(c *Device) {
	l.API, l.device = c.api, c
	l.CreateStream(&l.stream, cuda.NonBlocking)
	c.onClose(func() { l.DestroyStream(l.stream) })
	l.CreateBLAS(&l.blas)
	c.onClose(func() { l.DestroyBLAS(l.blas) })
	l.SetBLASStream(l.blas, l.stream)
	l.SetMathMode(l.blas, cuda.NativeMath)
	l.CreateSparse(&l.sparse)
	c.onClose(func() { l.DestroySparse(l.sparse) })
	l.SetSparseStream(l.sparse, l.stream)
	c.onClose(l.freeStaging)
	c.onClose(func() { l.sparseSpace.free(l.API) })
}

func (l *lane) freeStaging() {
	if staging := l.staging; staging != nil {
		l.staging = nil
		l.FreePinned(unsafe.Pointer(&staging[0]))
	}
}

func (l *lane) wait() {
	if l.busy {
		l.busy = false
		l.AwaitStream(l.stream)
	}
}

// finish leaves the lane idle, and its results collected.
func (l *lane) finish() {
	l.wait()
	if collect := l.collect; collect != nil {
		l.collect = nil
		collect()
	}
}

// abandon drops the lane's results. It is called while a failure unwinds, which says more than a second would.
func (l *lane) abandon() {
	l.collect = nil
	_ = attempt(l.wait)
}

// begin finishes the lane's earlier task, and returns pinned room for the next.
func (l *lane) begin(size int) []float64 {
	l.finish()
	if size > len(l.staging) {
		room := max(size, min(2*len(l.staging), l.device.stagingLimit))
		l.freeStaging()
		var memory unsafe.Pointer
		l.AllocatePinned(&memory, 8*uint64(room))
		l.staging = unsafe.Slice((*float64)(memory), room)
	}
	return l.staging[:size]
}

// upload and download return at once if the host's side is pinned. For any other the caller must wait.
func upload[T float64 | int32](l *lane, to cuda.Address, from []T) {
	l.busy = true
	l.Upload(to, unsafe.Pointer(&from[0]), uint64(len(from))*uint64(unsafe.Sizeof(from[0])), l.stream)
}

func download[T float64 | linePlan](l *lane, to []T, from cuda.Address) {
	l.busy = true
	l.Download(unsafe.Pointer(&to[0]), from, uint64(len(to))*uint64(unsafe.Sizeof(to[0])), l.stream)
}

// An argument is the eight bytes of one.
type argument = cuda.Address

func whole(n int) argument { return argument(n) }

func number(x float64) argument { return argument(math.Float64bits(x)) }

func truth(on bool) argument {
	if on {
		return 1
	}
	return 0
}

// A grid counts blocks across and down.
type grid struct{ across, down int }

const blockThreads, blockLines = 256, 16

func threadsFor(entries int) grid { return grid{pieces(entries, blockThreads), 1} }

func groupsFor(lines int) grid { return grid{pieces(lines, blockLines), 1} }

// launch queues a kernel of kernels.cu.
func (l *lane) launch(name string, g grid, arguments ...argument) {
	pointers := make([]*uint64, len(arguments))
	for i := range arguments {
		pointers[i] = (*uint64)(&arguments[i])
	}
	l.busy = true
	l.Launch(l.device.function(name), uint32(g.across), uint32(g.down), 1, blockThreads, 1, 1, 0, l.stream, &pointers[0], nil)
}
