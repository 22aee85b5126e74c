// Package arith names the two arithmetics. The packages below it hold their formulas on single numbers and sums.
package arith

import (
	"github.com/idem/idem/internal/base/parse"
)

// Arithmetic names the formula that defines a result's bits.
type Arithmetic int

const (
	// Exact rounds each sum of products once.
	Exact Arithmetic = iota
	// Ordered is a chain of fused multiply-adds in a fixed order.
	Ordered
)

var arithmeticNames = []string{"exact", "ordered"}

func (a Arithmetic) String() string { return arithmeticNames[a] }

// ParseArithmetic is the inverse of String, in any letter case.
func ParseArithmetic(name string) (Arithmetic, error) {
	return parse.Choice[Arithmetic]("arithmetic", name, arithmeticNames)
}
