package job

import (
	"fmt"
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
)

// BatchSolve is the job A·X = B, with no refinement, for each member of some stacks. An empty B means ones.
type BatchSolve struct{ A, B, Output string }

// Run returns the record, whose status is the same on every rank.
func (s BatchSolve) Run(r *Rank) *record.Record {
	b := r.openBatch("solve", s.Output, s.A, s.B)
	defer b.close()
	right := matfile.Shape{Rows: b.inputs[0].Shape.Rows, Cols: 1}
	if s.B != "" {
		right = b.inputs[1].Shape
	}
	b.requireSystem(right.Rows, "rows")
	b.plan(right.Rows, right.Cols, 0, s.B != "")
	b.Settings.Refine = new(0)
	return byType(b.result.Type, solveStacks[float64], solveStacks[float32], solveStacks[complex128], solveStacks[complex64])(b, s)
}

func solveStacks[T view.Number](b *batchRun, s BatchSolve) *record.Record {
	a := loadFinite[T](b, 0, "A").separate(b.share.Len())
	n := a.rows
	var x stack[T]
	if s.B != "" {
		x = loadFinite[T](b, 1, "B")
	} else {
		x = stack[T]{data: slices.Repeat([]T{1}, n), rows: n, cols: 1}
		noteInput(b, described("B", "", matfile.Shape{Rows: n, Cols: 1, Type: b.result.Type}, ""), x)
	}
	x = x.separate(b.share.Len())

	var found faults
	var pivots, info []int
	estimator := estimator[T]{run: b, a: a}
	b.eachPart(float64(n*n)*(float64(n)/3+float64(x.cols)), estimatorEntries*n+a.stride, func(first, count int) {
		pivots, info = resized(pivots, count*n), resized(info, count)
		estimator.measure(first, count)
		runGroup(b, b.rank.Arithmetic, batch.Gesv, batch.Group[T]{Count: count, N: n, K: x.cols, A: a.from(first), B: x.from(first), Pivots: pivots}, info)
		for k, condition := range estimator.conditions(first, pivots) {
			if member, solution := b.share.From+first+k, x.member(first+k); info[k] != 0 {
				noteSingular(&found, member, solution)
			} else if !(condition < singularCondition[T]()) || slices.ContainsFunc(solution, isNotFinite) {
				found.untrusted.add(member)
			}
		}
	})
	b.judge(found, "a zero pivot")
	return finishBatch(b, "X", x)
}

func isNotFinite[T view.Number](x T) bool { return x-x != 0 }

// loadFinite is loadStack for an input that may hold no NaN and no infinity.
func loadFinite[T view.Number](b *batchRun, k int, role string) stack[T] {
	s := loadStack[T](b, k, role)
	var err error
	if at := slices.IndexFunc(s.data, isNotFinite); at >= 0 {
		place := fmt.Sprintf("row %d, column %d", at/s.cols%s.rows+1, at%s.cols+1)
		if s.stride > 0 {
			place = fmt.Sprintf("member %d, %s", b.share.From+at/s.stride+1, place)
		}
		err = fmt.Errorf("%s: %s is %v, and a system to solve must be finite", b.inputs[k].Name, place, s.data[at])
	}
	agree.On(b.rank.all(), err)
	return s
}
