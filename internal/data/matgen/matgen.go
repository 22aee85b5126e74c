// Package matgen makes test matrices whose entries are functions of (seed, i, j),
// so that any process grid makes the same matrix.
//
// The bits are the same on every CPU and Go release. They come from integer
// hashing and from IEEE +, −, ×, ÷ and √ alone, and each product that feeds a
// sum is cast to float64, which forbids the compiler to fuse the two.
package matgen

import (
	"fmt"
	"slices"
	"strings"
)

// An entryFunc returns entry (i, j) of one matrix.
type entryFunc func(i, j int) float64

type kind struct {
	name, description string
	build             func(size int, p parameters, random source) entryFunc
	parameters        []string
}

var kinds = []kind{
	{"normal", "independent standard normal entries", sized(normal), nil},
	{"graded", "normal, with each row and column scaled by a power of two from 2^-30 to 2^30", sized(graded), nil},
	{"ill-conditioned", "dense, with a 2-norm condition number of 1e12 that no scaling cures", sized(illConditioned), nil},
	{"banded", "four diagonals on each side of a dominant main diagonal", sized(banded), nil},
	{"integer", "uniform integers from -9 to 9", sized(integer), nil},
	{"hilbert", "1/(i+j+1), counting from 0; the seed has no effect", sized(hilbert), nil},
	{"definite", "symmetric positive definite: uniform in (-1, 1), with the size on the diagonal", sized(definite), nil},
	{"family1", "uniform in (0, 1), with scattered powers of ten below 10^phi", family1, []string{"phi", "sparsity"}},
	{"family2", "zero, with scattered entries uniform in (0, 1)", family2, []string{"sparsity"}},
	{"family3", "the identity, with scattered powers of ten below 10^phi", family3, []string{"phi", "sparsity"}},
}

// sized adapts a kind that has no parameters.
func sized(build func(size int, random source) entryFunc) func(int, parameters, source) entryFunc {
	return func(size int, _ parameters, random source) entryFunc { return build(size, random) }
}

// Kinds returns the names that New accepts.
func Kinds() []string {
	names := make([]string, len(kinds))
	for k := range kinds {
		names[k] = kinds[k].name
	}
	return names
}

// Describe returns one line on the named kind, or "" if there is no such kind.
func Describe(name string) string {
	kind, _ := lookup(name)
	return kind.description
}

func lookup(name string) (kind, bool) {
	k := slices.IndexFunc(kinds, func(kind kind) bool { return strings.EqualFold(kind.name, name) })
	if k < 0 {
		return kind{}, false
	}
	return kinds[k], true
}

// A Generator is one matrix. It has an entry for all i, j ≥ 0, also beyond its
// size, and is safe for concurrent use.
type Generator struct{ entry entryFunc }

// New returns the size×size matrix of the named kind, in any letter case. The name
// may go on with parameters, as in family1,phi=20,sparsity=0.95. It takes constant time and memory.
func New(name string, size int, seed uint64) (*Generator, error) {
	build, err := builder(name, size)
	if err != nil {
		return nil, err
	}
	return &Generator{build(newSource(seed))}, nil
}

// builder returns the function that makes a matrix of the named kind from its random bits.
func builder(name string, size int) (func(source) entryFunc, error) {
	words := strings.Split(name, ",")
	kind, ok := lookup(words[0])
	if !ok {
		return nil, fmt.Errorf("unknown matrix kind %.40q; the kinds are %s", words[0], strings.Join(Kinds(), ", "))
	}
	if size < 1 {
		return nil, fmt.Errorf("the size must be at least 1, not %d", size)
	}
	p, err := parseParameters(kind, words[1:])
	if err != nil {
		return nil, err
	}
	return func(random source) entryFunc { return kind.build(size, p, random) }, nil
}

// At returns entry (i, j).
func (g *Generator) At(i, j int) float64 { return g.entry(i, j) }

// Row fills dst with entries (i, j), (i, j+1), ...
func (g *Generator) Row(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = g.entry(i, j+k)
	}
}

// Column fills dst with entries (i, j), (i+1, j), ...
func (g *Generator) Column(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = g.entry(i+k, j)
	}
}
