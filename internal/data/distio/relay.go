package distio

import (
	"unsafe"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/kernel"
)

// A message from rank 0 is a list of orders, or empty to end the service. An order
// is a verb and the four bounds of a rectangle, as floats, which hold them exactly.
const (
	store = iota // the rank's entries in the rectangle follow
	fetch        // the rank answers with its entries in the rectangle

	orderWords = 5
)

// A relay is rank 0's access to all of a matrix, as a files.Sink and a
// files.Source. It queues what is stored, and fetches a window at a time, so it
// suits reading in order. A store does not update the window.
type relay[R kernel.Real] struct {
	server[R]
	queues, answers [][]float64 // by rank
	rows, cols      dist.Span   // of the window
	window          view.View[float64]
	arena           []float64
}

// A server carries out orders on one rank's part of a matrix.
type server[R kernel.Real] struct {
	comm            comm.Comm
	m               dist.Matrix[R]
	answer          []float64
	stored, fetched []R
}

// wholeMatrix is a relay of any type.
type wholeMatrix interface {
	matfile.Sink
	matfile.Source
}

// throughRoot calls use on rank 0, while the other ranks serve it. It sees m as
// a matrix of type t, so a real t gives it only the real parts.
func throughRoot[T view.Number](io IO, m dist.Matrix[T], t matfile.Type, use func(wholeMatrix)) {
	if scalar.IsSingle[T]() {
		relayParts(io, partsOf[float32](m, t), use)
	} else {
		relayParts(io, partsOf[float64](m, t), use)
	}
}

func partsOf[R kernel.Real, T view.Number](m dist.Matrix[T], t matfile.Type) dist.Matrix[R] {
	parts := dist.Matrix[R]{Grid: m.Grid, Rows: m.Rows, Cols: m.Cols, Local: scalar.RealMatrix[R](m.Local)}
	if t.IsComplex() {
		parts.Cols.Len, parts.Cols.Block = 2*m.Cols.Len, 2*m.Cols.Block
	} else if scalar.IsComplex[T]() {
		parts.Local.Cols, parts.Local.ColStride = m.Local.Cols, 2
	}
	return parts
}

func relayParts[R kernel.Real](io IO, m dist.Matrix[R], use func(wholeMatrix)) {
	s := server[R]{comm: io.Comm, m: m}
	if !io.isRoot() {
		s.serve()
		return
	}
	ranks := io.Comm.Size()
	whole := &relay[R]{server: s, queues: make([][]float64, ranks), answers: make([][]float64, ranks)}
	use(whole)
	for rank := root + 1; rank < ranks; rank++ {
		whole.flush(rank)
		s.send(nil, rank)
	}
	whole.flush(root)
}

func (s *server[R]) serve() {
	for orders := s.receive(nil, root); len(orders) > 0; orders = s.receive(orders, root) {
		if s.obey(orders) {
			s.send(s.answer, root)
		}
	}
}

// obey reports whether the orders end with a fetch, whose result is then in s.answer.
func (s *server[R]) obey(orders []float64) (fetched bool) {
	for len(orders) > 0 {
		rows := dist.Span{From: int(orders[1]), To: int(orders[2])}
		cols := dist.Span{From: int(orders[3]), To: int(orders[4])}
		mine := localBlock(s.m, held(s.m.Rows, rows), held(s.m.Cols, cols))
		if orders[0] == fetch {
			s.fetched = pack(s.fetched, mine)
			s.answer = converted(s.answer, s.fetched)
			return true
		}
		s.stored = converted(s.stored, orders[orderWords:][:mine.Rows*mine.Cols])
		unpack(mine, s.stored)
		orders = orders[orderWords+mine.Rows*mine.Cols:]
	}
	return false
}

func (s *server[R]) send(words []float64, to int) {
	if _, err := s.comm.SendRecv(collective.Bytes(words), to, nil, comm.NoRank); err != nil {
		abort.Fail(err)
	}
}

// receive returns a message, in buffer's storage if it fits.
func (s *server[R]) receive(buffer []float64, from int) []float64 {
	bytes, err := s.comm.SendRecv(nil, comm.NoRank, collective.Bytes(buffer[:cap(buffer)]), from)
	if err != nil {
		abort.Fail(err)
	}
	if len(bytes) == 0 {
		return buffer[:0]
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&bytes[0])), cap(bytes)/8)[:len(bytes)/8]
}

