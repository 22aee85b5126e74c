//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/internal/argument"
)

func (c *communicator) StartBroadcast(buf []byte, root int) (comm.Request, error) {
	if err := c.refuse(argument.Rank(c, root)); err != nil {
		return nil, err
	}
	stage := c.incoming
	if c.rank == root {
		stage = c.outgoing
	}
	t, err := stage(buf)
	if err != nil {
		return nil, err
	}
	if err := c.post(t, root); err != nil {
		return nil, err
	}
	return t, nil
}

// post leaves only large communicators to MPI_Ibcast, whose stages stall while
// the root or a rank that forwards is computing. In a small one the root offers
// the whole buffer to each rank, which can then fetch it alone.
func (c *communicator) post(t *transfer, root int) error {
	if c.size > c.directRanks {
		return t.broadcast(root)
	}
	if c.rank != root {
		if err := t.receive(root, broadcastTag); err != nil {
			return err
		}
		// A vain probe gives MPI a turn to fetch a buffer that is already on
		// offer, which releases the root before this rank computes.
		return check("MPI_Iprobe", C.poll_for(C.int(root), unusedTag, c.handle))
	}
	for step := 1; step < c.size; step++ {
		if err := t.send((root+step)%c.size, broadcastTag); err != nil {
			return err
		}
	}
	return nil
}
