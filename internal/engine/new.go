package engine

import "github.com/idem/idem/internal/base/view"

// New returns an engine, which the caller should Close. Closed engines are used
// again, with their threads and workspace, so both calls are cheap. Only float64 has
// the Ozaki methods; the other types reach the same bits by Auto.
func New[T view.Number](o Options) (e Engine[T]) {
	switch p := any(&e).(type) {
	case *Engine[float32]:
		*p = newFloat32(o)
	case *Engine[float64]:
		*p = newFloat64(o)
	case *Engine[complex64]:
		*p = newComplex64(o)
	case *Engine[complex128]:
		*p = newComplex128(o)
	}
	return e
}
