package kernel

import "cmp"

// VectorLimits are the thresholds of BLAS levels 1 and 2. The tags are the keys of a profile, where 0 keeps the set's own.
type VectorLimits struct {
	// ThreadEntries is the fewest entries of a matrix that pay for a thread.
	ThreadEntries int `yaml:"thread-entries,omitempty"`
	// PanelLines is how many lines of a matrix are read side by side.
	PanelLines int `yaml:"panel-lines,omitempty"`
	// SolveWindow is how many unknowns of a triangular solve have their sums open at once.
	SolveWindow int `yaml:"solve-window,omitempty"`
}

const (
	// MaxPanelLines is as many as the proof of package vector's sums allows.
	MaxPanelLines = 256
	// MaxSolveWindow is as many complex sums as that package holds.
	MaxSolveWindow = 2048
)

// usualVectorLimits serve every set.
var usualVectorLimits = VectorLimits{ThreadEntries: 1 << 18, PanelLines: 16, SolveWindow: 256}

// orUsual fills in the limits that are 0.
func (l VectorLimits) orUsual() VectorLimits {
	usual := usualVectorLimits
	return VectorLimits{cmp.Or(l.ThreadEntries, usual.ThreadEntries), cmp.Or(l.PanelLines, usual.PanelLines), cmp.Or(l.SolveWindow, usual.SolveWindow)}
}

func (l VectorLimits) numbers() []number {
	return []number{
		{"vector-limits thread-entries", l.ThreadEntries, 1 << 30},
		{"vector-limits panel-lines", l.PanelLines, MaxPanelLines},
		{"vector-limits solve-window", l.SolveWindow, MaxSolveWindow},
	}
}
