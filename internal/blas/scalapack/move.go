package scalapack

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// peers are the ranks of a grid that take part in a move.
type peers struct {
	*collective.Group
	// ranks has their rising ranks in the grid, or is nil for all.
	ranks []int
}

func (p peers) index(rank int) int {
	if p.ranks != nil {
		rank, _ = slices.BinarySearch(p.ranks, rank)
	}
	return rank
}

// run is consecutive indices that have consecutive places in both of two lines.
type run struct{ from, to, length int }

// runs returns those of a span of indices that the caller sends and receives, by the other end's rank in its group.
func runs(dst, src line, span dist.Span) (sends, receives [][]run) {
	sends, receives = make([][]run, dst.group.Size()), make([][]run, src.group.Size())
	extend := func(list []run, next run) []run {
		if n := len(list); n > 0 && list[n-1].from+list[n-1].length == next.from && list[n-1].to+list[n-1].length == next.to {
			list[n-1].length += next.length
			return list
		}
		return append(list, next)
	}
	for i := span.From; i < span.To; {
		sender, from := src.locate(i)
		receiver, to := dst.locate(i)
		next := run{from, to, min(src.together(i), dst.together(i), span.To-i)}
		if sender == src.group.Rank() {
			sends[receiver] = extend(sends[receiver], next)
		}
		if receiver == dst.group.Rank() {
			receives[sender] = extend(receives[sender], next)
		}
		i += next.length
	}
	if dst.replicated {
		sends = slices.Repeat([][]run{sends[dst.group.Rank()]}, len(sends))
	}
	return sends, receives
}

// feeds reports whether a rank of the grid takes its entries from the caller's replica: each has the one in its own row or column.
func (l line) feeds(rank int) bool { return !l.replicated || l.coordinate(rank) == l.group.Rank() }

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
func move[T view.Number](e engine.Engine[T], among peers, dst, src layout[T]) {
	const colsPerRank = 256
	rowsOut, rowsIn := runs(dst.rows, src.rows, dist.Span{To: src.rows.length})
	messages := make([][]T, among.Size())
	for batch := range dist.Batches(dist.Span{To: src.cols.length}, colsPerRank*max(src.cols.group.Size(), dst.cols.group.Size())) {
		colsOut, colsIn := runs(dst.cols, src.cols, batch)
		for peer := range messages {
			messages[peer] = messages[peer][:0]
		}
		eachBlock(dst, rowsOut, colsOut, func(rank int, row, col run) {
			if !src.rows.feeds(rank) || !src.cols.feeds(rank) {
				return
			}
			target, peer := dst.local.Sub(row.to, col.to, row.length, col.length), among.index(rank)
			if used := len(messages[peer]); peer != among.Rank() {
				messages[peer] = append(messages[peer], make([]T, row.length*col.length)...)
				target = view.Dense(messages[peer][used:], col.length, row.length).T()
			}
			e.Copy(target, src.local.Sub(row.from, col.from, row.length, col.length))
		})
		arrived := collective.AllToAll(among.Group, messages)
		taken := make([]int, among.Size())
		eachBlock(src, rowsIn, colsIn, func(rank int, row, col run) {
			if peer := among.index(rank); peer != among.Rank() {
				e.Copy(dst.local.Sub(row.to, col.to, row.length, col.length), view.Dense(arrived[peer][taken[peer]:], col.length, row.length).T())
				taken[peer] += row.length * col.length
			}
		})
	}
}
