// Package kernel holds the inner loops: generated assembly for AVX2, AVX-512 and NEON,
// and a plain Go version of each. The vector kernels take a prefix of whole
// vectors, and the Go versions finish the rest, or do everything on other CPUs.
// A line kernel whose name ends in SIMD has a form for AVX2 and one for NEON, both
// on vectors of 32 bytes. One whose name ends in AVX2 leaves arm64 to its Go version.
//
// No kernel's choice can change a result: each either follows an IEEE formula
// exactly or returns a rigorous bound. docs/proofs.md has the proofs.
package kernel

//go:generate go run ./gen

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/idem/idem/internal/base/view"
)

// Matrix is the operand of the two-dimensional kernels.
type Matrix = view.View[float64]

// Set is the kernels and block sizes of one instruction set.
type Set struct {
	Name string
	Basics[float64]
	Single    Basics[float32]
	Certified Tiles[float64]
	// Rounded takes the place of Certified, at the speed of Chain, for factors that are float32s.
	Rounded Tiles[float64]
	remedies
	wide bool // whether the small products may use AVX-512
	// The limits are the set's own, or else those of its Tuning.
	AllLimits
	// Tuning is what Tuned was given.
	Tuning Tuning
}

// Basics is the kernels that every element type has: copies, and those of ordered arithmetic.
type Basics[T Real] struct {
	Chain Tiles[T]
	lineKernels
}

// BasicsOf returns a set's kernels for one element type.
func BasicsOf[T Real](s *Set) *Basics[T] {
	if single, ok := any(&s.Single).(*Basics[T]); ok {
		return single
	}
	return any(&s.Basics).(*Basics[T])
}

// lineKernels tells which line kernels may run.
type lineKernels struct {
	simd   bool // those named SIMD
	vector bool // those named AVX2
	wide   bool // those named AVX512
}

func basics[T Real](family tileFamily[T], depth, width int, lines lineKernels) Basics[T] {
	return Basics[T]{Tiles[T]{tileFamily: family, Depth: depth, Width: width}, lines}
}

var generic = &Set{
	Name:      "generic",
	Basics:    basics(portableFamily(chainTilesGo), 256, 96, lineKernels{}),
	Single:    basics(portableFamily(chainTilesSingleGo), 256, 192, lineKernels{}),
	Certified: Tiles[float64]{tileFamily: portableFamily(certifiedTilesGo), Depth: 256, Width: 96},
	Rounded:   Tiles[float64]{tileFamily: portableFamily(roundedTilesGo), Depth: 256, Width: 96},
	remedies:  portableRemedies(),
}

var knownNames = []string{"generic", "avx2", "avx512", "neon"}

// Available lists the sets that this CPU and build can run, the fastest last.
var Available = sync.OnceValue(func() []*Set {
	sets := append([]*Set{generic}, assemblySets()...)
	for _, s := range sets {
		s.setLimits()
	}
	return sets
})

// Select returns the named set. For no name, or one that cannot run here, it
// returns the fastest, so that one setting serves a cluster of mixed nodes.
func Select(name string) (*Set, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	sets := Available()
	if i := slices.IndexFunc(sets, func(s *Set) bool { return s.Name == name }); i >= 0 {
		return sets[i], nil
	}
	fastest := sets[len(sets)-1]
	if name != "" && !slices.Contains(knownNames, name) {
		return fastest, fmt.Errorf("unknown instruction set %q: use one of %s", name, strings.Join(knownNames, ", "))
	}
	return fastest, nil
}

// ISAVariable is read here, and not only in package env, for the accumulators, which lie below that.
const ISAVariable = "IDEM_ISA"

// Default returns the set that IDEM_ISA selects. The set is usable even with an error.
var Default = sync.OnceValues(func() (*Set, error) {
	set, err := Select(os.Getenv(ISAVariable))
	if err != nil {
		err = fmt.Errorf("IDEM_ISA: %w", err)
	}
	return set, err
})

// takesSIMD reports whether a kernel named SIMD has work in a line of n entries.
func (s *Basics[T]) takesSIMD(n int) bool { return s.simd && n >= lanes[T]() }

// HasAVX2 reports whether the kernels named AVX2 may run.
func (s *Set) HasAVX2() bool { return s.vector }

// HasAVX512 reports whether the kernels named AVX512 may run.
func (s *Set) HasAVX512() bool { return s.wide }
