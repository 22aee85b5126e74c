package ozaki

import "github.com/idem/idem/internal/base/view"

const (
	// blockWidth is the vectors in a block: with a stretch, 256 KiB.
	blockWidth = 32
	// rowsPerTask and vectorsPerTask keep a task long, and on cache lines of its own.
	rowsPerTask, vectorsPerTask = 128, 8
)

// arrangeVectors returns the rows of vectors as the columns of some blocks, laid out for the schedule.
func (t *tile) arrangeVectors(vectors matrix) []matrix {
	if t.schedule == innerSpMV || t.schedule == outerSpMV {
		return []matrix{vectors.T()}
	}
	whole := t.turned.Sub(0, 0, vectors.Cols, vectors.Rows)
	blocks := make([]matrix, (vectors.Rows+blockWidth-1)/blockWidth)
	t.Team.ForRanges(vectors.Rows, blockWidth, func(_, from, to int) {
		block := whole.ColRange(from, to)
		if t.schedule == vectorBlock {
			block = view.Dense(t.turned.Data[from*vectors.Cols:], vectors.Cols, to-from)
		}
		t.Kernels.Copy(block, vectors.RowRange(from, to).T(), 1)
		blocks[from/blockWidth] = block
	})
	if t.schedule == allVectors {
		return []matrix{whole}
	}
	return blocks
}

// addSparse adds the compressed slice times the first vectors to beta·out, for a beta of 0 or 1.
func (t *tile) addSparse(blocks []matrix, beta float64, out matrix) {
	if beta == 0 {
		t.Team.ForRanges(out.Rows, rowsPerTask, func(_, from, to int) { out.RowRange(from, to).Clear() })
	}
	switch t.schedule {
	case innerSpMV:
		for j := range out.Cols {
			t.Team.ForRanges(out.Rows, rowsPerTask, func(worker, from, to int) { t.addVector(worker, blocks[0], out, from, to, j) })
		}
	case outerSpMV:
		t.Team.ForRanges(out.Cols, vectorsPerTask, func(worker, from, to int) {
			for j := from; j < to; j++ {
				t.addVector(worker, blocks[0], out, 0, out.Rows, j)
			}
		})
	default:
		t.addBlocks(blocks, out)
	}
}

// addVector does rows from to to−1 of the product with column j of vectors.
func (t *tile) addVector(worker int, vectors, out matrix, from, to, j int) {
	y := t.workers[worker].values.Slice(to - from)
	t.sparse.timesVector(t.Kernels, y, from, vectors.T().Row(j))
	at := out.Index(from, j)
	for _, sum := range y {
		out.Data[at] += sum
		at += out.RowStride
	}
}

// addBlocks shares the rows among the threads, for one block after another.
func (t *tile) addBlocks(blocks []matrix, out matrix) {
	width := blocks[0].Cols
	grain := max(rowsPerTask, (out.Rows+t.Team.Size()-1)/t.Team.Size())
	tasksDown := (out.Rows + grain - 1) / grain
	t.Team.For(tasksDown*((out.Cols+width-1)/width), func(_, task int) {
		block, top, left := &blocks[task/tasksDown], task%tasksDown*grain, task/tasksDown*width
		part := out.ColRange(left, min(left+width, out.Cols))
		for i := top; i < min(top+grain, out.Rows); i++ {
			t.Kernels.AddSparseRow(&part, i, t.sparse.row(i), block)
		}
	})
}
