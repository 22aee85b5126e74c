package job

import (
	"cmp"
	"fmt"
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/kernel"
)

// A Difference says how two matrices differ. With sizes or types that differ it has only the shapes.
type Difference struct {
	Shapes [2]matfile.Shape
	// Entries differ in their bits, where each part of a complex number counts as one. Of those, NaNs are NaN on at least one side, and
	// Zeros differ only in the sign of zero.
	Entries, NaNs, Zeros uint64
	// First is the first of them in row order, and Farthest the first with the most ulps.
	First, Farthest Mismatch
}

// A Mismatch is one entry of two matrices. The rows of a stack count on from member to member,
// and a complex entry takes two columns.
type Mismatch struct {
	Row, Col int
	X, Y     float64
	Single   bool // whether X and Y were float32s
}

// SameSize reports whether the shapes match, but for their types.
func (d Difference) SameSize() bool { return sameSize(d.Shapes[0], d.Shapes[1]) }

// Comparable reports whether the entries could be compared.
func (d Difference) Comparable() bool { return d.SameSize() && d.Shapes[0].Type == d.Shapes[1].Type }

// Ulps returns how many steps from one float to the next lead from X to Y, or 0 with a NaN.
func (m Mismatch) Ulps() uint64 {
	if m.hasNaN() {
		return 0
	}
	x, y := kernel.MagnitudeBits(m.X), kernel.MagnitudeBits(m.Y)
	if m.Single {
		x, y = kernel.MagnitudeBits(float32(m.X)), kernel.MagnitudeBits(float32(m.Y))
	}
	if math.Signbit(m.X) != math.Signbit(m.Y) {
		return x + y
	}
	return max(x, y) - min(x, y)
}

func (m Mismatch) hasNaN() bool { return math.IsNaN(m.X) || math.IsNaN(m.Y) }

func (m Mismatch) precedes(other Mismatch) bool {
	return m.Row < other.Row || m.Row == other.Row && m.Col < other.Col
}

// Diff compares two inputs, with the same result on every rank. Matrices of two precisions compare in the higher.
func Diff(r *Rank, nameX, nameY string) Difference {
	inX := r.io.OpenAny(nameX)
	defer inX.Close()
	inY := r.io.OpenAny(nameY)
	defer inY.Close()
	x, y := inX.Shape, inY.Shape
	compare := byType(x.Type, compareSlabs[float64, float64], compareSlabs[float32, float32],
		compareSlabs[complex128, float64], compareSlabs[complex64, float32])
	inWindows := x.Type == y.Type && x.Type != matfile.Float64 && inX.HasSlabs() && inY.HasSlabs()
	if !inWindows && !x.Stack && !y.Stack && x.Type.IsComplex() == y.Type.IsComplex() {
		t := x.Type.Common(matfile.Float64)
		inX.RequireMatrix(t)
		inY.RequireMatrix(t)
		compare = compareMatrices[float64]
		if t.IsComplex() {
			compare = compareMatrices[complex128]
		}
	}
	total := Difference{Shapes: [2]matfile.Shape{inX.Shape, inY.Shape}}
	if !total.Comparable() {
		return total
	}
	for _, words := range collective.AllGather(r.all(), compare(r, inX, inY).words()) {
		total.merge(differenceOf(words, inX.Shape.Type.IsSingle()))
	}
	return total
}

func compareMatrices[T float64 | complex128](r *Rank, inX, inY *distio.Input) (d Difference) {
	r.reserve(fmt.Sprintf("comparing two %v matrices", inX.Shape), inX.Shape, inY.Shape)
	x, y := distio.Load[T](inX, r.Block, r.engine.Team()), distio.Load[T](inY, r.Block, r.engine.Team())
	parts := scalar.Width[T]()
	for row := range x.Local.Rows {
		other := scalar.Reals[float64](y.Local.Row(row))
		for col, value := range scalar.Reals[float64](x.Local.Row(row)) {
			if !sameBits(value, other[col]) {
				d.add(Mismatch{Row: x.Rows.Global(row), Col: parts*x.Cols.Global(col/parts) + col%parts, X: value, Y: other[col]})
			}
		}
	}
	return d
}

// compareSlabs takes inputs of type T, whose parts are of type R.
func compareSlabs[T view.Number, R kernel.Real](r *Rank, inX, inY *distio.Input) (d Difference) {
	requireStacksInPlace(inX, inY)
	shape := inX.Shape
	r.reserveWindows(fmt.Sprintf("comparing two %v arrays", shape), shape, 2)
	_, size := shape.Slabs()
	var x, y []T
	var err error
	for window := range r.windows(shape) {
		x, y = resized(x, window.Len()*size), resized(y, window.Len()*size)
		err = cmp.Or(distio.ReadSlabs(inX, x, window.From, r.engine.Team()), distio.ReadSlabs(inY, y, window.From, r.engine.Team()))
		if err != nil {
			break
		}
		others, first, cols := scalar.Reals[R](y), window.From*size*scalar.Width[T](), shape.Cols*scalar.Width[T]()
		for k, value := range scalar.Reals[R](x) {
			if !sameBits(value, others[k]) {
				d.add(Mismatch{(first + k) / cols, (first + k) % cols, float64(value), float64(others[k]), shape.Type.IsSingle()})
			}
		}
	}
	agree.On(r.all(), err)
	return d
}

func sameBits[R kernel.Real](x, y R) bool {
	if scalar.IsSingle[R]() {
		return math.Float32bits(float32(x)) == math.Float32bits(float32(y))
	}
	return math.Float64bits(float64(x)) == math.Float64bits(float64(y))
}

func (d *Difference) add(m Mismatch) {
	one := Difference{Entries: 1, First: m, Farthest: m}
	if m.hasNaN() {
		one.NaNs = 1
	} else if m.X == m.Y {
		one.Zeros = 1
	}
	d.merge(one)
}

func (d *Difference) merge(other Difference) {
	if other.Entries == 0 {
		return
	}
	if d.Entries == 0 || other.First.precedes(d.First) {
		d.First = other.First
	}
	if mine, theirs := d.Farthest.Ulps(), other.Farthest.Ulps(); theirs > mine || theirs == mine && other.Farthest.precedes(d.Farthest) {
		d.Farthest = other.Farthest
	}
	d.Entries, d.NaNs, d.Zeros = d.Entries+other.Entries, d.NaNs+other.NaNs, d.Zeros+other.Zeros
}

func (d Difference) words() []uint64 {
	words := []uint64{d.Entries, d.NaNs, d.Zeros}
	for _, m := range []Mismatch{d.First, d.Farthest} {
		words = append(words, uint64(m.Row), uint64(m.Col), math.Float64bits(m.X), math.Float64bits(m.Y))
	}
	return words
}

func differenceOf(words []uint64, single bool) Difference {
	mismatch := func(w []uint64) Mismatch {
		return Mismatch{int(w[0]), int(w[1]), math.Float64frombits(w[2]), math.Float64frombits(w[3]), single}
	}
	return Difference{Entries: words[0], NaNs: words[1], Zeros: words[2], First: mismatch(words[3:]), Farthest: mismatch(words[7:])}
}
