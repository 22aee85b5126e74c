package batch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func pick[E any](r *rand.Rand, choices ...E) E { return choices[r.IntN(len(choices))] }

func optionsFor(arithmetic arith.Arithmetic, threads int) *engine.Options {
	set, _ := kernel.Default()
	return &engine.Options{Arithmetic: arithmetic, Threads: threads, Kernels: set}
}

// sample is a random batch, with all its storage.
type sample[T view.Number] struct {
	groups  []Group[T]
	storage [][]T
	info    []int
}

// newSample gives equal batches for equal arguments.
func newSample[T view.Number](routine Routine, seed uint64, groups, count, side int) *sample[T] {
	r, s := rand.New(rand.NewPCG(seed, uint64(routine))), new(sample[T])
	for range groups {
		g := Group[T]{
			Count: r.IntN(count + 1), ColumnMajor: r.IntN(2) == 0, M: r.IntN(side + 1), N: r.IntN(side + 1), K: r.IntN(side + 1),
			TransA: pick(r, 0, gonum.NoTrans, gonum.Trans, gonum.ConjTrans), TransB: pick(r, 0, gonum.Trans, gonum.ConjTrans),
			Side: pick(r, gonum.Left, gonum.Right), Uplo: pick(r, gonum.Upper, gonum.Lower), Diag: pick(r, 0, gonum.Unit),
			Alpha: pick(r, 1, 1, -0.3, 0, scalar.From[T](2, 0.7)), Beta: pick(r, 0, 1, 0.6, scalar.From[T](1, -1)),
		}
		switch routine {
		case Syrk, Syr2k:
			g.TransA = pick(r, gonum.NoTrans, gonum.Trans)
		case Herk, Her2k:
			g.TransA, g.Alpha, g.Beta = pick(r, gonum.NoTrans, gonum.ConjTrans), pick[T](r, 1, -0.3), pick[T](r, 0, 0.6)
		}
		family := pick(r, oracle.Normal, pick(r, oracle.FamiliesOf[T]()...))
		shapes := g.shapes(routine)
		for i, operand := range []*Operand[T]{&g.A, &g.B, &g.C} {
			*operand = s.place(r, family, shapes.blocks[i], g.Count, side)
		}
		for i := 0; routine >= Potrf && shapes.blocks[0].span() > 0 && i < g.Count*g.N; i++ {
			// Most members become positive definite.
			g.A.member(i/g.N, g.A.ld*(g.N-1)+g.N)[i%g.N*(g.A.ld+1)] += 12
		}
		for range g.Count * shapes.pivots {
			g.Pivots = append(g.Pivots, r.IntN(g.N))
		}
		s.groups, s.info = append(s.groups, g), append(s.info, slices.Repeat([]int{-99}, g.Count)...)
	}
	return s
}

// place makes an operand in any form, with or without gaps. Some members are easy and some are from family.
func (s *sample[T]) place(r *rand.Rand, family oracle.Family, b block, count, side int) Operand[T] {
	b.ld = pick(r, b.length, b.length+1)
	if b.span() == 0 {
		b.ld = side + 1
	}
	stride := b.span() + pick(r, 0, 3)
	if !b.written && r.IntN(5) == 0 {
		stride = 0
	}
	var data []T
	for range count + 1 {
		data = append(data, oracle.Draw[T](pick(r, family, family, oracle.Normal), r.Uint64(), 1, max(stride, b.span(), 1)).Data...)
	}
	s.storage = append(s.storage, data)
	members, pointers := make([][]T, count), make([]*T, count)
	for i, at := range r.Perm(count) {
		members[i], pointers[i] = data[at*stride:][:b.span()], &data[at*stride]
	}
	return pick(r, Strided(data, b.ld, stride), Strided(data, b.ld, stride), List(members, b.ld), Pointers(pointers, b.ld))
}

func (s *sample[T]) diff(want *sample[T]) error {
	for i, data := range s.storage {
		if err := oracle.Diff(view.Dense(data, 1, len(data)), view.Dense(want.storage[i], 1, len(data))); err != nil {
			return fmt.Errorf("group %d, operand %d: %w", i/3, i%3, err)
		}
	}
	for i := range s.groups {
		if !slices.Equal(s.groups[i].Pivots, want.groups[i].Pivots) {
			return fmt.Errorf("group %d has other pivots", i)
		}
	}
	if !slices.Equal(s.info, want.info) || slices.Contains(s.info, -99) {
		return fmt.Errorf("info is %v, want %v", s.info, want.info)
	}
	return nil
}

func TestRunMatchesTheLoop(t *testing.T) {
	t.Run("float64", testRunMatchesTheLoop[float64])
	t.Run("float32", testRunMatchesTheLoop[float32])
	t.Run("complex64", testRunMatchesTheLoop[complex64])
	t.Run("complex128", testRunMatchesTheLoop[complex128])
}

