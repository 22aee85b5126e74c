package scalapack_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/blas/scalapack"
	"github.com/idem/idem/internal/blas/scalapack/blacs"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/testkit/disttest"
	"github.com/idem/idem/internal/testkit/oracle"
)

var routines = scalapack.For['d']

// rank is one rank of a test.
type rank struct {
	disttest.Rank
	among func(ranks []int) *collective.Group
}

func callOn(r rank) scalapack.Call {
	return scalapack.Call{Options: new(r.Engine.Options()), Grid: r.Grid, Among: r.among}
}

func transposeIf(yes bool) scalapack.Transpose {
	if yes {
		return scalapack.Transposed
	}
	return scalapack.Plain
}

// host is a distributed matrix around the submatrix under test.
type host struct {
	scalapack.Array
	whole      oracle.Matrix
	rows, cols []int // the caller's
	data       []float64
}

// dealt lists the indices that a rank holds, by handing out blocks one at a time.
func dealt(n int, first, block, source int32, g *collective.Group) (mine []int) {
	for i, turn, left := 0, int(source), first; i < n; i++ {
		if turn == g.Rank() || source < 0 {
			mine = append(mine, i)
		}
		left--
		if left == 0 {
			turn, left = (turn+1)%g.Size(), block
		}
	}
	return mine
}

// embed puts m in a larger matrix. Unless random is nil, the blocks, sources and offsets are random.
func embed(r rank, random *rand.Rand, m oracle.Matrix) *host {
	const block = 16
	d := &scalapack.Descriptor{Type: scalapack.LongType, FirstRows: block, FirstCols: block, RowBlock: block, ColBlock: block}
	row, col := block*r.Grid.Down.Size(), block*r.Grid.Across.Size()
	if random != nil {
		blocks := []int32{1, 3, block, block, block, block + 5, 100}
		for _, size := range []*int32{&d.FirstRows, &d.FirstCols, &d.RowBlock, &d.ColBlock} {
			*size = blocks[random.IntN(len(blocks))]
		}
		d.RowSource, d.ColSource = int32(random.IntN(r.Grid.Down.Size()+1)-1), int32(random.IntN(r.Grid.Across.Size()+1)-1)
		offsets := []int{0, 5, block, 2 * block}
		row, col = offsets[random.IntN(len(offsets))], offsets[random.IntN(len(offsets))]
	}
	h := &host{Array: scalapack.Array{Row: row + 1, Col: col + 1, Descriptor: d}, whole: oracle.Normal.Matrix(9, row+m.Rows+2, col+m.Cols+7)}
	h.rows = dealt(h.whole.Rows, d.FirstRows, d.RowBlock, d.RowSource, r.Grid.Down)
	h.cols = dealt(h.whole.Cols, d.FirstCols, d.ColBlock, d.ColSource, r.Grid.Across)
	d.Rows, d.Cols, d.Stride = int32(h.whole.Rows), int32(h.whole.Cols), int32(len(h.rows)+3)
	h.data = h.localWith(m)
	if len(h.data) > 0 {
		h.Local = unsafe.Pointer(&h.data[0])
	}
	return h
}

// localWith returns the caller's local array when the submatrix is m.
func (h *host) localWith(m oracle.Matrix) []float64 {
	stride := int(h.Descriptor.Stride)
	local := slices.Repeat([]float64{-7}, stride*len(h.cols))
	for q, j := range h.cols {
		for p, i := range h.rows {
			local[q*stride+p] = h.whole.At(i, j)
			if i, j := i-h.Row+1, j-h.Col+1; i >= 0 && i < m.Rows && j >= 0 && j < m.Cols {
				local[q*stride+p] = m.At(i, j)
			}
		}
	}
	return local
}

func (h *host) holds(name string, want oracle.Matrix) error {
	if !slices.EqualFunc(h.data, h.localWith(want), oracle.Same) {
		return fmt.Errorf("%s is wrong at (%d, %d) of %+v", name, h.Row, h.Col, *h.Descriptor)
	}
	return nil
}

// ipivWith returns the caller's pivot array, with -7 where no pivot belongs.
func (h *host) ipivWith(pivots []int) []int32 {
	ipiv := slices.Repeat([]int32{-7}, len(h.rows)+1)
	for p, i := range h.rows {
		if k := i - h.Row + 1; k >= 0 && k < len(pivots) {
			ipiv[p] = int32(pivots[k] + h.Row)
		}
	}
	return ipiv
}

// queues is what one rank has of a stand-in for the BLACS.
type queues struct {
	fromTo [][]chan []byte
	rank   int
}

func (q queues) Send(to int, data []byte) { q.fromTo[q.rank][to] <- slices.Clone(data) }

func (q queues) Receive(from int, into []byte) {
	if data := <-q.fromTo[from][q.rank]; copy(into, data) != max(len(into), len(data)) {
		panic("the two ends differ on a length")
	}
}

