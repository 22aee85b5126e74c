package direct

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// Largest is [vector.Largest] for numbers of any type.
func Largest[T view.Number](set *kernel.Set, x []T, toBeat float64) (index int, magnitude float64) {
	if scalar.IsSingle[T]() {
		return vector.Largest(set, scalar.Reals[float32](x), scalar.Width[T](), toBeat)
	}
	return vector.Largest(set, scalar.Reals[float64](x), scalar.Width[T](), toBeat)
}
