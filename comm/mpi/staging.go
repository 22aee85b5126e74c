//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"fmt"
	"slices"
	"unsafe"
)

// MPI sees no memory of Go's. A library for an RDMA network pins the pages of a buffer, remembers them
// by their address, and learns of their release by hooks in libc. Go releases pages behind libc's back,
// and the network would go on to use the old ones. So every message is copied through libc's memory.

// largestKept bounds the buffers that a communicator keeps, which spares pinning their pages again.
const largestKept = 32 << 20

// staging is a communicator's idle buffers, by rising capacity.
type staging struct{ idle [][]byte }

// take returns n bytes, in the smallest idle buffer that has room. If none has, it replaces the largest.
func (s *staging) take(n int) ([]byte, error) {
	if n == 0 {
		return nil, nil
	}
	i := s.firstWithRoom(n)
	if i < len(s.idle) {
		buffer := s.idle[i]
		s.idle = slices.Delete(s.idle, i, i+1)
		return buffer[:n], nil
	}
	if i > 0 {
		free(s.idle[i-1])
		s.idle = s.idle[:i-1]
	}
	capacity := n + min(n, largestKept)/4 // Lengths often creep up.
	memory := C.allocate(C.size_t(capacity))
	if memory == nil {
		return nil, fmt.Errorf("mpi: no memory for a message of %d bytes", n)
	}
	return unsafe.Slice((*byte)(memory), capacity)[:n], nil
}

// put takes back a buffer that MPI has finished with. One whose transfer failed is never put back.
func (s *staging) put(buffer []byte) {
	if cap(buffer) == 0 || cap(buffer) > largestKept {
		free(buffer)
		return
	}
	s.idle = slices.Insert(s.idle, s.firstWithRoom(cap(buffer)), buffer)
}

func (s *staging) firstWithRoom(n int) int {
	i := 0
	for i < len(s.idle) && cap(s.idle[i]) < n {
		i++
	}
	return i
}

func (s *staging) release() {
	for _, buffer := range s.idle {
		free(buffer)
	}
	s.idle = nil
}

func free(buffer []byte) { C.free(unsafe.Pointer(unsafe.SliceData(buffer))) }
