package suite

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/setup/profile"
)

const hardSuite = "hard"

// hardProblems are inputs on which a bound from plain norms certifies few entries.
func hardProblems() (problems []problem) {
	for _, op := range []operation{
		gemmOn("integer", "integer"), gemmOf("triangular", independent(lowerTriangular)), gemmOn("sparse", "family2,sparsity=0.98"),
		gemmOn("graded", "graded"), gemmOn("family1", "family1,phi=30"), gemmOn("family3", "family3,phi=30"),
		gemmOf("lognormal", independent(logNormal)), gemmOf("inverse", withInverse),
	} {
		problems = append(problems, problem{op, 1536, []variant{exact}})
	}
	problems = append(problems, problem{gemmOf("worst", cancellingOverAllRanges), 512, []variant{exact}})
	for _, op := range []operation{
		luOf("lu-normal", func() entries { return normal(1) }), luOf("lu-banded", func() entries { return generated("banded", 1) }),
		luOf("lu-row-scaled", rowScaled), luOf("lu-smooth", smoothKernel),
	} {
		problems = append(problems, problem{op, 2000, []variant{exact}})
	}
	return problems
}

// fileProblem returns the LU of the square matrix in a file.
func fileProblem(path string) (p problem, err error) {
	err = local.Run(context.Background(), 1, func(_ context.Context, c comm.Comm) (err error) {
		defer abort.Catch(&err)
		input := distio.IO{Comm: c, Grid: dist.NewGrid(collective.NewGroup(c), 1)}.Open(path)
		defer input.Close()
		order := input.Shape.Rows
		if order == 0 || order != input.Shape.Cols {
			return fmt.Errorf("%s: the matrix is empty or not square", path)
		}
		failOn(host.Check(path, 8*float64(order)*float64(order)))
		m := input.Load(order, team.New(1))
		p = problem{luOf("lu-"+filepath.Base(path), func() entries { return m.Local.At }), order, []variant{exact}}
		p.sizeFor = func(int) int { return order }
		return nil
	})
	return p, err
}

func lowerTriangular(seed uint64) entries {
	entry := normal(seed)
	return func(i, j int) float64 {
		if j > i {
			return 0
		}
		return entry(i, j)
	}
}

func logNormal(seed uint64) entries {
	entry, spread := normal(seed), normal(^seed)
	return func(i, j int) float64 { return entry(i, j) * math.Exp(8*spread(i, j)) }
}

func withInverse(n int) (a, b entries) {
	l := layout{grid: dist.Alone(), block: dist.DefaultBlock(n, 1)}
	factors, inverse := l.filled(n, n, normal(1)), l.zeros(n, n)
	for i := range n {
		inverse.Local.Set(i, i, 1)
	}
	tuned, _ := profile.Default() // The session has reported any error.
	e := engine.NewFloat64(engine.Options{Arithmetic: arith.Ordered, Kernels: tuned.Kernels})
	defer e.Close()
	pivots, _ := lu.Factor(e, factors)
	lu.Solve(e, factors, pivots, inverse)
	return normal(1), inverse.Local.At
}

// cancellingOverAllRanges defeats every tier but the superaccumulator: the terms span
// 2000 binades, and cancel exactly in all rows but the first.
func cancellingOverAllRanges(n int) (a, b entries) {
	wide := func(seed uint64) entries {
		entry, spread := normal(seed), normal(^seed)
		return func(i, j int) float64 { return math.Ldexp(entry(i, j), int(500*math.Sin(1000*spread(i, j)))) }
	}
	x, y, half := wide(1), wide(2), (n+1)/2
	a = func(i, p int) float64 {
		if i == 0 && p >= half {
			return 0
		}
		return x(i, p%half)
	}
	return a, func(p, j int) float64 { return float64(1-2*(p/half)) * y(p%half, j) }
}

func rowScaled() entries {
	entry := normal(1)
	return func(i, j int) float64 { return math.Ldexp(entry(i, j), i*37%61-30) }
}

func smoothKernel() entries {
	return func(i, j int) float64 { return 1 / (1 + float64((i-j)*(i-j))/4096) }
}

// luOf returns a blocked LU. The factors of an ill-conditioned matrix differ widely
// between libraries, so it is their product that is compared.
func luOf(name string, build func() entries) operation {
	return operation{
		name: name, peerRoutine: "dgetrf", sizeFor: sameOrder, flops: unblockedLU.flops, words: squares(5),
		summary: productOfFactors,
		prepare: func(s side, l layout, n int) trial {
			a, restore := l.overwritable(n, n, build())
			return trial{reset: restore, run: func() { s.factor(a) }, result: a}
		},
	}
}

// productOfFactors returns L·U times a fixed vector, sorted, since the order of the rows depends on the pivots.
func productOfFactors(lu matrix) []float64 {
	n := lu.Rows.Len
	y := make([]float64, n)
	for i := range n {
		for j := i; j < n; j++ {
			y[i] += lu.Local.At(i, j) * math.Cos(float64(j))
		}
	}
	for i := n - 1; i > 0; i-- {
		for j := range i {
			y[i] += lu.Local.At(i, j) * y[j]
		}
	}
	slices.Sort(y)
	return y
}
