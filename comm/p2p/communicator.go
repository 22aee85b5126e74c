package p2p

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/internal/argument"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
)

var errFreed = errors.New("p2p: communicator used after Free")

// communicator implements [comm.Comm].
type communicator struct {
	links []*link // by rank; the caller's own is never used
	rank  int
	// name is the channel of its messages, and the prefix of its other channels.
	// No two communicators with a rank in common have the same.
	name   string
	splits int
	freed  bool
}

func (c *communicator) Rank() int { return c.rank }

func (c *communicator) Size() int { return len(c.links) }

func (c *communicator) SendRecv(send []byte, to int, recv []byte, from int) ([]byte, error) {
	if err := c.refuse(argument.Peers(c, to, from)); err != nil {
		return nil, err
	}
	op := newOperation(2)
	if to != comm.NoRank {
		c.links[to].send(c.name, send, op.add())
	}
	if from != comm.NoRank {
		c.links[from].receive(c.name, op.add())
	}
	message, err := op.wait()
	if err != nil || len(message) > cap(recv) {
		return message, err
	}
	return append(recv[:0], message...), nil
}

func (c *communicator) Split(color, key int) (part comm.Comm, err error) {
	if err := c.refuse(argument.Split(color, key)); err != nil {
		return nil, err
	}
	defer abort.Catch(&err)
	aside := &communicator{links: c.links, rank: c.rank, name: c.name + "/split"}
	ballots := collective.AllGather(collective.NewGroup(aside), []int64{int64(color), int64(key)})

	var members []int
	for rank, ballot := range ballots {
		if ballot[0] == int64(color) {
			members = append(members, rank)
		}
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(ballots[a][1], ballots[b][1]) })
	links := make([]*link, len(members))
	for i, rank := range members {
		links[i] = c.links[rank]
	}
	c.splits++
	return &communicator{links: links, rank: slices.Index(members, c.rank), name: fmt.Sprint(c.name, "/", c.splits)}, nil
}

func (c *communicator) Free() error {
	if c.freed {
		return errFreed
	}
	c.freed = true
	return nil
}

// refuse returns the reason, if any, not to start a call.
func (c *communicator) refuse(badArgument error) error {
	if c.freed {
		return errFreed
	}
	if badArgument != nil {
		return fmt.Errorf("p2p: %w", badArgument)
	}
	return nil
}
