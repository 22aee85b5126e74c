package engine

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

const (
	// packedEntries bounds the rows of A that are packed at once, down to fewestRows.
	packedEntries, fewestRows = 1 << 22, 96
	// pendingRows bounds the rows whose Triples a thread holds in workspace.
	pendingRows = 2048
	// hugePageWork is the fewest multiply-adds that repay clearing a huge page for the block of B.
	hugePageWork = 1 << 27
)

// chunk is a run of rows of A, packed for all of k and shared by the threads. Each
// thread takes a strip of columns, and for each slice of k packs its block of B into
// the L2 cache and sweeps it with a few rows of A at a time, which stay in the L1.
type chunk[T kernel.Real] struct {
	*product[T]
	tiles     *kernel.Tiles[T]
	top, rows int
	depth     int // of each slice of k but the last
	packed    []T // slice after slice, each row-major
}

func (e *core[T]) runPacked(p *product[T]) {
	m, n, k := p.a.Rows, p.b.Cols, p.a.Cols
	c := chunk[T]{product: p, tiles: &e.basics.Chain}
	if p.certified() {
		c.tiles = p.summer.Tiles()
	}
	c.tiles = c.tiles.For(m * n * k)
	c.depth = evenly(k, c.tiles.Depth, kernel.DepthUnit)
	rows := max(packedEntries/k, fewestRows)
	if p.sums.Data == nil {
		rows = min(rows, pendingRows)
	}
	rows = evenly(m, rows, c.tiles.Rows())
	threads, lead := e.team.Size(), p.lead
	if m*n*k < e.options.parallelWork() {
		threads = 1
	}
	for ; c.top < m; c.top += rows {
		c.rows = min(rows, m-c.top)
		e.packRows(&c)
		tasks := c.tasks(threads)
		e.team.ForAlongside(lead, len(tasks), func(worker, task int) { e.members[worker].sweep(&c, tasks[task], worker) })
		lead = nil
	}
}

// evenly returns the size, a multiple of unit, that cuts n into the fewest near-equal
// pieces of about limit at most.
func evenly(n, limit, unit int) int {
	pieces := (n + limit - 1) / limit
	return roundUp((n+pieces-1)/pieces, unit)
}

func (c *chunk[T]) slices() int { return (c.a.Cols + c.depth - 1) / c.depth }

// slice returns the packed rows of one slice of k.
func (c *chunk[T]) slice(s int) view.View[T] {
	return view.Dense(c.packed[s*c.depth*c.rows:], c.rows, min(c.depth, c.a.Cols-s*c.depth))
}

func (e *core[T]) packRows(c *chunk[T]) {
	c.packed = e.packedA.Slice(c.rows * c.a.Cols)
	grain := roundUp(1+ParallelWork/2/min(c.depth, c.a.Cols), 64)
	pieces := (c.rows + grain - 1) / grain
	if c.certified() {
		c.summer.Begin(c, pieces)
	}
	e.team.For(pieces*c.slices(), func(worker, task int) {
		s, piece := task%c.slices(), task/c.slices()
		from := piece * grain
		packed := c.slice(s).RowRange(from, min(from+grain, c.rows))
		if c.loadA != nil {
			c.loadA(worker, packed, c.top+from, s*c.depth)
			if c.scaleA != 1 {
				e.basics.Copy(packed, packed, c.scaleA)
			}
		} else {
			e.basics.Copy(packed, c.a.Sub(c.top+from, s*c.depth, packed.Rows, packed.Cols), c.scaleA)
		}
		if c.certified() {
			c.summer.Measure(c, s, piece, from, packed)
		}
	})
	if c.certified() {
		c.summer.Balance(e, c)
	}
}

// tasks cuts the chunk into strips, and the last of those finer, so that the
// threads finish together.
func (c *chunk[T]) tasks(threads int) []block {
	n, unit := c.b.Cols, c.tiles.Cols()
	// A shallow block of B may be wider in the same cache space.
	widest := c.tiles.Width * min(4, c.tiles.Depth/c.depth)
	if threads == 1 && n <= widest {
		return []block{{c.top, 0, c.rows, n}}
	}
	width := evenly(n, widest, unit)
	tasks := make([]block, 0, n/width+1+4*threads)
	for left := 0; left < n; left += width {
		strip := block{c.top, left, c.rows, min(width, n-left)}
		parts := 1
		if threads > 1 && n-left <= threads*width {
			parts = max(4, 2*threads*width/n)
		}
		tasks = strip.appendParts(tasks, parts, c.tiles.Rows(), unit)
	}
	return tasks
}

