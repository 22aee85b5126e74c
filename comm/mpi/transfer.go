//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

var errWaitedTwice = errors.New("mpi: second Wait for one broadcast")

// transfer is the non-blocking MPI calls on one staged buffer, a chunk to each. Its
// communicator reuses it after Wait.
type transfer struct {
	owner       *communicator // nil while idle
	buffer      []byte        // what MPI sees
	destination []byte        // the caller's, if the bytes come in
	requests    []C.MPI_Request
	receiving   bool // the requests are receives, whose lengths Wait checks
}

// outgoing returns a transfer with a copy of the caller's bytes.
func (c *communicator) outgoing(source []byte) (*transfer, error) {
	t, err := c.newTransfer(len(source))
	if err == nil {
		copy(t.buffer, source)
	}
	return t, err
}

// incoming returns a transfer whose Wait fills the caller's buffer.
func (c *communicator) incoming(destination []byte) (*transfer, error) {
	t, err := c.newTransfer(len(destination))
	if err == nil {
		t.destination = destination
	}
	return t, err
}

func (c *communicator) newTransfer(length int) (*transfer, error) {
	buffer, err := c.staging.take(length)
	if err != nil {
		return nil, err
	}
	var t *transfer
	if last := len(c.idle) - 1; last >= 0 {
		t, c.idle = c.idle[last], c.idle[:last]
	} else {
		t = new(transfer)
	}
	t.owner, t.buffer = c, buffer
	return t, nil
}

func (t *transfer) send(to int, tag C.int) error {
	return t.start("MPI_Isend", func(data *C.char, length C.int, request *C.MPI_Request) C.int {
		return C.start_send(data, length, C.int(to), tag, t.owner.handle, request)
	})
}

func (t *transfer) receive(from int, tag C.int) error {
	t.receiving = true
	return t.start("MPI_Irecv", func(data *C.char, length C.int, request *C.MPI_Request) C.int {
		return C.start_receive(data, length, C.int(from), tag, t.owner.handle, request)
	})
}

func (t *transfer) broadcast(root int) error {
	return t.start("MPI_Ibcast", func(data *C.char, length C.int, request *C.MPI_Request) C.int {
		return C.start_broadcast(data, length, C.int(root), t.owner.handle, request)
	})
}

// start makes one call for each chunk of the buffer.
func (t *transfer) start(function string, call func(*C.char, C.int, *C.MPI_Request) C.int) error {
	for i := range t.owner.chunkCount(t.buffer) {
		chunk := t.owner.chunkAt(t.buffer, i)
		started := len(t.requests)
		t.requests = slices.Grow(t.requests, 1)[:started+1]
		if err := check(function, call(address(chunk), C.int(len(chunk)), &t.requests[started])); err != nil {
			return err
		}
	}
	return nil
}

func (t *transfer) Wait() error {
	c := t.owner
	if c == nil {
		return errWaitedTwice
	}
	t.owner = nil
	for i := range t.requests {
		var err error
		if t.receiving {
			err = waitForReceive(&t.requests[i], len(c.chunkAt(t.buffer, i)))
		} else {
			err = check("MPI_Wait", C.wait_for(&t.requests[i]))
		}
		if err != nil {
			return err
		}
	}
	copy(t.destination, t.buffer)
	c.staging.put(t.buffer)
	*t = transfer{requests: t.requests[:0]}
	c.idle = append(c.idle, t)
	return nil
}

func waitForReceive(request *C.MPI_Request, length int) error {
	got := C.wait_for_receive(request)
	if got.code == C.MPI_SUCCESS && int(got.length) != length {
		return fmt.Errorf("mpi: broadcast of %d bytes into a buffer of %d", got.length, length)
	}
	return check("MPI_Wait", got.code)
}

// chunkCount is 1 for an empty buffer, which still travels.
func (s settings) chunkCount(buffer []byte) int { return 1 + max(len(buffer)-1, 0)/s.chunk }

func (s settings) chunkAt(buffer []byte, i int) []byte {
	rest := buffer[i*s.chunk:]
	return rest[:min(len(rest), s.chunk)]
}

// address is nil for an empty buffer.
func address(buffer []byte) *C.char {
	if len(buffer) == 0 {
		return nil
	}
	return (*C.char)(unsafe.Pointer(&buffer[0]))
}
