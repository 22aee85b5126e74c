package job

import (
	"fmt"
	"strings"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
)

// BatchTRSM is the job op(A)·X = Alpha·B, or X·op(A) = Alpha·B, for each triangle in a stack.
type BatchTRSM struct {
	A, B, Output string
	Alpha        complex128
	// Each of these words starts with the letter that the BLAS takes.
	Side, Uplo, Trans, Diag string
}

func letter(word string) byte { return strings.ToUpper(word)[0] }

// Run returns the record, whose status is the same on every rank.
func (t BatchTRSM) Run(r *Rank) *record.Record {
	b := r.openBatch("trsm", t.Output, t.A, t.B)
	defer b.close()
	right := b.inputs[1].Shape
	if letter(t.Side) == 'L' {
		b.requireSystem(right.Rows, "rows")
	} else {
		b.requireSystem(right.Cols, "columns")
	}
	b.plan(right.Rows, right.Cols, 1, true)
	s := &b.Settings
	s.Alpha, s.AlphaImag = recordedScalar("alpha", t.Alpha, right.Type)
	s.Side, s.Uplo, s.Trans, s.Diag = t.Side, t.Uplo, t.Trans, t.Diag
	return byType(right.Type, substituteStacks[float64], substituteStacks[float32], substituteStacks[complex128], substituteStacks[complex64])(b, t)
}

// requireSystem refuses an A that is not square, or whose order is not the number of B's rows or columns.
func (b *batchRun) requireSystem(order int, lines string) {
	switch a := b.inputs[0]; {
	case a.Shape.Rows != a.Shape.Cols:
		refuse(fmt.Errorf("%s is %v, and its matrices must be square", a.Name, a.Shape))
	case a.Shape.Rows != order && hasRowForEachMember(b.inputs[1].Shape, a.Shape):
		refuse(fmt.Errorf("%s is one %v matrix; for a vector in each member, save it in 3 dimensions, as b[:, :, None]", b.inputs[1].Name, b.inputs[1].Shape))
	case a.Shape.Rows != order:
		refuse(fmt.Errorf("%s is %v and %s is %v: each matrix of the second must have %d %s", a.Name, a.Shape, b.inputs[1].Name, b.inputs[1].Shape, a.Shape.Rows, lines))
	}
}

func hasRowForEachMember(b, a matfile.Shape) bool {
	return a.Stack && !b.Stack && b.Rows == a.Members && b.Cols == a.Rows
}

func substituteStacks[T view.Number](b *batchRun, t BatchTRSM) *record.Record {
	a, x := loadStack[T](b, 0, "A"), loadStack[T](b, 1, "B").separate(b.share.Len())
	alpha := narrowed[T](t.Alpha)
	var found faults
	b.eachPart(float64(x.stride)*float64(a.rows)/2, x.stride, func(first, count int) {
		runGroup(b, b.rank.Arithmetic, batch.Trsm, batch.Group[T]{
			Count: count, M: x.rows, N: x.cols, Alpha: alpha, A: a.from(first), B: x.from(first),
			Side: cblas.Side(letter(t.Side)), Uplo: cblas.Uplo(letter(t.Uplo)), TransA: cblas.Transpose(letter(t.Trans)), Diag: cblas.Diag(letter(t.Diag)),
		}, nil)
		for k := first; k < first+count && alpha != 0 && letter(t.Diag) == 'N'; k++ {
			if hasZeroOnDiagonal(a.member(k), a.rows) {
				noteSingular(&found, b.share.From+k, x.member(k))
			}
		}
	})
	b.judge(found, "a zero on the diagonal")
	return finishBatch(b, "X", x)
}

func hasZeroOnDiagonal[T view.Number](a []T, order int) bool {
	for k := 0; k < len(a); k += order + 1 {
		if a[k] == 0 {
			return true
		}
	}
	return false
}