// appendParts cuts a block across its longer side. Each part of its rows packs B again.
func (b block) appendParts(tasks []block, parts, tileRows, tileCols int) []block {
	rows, cols := b.rows, b.cols
	if rows > 2*cols {
		rows = roundUp((rows+parts-1)/parts, tileRows)
	} else {
		cols = roundUp((cols+parts-1)/parts, tileCols)
	}
	for i := 0; i < b.rows; i += rows {
		for j := 0; j < b.cols; j += cols {
			tasks = append(tasks, block{b.top + i, b.left + j, min(rows, b.rows-i), min(cols, b.cols-j)})
		}
	}
	return tasks
}

// sweep does one task.
func (e *core[T]) sweep(c *chunk[T], b block, worker int) {
	if from, to := c.half.within(b, 1); from == to {
		return
	}
	per, padded := c.rowsPerLine(), roundUp(b.cols, c.tiles.Cols())
	sums, slices := c.sumsOf(b, e), c.slices()
	if c.rows*c.b.Cols*c.a.Cols >= hugePageWork {
		e.packedB.UseHugePage()
	}
	for s := range slices {
		a := c.slice(s)
		panels := e.packedB.Slice(a.Cols * padded)
		e.basics.PackPanels(panels, e.blockOfB(c, block{s * c.depth, b.left, a.Cols, b.cols}, worker), c.tiles.Cols(), c.scaleB)
		var add func(sums view.View[T], row, rows, col int)
		if c.certified() {
			add = c.summer.Adder(e, c, s, panels)
		}
		for i := 0; i < b.rows; i += c.tiles.Rows() {
			rows, row := min(c.tiles.Rows(), b.rows-i), b.top-c.top+i
			from, to := c.half.within(block{b.top + i, b.left, rows, b.cols}, c.tiles.Cols())
			if from == to {
				continue
			}
			piece := sums.Sub(per*i, from, per*rows, to-from)
			if s == 0 && c.begin != nil {
				c.begin(worker, piece, b.top+i, b.left+from)
			}
			if add != nil {
				add(piece, row, rows, from)
			} else {
				lines := a.RowRange(row, row+rows)
				e.runTiles(c.tiles, piece, &lines, panels[from*a.Cols:], kernel.Offsets{})
			}
			if s == slices-1 && c.end != nil {
				c.end(worker, piece, b.top+i, b.left+from)
			}
		}
		e.Progress(b.rows * b.cols * a.Cols)
	}
}

// blockOfB returns some of b, which a loader makes in the member's workspace.
func (e *core[T]) blockOfB(c *chunk[T], b block, worker int) view.View[T] {
	if c.loadB == nil {
		return c.b.Sub(b.top, b.left, b.rows, b.cols)
	}
	staged := e.staged.Matrix(b.rows, b.cols)
	c.loadB(worker, staged, b.top, b.left)
	return staged
}

// runTiles updates a last, partial tile in a copy of full width.
func (e *core[T]) runTiles(tiles *kernel.Tiles[T], sums view.View[T], a *view.View[T], panels []T, offsets kernel.Offsets) {
	whole := sums.Cols - sums.Cols%tiles.Cols()
	if left := sums.ColRange(0, whole); whole > 0 {
		tiles.Run(&left, a, panels, &offsets)
	}
	if whole == sums.Cols {
		return
	}
	edge := view.Dense(e.edge.Slice(sums.Rows*tiles.Cols()), sums.Rows, tiles.Cols())
	clear(edge.Data)
	for i := range sums.Rows {
		copy(edge.Row(i), sums.Row(i)[whole:])
	}
	offsets.Cols = offsets.Cols[min(whole, len(offsets.Cols)):]
	tiles.Run(&edge, a, panels[whole*a.Cols:], &offsets)
	for i := range sums.Rows {
		copy(sums.Row(i)[whole:], edge.Row(i))
	}
}
