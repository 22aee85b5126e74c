package scalapack

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// line tells where the rows, or the columns, of a submatrix lie. Those of the whole
// matrix are dealt in blocks to the ranks of a group, starting with source.
type line struct {
	length, offset int
	block, source  int
	group          *collective.Group
	// weight is what a step in the group adds to a rank of the whole grid.
	weight int
	// order, unless it is nil, permutes the indices.
	order []int
}

func rowsOf(g dist.Grid, length, offset, block, source int) line {
	return line{length: length, offset: offset, block: block, source: source, group: g.Down, weight: g.Across.Size()}
}

func colsOf(g dist.Grid, length, offset, block, source int) line {
	return line{length: length, offset: offset, block: block, source: source, group: g.Across, weight: 1}
}

func (l line) end() int { return l.offset + l.length }

// locate returns the rank in the group that holds index i of the submatrix, and its place there.
func (l line) locate(i int) (owner, place int) {
	if l.order != nil {
		i = l.order[i]
	}
	i += l.offset
	return (i/l.block + l.source) % l.group.Size(), i/l.block/l.group.Size()*l.block + i%l.block
}

// below returns how many of the caller's indices of the whole matrix lie below i.
func (l line) below(i int) int {
	// Blocks before the source, on the ranks before it, would make the deal start at rank 0.
	axis, skipped := dist.Axis{Block: l.block, Group: l.group}, l.source*l.block
	return axis.Local(skipped+i) - axis.Local(skipped)
}

// dealtAs reports whether the submatrix lies as package dist would put it on a group.
func (l line) dealtAs(group *collective.Group, block int) bool {
	if group.Size() == 1 {
		return l.group.Size() == 1
	}
	owner, _ := l.locate(0)
	return l.group == group && l.block == block && l.offset%block == 0 && owner == 0
}

// layout is a submatrix, with local entries at the places that its lines give.
type layout[T view.Number] struct {
	rows, cols line
	local      view.View[T]
}

func layoutOf[T view.Number](m dist.Matrix[T]) layout[T] {
	return layout[T]{rowsOf(m.Grid, m.Rows.Len, 0, m.Rows.Block, 0), colsOf(m.Grid, m.Cols.Len, 0, m.Cols.Block, 0), m.Local}
}

func (l layout[T]) transposed(yes bool) layout[T] {
	if yes {
		return layout[T]{l.cols, l.rows, l.local.T()}
	}
	return l
}

// inPlace returns l as a matrix on its own storage, if it is dealt as one.
func (l layout[T]) inPlace(g dist.Grid, block int) (m dist.Matrix[T], ok bool) {
	if !l.rows.dealtAs(g.Down, block) || !l.cols.dealtAs(g.Across, block) {
		return m, false
	}
	local := l.local.RowRange(l.rows.below(l.rows.offset), l.local.Rows).ColRange(l.cols.below(l.cols.offset), l.local.Cols)
	return dist.Over(g, l.rows.length, l.cols.length, block, local), true
}

// run is consecutive indices that have consecutive places in both of two lines.
type run struct{ from, to, length int }

// runs returns those of a span of indices that the caller sends and receives, by the other end's rank in its group.
func runs(dst, src line, span dist.Span) (sends, receives [][]run) {
	sends, receives = make([][]run, dst.group.Size()), make([][]run, src.group.Size())
	extend := func(list []run, from, to int) []run {
		if n := len(list); n > 0 && list[n-1].from+list[n-1].length == from && list[n-1].to+list[n-1].length == to {
			list[n-1].length++
			return list
		}
		return append(list, run{from, to, 1})
	}
	for i := span.From; i < span.To; i++ {
		sender, from := src.locate(i)
		receiver, to := dst.locate(i)
		if sender == src.group.Rank() {
			sends[receiver] = extend(sends[receiver], from, to)
		}
		if receiver == dst.group.Rank() {
			receives[sender] = extend(receives[sender], from, to)
		}
	}
	return sends, receives
}

// eachBlock visits the blocks that pass between the caller and each rank, in an order that both ends share.
func eachBlock[T view.Number](other layout[T], rows, cols [][]run, visit func(rank int, row, col run)) {
	for p := range rows {
		for q := range cols {
			for _, col := range cols[q] {
				for _, row := range rows[p] {
					visit(p*other.rows.weight+q*other.cols.weight, row, col)
				}
			}
		}
	}
}

// move copies src to dst, which has its size. It takes a few columns at a time, to keep the messages small.
func move[T view.Number](e engine.Engine[T], all *collective.Group, dst, src layout[T]) {
	const colsPerRank = 256
	rowsOut, rowsIn := runs(dst.rows, src.rows, dist.Span{To: src.rows.length})
	messages := make([][]T, all.Size())
	batches := dist.Axis{Block: colsPerRank * max(src.cols.group.Size(), dst.cols.group.Size())}
	for batch := range batches.Spans(dist.Span{To: src.cols.length}) {
		colsOut, colsIn := runs(dst.cols, src.cols, batch)
		for rank := range messages {
			messages[rank] = messages[rank][:0]
		}
		eachBlock(dst, rowsOut, colsOut, func(rank int, row, col run) {
			target := dst.local.Sub(row.to, col.to, row.length, col.length)
			if used := len(messages[rank]); rank != all.Rank() {
				messages[rank] = append(messages[rank], make([]T, row.length*col.length)...)
				target = view.Dense(messages[rank][used:], col.length, row.length).T()
			}
			e.Copy(target, src.local.Sub(row.from, col.from, row.length, col.length))
		})
		arrived := collective.AllToAll(all, messages)
		taken := make([]int, all.Size())
		eachBlock(src, rowsIn, colsIn, func(rank int, row, col run) {
			if rank != all.Rank() {
				e.Copy(dst.local.Sub(row.to, col.to, row.length, col.length), view.Dense(arrived[rank][taken[rank]:], col.length, row.length).T())
				taken[rank] += row.length * col.length
			}
		})
	}
}
