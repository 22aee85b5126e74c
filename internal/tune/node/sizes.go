package node

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/tune/search"
)

const (
	// gemmsInBudget is the time of a tuning, in exact GEMMs of its largest size.
	gemmsInBudget = 1200
	// From pastTheCaches, the best tiles are taken to be the best for all larger products.
	pastTheCaches = 1000
	largestSize   = 8192
)

// chooseSizes times growing products, to learn the node's speed and the sizes that the budget affords.
func (t *tuner) chooseSizes(ctx context.Context) error {
	const rounds = 3
	seconds := t.Budget.Seconds() / gemmsInBudget
	for size := 64; ; size *= 2 {
		w := gemm[float64](t, arith.Exact, size)
		series, err := t.bench.Race(ctx, t.contest(w, kernel.Tuning{}), "speed", []search.Point{{0}}, rounds)
		if err != nil {
			return err
		}
		least := math.Inf(1)
		for _, m := range series[0] {
			least = min(least, m.Seconds)
			if m.Failure != "" {
				return fmt.Errorf("%s: %s", w.name, m.Failure)
			}
		}
		if least*6 >= seconds || 4*size >= largestSize {
			t.slowness = least / w.seconds
			t.fillSizes(min(float64(size)*math.Cbrt(seconds/least), largestSize))
			return nil
		}
	}
}

// fillSizes sets the sizes that the config leaves open. Those of LU lie midway between powers of
// two, where the built-in block changes.
func (t *tuner) fillSizes(top float64) {
	if available, known := host.Available(); known {
		const bytesPerEntry = 400 // of the largest GEMM, which leaves room for an LU of twice its size
		top = min(top, math.Sqrt(float64(available)/bytesPerEntry))
	}
	if t.GEMMSizes == nil {
		for size := top; size >= 100 || t.GEMMSizes == nil; size /= 3 {
			t.GEMMSizes = slices.Insert(t.GEMMSizes, 0, max(int(size)/20*20, 60))
		}
	}
	if t.LUSizes == nil {
		for size := 256 * math.Sqrt2; size <= 2*top || t.LUSizes == nil; size *= 2 {
			t.LUSizes = append(t.LUSizes, int(size))
		}
	}
}

// around returns the sizes for which sizes[i] stands: those nearer to it than to another, and within a factor.
func around(sizes []int, i int, factor float64) kernel.Sizes {
	size := float64(sizes[i])
	from, to := size/factor, size*factor
	if i > 0 {
		from = max(from, math.Sqrt(size*float64(sizes[i-1])))
	}
	if i+1 < len(sizes) {
		to = min(to, math.Sqrt(size*float64(sizes[i+1])))
	}
	return kernel.Sizes{From: int(math.Ceil(from)), To: int(math.Ceil(to))}
}
