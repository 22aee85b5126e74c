package kernel

import (
	"cmp"
	"slices"
)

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

// VectorLimits are the thresholds of BLAS levels 1 and 2, with keys like those of [Limits].
type VectorLimits struct {
	// ThreadEntries is the fewest entries of a matrix that pay for a thread.
	ThreadEntries int `yaml:"thread-entries,omitempty"`
	// PanelLines is how many lines of a matrix are read side by side.
	PanelLines int `yaml:"panel-lines,omitempty"`
	// SolveWindow is how many unknowns of a triangular solve have their sums open at once.
	SolveWindow int `yaml:"solve-window,omitempty"`
	// ShortLine is the most real numbers in the lines of an update of rank one that package direct takes.
	ShortLine int `yaml:"short-line,omitempty"`
}

const (
	// MaxLimit keeps every sum that a limit admits within StripTerms.
	MaxLimit = 2048
	// MaxPanelLines is as many as the proof of package vector's sums allows.
	MaxPanelLines = 256
	// MaxSolveWindow is as many complex sums as that package holds.
	MaxSolveWindow = 2048
)

// AllLimits are the thresholds of a set.
type AllLimits struct {
	ExactLimits   Limits       `yaml:"exact-limits,omitempty"`
	OrderedLimits Limits       `yaml:"ordered-limits,omitempty"`
	VectorLimits  VectorLimits `yaml:"vector-limits,omitempty"`
}

// withoutStrips serves the sets in which package direct wins only where an engine's start would count.
var withoutStrips = AllLimits{
	Limits{SmallSide: 6, Triangle: 8, LU: 48},
	Limits{SmallSide: 6, Triangle: 8, LU: 48},
	VectorLimits{ThreadEntries: 1 << 18, PanelLines: 16, SolveWindow: 256},
}

var limitsOf = map[string]AllLimits{
	"generic": withoutStrips,
	"neon":    withoutStrips,
	"avx2": {
		Limits{Terms: 128, ThinSide: 16, SmallSide: 128, Triangle: 128, LU: 400},
		Limits{Terms: 16, ThinSide: 16, SmallSide: 96, Triangle: 256, LU: 256},
		VectorLimits{ThreadEntries: 1 << 18, PanelLines: 16, SolveWindow: 256, ShortLine: 32},
	},
	"avx512": {
		Limits{Terms: 512, ThinSide: 16, SmallSide: 128, Triangle: 224, LU: 512},
		Limits{Terms: 96, ThinSide: 32, SmallSide: 128, Triangle: 256, LU: 400},
		VectorLimits{ThreadEntries: 1 << 18, PanelLines: 16, SolveWindow: 256, ShortLine: 64},
	},
}

// Limit is one threshold, by its keys.
type Limit struct {
	Table, Name string
	Value       *int
	Most        int
}

// All lists the thresholds, always in one order.
func (a *AllLimits) All() []Limit {
	const vectors = "vector-limits"
	v := &a.VectorLimits
	return slices.Concat(a.ExactLimits.all("exact-limits"), a.OrderedLimits.all("ordered-limits"), []Limit{
		{vectors, "thread-entries", &v.ThreadEntries, 1 << 30},
		{vectors, "panel-lines", &v.PanelLines, MaxPanelLines},
		{vectors, "solve-window", &v.SolveWindow, MaxSolveWindow},
		{vectors, "short-line", &v.ShortLine, MaxLimit},
	})
}

func (l *Limits) all(table string) []Limit {
	return []Limit{
		{table, "terms", &l.Terms, MaxLimit},
		{table, "thin-side", &l.ThinSide, MaxLimit},
		{table, "small-side", &l.SmallSide, MaxLimit},
		{table, "triangle", &l.Triangle, MaxLimit},
		{table, "lu", &l.LU, MaxLimit},
	}
}

// setLimits gives s its own limits, but for those that its Tuning has.
func (s *Set) setLimits() {
	s.AllLimits = limitsOf[s.Name]
	tuned := s.Tuning.All()
	for i, limit := range s.All() {
		*limit.Value = cmp.Or(*tuned[i].Value, *limit.Value)
	}
}
