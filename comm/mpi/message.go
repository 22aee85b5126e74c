//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"encoding/binary"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/internal/argument"
	"github.com/idem/idem/internal/collective"
)

// A message travels as its chunks. If the first chunk is full, the message's
// length travels beside it, in lengthSize bytes under lengthTag.
const lengthSize = 8

func (c *communicator) SendRecv(send []byte, to int, recv []byte, from int) ([]byte, error) {
	if err := c.refuse(argument.Peers(c, to, from)); err != nil {
		return nil, err
	}
	sends, err := c.startMessage(send, to)
	if err != nil {
		return nil, err
	}
	recv = recv[:0]
	if from != comm.NoRank {
		recv, err = c.receiveMessage(recv, from)
		if err != nil {
			return nil, err
		}
	}
	for _, t := range sends {
		if t != nil {
			if err := t.Wait(); err != nil {
				return nil, err
			}
		}
	}
	return recv, nil
}

// startMessage returns the transfers of the length and of the message, each nil
// if it is not needed.
func (c *communicator) startMessage(message []byte, to int) (sends [2]*transfer, err error) {
	if to == comm.NoRank {
		return sends, nil
	}
	if len(message) >= c.chunk {
		sends[0], err = c.startSend(binary.LittleEndian.AppendUint64(nil, uint64(len(message))), to, lengthTag)
		if err != nil {
			return sends, err
		}
	}
	sends[1], err = c.startSend(message, to, messageTag)
	return sends, err
}

func (c *communicator) startSend(source []byte, to int, tag C.int) (*transfer, error) {
	t, err := c.outgoing(source)
	if err != nil {
		return nil, err
	}
	return t, t.send(to, tag)
}

func (c *communicator) receiveMessage(storage []byte, from int) ([]byte, error) {
	length, err := c.nextLength(from)
	if err != nil {
		return nil, err
	}
	if length > cap(storage) {
		storage = collective.AlignedBytes(length)
	}
	return storage[:length], c.receive(storage[:length], from, messageTag)
}

func (c *communicator) nextLength(from int) (int, error) {
	first := C.probe(C.int(from), messageTag, c.handle)
	if err := check("MPI_Probe", first.code); err != nil || int(first.length) < c.chunk {
		return int(first.length), err
	}
	length := make([]byte, lengthSize)
	err := c.receive(length, from, lengthTag)
	return int(binary.LittleEndian.Uint64(length)), err
}

func (c *communicator) receive(destination []byte, from int, tag C.int) error {
	staged, err := c.staging.take(min(len(destination), c.chunk))
	if err != nil {
		return err
	}
	for i := range c.chunkCount(destination) {
		chunk := c.chunkAt(destination, i)
		if err := check("MPI_Recv", C.receive(address(staged), C.int(len(chunk)), C.int(from), tag, c.handle)); err != nil {
			return err
		}
		copy(chunk, staged)
	}
	c.staging.put(staged)
	return nil
}
