//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/internal/argument"
)

const (
	messageTag = iota
	lengthTag
	broadcastTag
	unusedTag
)

const (
	defaultChunk       = 1 << 30
	defaultDirectRanks = 8
)

var errFreed = errors.New("mpi: communicator used after Free")

// settings pass from a communicator to those split from it.
type settings struct {
	chunk       int  // the most bytes in one MPI call, whose counts are C ints
	directRanks int  // the most ranks among which a root sends to each itself
	threadBound bool // MPI takes calls only from the thread that initialised it
}

// communicator implements [comm.Comm] on an MPI communicator that it owns.
type communicator struct {
	settings
	handle     C.MPI_Comm
	rank, size int
	freed      bool
	idle       []*transfer
	staging    staging
}

func newCommunicator(handle C.MPI_Comm, s settings) (comm.Comm, error) {
	var rank, size C.int
	err := cmp.Or(
		check("MPI_Comm_set_errhandler", C.return_errors(handle)),
		check("MPI_Comm_rank", C.MPI_Comm_rank(handle, &rank)),
		check("MPI_Comm_size", C.MPI_Comm_size(handle, &size)),
	)
	if err != nil {
		return nil, err
	}
	if s.threadBound {
		runtime.LockOSThread()
	}
	return &communicator{settings: s, handle: handle, rank: int(rank), size: int(size)}, nil
}

func (c *communicator) Rank() int { return c.rank }

func (c *communicator) Size() int { return c.size }

func (c *communicator) Split(color, key int) (comm.Comm, error) {
	if err := c.refuse(argument.Split(color, key)); err != nil {
		return nil, err
	}
	var part C.MPI_Comm
	if err := check("MPI_Comm_split", C.MPI_Comm_split(c.handle, C.int(color), C.int(key), &part)); err != nil {
		return nil, err
	}
	return newCommunicator(part, c.settings)
}

func (c *communicator) Free() error {
	if c.freed {
		return errFreed
	}
	c.freed = true
	c.staging.release()
	if c.threadBound {
		defer runtime.UnlockOSThread()
	}
	if finalized() {
		return errors.New("mpi: Free after MPI_Finalize")
	}
	handle := c.handle
	return check("MPI_Comm_free", C.MPI_Comm_free(&handle))
}

// refuse returns the reason, if any, not to pass a call on to MPI.
func (c *communicator) refuse(badArgument error) error {
	if c.freed {
		return errFreed
	}
	if badArgument != nil {
		return fmt.Errorf("mpi: %w", badArgument)
	}
	return nil
}
