// Package ozaki multiplies matrices by the Ozaki scheme. It cuts each row of A and
// each column of B into slices of small integers, whose products a plain GEMM gets
// exactly, and rounds the sum of those products once. docs/ozaki.md has the
// definitions and the proofs.
package ozaki

import (
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

type matrix = view.View[float64]

// Engine is the means to multiply. One goroutine uses it at a time.
type Engine struct {
	Team    *team.Team
	Kernels *kernel.Set
	// Progress hears, from any thread, of the multiply-adds of a·b that are done, and
	// of 0 during other work. It may panic to abandon the operation.
	Progress func(work int)
	// Plain sets c to a·b + beta·c, for a beta of 0 or 1, summing in any order.
	Plain func(a, b matrix, beta float64, c matrix)
	// Selector, if set, resolves the variant Auto.
	Selector Selector
}

// Product asks for C to become Alpha·A·B + Beta·C. Alpha is not 0, A has a column,
// and C overlaps neither A nor B. Any strides will do.
type Product struct {
	Alpha, Beta float64
	A, B, C     matrix
	Variant     Variant
	Accuracy    Accuracy
	// Exact returns the finished entry (i, j), given its old value. The team's workers
	// call it for the rows and columns that cannot be sliced.
	Exact func(worker, i, j int, c float64) float64
}

// Multiply carries out p, and returns how many entries it did not leave to p.Exact.
func (e Engine) Multiply(p Product) (sliced int64) {
	space := takeWorkspace(e.Team.Size())
	defer space.release()
	kept := p.Accuracy.SlicesFor(p.A.Cols)
	a, b := e.survey(space, p.A, kept), e.survey(space, p.B.T(), kept)
	if a.tally.Unsliced+b.tally.Unsliced > 0 {
		e.finishUnsliced(&p, a.lines, b.lines)
	}
	t := tile{Engine: e, workspace: space, alpha: p.Alpha, beta: p.Beta, c: p.C, depth: p.A.Cols, kept: kept}
	if p.Variant == Auto {
		p.Variant = e.choose(space, a, b).Variant
	}
	// Only the left operand's slices go sparse, and the definition is symmetric.
	t.strategy = strategies[p.Variant]
	if t.format != dense && b.isSparserThan(a) {
		a, b, t.c = b, a, p.C.T()
	}
	space.fit(a.tally.slices(), b.tally.slices(), t.depth, t.format != dense)
	for t.a = range a.panels() {
		for t.b = range b.panels() {
			t.multiply()
			t.finish()
		}
	}
	return (a.tally.Lines - a.tally.Unsliced) * (b.tally.Lines - b.tally.Unsliced)
}

// finishUnsliced works in square blocks, whose entries share their lines.
func (e Engine) finishUnsliced(p *Product, rows, cols []line) {
	const side = 32
	blocksDown := (len(rows) + side - 1) / side
	e.Team.For(blocksDown*((len(cols)+side-1)/side), func(worker, task int) {
		top, left := task%blocksDown*side, task/blocksDown*side
		for i := top; i < min(top+side, len(rows)); i++ {
			entries := 0
			for j := left; j < min(left+side, len(cols)); j++ {
				if rows[i].unsliced || cols[j].unsliced {
					p.C.Set(i, j, p.Exact(worker, i, j, oldValue(p.Beta, &p.C, i, j)))
					entries++
				}
			}
			e.Progress(entries * p.A.Cols)
		}
	})
}

// oldValue does not read c if beta is 0.
func oldValue(beta float64, c *matrix, i, j int) float64 {
	if beta == 0 {
		return 0
	}
	return c.At(i, j)
}