// eachLayout runs a test on several grids: with aligned matrices, then with random ones.
// Each rank passes a broadcast to one other, so that an order of waits which needs more would hang.
func eachLayout(t *testing.T, arith oracle.Arithmetic, test func(r rank, place func(oracle.Matrix) *host) error) {
	t.Helper()
	for _, shape := range [][2]int{{1, 1}, {1, 4}, {3, 1}, {2, 3}} {
		fromTo := make([][]chan []byte, shape[0]*shape[1])
		for from := range fromTo {
			for range fromTo {
				fromTo[from] = append(fromTo[from], make(chan []byte, 1<<10))
			}
		}
		disttest.Setup{Rows: shape[0], Cols: shape[1], Threads: 1}.Run(t, arith, func(launched disttest.Rank) (err error) {
			me := launched.Grid.All.Rank()
			open := func() *blacs.Context {
				return &blacs.Context{Link: queues{fromTo, me}, Rows: shape[0], Cols: shape[1], Rank: me, Fanout: 1}
			}
			context := open()
			defer context.Finish()
			r := rank{launched, func(ranks []int) *collective.Group { return open().Among(ranks) }}
			r.Grid = context.Grid(0, 0)
			random := rand.New(rand.NewPCG(seed, uint64(shape[1])))
			for _, random := range []*rand.Rand{nil, random, random} {
				err = cmp.Or(err, test(r, func(m oracle.Matrix) *host { return embed(r, random, m) }))
			}
			return err
		})
		seed++
		if slices.ContainsFunc(slices.Concat(fromTo...), func(queue chan []byte) bool { return len(queue) > 0 }) {
			t.Errorf("a message is left over on the %v grid", shape)
		}
	}
}

// seed gives each run other layouts.
var seed uint64

func transposedIf(yes bool, m oracle.Matrix) oracle.Matrix {
	if yes {
		return m.T()
	}
	return m
}

func TestGemm(t *testing.T) {
	for _, arith := range disttest.Arithmetics {
		for i, size := range [][3]int{{21, 35, 18}, {35, 19, 40}, {2, 800, 3}, {17, 17, 1}, {5, 4, 0}, {0, 3, 3}} {
			m, n, k, transA, transB, beta := size[0], size[1], size[2], i&1 != 0, i&2 != 0, float64(i%3)
			a, b, c := oracle.Normal.Matrix(1, m, k), oracle.Cancelling.Matrix(2, k, n), oracle.Normal.Matrix(3, m, n)
			want := arith.Gemm(0.3, a, b, beta, c)
			eachLayout(t, arith, func(r rank, place func(oracle.Matrix) *host) error {
				left, right, result := place(transposedIf(transA, a)), place(transposedIf(transB, b)), place(c)
				routines.Gemm(callOn(r), transposeIf(transA), transposeIf(transB), m, n, k, 0.3, left.Array, right.Array, complex(beta, 0), result.Array)
				return cmp.Or(result.holds("C", want), left.holds("A", transposedIf(transA, a)))
			})
		}
	}
}

// triangleOf returns one triangle of inside, and the rest of outside.
func triangleOf(upper bool, inside, outside oracle.Matrix) oracle.Matrix {
	return oracle.Build(inside.Rows, inside.Cols, func(i, j int) float64 {
		if i == j || (i < j) == upper {
			return inside.At(i, j)
		}
		return outside.At(i, j)
	})
}

func TestSyrk(t *testing.T) {
	const n, k = 35, 18
	a, c := oracle.Normal.Matrix(1, n, k), oracle.Normal.Matrix(2, n, n)
	for i, alpha := range []float64{0.3, -1, 0, 2} {
		arith, form := disttest.Arithmetics[i/3], dist.RankUpdate{Upper: i&1 != 0, Transposed: i&2 != 0}
		want := triangleOf(form.Upper, arith.Gemm(alpha, a, a.T(), 0.7, c), c)
		eachLayout(t, arith, func(r rank, place func(oracle.Matrix) *host) error {
			terms, result := place(transposedIf(form.Transposed, a)), place(c)
			routines.Syrk(callOn(r), form, n, k, complex(alpha, 0), terms.Array, 0.7, result.Array)
			return result.holds("C", want)
		})
	}
}

