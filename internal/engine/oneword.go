package engine

import (
	"math"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// oneWord is the adder's state on the tier of that name, whose operands are widened float32s.
type oneWord struct {
	absoluteColumns []float64 // empty until it is needed
	absoluteStorage view.Buffer[float64]
}

func (d *adder) addOneWord(sums matrix, row, rows int) {
	a, offsets := d.a.RowRange(row, row+rows), kernel.Offsets{Rows: d.offsets[row : row+rows], Cols: d.norms}
	offsetSum, largestOffset := total(offsets.Rows)
	if offsetSum*d.normSum == 0 {
		return
	}
	rate := kernel.ChainErrorRate(a.Cols)
	quantum, mostZeros := d.rowsTexture(row, rows)
	switch _, exact := d.fewBits(quantum, largestOffset); {
	case exact: // An entry that is not finite shows in Hi.
	case d.mayLackTerms(mostZeros):
		d.chargeByMagnitudes(sums, a, &offsets, rate)
	default:
		offsets.ErrorRate = rate
	}
	d.member.runTiles(d.tiles, sums, &a, d.panels, offsets)
}

// chargeByMagnitudes adds to the bounds with each entry's own Σ|a·b| in place of its norms.
func (d *adder) chargeByMagnitudes(sums, a matrix, offsets *kernel.Offsets, rate float64) {
	if d.absoluteColumns == nil {
		d.absoluteColumns = absolute(&d.absoluteStorage, d.columns)
	}
	rows := view.Dense(absolute(&d.kept, a.Data[a.Offset:][:a.Rows*a.Cols]), a.Rows, a.Cols)
	aside := d.setAside(sums.Rows)
	aside.Clear()
	d.tiles.Run(&aside, &rows, d.absoluteColumns[len(d.columns)-len(d.panels):], offsets)
	factor := []float64{4 * rate} // Four times the rounded sum exceeds three times the true one.
	for hi := 0; hi < sums.Rows; hi += kernel.TripleWords {
		d.ChainLine(sums.Row(hi+2), factor, aside.RowRange(hi, hi+1))
	}
}

func absolute(storage *view.Buffer[float64], x []float64) []float64 {
	magnitudes := storage.Slice(len(x))
	for i, v := range x {
		magnitudes[i] = math.Abs(v)
	}
	return magnitudes
}
