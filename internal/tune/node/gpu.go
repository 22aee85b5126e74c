package node

import (
	"context"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/report"
	"github.com/idem/idem/internal/tune/search"
)

const gpuMethodPart, gpuSelectorPart = "gpu-method", "gpu-selector"

func needsGPU(part string) bool { return part == gpuMethodPart || part == gpuSelectorPart }

// gpuMethodKnobs sets the GPU's variants against its certified kernel, transfers included.
func gpuMethodKnobs(t *tuner) []*knob {
	w := gemm[float64](t, arith.Exact, slices.Max(t.GEMMSizes))
	open := w.open
	w.name += " on the GPU"
	w.open = func() run {
		multiply := open()
		return func(ctx context.Context, o engine.Options) (seconds float64, results [][]byte, err error) {
			defer abort.Catch(&err)
			o.GPU = t.device
			return multiply(ctx, o)
		}
	}
	methods := search.Parameter{Values: []string{engine.Certified.String()}}
	for v := ozaki.CPUVariants; v < ozaki.Variants; v++ {
		methods.Values = append(methods.Values, v.String())
	}
	return []*knob{{
		workload: w, space: search.Space{methods}, baseline: search.Point{0},
		choose: func(t *kernel.Tuning, p search.Point) { t.GPUMethod = methods.Values[p[0]] },
		model:  func(p search.Point) ([]float64, float64) { return []float64{float64(p[0])}, w.seconds },
	}}
}

func (t *tuner) trainGPUSelector(ctx context.Context, deadline float64) (err error) {
	t.profile.GPUSelector, err = t.train(ctx, gpuSelectorPart, t.device, deadline)
	return err
}

func (t *tuner) reportGPUSelector(p *report.Page) {
	reportForest(p, "The Ozaki selector with a GPU", t.forests[gpuSelectorPart])
}
