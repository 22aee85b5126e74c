package engine

import (
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
)

// Float64 is the Engine for float64, for callers that need more than an Engine. It holds an interface, since
// Go compiles the methods of every generic type that a package can reach through fields again in that package.
type Float64 struct{ float64Methods }

type float64Methods interface {
	Engine[float64]
	// Kernels returns the kernel set in use.
	Kernels() *kernel.Set
	Slicer() ozaki.Engine
	MultiplyBySlices(p ozaki.Product)
}

// NewFloat64 is like [New].
func NewFloat64(o Options) *Float64 { return AsFloat64(newFloat64(o)) }

// newFloat64 is not inlined, which keeps its concrete type from the callers of New.
//
//go:noinline
func newFloat64(o Options) Engine[float64] { return newDouble(o) }

// AsFloat64 takes a twin or a serial engine of a Float64.
func AsFloat64(e Engine[float64]) *Float64 { return &Float64{e.(float64Methods)} }
