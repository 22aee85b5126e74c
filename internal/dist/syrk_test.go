package dist_test

import (
	"testing"

	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

// Past one band, the whole product, which other tests hold to the oracle, stands in for it.
func TestSyrkIsOneTriangleOfTheProduct(t *testing.T) {
	const n, k, alpha, beta = 290, 5, 0.7, -1.3
	a, c := oracle.Draw[complex128](oracle.Normal, 1, n, k), oracle.Draw[complex128](oracle.Normal, 2, n, n)
	for i, setup := range disttest.Setups[3:7] {
		form := dist.RankUpdate{Upper: i%2 == 1, Transposed: i/2 == 1, Hermitian: i%3 == 0}
		mirror := oracle.Clone(a.T())
		for p := 0; form.Hermitian && p < len(mirror.Data); p++ {
			mirror.Data[p] = oracle.Conj(mirror.Data[p])
		}
		operand := a
		if form.Transposed {
			operand = mirror
		}
		setup.Method = engine.Auto
		for _, arith := range disttest.Arithmetics {
			setup.Run(t, arith, func(r disttest.Rank) error {
				e := engine.New[complex128](r.Engine.Options())
				defer e.Close()
				whole := oracle.Clone(c)
				e.Multiply(alpha, a, mirror, beta, whole)
				want := oracle.Build(n, n, func(i, j int) complex128 {
					switch {
					case i == j && form.Hermitian:
						return complex(real(whole.At(i, j)), 0)
					case i == j || (i < j) == form.Upper:
						return whole.At(i, j)
					}
					return c.At(i, j)
				})
				got := disttest.DealAs(r, oracle.Layouts[1], c)
				dist.Syrk(e, form, alpha, disttest.DealAs(r, oracle.Layouts[1], operand), beta, got)
				return disttest.Diff("C", got, want)
			})
		}
	}
}
