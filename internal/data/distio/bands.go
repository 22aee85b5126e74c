package distio

import (
	"iter"
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
)

// A round is one exchange within a row of the grid. Each of its ranks transfers a
// band of the rows that they share, across all columns, so that the file sees long
// contiguous accesses whatever the block size.
type round[T view.Number] struct {
	m                dist.Matrix[T]
	cols             dist.Span // fewer than all only where the bands have one row
	firstRow, height int       // in places
}

// A transfer reads or writes the entries of a file from the given one on.
type transfer[T view.Number] func(values []T, first int) error

func rounds[T view.Number](m dist.Matrix[T]) iter.Seq[round[T]] {
	return func(yield func(round[T]) bool) {
		for col := 0; col < m.Cols.Len; col += windowEntries {
			r := round[T]{m: m, cols: span(col, windowEntries, m.Cols.Len), height: max(1, windowEntries/m.Cols.Len)}
			for ; r.firstRow < m.Local.Rows; r.firstRow += r.height * m.Grid.Across.Size() {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// rows returns the places of the band that a rank of the grid's row transfers.
func (r round[T]) rows(rank int) dist.Span {
	return span(r.firstRow+rank*r.height, r.height, r.m.Local.Rows)
}

// share returns the caller's own entries in that rank's band.
func (r round[T]) share(rank int) view.View[T] {
	return localBlock(r.m, r.rows(rank), held(r.m.Cols, r.cols))
}

// entries returns the size of the caller's band.
func (r round[T]) entries() int { return r.rows(r.m.Grid.Across.Rank()).Len() * r.cols.Len() }

func (r round[T]) transferBand(band []T, move transfer[T]) error {
	for places := range stretches(r.m.Rows, r.rows(r.m.Grid.Across.Rank())) {
		count := places.Len() * r.cols.Len()
		if err := move(band[:count], r.m.Rows.Global(places.From)*r.m.Cols.Len+r.cols.From); err != nil {
			return err
		}
		band = band[count:]
	}
	return nil
}

// readBands fills m from a file in row order. A rank that meets an error keeps in
// step with the others, and returns it at the end.
func readBands[T view.Number](m dist.Matrix[T], read transfer[T]) (err error) {
	var band []T
	parts := make([][]T, m.Grid.Across.Size())
	for r := range rounds(m) {
		band = resize(band, r.entries())
		if err == nil {
			err = r.transferBand(band, read)
		}
		for rank := range parts {
			parts[rank] = parts[rank][:0]
		}
		for row := range slices.Chunk(band, r.cols.Len()) {
			dealRow(parts, row, m.Cols, r.cols)
		}
		for rank, values := range collective.AllToAll(m.Grid.Across, parts) {
			unpack(r.share(rank), values)
		}
	}
	return err
}

// writeBands is the inverse of readBands.
func writeBands[T view.Number](m dist.Matrix[T], write transfer[T]) (err error) {
	var band []T
	parts := make([][]T, m.Grid.Across.Size())
	for r := range rounds(m) {
		for rank := range parts {
			parts[rank] = pack(parts[rank], r.share(rank))
		}
		received := slices.Clone(collective.AllToAll(m.Grid.Across, parts))
		band = resize(band, r.entries())
		for row := range slices.Chunk(band, r.cols.Len()) {
			mergeRow(row, received, m.Cols, r.cols)
		}
		if err == nil {
			err = r.transferBand(band, write)
		}
	}
	return err
}
