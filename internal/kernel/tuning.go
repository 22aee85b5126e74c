package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The bounds of a Tuning. The proof of the certified tiles needs ProvenDepth.
const (
	ProvenDepth = 1024
	// DepthUnit divides every depth.
	DepthUnit = 8
	// MaxWidth bounds the workspace for a block of B.
	MaxWidth = 4096
	// MaxSize keeps the cube of a size within an int.
	MaxSize = 1 << 20
	// MaxBlock is the most columns that a factorization takes at once.
	MaxBlock = 256
)

// Tuning is how a node departs from the built-in choices, which its zero values stand
// for. Nothing in it can change a result. The tags are the keys of a profile.
type Tuning struct {
	// These serve products by their size, the cube root of their multiply-adds.
	ExactTiles   []Ranged[Blocking] `yaml:"exact-tiles,omitempty"`
	OrderedTiles []Ranged[Blocking] `yaml:"ordered-tiles,omitempty"`
	SingleTiles  []Ranged[Blocking] `yaml:"float32-tiles,omitempty"`
	// These serve a float64 LU on one rank by its order, and on more by its order over the grid's longer side.
	ExactLU       []Ranged[Panel] `yaml:"exact-lu,omitempty"`
	OrderedLU     []Ranged[Panel] `yaml:"ordered-lu,omitempty"`
	ExactGridLU   []Ranged[Panel] `yaml:"exact-grid-lu,omitempty"`
	OrderedGridLU []Ranged[Panel] `yaml:"ordered-grid-lu,omitempty"`
	AllLimits     `yaml:",inline"`
	// Threads is the most that the node runs, unless the user gives a number.
	Threads int `yaml:"threads,omitempty"`
	// ParallelWork is the fewest multiply-adds that threads share.
	ParallelWork int `yaml:"parallel-work,omitempty"`
	// SliceCost scales, in percent, the estimated cost of Ozaki slices against that of the tiers.
	SliceCost int `yaml:"slice-cost,omitempty"`
	// GPUMethod names the Ozaki variant that a GPU's products take in place of the certified kernel.
	GPUMethod string `yaml:"gpu-method,omitempty"`
}

// Sizes is the range from From up to, but not including, To.
type Sizes struct {
	From int `yaml:"from"`
	To   int `yaml:"to"`
}

// Ranged is a choice for a range of sizes.
type Ranged[C Blocking | Panel] struct {
	Sizes  `yaml:",inline"`
	Choice C `yaml:",inline"`
}

// Variant names a generated kernel by its register tile, and by the steps in a round of its loop.
type Variant struct {
	Rows   int `yaml:"rows"`
	Cols   int `yaml:"cols"`
	Unroll int `yaml:"unroll"`
}

// Blocking is a variant with the Depth and Width of its [Tiles].
type Blocking struct {
	Variant `yaml:",inline"`
	Depth   int `yaml:"depth"`
	Width   int `yaml:"width"`
}

// Panel is the block size of a factorization.
type Panel struct {
	Block int `yaml:"block"`
}

// ChoiceFor returns the first choice whose range holds size, or the zero value.
func ChoiceFor[C Blocking | Panel](choices []Ranged[C], size int) (choice C) {
	for _, c := range choices {
		if c.From <= size && size < c.To {
			return c.Choice
		}
	}
	return choice
}

// Tuned returns a copy of s that follows t, or an error if t is out of bounds.
func (s *Set) Tuned(t Tuning) (*Set, error) {
	tuned := *s
	tuned.Tuning = t
	tuned.setLimits()
	faults := []error{
		tuned.Certified.tune(t.ExactTiles), tuned.Chain.tune(t.OrderedTiles), tuned.Single.Chain.tune(t.SingleTiles),
		checkPanels(slices.Concat(t.ExactLU, t.OrderedLU, t.ExactGridLU, t.OrderedGridLU)),
	}
	for _, n := range t.numbers() {
		faults = append(faults, checkRange(n.name, n.value, 0, n.most))
	}
	return &tuned, cmp.Or(faults...)
}

// number is a choice that holds for all sizes.
type number struct {
	name        string
	value, most int
}

func (t *Tuning) numbers() []number {
	numbers := []number{{"threads", t.Threads, 1 << 12}, {"parallel-work", t.ParallelWork, 1 << 30}, {"slice-cost", t.SliceCost, 10000}}
	for _, limit := range t.All() {
		numbers = append(numbers, number{limit.Table + " " + limit.Name, *limit.Value, limit.Most})
	}
	return numbers
}

// ThreadsFor returns the threads for one of a node's ranks, which has so many CPUs.
func (t *Tuning) ThreadsFor(cpus, nodeRanks int) int {
	if t.Threads == 0 {
		return cpus
	}
	return min(cpus, max(1, t.Threads/nodeRanks))
}

func checkRange(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d, not %d", name, least, most, value)
	}
	return nil
}

func (s Sizes) check() error {
	return cmp.Or(checkRange("from", s.From, 0, MaxSize-1), checkRange("to", s.To, s.From+1, MaxSize))
}

func checkPanels(panels []Ranged[Panel]) error {
	for _, p := range panels {
		if err := cmp.Or(p.check(), checkRange("block", p.Choice.Block, 1, MaxBlock)); err != nil {
			return err
		}
	}
	return nil
}

// tunedTiles serve the products with from to to−1 multiply-adds.
type tunedTiles[T Real] struct {
	from, to int
	tiles    *Tiles[T]
}

func (t *Tiles[T]) tune(choices []Ranged[Blocking]) error {
	t.tuned = nil
	for _, c := range choices {
		tiles, err := t.With(c.Choice)
		if err := cmp.Or(c.check(), err); err != nil {
			return err
		}
		t.tuned = append(t.tuned, tunedTiles[T]{c.From * c.From * c.From, c.To * c.To * c.To, tiles})
	}
	return nil
}

// For returns the tiles for a product of so many multiply-adds. Certified tiles all take the same panels.
func (t *Tiles[T]) For(work int) *Tiles[T] {
	for _, tuned := range t.tuned {
		if tuned.from <= work && work < tuned.to {
			return tuned.tiles
		}
	}
	return t
}

// With returns the tiles that b describes, with the width rounded up to whole panels.
func (t *Tiles[T]) With(b Blocking) (*Tiles[T], error) {
	k := slices.Index(t.Variants(), b.Variant)
	if k < 0 {
		return nil, fmt.Errorf("there is no such kernel as %v", b.Variant)
	}
	if err := cmp.Or(checkRange("depth", b.Depth, DepthUnit, ProvenDepth), checkRange("width", b.Width, 1, MaxWidth)); err != nil {
		return nil, err
	}
	if b.Depth%DepthUnit != 0 {
		return nil, errors.New("depth must be a multiple of 8")
	}
	return &Tiles[T]{tileFamily: t.families()[k], Depth: b.Depth, Width: (b.Width + b.Cols - 1) / b.Cols * b.Cols}, nil
}

// Blocking describes t.
func (t *Tiles[T]) Blocking() Blocking { return Blocking{t.variant(), t.Depth, t.Width} }

// Variants lists the kernels that can take the place of t's, which comes first.
func (t *Tiles[T]) Variants() (variants []Variant) {
	for _, family := range t.families() {
		variants = append(variants, family.variant())
	}
	return variants
}

func (t *Tiles[T]) families() []tileFamily[T] {
	return append([]tileFamily[T]{t.tileFamily}, t.variants...)
}

func (f tileFamily[T]) variant() Variant { return Variant{len(f.byRows), f.cols, max(f.unroll, 1)} }
