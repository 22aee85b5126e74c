package ozaki

import (
	"slices"

	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/kernel"
)

// sparseSlice is a slice in CRS or ELL format.
//
// CRS keeps the nonzeros row after row. ELL fills every row up to the longest with
// zeros, and keeps the first entry of all rows, then the second, and so on.
type sparseSlice struct {
	format  format
	values  []float64
	columns []int32
	starts  []int // CRS: of each row, and the end of the last
	longest int   // ELL: the entries in a row
	step    int   // from one entry of a row to the next
}

// compress takes in digits, given the nonzeros of each row, if they are sparse in the format.
func (m *sparseSlice) compress(workers *team.Team, f format, digits matrix, nonzeros []int) bool {
	m.format, m.step = f, 1
	var stored int
	switch f {
	case dense:
		return false
	case crs:
		m.starts = append(m.starts[:0], 0)
		for _, count := range nonzeros {
			stored += count
			m.starts = append(m.starts, stored)
		}
	case ell:
		m.longest, m.step = slices.Max(nonzeros), digits.Rows
		stored = m.longest * digits.Rows
	}
	if !IsSparse(stored, digits.Rows*digits.Cols) {
		return false
	}
	m.values, m.columns = slices.Grow(m.values[:0], stored)[:stored], slices.Grow(m.columns[:0], stored)[:stored]
	if f == ell {
		clear(m.values)
		clear(m.columns)
	}
	workers.ForRanges(digits.Rows, 1+taskEntries/digits.Cols, func(_, from, to int) {
		for i := from; i < to; i++ {
			m.row(i).Fill(digits.Row(i))
		}
	})
	return true
}

func (m *sparseSlice) row(i int) kernel.SparseRow {
	start, count := min(i, len(m.values)), m.longest
	if m.format == crs {
		start, count = m.starts[i], m.starts[i+1]-m.starts[i]
	}
	return kernel.SparseRow{Values: m.values[start:], Columns: m.columns[start:], Count: count, Step: m.step}
}

// timesVector sets y to some rows, from first on, times x.
func (m *sparseSlice) timesVector(set *kernel.Set, y []float64, first int, x []float64) {
	if m.format == crs {
		for i := range y {
			from, to := m.starts[first+i], m.starts[first+i+1]
			y[i] = set.GatherDot(m.values[from:to], m.columns[from:to], x)
		}
		return
	}
	clear(y)
	for at := first; at < len(m.values); at += m.step {
		set.GatherAdd(y, m.values[at:], m.columns[at:], x)
	}
}
