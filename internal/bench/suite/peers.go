package suite

import "github.com/idem/idem/internal/bench/peer"

// blasSide is a peer on one rank.
type blasSide struct{ library *peer.BLAS }

func (s blasSide) multiply(a, b, c matrix)    { s.library.Multiply(a.Local, b.Local, c.Local) }
func (s blasSide) solve(a, _, x matrix)       { failOn(s.library.Solve(a.Local, x.Local)) }
func (s blasSide) solveUnrefined(a, x matrix) { s.solve(a, x, x) }
func (s blasSide) factor(a matrix)            { failOn(s.library.Factor(a.Local)) }
func (s blasSide) factorUnblocked(a matrix)   { failOn(s.library.FactorUnblocked(a.Local)) }
func (s blasSide) solveUpper(u, x matrix)     { s.library.SolveUpper(u.Local, x.Local.T().Row(0)) }
func (s blasSide) dot(x, y []float64) float64 { return s.library.Dot(x, y) }

// scalapackSide distributes the operations of the cluster suite.
type scalapackSide struct {
	blasSide
	library *peer.ScaLAPACK
}

func (s scalapackSide) multiply(a, b, c matrix)    { s.library.Multiply(a, b, c) }
func (s scalapackSide) solve(a, _, x matrix)       { failOn(s.library.Solve(a, x)) }
func (s scalapackSide) solveUnrefined(a, x matrix) { s.solve(a, x, x) }
