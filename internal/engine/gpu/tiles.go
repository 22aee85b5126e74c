package gpu

import (
	"fmt"
	"math"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/gpu/cuda"
)

type matrix = view.View[float64]

// Host is the CPU's part in a call.
type Host struct {
	Team *team.Team
	// Copy may use the team.
	Copy func(dst, src matrix)
	// Progress hears of the multiply-adds that are done, and may panic to abandon the call.
	Progress func(work int)
	// Meanwhile, if set, runs once while the GPU works. It must not wait for another user of the GPU.
	Meanwhile func()
}

// A Block is a rectangle of a result.
type Block struct{ Top, Left, Rows, Cols int }

// lines are rows of A or columns of B on the GPU, one after another.
type lines struct {
	address cuda.Address
	count   int
}

// A scheme is a way to multiply. It takes its room for a strip of B, and does nothing else, so it also serves to measure.
type scheme func(room *arena, b lines) strip

type strip struct {
	// prepare, if set, works on the strip once it has arrived.
	prepare func(*lane)
	// tile takes the room for the product of some rows with the strip, whose result is row-major at out.
	tile func(room *arena, a lines, out cuda.Address) (compute func(*lane))
}

// A tiling is one product on its way through the GPU. A strip of B stays there, while
// the lanes take turns with tiles of rows. Each tile has all its terms, so no sum is split.
type tiling struct {
	Host
	scheme
	a, b matrix
	// words is the rows of the result for each row of a.
	words int
	// start, unless it has no entries, is what the result holds at first.
	start matrix
	// collect takes a finished tile.
	collect func(b Block, result matrix)
}

// A layout is where a strip and each lane's tile lie.
type layout struct {
	strip
	b     lines
	lanes [2]struct {
		a, out cuda.Address
		room   arena // what follows them
	}
}

func (t *tiling) lay(room *arena, rows, cols int) (l layout) {
	l.b = lines{room.take(cols * t.a.Cols), cols}
	l.strip = t.scheme(room, l.b)
	for i := range l.lanes {
		mine := &l.lanes[i]
		mine.a, mine.out = room.take(rows*t.a.Cols), room.take(t.words*rows*cols)
		mine.room = *room
		l.tile(room, lines{mine.a, rows}, mine.out)
	}
	return l
}

func (t *tiling) footprint(rows, cols int) int {
	var room arena
	t.lay(&room, rows, cols)
	return room.used
}

// fit returns the largest tile that the GPU has room for, of which there are a few if there are rows enough.
func (t *tiling) fit(c *Device) (rows, cols int) {
	const blockRows, tiles = 128, 4
	const mostSide = 65535 * 16 // Before CUDA 13.2, SpMM on more columns does nothing, and reports no error.
	k := t.a.Cols
	rows, cols = min(t.a.Rows, roundUp(pieces(t.a.Rows, tiles), blockRows), mostSide), min(t.b.Cols, mostSide)
	for rows > 1 && rows*(k+t.words*cols) > c.stagingLimit {
		rows = pieces(rows, 2)
	}
	for t.footprint(rows, cols) > c.budget || k >= math.MaxInt32 {
		switch {
		case rows == 1 && cols == 1:
			abort.Fail(fmt.Errorf("sums of %d terms are too long for the %s", k, c.name))
		case 2*rows > cols && rows > 1:
			rows = pieces(rows, 2)
		default:
			cols = pieces(cols, 2)
		}
	}
	return rows, cols
}

// run takes a product with at least one entry and one term.
func (c *Device) run(t tiling) {
	defer c.enter()()
	m, n, k := t.a.Rows, t.b.Cols, t.a.Cols
	c.work.Add(int64(m) * int64(n) * int64(k))
	rows, cols := t.fit(c)
	base := c.memory.reserve(c.api, t.footprint(rows, cols))
	for left := 0; left < n; left += cols {
		l := t.lay(&arena{base: base}, rows, min(cols, n-left))
		c.sendLines(t.Host, l.b.address, t.b.ColRange(left, left+l.b.count).T())
		if l.prepare != nil {
			l.prepare(&c.lanes[0])
			c.finishLanes()
		}
		for top := 0; top < m; top += rows {
			turn := top / rows % len(c.lanes)
			t.send(&c.lanes[turn], &l, turn, Block{top, left, min(rows, m-top), l.b.count})
			if t.Meanwhile != nil && (turn > 0 || top+rows >= m) {
				t.Meanwhile()
				t.Meanwhile = nil
			}
		}
		c.finishLanes()
	}
}

func (c *Device) finishLanes() {
	for i := range c.lanes {
		c.lanes[i].finish()
	}
}

// sendLines copies the rows of a matrix to the GPU, and waits for them.
func (c *Device) sendLines(h Host, to cuda.Address, m matrix) {
	height := max(1, c.stagingLimit/8/m.Cols)
	for top := 0; top < m.Rows; top += height {
		l, part := &c.lanes[top/height%len(c.lanes)], m.RowRange(top, min(top+height, m.Rows))
		staged := l.begin(part.Rows * part.Cols)
		h.Copy(view.Dense(staged, part.Rows, part.Cols), part)
		upload(l, after(to, top*m.Cols), staged)
	}
	c.finishLanes()
}

// send queues a tile's uploads, kernels and download.
func (t *tiling) send(l *lane, layout *layout, turn int, b Block) {
	mine, k := layout.lanes[turn], t.a.Cols
	staged := l.begin(b.Rows * (k + t.words*b.Cols))
	a, out := staged[:b.Rows*k], staged[b.Rows*k:]
	t.Copy(view.Dense(a, b.Rows, k), t.a.RowRange(b.Top, b.Top+b.Rows))
	upload(l, mine.a, a)
	result := view.Dense(out, t.words*b.Rows, b.Cols)
	if !t.start.Empty() {
		t.Copy(result, t.start.Sub(b.Top, b.Left, b.Rows, b.Cols))
		upload(l, mine.out, out)
	}
	layout.tile(&mine.room, lines{mine.a, b.Rows}, mine.out)(l)
	download(l, out, mine.out)
	l.collect = func() { t.collect(b, result) }
}
