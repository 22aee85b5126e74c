package engine

import (
	"github.com/idem/idem/internal/base/parse"
)

// Method names a way to reach the exact bits.
type Method int

const (
	// Auto is Certified, but for products with a vector, which it sums exactly at once.
	Auto Method = iota
	// Certified sums in two words with an error bound, and exactly where that leaves doubt.
	Certified
	// Expansions sums every entry in floating-point expansions over a superaccumulator.
	Expansions
	// Superaccumulator adds every product to a superaccumulator.
	Superaccumulator
	// Ozaki picks a variant of the Ozaki scheme, for Multiply only. The variants follow it.
	Ozaki
)

var methodNames = append([]string{"auto", "certified", "fpe", "superacc"}, ozakiNames()...)

func (m Method) String() string { return methodNames[m] }

// ParseMethod is the inverse of String, in any letter case.
func ParseMethod(name string) (Method, error) {
	return parse.Choice[Method]("method", name, methodNames)
}
