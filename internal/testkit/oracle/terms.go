package oracle

import (
	"math"
	"math/rand/v2"
)

// Terms draws finite values around one exponent. It favours significands that
// cause ties and long carries.
type Terms struct {
	*rand.Rand
	Centre, Spread int
}

// NewTerms picks the centre and spread from the seed, often at an edge of the format.
func NewTerms(seed uint64) Terms {
	r := rand.New(rand.NewPCG(seed, 1))
	centres := []int{0, -1074, -1022, -537, -484, -149, -70, 64, 127, 511, 1023, r.IntN(2098) - 1074}
	spreads := []int{0, 3, 30, 120, 2100}
	return Terms{r, centres[r.IntN(len(centres))], spreads[r.IntN(len(spreads))]}
}

// Next returns the next value.
func (s Terms) Next() float64 {
	const one = 1 << 52
	significand := one | s.Uint64N(one)
	switch s.IntN(8) {
	case 0:
		significand = one
	case 1:
		significand = 2*one - 1
	case 2:
		significand = one | 1<<s.IntN(52)
	case 3:
		significand *= s.Uint64N(2)
	}
	exponent := min(s.Centre+s.IntN(2*s.Spread+1)-s.Spread, 1023)
	return math.Copysign(math.Ldexp(float64(significand), exponent-52), s.Float64()-0.5)
}
