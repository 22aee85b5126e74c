package gpu

import "github.com/idem/idem/internal/engine/gpu/cuda"

// A buffer is memory on the GPU that grows on demand. Sizes are in float64s.
type buffer struct {
	address cuda.Address
	size    int
}

// reserve loses the contents if it grows. No stream may be using them.
func (b *buffer) reserve(api *cuda.API, size int) cuda.Address {
	if size > b.size {
		b.free(api)
		api.Allocate(&b.address, 8*uint64(size))
		b.size = size
	}
	return b.address
}

func (b *buffer) free(api *cuda.API) {
	if address := b.address; b.size > 0 {
		*b = buffer{}
		api.Free(address)
	}
}

// An arena deals out a buffer. One with no base only measures.
type arena struct {
	base cuda.Address
	used int
}

func (a *arena) take(size int) cuda.Address {
	const alignment = 32
	address := after(a.base, a.used)
	a.used += roundUp(size, alignment)
	return address
}

// after returns the address so many float64s on.
func after(address cuda.Address, entries int) cuda.Address { return address + cuda.Address(8*entries) }

func pieces(n, size int) int { return (n + size - 1) / size }

func roundUp(n, unit int) int { return pieces(n, unit) * unit }
