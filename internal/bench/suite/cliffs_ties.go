package suite

import "math"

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
			factors := normals[float64](2*n*terms, 1)
			for p, x := range factors {
				factors[p] = kind.round(x)
			}
			return squareProduct(n, terms, kind.alpha, factors[:n*terms], factors[n*terms:])
		})
		problems = append(problems, problem{inBursts(renamed("short-"+kind.name, op), false), order, []variant{exact}})
	}
	return problems
}