func testRunMatchesTheLoop[T view.Number](t *testing.T) {
	for _, arithmetic := range []arith.Arithmetic{arith.Exact, arith.Ordered} {
		for r := Gemm; r.known(); r++ {
			compareWithLoop[T](t, optionsFor(arithmetic, 1), r, 8, 3, 7)
		}
		compareWithLoop[T](t, optionsFor(arithmetic, 1), Gemm, 12, 150, 6)
		compareWithLoop[T](t, optionsFor(arithmetic, 3), Gemm, 8, 24, 30)
	}
}

func TestThreadsFillInfoAndPivots(t *testing.T) {
	compareWithLoop[float64](t, optionsFor(arith.Ordered, 3), Gesv, 12, 30, 40)
	compareWithLoop[float64](t, optionsFor(arith.Exact, 3), Posv, 12, 90, 16)
}

// compareWithLoop checks Run against the loop on an engine's method, which has no small path.
func compareWithLoop[T view.Number](t *testing.T, o *engine.Options, r Routine, groups, count, side int) {
	t.Helper()
	got, want := newSample[T](r, uint64(o.Arithmetic), groups, count, side), newSample[T](r, uint64(o.Arithmetic), groups, count, side)
	plain := *o
	plain.Threads, plain.Method = 1, engine.Certified
	if err := Loop(&plain, r, want.groups, want.info, nil); err != nil {
		t.Fatal(err)
	}
	if err := Run(o, r, got.groups, got.info, nil); err != nil {
		t.Fatal(err)
	}
	if err := got.diff(want); err != nil {
		t.Errorf("%v, %v, sides to %d: %v", r, o.Arithmetic, side, err)
	}
}

func TestGemmMatchesTheOracle(t *testing.T) {
	for _, arithmetic := range []arith.Arithmetic{arith.Exact, arith.Ordered} {
		got, before := newSample[float64](Gemm, 5, 40, 12, 9), newSample[float64](Gemm, 5, 40, 12, 9)
		if err := Run(optionsFor(arithmetic, 1), Gemm, got.groups, nil, nil); err != nil {
			t.Fatal(err)
		}
		for i, g := range before.groups {
			for member := 0; member < g.Count && g.M*g.N*g.K > 0; member++ {
				matrix := func(o Operand[float64], t cblas.Transpose, rows, cols int) oracle.Matrix {
					data := o.member(member, g.stored(t, rows, cols, o.ld).span())
					if g.ColumnMajor == (t == gonum.NoTrans) {
						return view.RowMajor(data, cols, rows, o.ld).T()
					}
					return view.RowMajor(data, rows, cols, o.ld)
				}
				want := oracle.Gemm(oracle.Arithmetic(arithmetic), g.Alpha, matrix(g.A, g.transA(), g.M, g.K), matrix(g.B, g.transB(), g.K, g.N),
					g.Beta, matrix(g.C, gonum.NoTrans, g.M, g.N))
				if err := oracle.Diff(matrix(got.groups[i].C, gonum.NoTrans, g.M, g.N), want); err != nil {
					t.Fatalf("%v, group %d, member %d: %v", arithmetic, i, member, err)
				}
			}
		}
	}
}

func TestLargeMembersAmongSmallOnes(t *testing.T) {
	var results [2][]float64
	for i, run := range []func(*engine.Options, Routine, []Group[float64], []int, func(Error)) error{Run[float64], Loop[float64]} {
		a, c := oracle.Normal.Vector(1, 220*220), make([]float64, 220*220+2*900*64)
		var groups []Group[float64]
		for rest, sizes := c, [][2]int{{8, 900}, {220, 1}, {8, 900}}; len(sizes) > 0; sizes = sizes[1:] {
			n, count := sizes[0][0], sizes[0][1]
			groups = append(groups, Group[float64]{Count: count, M: n, N: n, K: n, Alpha: 1, Beta: 1, A: Strided(a, n, 1), B: Strided(a, n, 0), C: Strided(rest, n, n*n)})
			rest = rest[n*n*count:]
		}
		if err := run(optionsFor(arith.Ordered, 2), Gemm, groups, nil, nil); err != nil {
			t.Fatal(err)
		}
		results[i] = c
	}
	if !slices.Equal(results[0], results[1]) || slices.Contains(results[0], 0) {
		t.Error("a member ran twice, or not at all")
	}
}

func TestCutBalancesFlops(t *testing.T) {
	groups := []Group[float64]{{Count: 800, M: 20, N: 20, K: 20}, {}, {Count: 100, M: 40, N: 40, K: 40}}
	if got, want := Cut(Gemm, groups, 4), []int{0, 399, 799, 850, 900}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := Cut(Gemm, groups[1:2], 2), []int{0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("with no members got %v, want %v", got, want)
	}
}
