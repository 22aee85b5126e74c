package dist

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// Relay broadcasts blocks through two buffers in turn, so that one block can
// travel while the one before is in use. Its user calls Finish last.
type Relay[T view.Number] struct {
	buffers [2]view.Buffer[T]
	pending [2]collective.Pending
	turn    int
}

// Parcel is a block on its way.
type Parcel[T view.Number] struct {
	block   view.View[T]
	arrival collective.Pending
}

// Wait returns the block once it has arrived.
func (p Parcel[T]) Wait() view.View[T] {
	p.arrival.Wait()
	return p.block
}

// Start sends root's block, of rows×cols, to the group. In a group of one it copies nothing.
func (r *Relay[T]) Start(e engine.Engine[T], g *collective.Group, root int, block view.View[T], rows, cols int) Parcel[T] {
	if g.Size() == 1 {
		return Parcel[T]{block: block}
	}
	r.turn ^= 1
	r.pending[r.turn].Wait()
	p := Parcel[T]{block: r.buffers[r.turn].Matrix(rows, cols)}
	if g.Rank() == root {
		e.Copy(p.block, block)
	}
	r.pending[r.turn] = collective.StartBroadcast(g, p.block.Data, root)
	if g.Rank() != root {
		p.arrival = r.pending[r.turn]
	}
	return p
}

// Across sends the local rows of one step's columns along the rows of the grid.
func (r *Relay[T]) Across(e engine.Engine[T], m Matrix[T], rows, step Span) Parcel[T] {
	block := m.Part(rows, step)
	return r.Start(e, m.Grid.Across, m.Cols.Owner(step.From), block, block.Rows, step.Len())
}

// Down sends the local columns of one step's rows along the columns of the grid.
func (r *Relay[T]) Down(e engine.Engine[T], m Matrix[T], step, cols Span) Parcel[T] {
	block := m.Part(step, cols)
	return r.Start(e, m.Grid.Down, m.Rows.Owner(step.From), block, step.Len(), block.Cols)
}

// Finish waits for the blocks that are still on their way.
func (r *Relay[T]) Finish() {
	r.pending[r.turn^1].Wait()
	r.pending[r.turn].Wait()
}

// Relays has a relay for each direction.
type Relays[T view.Number] struct{ AlongRows, AlongCols Relay[T] }

// Everywhere gives all ranks a block that lies on one.
func (r *Relays[T]) Everywhere(e engine.Engine[T], m Matrix[T], rows, cols Span) view.View[T] {
	var block view.View[T]
	if m.Rows.Owns(rows.From) {
		block = r.AlongRows.Across(e, m, rows, cols).Wait()
	}
	return r.AlongCols.Start(e, m.Grid.Down, m.Rows.Owner(rows.From), block, rows.Len(), cols.Len()).Wait()
}

// Finish finishes both.
func (r *Relays[T]) Finish() {
	r.AlongRows.Finish()
	r.AlongCols.Finish()
}
