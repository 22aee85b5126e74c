package ozaki

import (
	"math"

	"github.com/idem/idem/internal/kernel"
)

// Features are the seven numbers from which the fastest variant can be predicted.
type Features struct {
	// Size is the number of columns of A, and Sparsity the share of A's entries that are zero.
	Size     int
	Sparsity float64
	// Largest and Smallest are the extreme magnitudes in A, zeros included.
	Largest, Smallest float64
	// SparseSlices and DenseSlices count those of A, and SlicesOfB all those of B.
	SparseSlices, DenseSlices, SlicesOfB int
}

// Census is what Features needs to know of some rows of A and columns of B. It holds no pointers.
type Census struct {
	Rows, Cols        Tally
	Entries, Zeros    int64
	Largest, Smallest float64
}

// Add takes in the census of other lines. The order of additions does not matter.
func (c *Census) Add(other Census) {
	c.Rows.Add(other.Rows)
	c.Cols.Add(other.Cols)
	switch {
	case c.Entries == 0:
		c.Largest, c.Smallest = other.Largest, other.Smallest
	case other.Entries > 0:
		c.Largest, c.Smallest = max(c.Largest, other.Largest), min(c.Smallest, other.Smallest)
	}
	c.Entries += other.Entries
	c.Zeros += other.Zeros
}

// Census examines the rows of a and the columns of b, either of which may be empty. It does not use Plain.
func (e Engine) Census(a, b matrix) Census {
	space := takeWorkspace(e.Team.Size())
	defer space.release()
	return e.census(space, e.survey(space, a, 0), e.survey(space, b.T(), 0))
}

func (e Engine) census(space *workspace, a, b *operand) Census {
	total, parts := Census{Rows: a.tally, Cols: b.tally}, make([]Census, e.Team.Size())
	e.eachLine(space, a.values, func(worker, _ int, row []float64) { parts[worker].Add(e.censusOfEntries(row)) })
	for _, part := range parts {
		total.Add(part)
	}
	return total
}

// censusOfEntries compares bits, by which magnitudes are ordered with NaN last.
func (e Engine) censusOfEntries(row []float64) Census {
	smallest, zeros := uint64(math.MaxInt64), int64(0)
	for _, x := range row {
		magnitude := math.Float64bits(math.Abs(x))
		smallest = min(smallest, magnitude)
		if magnitude == 0 {
			zeros++
		}
	}
	return Census{Entries: int64(len(row)), Zeros: zeros, Largest: e.Kernels.MaxAbs(row), Smallest: math.Float64frombits(smallest)}
}

// Features returns those of the product whose lines, of k entries, c covers.
func (c *Census) Features(k int) Features {
	f := Features{
		Size: k, Sparsity: float64(c.Zeros) / float64(max(c.Entries, 1)), Largest: c.Largest, Smallest: c.Smallest,
		SparseSlices: c.Rows.sparseSlices(), DenseSlices: c.Rows.deepest() - c.Rows.sparseSlices(), SlicesOfB: c.Cols.deepest(),
	}
	if math.IsNaN(f.Largest) {
		f.Largest, f.Smallest = kernel.NaN(), kernel.NaN()
	}
	return f
}
