// Package training times the Ozaki variants on the matrix families, fits a selector to the timings, and judges and explains it.
package training

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/setup/selector"
)

const (
	// Matrices is how many products a selector learns from, if the budget allows.
	Matrices = 200

	// The largest size follows the budget, within these limits. The least is sizeRange times smaller.
	leastTop, greatestTop, sizeRange = 96, 4096, 8
	leastSize                        = 32
)

// ErrTooFew says that the time ran out before there was enough to learn from.
var ErrTooFew = errors.New("too little time to train the Ozaki selector")

// Train times products as large as the budget affords, and learns from them and the known
// samples of an earlier call. It passes each new sample to measured, unless that is nil.
func Train(ctx context.Context, o engine.Options, budget time.Duration, known []selector.Sample, measured func(selector.Sample)) (*selector.Selector, error) {
	start, samples := time.Now(), slices.Clone(known[:min(len(known), Matrices)])
	limited, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	var cubes float64
	for top := float64(leastTop); len(samples) < Matrices && limited.Err() == nil; {
		p := Draw(uint64(len(samples)), int(top))
		sample, err := p.Measure(limited, o, Effort(budget))
		if errors.Is(err, context.DeadlineExceeded) {
			break
		}
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
		if measured != nil {
			measured(sample)
		}
		cubes += math.Pow(float64(p.Size), 3)
		spent := time.Since(start)
		affordable := cubes * (budget - spent).Seconds() / spent.Seconds() / float64(max(Matrices-len(samples), 1))
		// The mean cube of the sizes is about top³ / (4·ln sizeRange).
		top = max(min(math.Cbrt(affordable*4*math.Log(sizeRange)), 1.25*top, greatestTop), leastTop)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(samples) < selector.FewestSamples {
		return nil, ErrTooFew
	}
	return Fit(samples), nil
}

// Effort is the time for repeating the runs of one product: in all, a fifth of the budget.
func Effort(budget time.Duration) time.Duration { return budget / Matrices / 5 }

// A Product is that of two square matrices of one kind, with the seeds Seed and Seed+1.
type Product struct {
	Kind string
	Size int
	Seed uint64
}

// Draw returns one of a series of products, which take families 1 to 3 in turn. Their
// sizes, up to top, and their shares of scattered entries are uniform in the logarithm.
// Family 1 stops at half the size: its many dense slices would take most of the time.
func Draw(index uint64, top int) Product {
	random := rand.New(rand.NewPCG(index, 0x6f7a616b69))
	spread := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	kind := fmt.Sprintf("family%d,sparsity=%.4f", index%3+1, 1-spread(0.005, 0.5))
	if index%3 != 1 {
		kind += fmt.Sprintf(",phi=%d", 1+random.IntN(30))
	}
	if index%3 == 0 {
		top /= 2
	}
	return Product{kind, int(spread(float64(max(top/sizeRange, leastSize)), float64(top))), 2 * index}
}
