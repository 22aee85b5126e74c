package level3

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// Gemmtr is Gemm for one triangle of the result, which is not Hermitian.
func Gemmtr[T view.Number](o *engine.Options, alpha T, a, b Operand[T], beta T, c Symmetric[T]) {
	updateRank(*o, alpha, a.Cols, beta, c, func(u rankUpdate[T]) { u.add(a, b.T()) })
}
