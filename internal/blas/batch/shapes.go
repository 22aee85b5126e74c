package batch

import (
	"math"
	"math/bits"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/blas/cblas"
)

// block is the storage of one operand of one member: lines of some length, ld apart.
type block struct {
	lines, length, ld int
	written           bool
}

// reach returns steps·stride + rest, or the largest int if that overflows. None is negative.
func reach(steps, stride, rest int) int {
	high, low := bits.Mul(uint(steps), uint(stride))
	if high != 0 || low > uint(math.MaxInt-rest) {
		return math.MaxInt
	}
	return int(low) + rest
}

// span returns the number of entries from the block's first to its last.
func (b block) span() int {
	if b.lines == 0 || b.length == 0 {
		return 0
	}
	return reach(b.lines-1, b.ld, b.length)
}

func (b block) output() block {
	b.written = true
	return b
}

func vector(n, increment int) block {
	return block{lines: n, length: 1, ld: max(increment, -increment)}
}

// stored returns the block of a matrix that is rows×cols after t.
func (g *Group[T]) stored(t cblas.Transpose, rows, cols, ld int) block {
	if g.ColumnMajor != (t != gonum.NoTrans) {
		rows, cols = cols, rows
	}
	return block{lines: rows, length: cols, ld: ld}
}

// shapes are the blocks of A, B and C, and the pivots of one member.
type shapes struct {
	blocks [3]block
	pivots int
}

// shapes needs valid flags and sizes. A member that writes nothing needs no storage.
func (g *Group[T]) shapes(r Routine) (s shapes) {
	const plain = gonum.NoTrans
	m, n, k, lda, ldb, ldc := g.M, g.N, g.K, g.A.ld, g.B.ld, g.C.ld
	a, b, c := &s.blocks[0], &s.blocks[1], &s.blocks[2]
	switch r {
	case Gemm:
		*a, *b, *c = g.stored(g.transA(), m, k, lda), g.stored(g.transB(), k, n, ldb), g.stored(plain, m, n, ldc).output()
	case Symm, Hemm:
		*a, *b, *c = g.stored(plain, g.order(), g.order(), lda), g.stored(plain, m, n, ldb), g.stored(plain, m, n, ldc).output()
	case Syr2k, Her2k:
		*b = g.stored(g.transA(), n, k, ldb)
		fallthrough
	case Syrk, Herk:
		*a, *c = g.stored(g.transA(), n, k, lda), g.stored(plain, n, n, ldc).output()
	case Trmm, Trsm:
		*a, *b = g.stored(plain, g.order(), g.order(), lda), g.stored(plain, m, n, ldb).output()
	case Gemv:
		*a = g.stored(plain, m, n, lda)
		if a.span() == 0 {
			return shapes{}
		}
		if g.transA() != plain {
			m, n = n, m
		}
		*b, *c = vector(n, ldb), vector(m, ldc).output()
	case Dot:
		*a, *b, *c = vector(n, lda), vector(n, ldb), vector(1, 1).output()
	case Axpy:
		*a, *b = vector(n, lda), vector(n, ldb).output()
	case Getrf:
		*a, s.pivots = g.stored(plain, m, n, lda).output(), min(m, n)
	case Getrs, Gesv:
		*a, *b, s.pivots = g.stored(plain, n, n, lda), g.stored(plain, n, k, ldb).output(), n
		a.written = r == Gesv
	case Potrf:
		*a = g.stored(plain, n, n, lda).output()
	case Potrs, Posv:
		*a, *b = g.stored(plain, n, n, lda), g.stored(plain, n, k, ldb).output()
		a.written = r == Posv
	}
	for i := range s.blocks {
		if b := &s.blocks[i]; b.written && b.lines > 0 && b.length > 0 {
			return s
		}
	}
	return shapes{}
}
