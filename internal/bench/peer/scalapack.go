package peer

import (
	"unsafe"

	"github.com/idem/idem/internal/dist"
)

type distributed = dist.Matrix[float64]

// ScaLAPACK is that library on the ranks of MPI_COMM_WORLD. Its methods are
// collective, and belong on the thread that calls MPI. The grid of a matrix
// must hold all those ranks, in their order.
type ScaLAPACK struct {
	contexts map[gridShape]int32
	storage  []unsafe.Pointer

	calloc func(count, size uintptr) unsafe.Pointer
	free   func(unsafe.Pointer)

	blacsGet  func(context, what int32, value *int32)
	gridInit  func(context *int32, order string, rows, cols int32)
	blacsExit func(keepMPI int32)
	pdgemm    func(transA, transB string, m, n, k *int, alpha, a *float64, ia, ja *int, descA *descriptor,
		b *float64, ib, jb *int, descB *descriptor, beta, c *float64, ic, jc *int, descC *descriptor)
	pdgesv func(n, nrhs *int, a *float64, ia, ja *int, descA *descriptor, pivots []int32,
		b *float64, ib, jb *int, descB *descriptor, info *int32)
	pdpotrf func(uplo string, n *int, a *float64, ia, ja *int, descA *descriptor, info *int32, _ int)
}

type gridShape struct{ rows, cols int32 }

// descriptor is ScaLAPACK's array descriptor of a dense matrix.
type descriptor struct {
	kind, context      int32
	rows, cols         int32
	rowBlock, colBlock int32
	_, _               int32 // the grid row and column of the first block
	columnStride       int32
}

// Zeros returns storage for a matrix, or nil if there is no room. The library hands its operands to MPI,
// which may pin them, so they must not lie in Go's heap.
func (s *ScaLAPACK) Zeros(words int) []float64 {
	memory := s.calloc(uintptr(max(words, 1)), unsafe.Sizeof(float64(0)))
	if memory == nil {
		return nil
	}
	s.storage = append(s.storage, memory)
	return unsafe.Slice((*float64)(memory), words)
}

// FreeMatrices frees all that Zeros has returned.
func (s *ScaLAPACK) FreeMatrices() {
	for _, memory := range s.storage {
		s.free(memory)
	}
	s.storage = nil
}

// Multiply sets c to a·b, by pdgemm.
func (s *ScaLAPACK) Multiply(a, b, c distributed) {
	one := new(1)
	s.pdgemm("N", "N", &c.Rows.Len, &c.Cols.Len, &a.Cols.Len,
		new(1.0), first(a.Local), one, one, s.describe(a),
		first(b.Local), one, one, s.describe(b),
		new(0.0), first(c.Local), one, one, s.describe(c))
}

// Solve overwrites a with its factors and b with a⁻¹·b, by pdgesv.
func (s *ScaLAPACK) Solve(a, b distributed) error {
	var info int32
	one, pivots := new(1), make([]int32, a.Local.Rows+a.Rows.Block)
	s.pdgesv(&a.Rows.Len, &b.Cols.Len, first(a.Local), one, one, s.describe(a), pivots,
		first(b.Local), one, one, s.describe(b), &info)
	return checkInfo("pdgesv", info)
}

// FactorDefinite overwrites the lower triangle of a with its Cholesky factor, by pdpotrf.
func (s *ScaLAPACK) FactorDefinite(a distributed) error {
	var info int32
	s.pdpotrf("L", &a.Rows.Len, first(a.Local), new(1), new(1), s.describe(a), &info, 1)
	return checkInfo("pdpotrf", info)
}

// Close frees the library's grids and buffers. MPI stays usable.
func (s *ScaLAPACK) Close() {
	s.FreeMatrices()
	if len(s.contexts) > 0 {
		s.blacsExit(1)
		clear(s.contexts)
	}
}

func (s *ScaLAPACK) describe(m distributed) *descriptor {
	const dense = 1
	return &descriptor{
		kind: dense, context: s.context(m.Grid),
		rows: int32(m.Rows.Len), cols: int32(m.Cols.Len),
		rowBlock: int32(m.Rows.Block), colBlock: int32(m.Cols.Block),
		columnStride: int32(max(m.Local.ColStride, 1)),
	}
}

// context returns the BLACS grid of g's shape, which it makes on first use.
func (s *ScaLAPACK) context(g dist.Grid) int32 {
	shape := gridShape{int32(g.Down.Size()), int32(g.Across.Size())}
	context, made := s.contexts[shape]
	if !made {
		const worldContext = 0
		s.blacsGet(-1, worldContext, &context)
		s.gridInit(&context, "Row", shape.rows, shape.cols)
		s.contexts[shape] = context
	}
	return context
}
