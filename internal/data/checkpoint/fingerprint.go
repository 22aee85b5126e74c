package checkpoint

import (
	"fmt"
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/kernel"
)

// A fingerprint is 16 hex digits that depend on a matrix's shape and values, and not on its type or layout.
// Unlike a digest it is a sum, which all ranks and threads share. It guards against mishaps, not against forgery.
type fingerprint string

// fingerprintOf takes a matrix with contiguous rows.
func fingerprintOf[T view.Number](threads *team.Team, m dist.Matrix[T]) fingerprint {
	const entriesPerTask = 1 << 17
	cols := make([]uint64, m.Local.Cols)
	for j := range cols {
		cols[j] = uint64(m.Cols.Global(j))
	}
	sums := make([]uint64, threads.Size())
	threads.ForRanges(m.Local.Rows, 1+entriesPerTask/(m.Local.Cols+1), func(worker, from, to int) {
		for i := from; i < to; i++ {
			sums[worker] += hashRow(m.Local.Row(i), uint64(m.Rows.Global(i)*m.Cols.Len), cols)
		}
	})
	var mine uint64
	for _, sum := range sums {
		mine += sum
	}
	total := uint64(collective.Sum(m.Grid.All, int64(mine))) + mix(mix(uint64(m.Rows.Len))+uint64(m.Cols.Len))
	return fingerprint(fmt.Sprintf("%016x", total))
}

// hashRow adds up a hash of each part, which is 0 for +0, and one to one in its bits.
func hashRow[T view.Number](row []T, first uint64, cols []uint64) (sum uint64) {
	cols = cols[:len(row)]
	for j, x := range row {
		re, im := scalar.Parts(x)
		place := 2 * (first + cols[j])
		sum += mix(math.Float64bits(kernel.Canonical(re)) * (mix(place+1) | 1))
		if scalar.IsComplex[T]() {
			sum += mix(math.Float64bits(kernel.Canonical(im)) * (mix(place+2) | 1))
		}
	}
	return sum
}

func mix(x uint64) uint64 {
	const odd = 0x9E3779B97F4A7C15 // 2^64 over the golden ratio
	x = (x ^ x>>32) * odd
	x = (x ^ x>>29) * odd
	return x ^ x>>32
}
