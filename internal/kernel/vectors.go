package kernel

// Vectors has the thresholds of BLAS levels 1 and 2.
type Vectors struct {
	// ThreadEntries is the fewest entries of a matrix that pay for a thread.
	ThreadEntries int `yaml:"thread-entries,omitempty"`
	// PanelLines is how many lines of a matrix are read side by side.
	PanelLines int `yaml:"panel-lines,omitempty"`
	// SolveWindow is how many sums of a triangular solve are open at once. A complex number has two.
	SolveWindow int `yaml:"solve-window,omitempty"`
}

var usualVectors = Vectors{ThreadEntries: 1 << 17, PanelLines: 16, SolveWindow: 256}
