package blacs

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/idem/idem/comm"
)

const defaultFanout = 4

// group is a [comm.Comm] that promises less in two ways. It does not split. And a broadcast goes down a tree, in which
// a rank passes it on when it waits for that one or a later one, so the ranks must wait in the order of the program.
type group struct {
	context *Context
	number  uint32
	ranks   []int // in the context
	rank    int

	started uint32
	pending []*broadcast
}

func (g *group) Rank() int { return g.rank }

func (g *group) Size() int { return len(g.ranks) }

func (g *group) SendRecv(send []byte, to int, recv []byte, from int) ([]byte, error) {
	if to != comm.NoRank {
		g.context.send(g.ranks[to], channel{group: g.number}, send)
	}
	if from == comm.NoRank {
		return recv[:0], nil
	}
	return g.context.receive(g.ranks[from], channel{group: g.number}, recv), nil
}

func (g *group) Split(int, int) (comm.Comm, error) {
	return nil, fmt.Errorf("blacs: Split: %w", errors.ErrUnsupported)
}

func (g *group) Free() error { return nil }

type broadcast struct {
	group *group
	channel
	data []byte
	root int
}

func (g *group) StartBroadcast(buf []byte, root int) (comm.Request, error) {
	g.started++
	b := &broadcast{g, channel{g.number, g.started}, buf, root}
	if g.rank == root {
		b.pass()
	} else {
		g.pending = append(g.pending, b)
	}
	return b, nil
}

func (b *broadcast) Wait() error {
	if b.group.rank != b.root {
		b.group.finishBroadcasts(b.broadcast)
	}
	return nil
}

func (g *group) finishBroadcasts(last uint32) {
	for len(g.pending) > 0 && g.pending[0].broadcast <= last {
		g.pending[0].pass()
		g.pending = g.pending[1:]
	}
}

// pass receives the data and sends it on. The tree is a heap, whose places count from the root.
func (b *broadcast) pass() {
	g, fanout := b.group, cmp.Or(b.group.context.Fanout, defaultFanout)
	place := (g.rank - b.root + g.Size()) % g.Size()
	rankAt := func(place int) int { return g.ranks[(b.root+place)%g.Size()] }
	if place > 0 {
		g.context.receive(rankAt((place-1)/fanout), b.channel, b.data)
	}
	for child := place*fanout + 1; child <= (place+1)*fanout && child < g.Size(); child++ {
		g.context.send(rankAt(child), b.channel, b.data)
	}
}