func TestTrsm(t *testing.T) {
	const n = 50
	lower := triangleOf(false, oracle.Normal.Matrix(1, n, n), oracle.Filled(n, n, math.NaN()))
	backwards := func(yes bool, m oracle.Matrix) oracle.Matrix {
		if yes {
			return m.ReverseRows()
		}
		return m
	}
	for i := range 9 {
		form := scalapack.Triangle{Right: i&1 != 0, Upper: i&2 != 0, Transpose: transposeIf(i&4 != 0), Unit: i%3 == 0}
		arith, alpha, b := disttest.Arithmetics[i/3%2], 0.3*float64(8-i), oracle.Normal.Matrix(2, n, []int{2, 53}[(i+1)/2%2])
		turned := form.Right != (form.Transpose != scalapack.Plain)
		upper := form.Upper != turned
		onTheLeft := backwards(upper, backwards(upper, lower).T()).T()
		want := oracle.Filled(b.Rows, b.Cols, 0)
		if alpha != 0 {
			want = backwards(upper, oracle.Trsm(arith, lower, form.Unit, alpha, backwards(upper, b)))
		}
		eachLayout(t, arith, func(r rank, place func(oracle.Matrix) *host) error {
			sides := transposedIf(form.Right, b)
			a, x := place(transposedIf(turned, onTheLeft)), place(sides)
			routines.Trsm(callOn(r), form, sides.Rows, sides.Cols, complex(alpha, 0), a.Array, x.Array)
			return x.holds(fmt.Sprintf("X of %+v", form), transposedIf(form.Right, want))
		})
	}
}

// inScope tells whether the caller holds some of the row, or the column, in which a vector lies.
func (h *host) inScope(isRow bool) bool {
	if isRow {
		return slices.Contains(h.rows, h.Row-1)
	}
	return slices.Contains(h.cols, h.Col-1)
}

// The ranks outside the scope do not call.
func TestReductions(t *testing.T) {
	const n = 45
	x, y := oracle.Normal.Matrix(1, n, 1), oracle.Cancelling.Matrix(2, n, 1)
	xs, ys := make([]float64, n), make([]float64, n)
	magnitudes, ones := make([]float64, n), make([]float64, n)
	for i := range n {
		xs[i], ys[i] = x.At(i, 0), y.At(i, 0)
		magnitudes[i], ones[i] = math.Abs(xs[i]), 1
	}
	for i := range 12 {
		xIsRow, yIsRow := i&1 != 0, i&2 != 0
		eachLayout(t, oracle.Exact, func(r rank, place func(oracle.Matrix) *host) error {
			left, right := place(transposedIf(xIsRow, x)), place(transposedIf(yIsRow, y))
			u, v := scalapack.Vector{Array: left.Array, IsRow: xIsRow}, scalapack.Vector{Array: right.Array, IsRow: yIsRow}
			var got, want [3]float64
			if left.inScope(xIsRow) || right.inScope(yIsRow) {
				got[0], want[0] = real(routines.Dot(callOn(r), n, u, v, false)), oracle.Dot(xs, ys)
			}
			got[1], got[2] = routines.Asum(callOn(r), n, u), routines.Nrm2(callOn(r), n, u)
			if left.inScope(xIsRow) {
				want[1], want[2] = oracle.Dot(magnitudes, ones), accum.Nrm2(xs)
			}
			if got != want {
				return fmt.Errorf("dot, asum and nrm2 are %v, want %v, for %+v and %+v", got, want, *left.Descriptor, *right.Descriptor)
			}
			return nil
		})
	}
}

func TestCholesky(t *testing.T) {
	const n = 70
	a, b := oracle.Hermitian[float64](oracle.Normal, 1, n, n), oracle.Normal.Matrix(2, n, 2)
	for i := range 4 {
		arith, upper := disttest.Arithmetics[i/2], i%2 == 1
		l, _ := oracle.Potrf(arith, a)
		factor, want := triangleOf(upper, transposedIf(upper, l), a), oracle.Potrs(arith, l, b)
		indefinite := oracle.Clone(a)
		indefinite.Set(20, 20, -1)
		eachLayout(t, arith, func(r rank, place func(oracle.Matrix) *host) error {
			left, x := place(a), place(b)
			infos := [2]int{routines.Posv(callOn(r), upper, n, b.Cols, left.Array, x.Array), routines.Potrf(callOn(r), upper, n, place(indefinite).Array)}
			if infos != [2]int{0, 21} {
				return fmt.Errorf("the infos are %v", infos)
			}
			return cmp.Or(left.holds("the factor", factor), x.holds("X", want))
		})
	}
}

func TestGetrf(t *testing.T) {
	singular := oracle.Normal.Matrix(1, 20, 20)
	singular.ColRange(17, 18).Clear()
	for _, arith := range disttest.Arithmetics {
		for wantInfo, list := range map[int][]oracle.Matrix{0: {oracle.Normal.Matrix(1, 40, 19), oracle.Normal.Matrix(2, 19, 40), oracle.Filled(0, 2, 0)}, 18: {singular}} {
			for _, a := range list {
				want, pivots := arith.Getrf(a)
				eachLayout(t, arith, func(r rank, place func(oracle.Matrix) *host) error {
					lu := place(a)
					ipiv := lu.ipivWith(nil)
					if info := routines.Getrf(callOn(r), a.Rows, a.Cols, lu.Array, &ipiv[0]); info != wantInfo || !slices.Equal(ipiv, lu.ipivWith(pivots)) {
						return fmt.Errorf("info %d and ipiv %v, want %d and %v", info, ipiv, wantInfo, lu.ipivWith(pivots))
					}
					return lu.holds("LU", want)
				})
			}
		}
	}
}

