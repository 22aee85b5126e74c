package batch

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/blas/cblas"
)

// twoProducts returns a good group of two 2×2 products that fill c with 2s.
func twoProducts(c []float64) Group[float64] {
	ones := []float64{1, 1, 1, 1}
	return Group[float64]{Count: 2, M: 2, N: 2, K: 2, Alpha: 1, A: Strided(ones, 2, 0), B: Strided(ones, 2, 0), C: Strided(c, 2, 4)}
}

func TestBadGroupComputesNothingWhileOthersRun(t *testing.T) {
	type group = Group[float64]
	for want, spoil := range map[Error]func(g *group, c []float64){
		bad(1, "transa", "is not one of the flag's values"): func(g *group, _ []float64) { g.TransA = '?' },
		bad(5, "k", "is negative"):                          func(g *group, _ []float64) { g.K = -1 },
		bad(8, "lda", "is less than the length of a line"):  func(g *group, _ []float64) { g.A.ld = 1 },
		bad(7, "a", "is too short"):                         func(g *group, _ []float64) { g.A.stride = math.MaxInt },
		bad(9, "b", "is too short"):                         func(g *group, c []float64) { g.B = Pointers([]*float64{&c[0], nil}, 2) },
		bad(9, "b", negativeStride):                         func(g *group, _ []float64) { g.B.stride = -1 },
		bad(12, "c", "is too short"):                        func(g *group, c []float64) { g.C = List([][]float64{c, c[5:]}, 2) },
		bad(12, "c", tooFew):                                func(g *group, c []float64) { g.C = List([][]float64{c}, 2) },
		bad(12, "c", overlapping):                           func(g *group, _ []float64) { g.C.stride = 3 },
	} {
		c, info := make([]float64, 24), make([]int, 6)
		groups := []group{twoProducts(c), twoProducts(c[8:]), twoProducts(c[16:])}
		spoil(&groups[1], c[8:16])
		var heard []Error
		err := Run(optionsFor(arith.Exact, 1), Gemm, groups, info, func(e Error) { heard = append(heard, e) })
		if !errors.Is(err, want) || !slices.Equal(heard, []Error{want}) {
			t.Errorf("got %#v and heard %v, want %#v", err, heard, want)
		}
		twos := slices.Repeat([]float64{2}, 8)
		if !slices.Equal(c, slices.Concat(twos, make([]float64, 8), twos)) || !slices.Equal(info, []int{0, 0, -want.Position, -want.Position, 0, 0}) {
			t.Errorf("%v: C is %v and info is %v", want, c, info)
		}
	}
}

func bad(position int, name string, fault cblas.Fault) Error {
	return Error{Routine: Gemm, Group: 1, Position: position, Argument: cblas.ArgumentError{Name: name, Fault: fault}}
}

func TestWholeBatchFaults(t *testing.T) {
	c, o := make([]float64, 8), optionsFor(arith.Exact, 1)
	for name, err := range map[string]error{
		"negative count":  Run(o, Gemm, []Group[float64]{twoProducts(c), {Count: -1}}, nil, nil),
		"too many":        Run(o, Gemm, []Group[float64]{twoProducts(c), {Count: math.MaxInt}}, nil, nil),
		"short info":      Run(o, Gemm, []Group[float64]{twoProducts(c)}, make([]int, 1), nil),
		"unknown routine": Run(o, Posv+1, []Group[float64]{twoProducts(c)}, nil, nil),
	} {
		if _, ofGroup := errors.AsType[Error](err); err == nil || ofGroup || slices.Max(c) != 0 {
			t.Errorf("%s: got %v, and C is %v", name, err, c)
		}
	}
}

func TestMembersMayLieSideBySide(t *testing.T) {
	c := make([]float64, 8)
	g := twoProducts(c)
	g.C = Strided(c, 4, 2)
	if err := Run(optionsFor(arith.Exact, 1), Gemm, []Group[float64]{g}, nil, nil); err != nil || slices.Min(c) != 2 {
		t.Errorf("got %v, and C is %v", err, c)
	}
}

func TestFaultsOfOtherRoutines(t *testing.T) {
	one := Strided(make([]complex128, 1), 1, 0)
	for _, test := range []struct {
		routine  Routine
		spoil    func(g *Group[complex128])
		position int
	}{
		{Herk, func(g *Group[complex128]) { g.Alpha = 1i }, 5},
		{Her2k, func(g *Group[complex128]) { g.Beta = 1i }, 10},
		{Trsm, func(g *Group[complex128]) { g.Side = 0 }, 1},
		{Gemv, func(g *Group[complex128]) { g.B.ld = 0 }, 8},
		{Axpy, func(g *Group[complex128]) { g.N = -1 }, 1},
		{Dot, func(g *Group[complex128]) { g.C = Operand[complex128]{} }, 6},
		{Getrf, func(g *Group[complex128]) { g.Pivots = nil }, 5},
		{Getrs, func(g *Group[complex128]) { g.Pivots[0] = 1 }, 6},
	} {
		g := Group[complex128]{Count: 1, Side: 'L', Uplo: 'U', M: 1, N: 1, K: 1, A: one, B: one, C: one, Pivots: []int{0}}
		test.spoil(&g)
		info := []int{0}
		if err := Run(optionsFor(arith.Exact, 1), test.routine, []Group[complex128]{g}, info, nil); err == nil || info[0] != -test.position {
			t.Errorf("%v: got %v and info %d, want argument %d", test.routine, err, info[0], test.position)
		}
	}
}
