package ozaki

// Rough costs, in the time of one multiply-add of a plain GEMM.
const (
	sparseTermCost = 4   // a multiply-add of a sparse product
	digitCost      = 60  // planning, cutting and packing one entry of one slice
	summandCost    = 40  // storing and summing one entry of a product of slices
	exactTermCost  = 150 // a term of an exact dot product over a wide range
)

// Cost estimates the time of a·b by the variant Auto, with nothing dropped, as a number
// of plain GEMMs of that shape. It reads only a sample of rows of a and columns of b.
func (e Engine) Cost(a, b matrix) float64 {
	if a.Empty() || b.Empty() {
		return 0
	}
	space := takeWorkspace(e.Team.Size())
	defer space.release()
	rows, cols := e.survey(space, sample(a), 0).tally, e.survey(space, sample(b.T()), 0).tally
	perRow, perCol := float64(rows.slices())/float64(rows.Lines), float64(cols.slices())/float64(cols.Lines)
	products := perRow * perCol * (min(rows.weight(), cols.weight()) + summandCost/float64(a.Cols))
	// A line is cut again for each panel that it meets.
	cutting := digitCost * (perRow*max(1/float64(b.Cols), perCol/stackHeight) + perCol*max(1/float64(a.Rows), perRow/stackHeight))
	return products + cutting + exactTermCost*(1-rows.slicedShare()*cols.slicedShare())
}

// sample returns a few rows, evenly spread. An odd step avoids the usual periods of a matrix.
func sample(m matrix) matrix {
	const size = 16
	step := m.Rows/size | 1
	m.Rows, m.RowStride = (m.Rows+step-1)/step, step*m.RowStride
	return m
}

func (t Tally) slicedShare() float64 { return 1 - float64(t.Unsliced)/float64(t.Lines) }

// weight returns the share of its dense cost that an operand has if its sparse slices are compressed.
func (t Tally) weight() float64 {
	var cost, denseCost int64
	for s, entries := range t.Entries {
		denseCost += entries
		if IsSparse(t.Nonzeros[s], entries) {
			entries = sparseTermCost * t.Nonzeros[s]
		}
		cost += entries
	}
	return float64(cost) / float64(max(denseCost, 1))
}
