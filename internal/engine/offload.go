package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/engine/ozaki"
)

const (
	// A result with fewer rows or columns than gpuSide is finished before its operands could reach a GPU.
	gpuSide = 4
	// gpuUpdate is the fewest multiply-adds of an update that repay the calls to a GPU.
	gpuUpdate = 1 << 20
	// mostOpen is the share of a tile's entries beyond which slices on the GPU should cost less than the last tier.
	mostOpen = 1.0 / 64
)

func (e *doubleEngine) host(meanwhile func()) gpu.Host {
	return gpu.Host{Team: e.team, Copy: e.Copy, Progress: e.Progress, Meanwhile: meanwhile}
}

func (e *doubleEngine) updatesOnGPU(a, b matrix) bool {
	return e.options.GPU != nil && min(a.Rows, b.Cols) >= gpuSide && a.Rows*a.Cols*b.Cols >= gpuUpdate
}

// multiplyOnGPU reports whether it did the product.
func (e *doubleEngine) multiplyOnGPU(alpha float64, a, b matrix, beta float64, c matrix) bool {
	p, method := gpu.Product{Alpha: alpha, A: a, B: b, Beta: beta, C: c, Accuracy: e.options.Accuracy}, e.options.Method
	if tuned, err := ParseMethod(e.Kernels().Tuning.GPUMethod); method == Auto && err == nil {
		method = tuned
	}
	switch {
	case c.Empty() || alpha == 0 || a.Cols == 0 || (min(c.Rows, c.Cols) < gpuSide && e.options.Method == Auto):
		return false
	case e.Arithmetic() == arith.Ordered:
		e.options.GPU.Chain(e.host(nil), p)
	case !method.UsesGPU():
		return false
	case method == Ozaki:
		e.MultiplyBySlices(e.selectWithGPU(p))
	case method.NeedsGPU():
		p.Variant = method.variant()
		e.MultiplyBySlices(p)
	default:
		e.certifyOnGPU(p)
	}
	return true
}

func (e *doubleEngine) selectWithGPU(p gpu.Product) gpu.Product {
	p.Variant = ozaki.GPURule
	if e.options.GPUSelector == nil {
		return p
	}
	slicer := e.Slicer()
	slicer.Selector = e.options.GPUSelector
	choice := slicer.Choose(p.A, p.B)
	p.Variant = choice.Variant
	if choice.Transposed {
		p.A, p.B, p.C = p.B.T(), p.A.T(), p.C.T()
	}
	return p
}

func (e *doubleEngine) certifyOnGPU(p gpu.Product) {
	share := mostOpen
	if e.options.Method == Certified {
		share = 1
	}
	settled, hard := e.options.GPU.Certify(e.host(nil), e.withLastTier(p), share)
	e.tiers.Certified += settled
	for _, b := range hard {
		e.MultiplyBySlices(gpu.Product{
			Alpha: p.Alpha, A: p.A.RowRange(b.Top, b.Top+b.Rows), B: p.B.ColRange(b.Left, b.Left+b.Cols),
			Beta: p.Beta, C: p.C.Sub(b.Top, b.Left, b.Rows, b.Cols), Variant: ozaki.GPURule,
		})
	}
}