// solveTransposed solves with Uᵀ and Lᵀ, and undoes the swaps.
func solveTransposed(arith oracle.Arithmetic, lu oracle.Matrix, pivots []int, b oracle.Matrix) oracle.Matrix {
	y := arith.Trsm(lu.T(), false, b)
	x := arith.Trsm(lu.T().ReverseRows().ReverseCols(), true, y.ReverseRows()).ReverseRows()
	for k, pivot := range slices.Backward(pivots) {
		for j := range x.Cols {
			x.Data[x.Index(k, j)], x.Data[x.Index(pivot, j)] = x.At(pivot, j), x.At(k, j)
		}
	}
	return x
}

func TestSolves(t *testing.T) {
	const n = 37
	a := oracle.Normal.Matrix(1, n, n)
	for _, arith := range disttest.Arithmetics {
		lu, pivots := arith.Getrf(a)
		for _, nrhs := range []int{1, 18} {
			b := oracle.Normal.Matrix(2, n, nrhs)
			plain, transposed := arith.Getrs(lu, pivots, b), solveTransposed(arith, lu, pivots, b)
			const steps = 3
			refined, _ := arith.Refine(a, lu, pivots, b, steps)
			eachLayout(t, arith, func(r rank, place func(oracle.Matrix) *host) error {
				left, x := place(a), []*host{place(b), place(b), place(b), place(b)}
				ipiv := left.ipivWith(nil)
				_, err := scalapack.Solve[float64](callOn(r), solve.Options{Goal: solve.Goal{Steps: steps}}, n, nrhs, left.Array, x[0].Array)
				routines.Gesv(callOn(r), n, nrhs, left.Array, &ipiv[0], x[1].Array)
				routines.Getrs(callOn(r), scalapack.Plain, n, nrhs, left.Array, &ipiv[0], x[2].Array)
				routines.Getrs(callOn(r), scalapack.Transposed, n, nrhs, left.Array, &ipiv[0], x[3].Array)
				return cmp.Or(err, left.holds("LU", lu), x[0].holds("solve", refined), x[1].holds("gesv", plain),
					x[2].holds("getrs", plain), x[3].holds("transposed getrs", transposed))
			})
		}
	}
}

func TestOneRanksFaultStopsAll(t *testing.T) {
	a, b := oracle.Normal.Matrix(1, 40, 40), oracle.Normal.Matrix(2, 40, 1)
	for want, spoil := range map[string]func(h *host, ipiv []int32){
		"A: its descriptor is null":    func(h *host, _ []int32) { h.Descriptor = nil },
		"of type 501":                  func(h *host, _ []int32) { h.Descriptor.Type = 501 },
		"blocks of 0×16":               func(h *host, _ []int32) { h.Descriptor.RowBlock = 0 },
		"outside the 2×2 grid":         func(h *host, _ []int32) { h.Descriptor.ColSource = 2 },
		"count from 1":                 func(h *host, _ []int32) { h.Row = 0 },
		"do not fit":                   func(h *host, _ []int32) { h.Row += 3 },
		"leading dimension is 5":       func(h *host, _ []int32) { h.Descriptor.Stride = 5 },
		"local array is null":          func(h *host, _ []int32) { h.Local = nil },
		"but rank 0 with A as 40×40":   func(h *host, _ []int32) { h.Col++ },
		"ipiv(17) is 1, outside rows ": func(_ *host, ipiv []int32) { ipiv[16] = 1 },
	} {
		disttest.Setup{Rows: 2, Cols: 2, Threads: 1}.Run(t, oracle.Exact, func(launched disttest.Rank) error {
			r := rank{Rank: launched}
			left, right := embed(r, nil, a), embed(r, nil, b)
			ipiv := left.ipivWith(make([]int, a.Rows))
			if r.Grid.All.Rank() == 3 {
				spoil(left, ipiv)
			}
			err := func() (err error) {
				defer abort.Catch(&err)
				routines.Getrs(callOn(r), scalapack.Plain, a.Rows, 1, left.Array, &ipiv[0], right.Array)
				return nil
			}()
			if agreed, _ := errors.AsType[agree.Error](err); !strings.HasPrefix(string(agreed), "rank 3: ") || !strings.Contains(string(agreed), want) {
				return fmt.Errorf("got %w, want rank 3's %q", agreed, want)
			}
			return right.holds("B", b)
		})
	}
}
