// Package blacs runs groups of ranks on a BLACS context, by its sends and receives alone. So they work with any MPI,
// a group costs no message to make, and nothing outlives a call.
//
// The BLACS keep one queue from each rank to each other, and buffer every send. The groups share those queues:
// a message names its channel, and one that arrives before it is wanted is kept.
package blacs

import (
	"encoding/binary"
	"slices"

	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
)

// Link is the queues between the ranks of a context, which are numbered row by row.
type Link interface {
	// Send does not wait for the receiver.
	Send(to int, data []byte)
	// Receive waits for the next data from a rank, which has the length of into.
	Receive(from int, into []byte)
}

// Context is the caller's view of a grid during one call. Its user calls Finish last.
type Context struct {
	Link
	Rows, Cols int
	Rank       int
	// Fanout, unless it is 0, is the most ranks to which one passes a broadcast.
	Fanout int

	groups []*group
	early  []message
	packet [packetSize]byte
}

// Among returns the group of some ranks, which include the caller. Any two ranks make their groups in the same order.
func (c *Context) Among(ranks []int) *collective.Group {
	g := &group{context: c, number: uint32(len(c.groups)), ranks: ranks, rank: slices.Index(ranks, c.Rank)}
	c.groups = append(c.groups, g)
	return collective.NewGroup(g)
}

// Grid returns the context's grid, turned round so that the given place is its first.
func (c *Context) Grid(firstRow, firstCol int) dist.Grid {
	var all, down, across []int
	for i := range c.Rows {
		for j := range c.Cols {
			row, col := (firstRow+i)%c.Rows, (firstCol+j)%c.Cols
			rank := row*c.Cols + col
			all = append(all, rank)
			if col == c.Rank%c.Cols {
				down = append(down, rank)
			}
			if row == c.Rank/c.Cols {
				across = append(across, rank)
			}
		}
	}
	return dist.Grid{All: c.Among(all), Down: c.Among(down), Across: c.Among(across)}
}

// Finish takes the broadcasts that nobody has waited for out of the queues, where the program would find them.
func (c *Context) Finish() {
	for _, g := range c.groups {
		g.finishBroadcasts(g.started)
	}
}

// A channel is a group's messages, or else one of its broadcasts, which count from 1.
type channel struct{ group, broadcast uint32 }

type message struct {
	from int
	channel
	data []byte
}

// A message starts with a packet, which has its channel, its length and as much of it as fits. The rest follows at once.
const (
	headerSize = 16
	packetSize = 192
	inPacket   = packetSize - headerSize
)

func (c *Context) send(to int, on channel, data []byte) {
	packet := c.packet[:]
	binary.LittleEndian.PutUint32(packet[0:], on.group)
	binary.LittleEndian.PutUint32(packet[4:], on.broadcast)
	binary.LittleEndian.PutUint64(packet[8:], uint64(len(data)))
	copy(packet[headerSize:], data)
	c.Send(to, packet)
	if len(data) > inPacket {
		c.Send(to, data[inPacket:])
	}
}

// receive returns the next message of a rank on a channel, in storage if that has room.
func (c *Context) receive(from int, on channel, storage []byte) []byte {
	i := slices.IndexFunc(c.early, func(m message) bool { return m.from == from && m.channel == on })
	if i >= 0 {
		data := c.early[i].data
		c.early = slices.Delete(c.early, i, i+1)
		if len(data) > cap(storage) {
			return data
		}
		return append(storage[:0], data...)
	}
	for {
		packet := c.packet[:]
		c.Receive(from, packet)
		m := message{from, channel{binary.LittleEndian.Uint32(packet[0:]), binary.LittleEndian.Uint32(packet[4:])}, storage}
		length := int(binary.LittleEndian.Uint64(packet[8:]))
		if m.channel != on || length > cap(storage) {
			m.data = collective.AlignedBytes(length)
		}
		m.data = m.data[:length]
		copy(m.data, packet[headerSize:])
		if length > inPacket {
			c.Receive(from, m.data[inPacket:])
		}
		if m.channel == on {
			return m.data
		}
		c.early = append(c.early, m)
	}
}
