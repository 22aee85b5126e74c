package commtest

import "github.com/idem/idem/comm"

// Traffic is what one rank has sent. A broadcast counts, at its root, as one
// message to each other rank: the sum over ranks is then the same as for any
// tree or ring. Split counts as nothing.
type Traffic struct {
	Bytes, Messages int64
}

// WithCounter returns c wrapped to add what it sends to *sent, as do the Comms
// split from the result. Each rank needs a Traffic of its own.
func WithCounter(c comm.Comm, sent *Traffic) comm.Comm { return counted{c, sent} }

type counted struct {
	comm.Comm
	sent *Traffic
}

func (c counted) SendRecv(send []byte, to int, recv []byte, from int) ([]byte, error) {
	if to != comm.NoRank {
		c.sent.add(1, len(send))
	}
	return c.Comm.SendRecv(send, to, recv, from)
}

func (c counted) StartBroadcast(buf []byte, root int) (comm.Request, error) {
	if c.Rank() == root {
		c.sent.add(c.Size()-1, len(buf))
	}
	return c.Comm.StartBroadcast(buf, root)
}

func (c counted) Split(color, key int) (comm.Comm, error) {
	part, err := c.Comm.Split(color, key)
	if err != nil {
		return nil, err
	}
	return counted{part, c.sent}, nil
}

func (t *Traffic) add(messages, length int) {
	t.Messages += int64(messages)
	t.Bytes += int64(messages) * int64(length)
}
