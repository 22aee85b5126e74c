package dist

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/engine"
)

// relay broadcasts blocks through two buffers in turn, so that one block can
// travel while the one before is in use. Its user calls finish last.
type relay[T view.Number] struct {
	buffers [2]view.Buffer[T]
	pending [2]collective.Pending
	turn    int
	// transposed holds the rows of a column-major block while they are solved for.
	transposed view.Buffer[T]
}

// parcel is a block on its way.
type parcel[T view.Number] struct {
	block   view.View[T]
	arrival collective.Pending
}

func (p parcel[T]) wait() view.View[T] {
	p.arrival.Wait()
	return p.block
}

// start sends root's block, of rows×cols, to the group. In a group of one it copies nothing.
func (r *relay[T]) start(e engine.Engine[T], g *collective.Group, root int, block view.View[T], rows, cols int) parcel[T] {
	if g.Size() == 1 {
		return parcel[T]{block: block}
	}
	r.turn ^= 1
	r.pending[r.turn].Wait()
	p := parcel[T]{block: r.buffers[r.turn].Matrix(rows, cols)}
	if g.Rank() == root {
		e.Copy(p.block, block)
	}
	r.pending[r.turn] = collective.StartBroadcast(g, p.block.Data, root)
	if g.Rank() != root {
		p.arrival = r.pending[r.turn]
	}
	return p
}

// across sends the local rows of one step's columns along the rows of the grid.
func (r *relay[T]) across(e engine.Engine[T], m Matrix[T], rows, step Span) parcel[T] {
	block := m.part(rows, step)
	return r.start(e, m.Grid.Across, m.Cols.Owner(step.From), block, block.Rows, step.Len())
}

// down sends the local columns of one step's rows along the columns of the grid.
func (r *relay[T]) down(e engine.Engine[T], m Matrix[T], step, cols Span) parcel[T] {
	block := m.part(step, cols)
	return r.start(e, m.Grid.Down, m.Rows.Owner(step.From), block, step.Len(), block.Cols)
}

func (r *relay[T]) finish() {
	r.pending[r.turn^1].Wait()
	r.pending[r.turn].Wait()
}

// relays has a relay for each direction.
type relays[T view.Number] struct{ alongRows, alongCols relay[T] }

// everywhere gives all ranks a block that lies on one.
func (r *relays[T]) everywhere(e engine.Engine[T], m Matrix[T], rows, cols Span) view.View[T] {
	var block view.View[T]
	if m.Rows.Owns(rows.From) {
		block = r.alongRows.across(e, m, rows, cols).wait()
	}
	return r.alongCols.start(e, m.Grid.Down, m.Rows.Owner(rows.From), block, rows.Len(), cols.Len()).wait()
}

func (r *relays[T]) finish() {
	r.alongRows.finish()
	r.alongCols.finish()
}
