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
	if _, isFloat64 := any(T(0)).(float64); isFloat64 && j.routine == Gemm {
		multiplyOnGPU(o, &j)
	} else {
		o.GPU = nil
		share(o, j)
	}
	return j.first
}

// multiplyOnGPU needs T to be float64. It is generic so that this package instantiates nothing.
func multiplyOnGPU[T view.Number](o engine.Options, j *job[T]) {
	host := gpu.Host{Team: team.New(o.Threads), Progress: o.Progress, Copy: func(dst, src kernel.Matrix) { o.Kernels.Copy(dst, src, 1) }}
	if host.Progress == nil {
		host.Progress = func(int) {}
	}
	cpu := o
	cpu.GPU, cpu.Threads, cpu.Progress = nil, 1, nil
	for r := range j.between(position{}, j.end()) {
		var c small.Call[T]
		describe(&c, Gemm, &j.groups[r.group])
		c.Members = r.count
		products := any(&c.SmallProduct).(*kernel.SmallProduct[float64])
		if o.GPU.TakesBatch(products) {
			o.GPU.Batch(host, products, o.Arithmetic == arith.Exact, func(i int) { j.callEach(&cpu, Gemm, r.part(i, i+1)) })
		} else {
			j.callEach(&o, Gemm, r)
		}
	}
}
