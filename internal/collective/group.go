// Package collective gives the solvers typed collective operations over a
// [comm.Comm].
//
// All ranks of a [Group] make the same calls in the same order. No operation
// depends on buffering: each is free of deadlock when every send blocks until
// it is received. A failure unwinds the stack up to [Catch], so the solvers'
// inner loops carry no error checks.
package collective

import (
	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/base/abort"
)

// Group is a communicator with scratch space for its collectives. Each
// collective keeps scratch in proportion to the data of its largest call.
//
// A Group is for one goroutine. A Group of one rank sends and copies nothing.
type Group struct {
	comm       comm.Comm
	rank, size int
	ownsComm   bool

	started  uint64 // broadcasts so far
	inFlight []flight

	gather   gatherScratch
	exchange exchangeScratch
	operand  []byte // AllReduce's
}

// NewGroup returns the group of c's ranks. c remains the caller's to free.
func NewGroup(c comm.Comm) *Group {
	return &Group{comm: c, rank: c.Rank(), size: c.Size()}
}

// Self returns a new group of one rank, with no communicator.
func Self() *Group { return &Group{size: 1} }

// Rank returns the caller's number, from 0 to Size()-1.
func (g *Group) Rank() int { return g.rank }

// Size returns the number of ranks.
func (g *Group) Size() int { return g.size }

// Split returns the group of the ranks that pass the same color, ordered as by
// [comm.Comm.Split]. The caller frees it.
func (g *Group) Split(color, key int) *Group {
	if g.size == 1 {
		return Self()
	}
	c, err := g.comm.Split(color, key)
	check(err)
	part := NewGroup(c)
	part.ownsComm = true
	return part
}

// Free releases g's scratch, and its communicator if Split made it. It never
// fails: when deferred, it would hide the failure or panic under way.
func (g *Group) Free() {
	if g.ownsComm {
		_ = g.comm.Free()
	}
	*g = Group{rank: g.rank, size: g.size}
}

func (g *Group) sendRecv(send []byte, to int, recv []byte, from int) []byte {
	got, err := g.comm.SendRecv(send, to, recv, from)
	check(err)
	return got
}

// neighbor returns the rank at the given offset round the ring, |offset| < size.
func (g *Group) neighbor(offset int) int { return (g.rank + offset + g.size) % g.size }

func check(err error) {
	if err != nil {
		abort.Fail(err)
	}
}
