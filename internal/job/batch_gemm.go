package job

import (
	"fmt"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/data/record"
)

// BatchGEMM is GEMM on each member of some stacks.
type BatchGEMM GEMM

// Run returns the record.
func (g BatchGEMM) Run(r *Rank) *record.Record {
	b := r.openBatch("gemm", g.Output, g.A, g.B, g.C)
	defer b.close()
	left, right := GEMM(g).checkFactors(b.inputs[0], b.inputs[1])
	if added := b.inputs[len(b.inputs)-1].Shape; g.C != "" && (added.Rows != left.Rows || added.Cols != right.Cols) {
		refuse(fmt.Errorf("%s is %v, but each product is %d×%d", g.C, added, left.Rows, right.Cols))
	}
	b.plan(left.Rows, right.Cols, 2, g.C != "")
	r.requireGPUTakes(left.Type)
	GEMM(g).noteFormula(b.log, left.Type)
	return byType(left.Type, multiplyStacks[float64], multiplyStacks[float32], multiplyStacks[complex128], multiplyStacks[complex64])(b, g)
}

func multiplyStacks[T view.Number](b *batchRun, g BatchGEMM) *record.Record {
	left, right := loadStack[T](b, 0, "A"), loadStack[T](b, 1, "B")
	m, n, k := b.result.Rows, b.result.Cols, g.TransA.of(b.inputs[0].Shape).Cols
	var c stack[T]
	if g.C != "" {
		c = loadStack[T](b, 2, "C").separate(b.share.Len())
	} else {
		c = newStack[T](b.share.Len(), m, n)
	}
	b.eachPart(float64(m*n)*float64(k), m*n, func(first, count int) {
		runGroup(b, b.rank.Arithmetic, batch.Gemm, batch.Group[T]{
			Count: count, M: m, N: n, K: k, Alpha: narrowed[T](g.Alpha), Beta: narrowed[T](g.Beta),
			TransA: g.TransA.flag(), TransB: g.TransB.flag(),
			A: left.from(first), B: right.from(first), C: c.from(first),
		}, nil)
	})
	return finishBatch(b, "OUT", c)
}

func narrowed[T view.Number](z complex128) T { return scalar.From[T](real(z), imag(z)) }
