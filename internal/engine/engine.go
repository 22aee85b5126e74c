// Package engine does the arithmetic of one rank: matrix products on threads, and
// the steps from which package dist builds factorizations and triangular solves.
package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
)

// Options set up an engine. Only Arithmetic and Accuracy affect results.
type Options struct {
	Arithmetic arith.Arithmetic
	Method     Method
	Threads    int
	Kernels    *kernel.Set
	// Accuracy lets the Ozaki methods drop products of slices.
	Accuracy ozaki.Accuracy
	// Selector, if set, picks the Ozaki variant where the method leaves it open.
	Selector ozaki.Selector
	// GPU, if set, takes the float64 products that are worth it. GPUSelector is Selector for such an engine.
	GPU         *gpu.Device
	GPUSelector ozaki.Selector
	// Progress, if set, hears of each piece of work in multiply-adds, from any thread.
	// It may panic to abandon the operation.
	Progress func(work int)
}

// Engine is one arithmetic on one number type, with its threads and workspace. One
// goroutine uses it at a time. Operands never overlap what they update.
type Engine[T view.Number] interface {
	// Close hands back an engine from New. A second call does nothing.
	Close()
	// Arithmetic returns the engine's arithmetic, and In its twin in another.
	Arithmetic() arith.Arithmetic
	In(arith.Arithmetic) Engine[T]
	// Options returns what the engine was made with.
	Options() Options
	// Team returns the engine's threads, and Serial the one-thread engine of one of them.
	Team() *team.Team
	Serial(worker int) Engine[T]
	// Progress reports work, as the engine does for its own.
	Progress(work int)
	// Tiers returns the counts that this engine keeps apart from its serial ones.
	Tiers() *Tiers

	// Multiply sets c to alpha·a·b + beta·c, each entry finished.
	Multiply(alpha T, a, b view.View[T], beta T, c view.View[T])
	// MultiplyTriangle is Multiply for one triangle of a square c, with its diagonal. The other entries are
	// neither read nor written. It reports false, and does nothing, where only Multiply has a way or a faster one.
	MultiplyTriangle(upper bool, alpha T, a, b view.View[T], beta T, c view.View[T]) bool

	// FirstTiers lists the ways in which the engine may start on a sum, the cheapest first.
	FirstTiers() []Tier
	// Start is Update on sums whose words are not yet set.
	Start(s Sums[T], a, b view.View[T])
	// Update takes in the terms of a·b: an ordered engine subtracts them from the
	// values, and an exact one adds them to the words. If lead is not nil, the
	// calling thread runs it meanwhile, and may use Serial(0) in it. Here the values
	// may have any strides.
	Update(s Sums[T], a, b view.View[T], lead func())
	// Merge adds other words of the same shape to s's.
	Merge(s Sums[T], words view.View[float64])
	// Finish completes one row of sums. An exact engine sets each value v to
	// RN(alpha·sum + beta·v), or leaves it and appends its column to open.
	Finish(line Sums[T], alpha, beta T, open []int) []int
	// ExactSum returns the engine's one accumulator, cleared.
	ExactSum() ExactSum[T]

	// ApplyTriangle sets b, which is not empty, to alpha·t·b, for an alpha that is not 0. It reports
	// false, and does nothing, where the sizes call for a method by blocks.
	ApplyTriangle(t direct.Triangle[T], alpha T, b view.View[T]) bool

	// Divide replaces each x[j] by x[j] / divisor.
	Divide(x []T, divisor T)
	// Pivot returns the index of the best pivot in x, and a key that orders pivots.
	// Of equal keys the least position wins; a negative one excludes its entry.
	// With no candidate the index is −1.
	Pivot(x []T, positions []int) (index int, key uint64)
	// Copy copies a matrix, and Swap exchanges two rows.
	Copy(dst, src view.View[T])
	Swap(a view.View[T], i, j int)
}

// ExactSum is the last tier, which can finish any entry.
type ExactSum[T view.Number] interface {
	AddProduct(x, y T)
	AddDot(x, y []T)
	// AppendWire appends the sum's encoding, and MergeWire adds the sum that wire starts with.
	AppendWire(b []byte) []byte
	MergeWire(wire []byte)
	// Finish returns RN(alpha·sum + beta·c), and counts the entry in its tier.
	Finish(alpha, beta, c T) T
}

// Sums is a matrix of entries that are not finished. Both parts have contiguous rows.
// The words have a column for each part of a value.
type Sums[T view.Number] struct {
	Values view.View[T]
	Words  view.View[float64]
	// Tier is one of the engine's. It sets the rows of Words for each row of Values.
	Tier Tier
}

// NewSums pairs values with words, not yet set, in the given storage.
func NewSums[T view.Number](tier Tier, values view.View[T], words *view.Buffer[float64]) Sums[T] {
	return Sums[T]{values, words.Matrix(tier.Words()*values.Rows, scalar.Width[T]()*values.Cols), tier}
}

// RowRange returns rows from to to−1.
func (s Sums[T]) RowRange(from, to int) Sums[T] {
	s.Values, s.Words = s.Values.RowRange(from, to), s.Words.RowRange(s.Tier.Words()*from, s.Tier.Words()*to)
	return s
}

// ColRange returns columns from to to−1.
func (s Sums[T]) ColRange(from, to int) Sums[T] {
	s.Values, s.Words = s.Values.ColRange(from, to), s.Words.ColRange(scalar.Width[T]()*from, scalar.Width[T]()*to)
	return s
}

// Tiers counts the exact entries that each tier settled.
type Tiers struct {
	Certified, ThreeWord, Slices, Expansion, Superaccumulator int64
}

// AddCertified counts entries that a tier has certified.
func (t *Tiers) AddCertified(tier Tier, entries int) {
	switch tier {
	case OneWord, Norms, Magnitudes, Magnified:
		t.Certified += int64(entries)
	case ThreeWords:
		t.ThreeWord += int64(entries)
	}
}

// Add adds other's counts.
func (t *Tiers) Add(other Tiers) {
	t.Certified += other.Certified
	t.ThreeWord += other.ThreeWord
	t.Slices += other.Slices
	t.Expansion += other.Expansion
	t.Superaccumulator += other.Superaccumulator
}

// Since returns the counts beyond some earlier ones.
func (t Tiers) Since(earlier Tiers) Tiers {
	return Tiers{
		Certified: t.Certified - earlier.Certified, ThreeWord: t.ThreeWord - earlier.ThreeWord, Slices: t.Slices - earlier.Slices,
		Expansion: t.Expansion - earlier.Expansion, Superaccumulator: t.Superaccumulator - earlier.Superaccumulator,
	}
}

// TotalTiers returns the counts of an engine and all its serial engines.
func TotalTiers[T view.Number](e Engine[T]) Tiers {
	total := *e.Tiers()
	for worker := range e.Team().Size() {
		total.Add(*e.Serial(worker).Tiers())
	}
	return total
}
