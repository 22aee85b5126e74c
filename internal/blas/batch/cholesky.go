package batch

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/cholesky"
)

// factorSmall is bySmall for Potrf.
func (j *job[T]) factorSmall(o *engine.Options, r run) bool {
	g := &j.groups[r.group]
	if !o.AllowsSmall() || !cholesky.IsSmall[T](o.Direct(), g.N) {
		return false
	}
	var a kernel.Stack[T]
	g.matrices(&a, &g.A, gonum.NoTrans, g.N, g.N)
	if g.Uplo == gonum.Upper {
		a.Transpose()
	}
	a.Skip(r.member)
	cholesky.FactorSmall(o.Direct(), &a, r.count, func(i int) { j.callEach(o, Potrf, r.part(i, i+1)) })
	return true
}

// solveDefinite does Potrs as two runs of Trsm.
func (j *job[T]) solveDefinite(o *engine.Options, r run) {
	groups := [1]Group[T]{j.groups[r.group]}
	g := &groups[0]
	g.M, g.N, g.Side, g.Diag, g.Alpha = g.N, g.K, gonum.Left, gonum.NonUnit, 1
	order := [2]gonum.Transpose{gonum.NoTrans, gonum.ConjTrans}
	if g.Uplo == gonum.Upper {
		order[0], order[1] = order[1], order[0]
	}
	solves := job[T]{groups: groups[:]}
	for _, g.TransA = range order {
		solves.doRun(o, Trsm, run{position{member: r.member}, r.count})
	}
}
