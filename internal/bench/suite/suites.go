package suite

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/solve"
)

const clusterSuite = "cluster"

// variant is one of idem's ways to do an operation.
type variant struct {
	name       string
	arithmetic arith.Arithmetic
	method     engine.Method
	// byDefault leaves the first factors to the solve, and prove asks it for a proof.
	byDefault, prove bool
}

func (v variant) solving() solve.Options {
	o := solve.Defaults()
	o.Prove = v.prove
	if !v.byDefault {
		o.Precision, o.ArithmeticGiven = solve.Double, true
	}
	return o
}

// problem is an operation at one size, with the variants to time on it.
type problem struct {
	operation
	size     int
	variants []variant
}

func (p problem) caseName(v variant) string { return p.name + "/" + v.name }

var (
	exact     = inArithmetic(arith.Exact)
	ordered   = inArithmetic(arith.Ordered)
	byDefault = variant{name: "default", byDefault: true}
	proved    = variant{name: "prove", byDefault: true, prove: true}

	arithmetics  = []variant{exact, ordered}
	exactMethods = []variant{byMethod(engine.Certified), byMethod(engine.Expansions), byMethod(engine.Superaccumulator)}
	methods      = append([]variant{ordered}, exactMethods...)

	suites = map[string][]problem{
		"node":       {{gemm, 2048, arithmetics}, {linearSolve, 4096, []variant{byDefault, exact, ordered}}, {dot, 10_000_000, []variant{exact}}},
		"paper":      {{gemm, 384, methods}, {unblockedLU, 512, methods}, {trsv, 4096, exactMethods}},
		"solve":      {{linearSolve, 4096, []variant{byDefault, proved}}, {illConditionedSolve, 4096, []variant{byDefault}}, {complexSolve, 2048, []variant{byDefault}}},
		"definite":   {{choleskyFactor, 4096, arithmetics}, {definiteSolve, 4096, []variant{byDefault}}, {covarianceSolve, 4096, []variant{byDefault}}},
		"blas":       blasSuite(),
		"vectors":    vectorSuite(),
		"ozaki":      ozakiSuite(),
		batchSuite:   batchProblems(),
		callsSuite:   callProblems(),
		cliffsSuite:  cliffProblems(),
		hardSuite:    hardProblems(),
		clusterSuite: {{gemm, 4096, arithmetics}, {linearSolve, 4096, []variant{byDefault}}, {unrefinedSolve, 4096, arithmetics}, {choleskyFactor, 4096, arithmetics}},
	}
)

func inArithmetic(a arith.Arithmetic) variant { return variant{name: a.String(), arithmetic: a} }

func byMethod(m engine.Method) variant { return variant{name: m.String(), method: m} }
