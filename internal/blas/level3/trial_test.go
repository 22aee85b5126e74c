package level3_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/level3"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// trial is one seeded draw of the flags, scalars and settings of a call.
type trial[T view.Number] struct {
	*rand.Rand
	t           *testing.T
	o           *engine.Options
	arith       oracle.Arithmetic
	family      oracle.Family
	layout      cblas.Layout
	side        cblas.Side
	uplo        cblas.Uplo
	tA, tB      cblas.Transpose
	diag        cblas.Diag
	alpha, beta T
	m, n, k     int
}

func pick[C any](r *rand.Rand, choices ...C) C { return choices[r.IntN(len(choices))] }

func newTrial[T view.Number](t *testing.T, seed uint64, shape [3]int) *trial[T] {
	r := rand.New(rand.NewPCG(seed, uint64(shape[0]<<20+shape[1]<<10+shape[2])))
	transposes := []cblas.Transpose{gonum.NoTrans, gonum.Trans, gonum.ConjTrans}
	arithmetic := oracle.Arithmetic(seed % 2)
	method := []engine.Method{engine.Auto, engine.Certified}[seed/2%2] // A named method keeps a small call on the engine.
	return &trial[T]{
		Rand: r, t: t, arith: arithmetic, m: shape[0], n: shape[1], k: shape[2],
		o:      &engine.Options{Arithmetic: arith.Arithmetic(arithmetic), Method: method, Threads: pick(r, 1, 3), Kernels: pick[*kernel.Set](r, oracle.Sets(t)...)},
		family: pick(r, oracle.Normal, oracle.Specials, pick(r, oracle.FamiliesOf[T]()...), pick(r, oracle.FamiliesOf[T]()...)),
		layout: pick(r, cblas.RowMajor, cblas.ColMajor), side: pick(r, gonum.Left, gonum.Right), uplo: pick(r, gonum.Upper, gonum.Lower),
		tA: pick(r, transposes...), tB: pick(r, transposes...), diag: pick(r, gonum.NonUnit, gonum.Unit),
		alpha: pick(r, oracle.Scalars[T]()...), beta: pick(r, oracle.Scalars[T]()...),
	}
}

// eachTrial runs many trials of tiny shapes, and a few of each large one, half of them with small copied blocks.
func eachTrial[T view.Number](t *testing.T, large [][3]int, test func(*trial[T])) {
	run := func(t *testing.T, seeds uint64) {
		r := rand.New(rand.NewPCG(seeds, 0))
		for seed := range uint64(60) {
			test(newTrial[T](t, seeds+seed, [3]int{r.IntN(11), r.IntN(11), r.IntN(7)}))
		}
		for _, shape := range large {
			for seed := range uint64(2) {
				test(newTrial[T](t, seeds+seed, shape))
			}
		}
	}
	t.Run(fmt.Sprintf("%T", T(0)), func(t *testing.T) {
		run(t, 0)
		level3.CopyFewRows(t)
		run(t, 1000)
	})
}

func (c *trial[T]) draw(rows, cols int) view.View[T] {
	return oracle.Draw[T](c.family, c.Uint64(), rows, cols)
}

// stored is an argument, among NaNs.
type stored[T view.Number] struct {
	view.View[T]
	data []T
	ld   int
}

func (c *trial[T]) store(m view.View[T]) stored[T] {
	placed := oracle.Place(oracle.Layouts[c.layout-cblas.RowMajor], m)
	return stored[T]{placed, placed.Data[placed.Offset:], max(placed.RowStride, placed.ColStride)}
}

// op applies a transpose flag. It is its own inverse.
func op[T view.Number](t cblas.Transpose, m view.View[T]) view.View[T] {
	switch t {
	case gonum.NoTrans:
		return m
	case gonum.Trans:
		return m.T()
	}
	return oracle.Build(m.Cols, m.Rows, func(i, j int) T { return oracle.Conj(m.At(j, i)) })
}

// sided returns m, or on the right side its transpose.
func (c *trial[T]) sided(m view.View[T]) view.View[T] {
	if c.side == gonum.Right {
		return m.T()
	}
	return m
}

func (c *trial[T]) inTriangle(i, j int) bool { return i == j || (i < j) == (c.uplo == gonum.Upper) }

// masked returns m with NaNs where it must not be read.
func masked[T view.Number](m view.View[T], read func(i, j int) bool) view.View[T] {
	return oracle.Build(m.Rows, m.Cols, func(i, j int) T {
		if read(i, j) {
			return m.At(i, j)
		}
		return oracle.Padding[T]()
	})
}

func row[T view.Number](m view.View[T], i int) []T { return oracle.Clone(m.RowRange(i, i+1)).Data }

func realPart[T view.Number](x T) T {
	re, _ := oracle.Parts(x)
	return oracle.From[T](re, 0)
}

func (c *trial[T]) check(routine string, err error, got stored[T], want view.View[T]) {
	c.t.Helper()
	if err == nil {
		err = oracle.DiffPlaced(got.View, want)
	}
	if err != nil {
		c.t.Fatalf("%s, %v on %d threads of %s, %s, layout %d, side %c uplo %c trans %c%c diag %c, m n k %d %d %d, α %v β %v: %v",
			routine, c.o.Arithmetic, c.o.Threads, c.o.Kernels.Name, c.family.Name, c.layout,
			c.side, c.uplo, c.tA, c.tB, c.diag, c.m, c.n, c.k, c.alpha, c.beta, err)
	}
}
