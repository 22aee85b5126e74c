//go:build linux && cgo

package main

import (
	"slices"

	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// withNetlibScal returns the calls with a scal that multiplies by 0 too, so that a NaN stays.
// That of package cblas stores +0, as gonum's does.
func withNetlibScal(listed []cabi.Call) []cabi.Call {
	calls := slices.Clone(listed)
	for i, r := range cabi.Listed {
		switch {
		case r.Function != "Scal" && r.Function != "RealScal":
		case r.Type.Real() == signatures.Float32:
			calls[i] = netlibScal[float32](r, calls[i])
		default:
			calls[i] = netlibScal[float64](r, calls[i])
		}
	}
	return calls
}

func netlibScal[R kernel.Real](r signatures.Routine, scal cabi.Call) cabi.Call {
	width := 1
	if r.Type.IsComplex() {
		width = 2
	}
	complexAlpha := width == 2 && r.Function == "Scal"
	return func(o *engine.Options, layout cblas.Layout, args *cabi.Arguments) error {
		n, alpha, x, incX := args.Int(0), cabi.Array[R](args[1]), cabi.Array[R](args[2]), args.Int(3)
		if alpha[0] != 0 || (complexAlpha && alpha[1] != 0) || x == nil || incX <= 0 {
			return scal(o, layout, args)
		}
		zero := alpha[0] // with its sign
		for i := range n {
			entry := x[i*incX*width:][:width]
			for part := range entry {
				entry[part] = kernel.Canonical(zero * entry[part])
			}
		}
		return nil
	}
}
