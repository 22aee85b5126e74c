package level3

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// large is the routines past their small cases. Behind an interface they are compiled
// once, here, and not again for four types in each package that calls them.
type large[T view.Number] interface {
	Gemm(o engine.Options, alpha T, a, b Operand[T], beta T, c view.View[T])
	Symm(o engine.Options, hermitian bool, alpha T, a Triangle[T], b view.View[T], beta T, c view.View[T])
	Syrk(o engine.Options, alpha T, a Operand[T], beta T, c Symmetric[T])
	Syr2k(o engine.Options, alpha T, a, b Operand[T], beta T, c Symmetric[T])
	Trmm(o engine.Options, alpha T, t Triangle[T], b view.View[T])
	Trsm(o engine.Options, alpha T, t Triangle[T], b view.View[T])
}

// onEngine implements large.
type onEngine[T view.Number] struct{}

var (
	largeFloat32    large[float32]    = onEngine[float32]{}
	largeFloat64    large[float64]    = onEngine[float64]{}
	largeComplex64  large[complex64]  = onEngine[complex64]{}
	largeComplex128 large[complex128] = onEngine[complex128]{}
)

func largeOf[T view.Number]() (routines large[T]) {
	switch p := any(&routines).(type) {
	case *large[float32]:
		*p = largeFloat32
	case *large[float64]:
		*p = largeFloat64
	case *large[complex64]:
		*p = largeComplex64
	case *large[complex128]:
		*p = largeComplex128
	}
	return routines
}
