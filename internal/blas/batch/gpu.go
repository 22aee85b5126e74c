package batch

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/engine/small"
	"github.com/idem/idem/internal/kernel"
)

// runWithGPU gives the GPU a float64 Gemm, and leaves any other batch to the threads.
func runWithGPU[T view.Number](o engine.Options, j job[T]) error {
	if doubles, ok := any(&j).(*job[float64]); ok && j.routine == Gemm {
		multiplyOnGPU(o, doubles)
	} else {
		o.GPU = nil
		share(o, j)
	}
	return j.first
}

func multiplyOnGPU(o engine.Options, j *job[float64]) {
	host := gpu.Host{Team: team.New(o.Threads), Progress: o.Progress, Copy: func(dst, src kernel.Matrix) { o.Kernels.Copy(dst, src, 1) }}
	if host.Progress == nil {
		host.Progress = func(int) {}
	}
	cpu := o
	cpu.GPU, cpu.Threads, cpu.Progress = nil, 1, nil
	for r := range j.between(position{}, j.end()) {
		var c small.Call[float64]
		j.groups[r.group].describe(&c, Gemm)
		if c.Members = r.count; o.GPU.TakesBatch(&c.SmallProduct) {
			o.GPU.Batch(host, &c.SmallProduct, o.Arithmetic == arith.Exact, func(i int) { j.callEach(&cpu, Gemm, r.part(i, i+1)) })
		} else {
			j.callEach(&o, Gemm, r)
		}
	}
}
