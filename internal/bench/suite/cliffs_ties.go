package suite

import (
	"math"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

// tieCliffs time short sums of numbers with few bits, which give many ties and zeros.
func tieCliffs() (problems []problem) {
	const order, terms = 200, 8
	for _, kind := range []struct {
		name  string
		alpha float64
		round func(x float64) float64
	}{
		{"integers", 0.7, func(x float64) float64 { return math.Round(3 * x) }},
		{"signs", 1, func(x float64) float64 { return math.Copysign(1, x) }},
		{"singles", 1, func(x float64) float64 { return float64(float32(x)) }},
	} {
		op := routineOf("dgemm", 1, func(n float64) float64 { return terms * twiceSquared(n) }, func(n int) call[float64] {
			factors, c := normals[float64](2*n*terms, 1), make([]float64, n*n)
			for p, x := range factors {
				factors[p] = kind.round(x)
			}
			a, b, size, k := factors[:n*terms], factors[n*terms:], peer.Value(n), peer.Value(terms)
			return call[float64]{
				result: c,
				idem: func(o *engine.Options) error {
					return typed.Float64.Gemm(o, cblas.ColMajor, gonum.NoTrans, gonum.NoTrans, n, n, terms, kind.alpha, a, n, b, terms, 0, c, n)
				},
				peer: []peer.Argument{peer.Flag('N'), peer.Flag('N'), size, size, k, peer.Value(kind.alpha), peer.Array(a), size, peer.Array(b), k, peer.Value(0.0), peer.Array(c), size},
			}
		})
		problems = append(problems, problem{inBursts(renamed("short-"+kind.name, op), false), order, []variant{exact}})
	}
	return problems
}
