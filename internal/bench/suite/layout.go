package suite

import (
	"errors"
	"math"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/dist"
)

type matrix = dist.Matrix[float64]

// entries defines a matrix, whatever its layout.
type entries func(i, j int) float64

// layout is how one side stores its operands. Both sides get the same alignment
// and the same padding.
type layout struct {
	grid        dist.Grid
	block       int
	columnMajor bool
	// owner, if set, has the storage.
	owner *peer.ScaLAPACK
}

func (l layout) zeros(rows, cols int) matrix {
	if l.columnMajor {
		l.grid, l.columnMajor = l.grid.T(), false
		return l.zeros(cols, rows).T()
	}
	m := dist.New[float64](l.grid, rows, cols, l.block)
	if l.owner != nil {
		m.Local.Data = l.owner.Zeros(len(m.Local.Data))
		if m.Local.Data == nil {
			abort.Fail(errors.New("no memory for ScaLAPACK's operands"))
		}
	}
	return m
}

func (l layout) filled(rows, cols int, entry entries) matrix {
	m := l.zeros(rows, cols)
	if l.columnMajor {
		fillRows(m.T(), func(j, i int) float64 { return entry(i, j) })
	} else {
		fillRows(m, entry)
	}
	return m
}

// overwritable returns a matrix, and a function that sets it to the given entries.
func (l layout) overwritable(rows, cols int, entry entries) (m matrix, restore func()) {
	m, original := l.zeros(rows, cols), l.filled(rows, cols, entry)
	return m, func() { copy(m.Local.Data, original.Local.Data) }
}

func fillRows(m matrix, entry entries) {
	for i := range m.Local.Rows {
		row, global := m.Local.Row(i), m.Rows.Global(i)
		for j := range row {
			row[j] = entry(global, m.Cols.Global(j))
		}
	}
}

// normal returns standard normal entries.
func normal(seed uint64) entries { return generated("normal", seed) }

// generated returns the entries of a kind that does not depend on the size.
func generated(kind string, seed uint64) entries {
	return generatedFor(1, kind, seed) // It has entries beyond its size.
}

func illConditioned(order int) entries { return generatedFor(order, "ill-conditioned", 1) }

func generatedFor(order int, kind string, seed uint64) entries {
	generator, err := matgen.New(kind, order, seed)
	if err != nil {
		abort.Fail(err)
	}
	return generator.At
}

// sketch returns m times a fixed vector, alike on every rank. It lets matrices
// in different layouts be compared.
func sketch(m matrix) []float64 {
	mine := make([]float64, m.Local.Rows)
	for j := range m.Local.Cols {
		weight := math.Cos(float64(m.Cols.Global(j)))
		for i := range mine {
			mine[i] += weight * m.Local.At(i, j)
		}
	}
	sums := make([]float64, len(mine))
	for _, part := range collective.AllGather(m.Grid.Across, mine) {
		for i, x := range part {
			sums[i] += x
		}
	}
	return dist.Collect(m.Rows, sums)
}
