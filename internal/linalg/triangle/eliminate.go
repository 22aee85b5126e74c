package triangle

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/direct"
)

// An Eliminator takes the steps of an ordered substitution, and keeps its storage. Its user calls Finish last.
type Eliminator[T view.Number] struct {
	down   dist.Relay[T]
	byRows view.Buffer[T] // holds a column-major block while it is solved for
}

// manyColumns are solved for in pieces that stay in the cache, and not in one copy.
const manyColumns = 256

// Step solves for one step's rows of x and sends them down the grid. column is the triangle's block
// column; it and x hold the caller's rows from the step on. The results are the operands of the update that remains.
func (el *Eliminator[T]) Step(e engine.Engine[T], rows dist.Axis, step dist.Span, shape Shape,
	column, x view.View[T],
) (rest engine.Sums[T], t, solved view.View[T]) {
	own, others := shape.split(rows.Places(step).Len(), x.Rows)
	diagonal := asLower(shape, column.RowRange(own.From, own.To))
	solved = inOrder(shape, x.RowRange(own.From, own.To))
	switch {
	case solved.Empty():
	case solved.ContiguousRows():
		dist.SubstituteLocal(e, solved, diagonal, shape.Unit)
	case solved.Cols >= manyColumns && e.ApplyTriangle(direct.Triangle[T]{View: diagonal, Unit: shape.Unit, Inverse: true}, 1, solved):
	default:
		byRows := el.byRows.Matrix(solved.Rows, solved.Cols)
		e.Copy(byRows, solved)
		dist.SubstituteLocal(e, byRows, diagonal, shape.Unit)
		e.Copy(solved, byRows)
	}
	solved = el.down.Start(e, rows.Group, rows.Owner(step.From), solved, step.Len(), x.Cols).Wait()
	t = inOrder(shape, column.RowRange(others.From, others.To).T()).T()
	return engine.Sums[T]{Values: x.RowRange(others.From, others.To)}, t, solved
}

// Finish waits for the rows that are still on their way.
func (el *Eliminator[T]) Finish() { el.down.Finish() }
