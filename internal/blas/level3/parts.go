package level3

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
)

func conjugateIf[T view.Number](yes bool, x T) T {
	if yes {
		return scalar.Conj(x)
	}
	return x
}

// withParts returns the real part of one number with the imaginary part of another.
func withParts[T view.Number](x, y T) T {
	re, _ := scalar.Parts(x)
	_, im := scalar.Parts(y)
	return scalar.From[T](re, im)
}

func isReal[T view.Number](x T) bool { return withParts(0, x) == 0 }
