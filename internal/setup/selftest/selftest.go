// Package selftest opens GPUs, and refuses any that does not give the CPU's bits.
package selftest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
)

// Open is [gpu.Open] with a self-test.
func Open(index, users int) (*gpu.Device, error) {
	device, err := gpu.Open(index, users)
	if err != nil {
		return nil, fmt.Errorf("no GPU can be used: %w", err)
	}
	if err := selfTest(device); err != nil {
		return nil, errors.Join(fmt.Errorf("GPU %d (%s) is refused: %w", index, device.Name(), err), device.Close())
	}
	device.TakeWork()
	return device, nil
}

// OpenFor opens the GPU of one of a node's ranks, which take the GPUs in turn.
func OpenFor(nodeRank, nodeRanks int) (*gpu.Device, error) {
	devices, _ := gpu.Count() // Open tells of a failure.
	devices = max(devices, 1)
	return Open(nodeRank%devices, (nodeRanks+devices-1)/devices)
}

// A sample is a product for the self-test. The smallest alpha makes subnormal results, and
// the largest infinities and NaNs.
type sample struct {
	kind        string
	alpha, beta float64
}

var samples = []sample{
	{"normal", -1.1, 0.3}, {"graded", 0x1.8p-1050, 0}, {"family2,sparsity=0.97", 1, 1}, {"family2,sparsity=0.97", math.Inf(1), 1},
}

func selfTest(device *gpu.Device) (err error) {
	defer abort.Catch(&err)
	set, _ := kernel.Select("") // The fastest always exists.
	ways := []engine.Options{{Arithmetic: arith.Ordered}, {Method: engine.Certified}}
	for v := ozaki.CPUVariants; v < ozaki.Variants; v++ {
		ways = append(ways, engine.Options{Method: engine.OzakiMethod(v)})
	}
	for _, s := range samples {
		for _, o := range ways {
			cpu := engine.Options{Arithmetic: o.Arithmetic, Kernels: set}
			o.Kernels, o.GPU = set, device
			if !sameBits(s.multiply(o), s.multiply(cpu)) || !o.Method.IsOzaki() && !sameBits(s.multiplyBatch(o), s.multiplyBatch(cpu)) {
				return fmt.Errorf("in the self-test, its %v product of %s matrices by %v differs from the CPU's", o.Arithmetic, s.kind, o.Method)
			}
		}
	}
	return nil
}

const side = 32

func (s sample) operands() (a, b, c kernel.Matrix) {
	generate := func(seed uint64) kernel.Matrix {
		g, _ := matgen.New(s.kind, side, seed) // The kinds exist.
		m := view.Dense(make([]float64, side*side), side, side)
		for i := range side {
			g.Row(i, 0, m.Row(i))
		}
		return m
	}
	return generate(1), generate(2), generate(3)
}

func (s sample) multiply(o engine.Options) []float64 {
	a, b, c := s.operands()
	e := engine.NewFloat64(o)
	defer e.Close()
	e.Multiply(s.alpha, a, b, s.beta, c)
	return c.Data
}

func (s sample) multiplyBatch(o engine.Options) []float64 {
	const n = 8
	a, b, c := s.operands()
	strided := func(m kernel.Matrix) batch.Operand[float64] { return batch.Strided(m.Data, n, n*n) }
	group := batch.Group[float64]{Count: side * side / (n * n), M: n, N: n, K: n, Alpha: s.alpha, Beta: s.beta, A: strided(a), B: strided(b), C: strided(c)}
	if err := typed.Float64.Batch(&o, batch.Gemm, []batch.Group[float64]{group}, nil, nil); err != nil {
		abort.Fail(err)
	}
	return c.Data
}

func sameBits(x, y []float64) bool {
	return slices.EqualFunc(x, y, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) })
}
