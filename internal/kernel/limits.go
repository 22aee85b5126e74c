package kernel

import "cmp"

// Limits are the sizes at which one arithmetic changes its method. Up to each, package direct
// takes a call from the packed kernels. The tags are the keys of a profile, where 0 keeps the set's own.
type Limits struct {
	// Terms is the length of the sums of a product, and ThinSide the shorter side of its result.
	Terms    int `yaml:"terms,omitempty"`
	ThinSide int `yaml:"thin-side,omitempty"`
	// SmallSide is the cube root of the multiply-adds of a product of any shape.
	SmallSide int `yaml:"small-side,omitempty"`
	// Triangle is the order of a triangular solve or product, and LU the longer side of a factorization.
	Triangle int `yaml:"triangle,omitempty"`
	LU       int `yaml:"lu,omitempty"`
}

// MaxLimit keeps every sum that a limit admits within StripTerms.
const MaxLimit = 2048

// limitsOf has each set's limits, for exact and for ordered arithmetic. Without
// strip kernels, package direct wins only where an engine's start would count.
var limitsOf = map[string][2]Limits{
	"generic": {{SmallSide: 6, Triangle: 8, LU: 48}, {SmallSide: 6, Triangle: 8, LU: 48}},
	"neon":    {{SmallSide: 6, Triangle: 8, LU: 48}, {SmallSide: 6, Triangle: 8, LU: 48}},
	"avx2":    {{Terms: 128, ThinSide: 16, SmallSide: 128, Triangle: 128, LU: 400}, {Terms: 16, ThinSide: 16, SmallSide: 96, Triangle: 256, LU: 256}},
	"avx512":  {{Terms: 512, ThinSide: 16, SmallSide: 128, Triangle: 224, LU: 512}, {Terms: 96, ThinSide: 32, SmallSide: 128, Triangle: 256, LU: 400}},
}

// Limit is one of the Limits, by its key.
type Limit struct {
	Name  string
	Value *int
}

// All lists the limits.
func (l *Limits) All() []Limit {
	return []Limit{{"terms", &l.Terms}, {"thin-side", &l.ThinSide}, {"small-side", &l.SmallSide}, {"triangle", &l.Triangle}, {"lu", &l.LU}}
}

// setLimits gives s its own limits, but for those that its Tuning has.
func (s *Set) setLimits() {
	limits := limitsOf[s.Name]
	for i, tuned := range []*Limits{&s.Tuning.ExactLimits, &s.Tuning.OrderedLimits} {
		for n, limit := range limits[i].All() {
			*limit.Value = cmp.Or(*tuned.All()[n].Value, *limit.Value)
		}
	}
	s.ExactLimits, s.OrderedLimits = limits[0], limits[1]
	s.VectorLimits = s.Tuning.VectorLimits.orUsual()
}
