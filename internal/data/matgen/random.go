package matgen

import (
	"math"
	"math/bits"
)

// A source is 64 random bits, from which it derives further independent sources by counter.
type source uint64

const goldenRatio = 0x9E3779B97F4A7C15

// mix is the SplitMix64 finalizer, a bijection.
func mix(x source) source {
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

func newSource(seed uint64) source { return mix(source(seed) + goldenRatio) }

// child hashes the counter first, so the children of two sources are never shifted copies.
func (s source) child(counter int) source { return mix(s + mix(source(counter)*goldenRatio+1)) }

func (s source) entry(i, j int) source { return s.child(i).child(j) }
func (s source) row(i int) source      { return s.entry(i, -1) }
func (s source) column(j int) source   { return s.entry(-1, j) }

// below returns an integer in [0, n).
func (s source) below(n int) int {
	high, _ := bits.Mul64(uint64(s), uint64(n))
	return int(high)
}

// within returns an integer in [−limit, limit].
func (s source) within(limit int) int { return s.below(2*limit+1) - limit }

func (s source) sign() float64 { return float64(int64(s)>>63 | 1) }

// uniform returns an odd multiple of 2^-53 in (−1, 1).
func (s source) uniform() float64 { return float64(float64(int64(s)>>10|1) * 0x1p-53) }

// normal returns a standard normal variate by Marsaglia's polar method.
func (s source) normal() float64 {
	for k := 0; ; k += 2 {
		x, y := s.child(k).uniform(), s.child(k+1).uniform()
		if square := float64(x*x) + float64(y*y); square < 1 {
			return x * math.Sqrt(-2*log(square)/square)
		}
	}
}

// log returns ln x within a few ulps, for a positive normal x.
// With x = m·2^e and m in [√½, √2), ln m = 2·atanh z for z = (m−1)/(m+1), |z| < 0.172.
func log(x float64) float64 {
	const sqrtHalfBits = 0x3FE6A09E667F3BCD
	e := int64(math.Float64bits(x)-sqrtHalfBits) >> 52
	m := math.Float64frombits(math.Float64bits(x) - uint64(e)<<52)
	z := (m - 1) / (m + 1)
	square, series := z*z, 0.0
	for _, c := range [...]float64{2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		series = float64(series*square) + c
	}
	return float64(float64(e)*math.Ln2) + float64(z*series)
}
