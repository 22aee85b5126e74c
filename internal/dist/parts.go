package dist

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
)

// outbox gathers dense blocks for each rank of a group, and keeps its storage.
type outbox[T view.Number] struct {
	group *collective.Group
	parts [][]T
}

func (o *outbox[T]) reset(g *collective.Group) {
	o.group = g
	for len(o.parts) < g.Size() {
		o.parts = append(o.parts, nil)
	}
	for rank := range o.parts {
		o.parts[rank] = o.parts[rank][:0]
	}
}

// add returns room for the next block to a rank, which must be filled before another is added.
func (o *outbox[T]) add(rank, rows, cols int) view.View[T] {
	used := len(o.parts[rank])
	o.parts[rank] = slices.Grow(o.parts[rank], rows*cols)[:used+rows*cols]
	return view.Dense(o.parts[rank][used:], rows, cols)
}

// exchange delivers every rank's blocks.
func (o *outbox[T]) exchange() inbox[T] {
	return slices.Clone(collective.AllToAll(o.group, o.parts[:o.group.Size()]))
}

// inbox holds the dense blocks from each rank, until the group's next exchange.
type inbox[T view.Number] [][]T

// next takes the next block from a rank.
func (in inbox[T]) next(rank, rows, cols int) view.View[T] {
	block := view.Dense(in[rank], rows, cols)
	in[rank] = in[rank][rows*cols:]
	return block
}