func (r *relay[R]) SetRow(i, j int, values []float64) {
	for cols := range stretches(r.m.Cols, dist.Span{From: j, To: j + len(values)}) {
		r.store(dist.Span{From: i, To: i + 1}, cols, values[cols.From-j:cols.To-j])
	}
}

func (r *relay[R]) SetColumn(i, j int, values []float64) {
	for rows := range stretches(r.m.Rows, dist.Span{From: i, To: i + len(values)}) {
		r.store(rows, dist.Span{From: j, To: j + 1}, values[rows.From-i:rows.To-i])
	}
}

// store queues the values of a rectangle that has one owner.
func (r *relay[R]) store(rows, cols dist.Span, values []float64) {
	rank := r.m.Rows.Owner(rows.From)*r.m.Grid.Across.Size() + r.m.Cols.Owner(cols.From)
	r.order(rank, store, rows, cols)
	r.queues[rank] = append(r.queues[rank], values...)
	if len(r.queues[rank]) > windowEntries/len(r.queues) {
		r.flush(rank)
	}
}

func (r *relay[R]) order(rank int, verb float64, rows, cols dist.Span) {
	r.queues[rank] = append(r.queues[rank], verb, float64(rows.From), float64(rows.To), float64(cols.From), float64(cols.To))
}

func (r *relay[R]) flush(rank int) {
	if rank == root {
		r.obey(r.queues[rank])
	} else if len(r.queues[rank]) > 0 {
		r.send(r.queues[rank], rank)
	}
	r.queues[rank] = r.queues[rank][:0]
}

func (r *relay[R]) At(i, j int) float64 {
	var entry [1]float64
	r.Row(i, j, entry[:])
	return entry[0]
}

func (r *relay[R]) Row(i, j int, dst []float64) {
	if !r.covers(i, j, 1, len(dst)) {
		r.fetch(ahead(i, j, r.m.Rows.Len, r.m.Cols.Len))
	}
	copy(dst, r.window.Row(i - r.rows.From)[j-r.cols.From:])
}

func (r *relay[R]) Column(i, j int, dst []float64) {
	if !r.covers(i, j, len(dst), 1) {
		cols, rows := ahead(j, i, r.m.Cols.Len, r.m.Rows.Len)
		r.fetch(rows, cols)
	}
	pack(dst, r.window.Sub(i-r.rows.From, j-r.cols.From, len(dst), 1))
}

func (r *relay[R]) covers(i, j, rows, cols int) bool {
	return r.rows.From <= i && i+rows <= r.rows.To && r.cols.From <= j && j+cols <= r.cols.To
}

// ahead returns the window for reading on from a place in a lane, which is a row
// or a column: whole lanes where they fit, else a piece of one.
func ahead(lane, offset, lanes, length int) (across, along dist.Span) {
	if length <= windowEntries {
		offset = 0
	}
	return span(lane, max(1, windowEntries/length), lanes), span(offset, windowEntries, length)
}

func (r *relay[R]) fetch(rows, cols dist.Span) {
	gridCols := r.m.Grid.Across.Size()
	var asked []int
	for _, gridRow := range owners(r.m.Rows, rows) {
		for _, gridCol := range owners(r.m.Cols, cols) {
			rank := gridRow*gridCols + gridCol
			r.order(rank, fetch, rows, cols)
			r.flush(rank)
			asked = append(asked, rank)
		}
	}
	// The answers share one buffer: one for each rank would grow to a window each.
	r.arena = resize(r.arena, rows.Len()*cols.Len())
	spare := r.arena
	for _, rank := range asked {
		r.answers[rank] = r.answer
		if rank != root {
			r.answers[rank] = r.receive(spare, rank)
			spare = spare[len(r.answers[rank]):]
		}
	}
	r.rows, r.cols = rows, cols
	r.window = view.Dense(resize(r.window.Data, len(r.arena)), rows.Len(), cols.Len())
	for i := range rows.Len() {
		mergeRow(r.window.Row(i), r.answers[r.m.Rows.Owner(rows.From+i)*gridCols:], r.m.Cols, cols)
	}
}

// owners returns the ranks of x that hold an index in s.
func owners(x dist.Axis, s dist.Span) (ranks []int) {
	for stretch := range stretches(x, s) {
		ranks = append(ranks, x.Owner(stretch.From))
		if len(ranks) == x.Group.Size() {
			break
		}
	}
	return ranks
}
