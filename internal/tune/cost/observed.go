package cost

import (
	"github.com/idem/idem/internal/setup/profile"
)

// reference is the kernel to which the factors refer, whatever the node runs.
func reference(exact bool) Kernel {
	return Kernel{TileRows: 4, TileCols: 12, Depth: 256, Width: 96, Exact: exact}
}

// Observed are the seconds of one rank's work on matrices of one order.
type Observed struct {
	Order int
	Exact bool
	Layout
	// Solve includes its LU. Column is the time for one of many right-hand sides, given the factors.
	GEMM, LU, Solve, Column float64
}

// Rates returns those under which the models give the observed times. A part that noise
// has hidden counts as a twentieth of its whole.
func (o Observed) Rates() profile.Rates {
	k, n := reference(o.Exact), float64(o.Order)
	updates, panels := Nominal.luParts(k, n, n, o.Layout)
	rest := func(whole, part float64) float64 { return max(whole-part, whole/20) }
	product, perEntry := o.GEMM/Nominal.GEMM(k, o.Order, o.Order, o.Order, o.Layout), atLeastOne(o.Threads)/(n*n)
	return profile.Rates{Product: product, Panel: rest(o.LU, product*updates) / panels, Solve: rest(o.Solve, o.LU) * perEntry, Column: o.Column * perEntry}
}
