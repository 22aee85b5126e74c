package suite

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/refine"
)

const clusterSuite = "cluster"

// variant is one of idem's ways to do an operation.
type variant struct {
	name       string
	arithmetic arith.Arithmetic
	method     engine.Method
	precision  refine.Precision
}

// problem is an operation at one size, with the variants to time on it.
type problem struct {
	operation
	size     int
	variants []variant
}

func (p problem) caseName(v variant) string { return p.name + "/" + v.name }

var (
	exact   = inArithmetic(arith.Exact)
	ordered = inArithmetic(arith.Ordered)
	mixed   = variant{name: refine.Mixed.String(), precision: refine.Mixed}

	arithmetics = []variant{exact, ordered}
	methods     = []variant{ordered, byMethod(engine.Certified), byMethod(engine.Expansions), byMethod(engine.Superaccumulator)}

	suites = map[string][]problem{
		"node":       {{gemm, 2048, arithmetics}, {solve, 4096, []variant{exact, ordered, mixed}}, {dot, 10_000_000, []variant{exact}}},
		"paper":      {{gemm, 384, methods}, {unblockedLU, 512, methods}, {trsv, 4096, methods}},
		"blas":       blasSuite(),
		"vectors":    vectorSuite(),
		"ozaki":      ozakiSuite(),
		batchSuite:   batchProblems(),
		hardSuite:    hardProblems(),
		clusterSuite: {{gemm, 4096, arithmetics}, {solve, 4096, arithmetics}},
	}
)

func inArithmetic(a arith.Arithmetic) variant { return variant{name: a.String(), arithmetic: a} }

func byMethod(m engine.Method) variant { return variant{name: m.String(), method: m} }
