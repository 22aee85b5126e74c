package job

import (
	"fmt"
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/solve"
)

// BatchSolve is the job A·X = B for each member of some stacks. An empty B means ones.
type BatchSolve struct {
	A, B, Output string
	// Certify asks for the true solutions, rounded once, in place of those of gesv.
	Certify bool
}

// Run returns the record, whose status is the same on every rank.
func (s BatchSolve) Run(r *Rank) *record.Record {
	b := r.openBatch("solve", s.Output, s.A, s.B)
	defer b.close()
	right := matfile.Shape{Rows: b.inputs[0].Shape.Rows, Cols: 1}
	if s.B != "" {
		b.inputs[1].RowAsColumn(right.Rows)
		right = b.inputs[1].Shape
	}
	b.requireSystem(right.Rows, "rows")
	b.plan(right.Rows, right.Cols, 0, s.B != "")
	b.Settings.Refine = new(0)
	if s.Certify {
		b.Settings.Refine = new(solve.DefaultSteps)
	}
	return byType(b.result.Type, solveStacks[float64, float64], solveStacks[float32, float64],
		solveStacks[complex128, complex128], solveStacks[complex64, complex128])(b, s)
}

// solveStacks takes D for T with float64 parts.
func solveStacks[T view.Number, D certify.Double](b *batchRun, s BatchSolve) *record.Record {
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
	m := members[T, D]{run: b, a: a, x: x}
	b.eachPart(float64(n*n)*(float64(n)/3+float64(x.cols)), m.workspace(), func(first, count int) {
		m.first, m.verdicts = first, resized(m.verdicts, count)
		if s.Certify {
			m.certify()
		} else {
			m.solveAndCheck()
		}
		for k, verdict := range m.verdicts {
			switch member := b.share.From + first + k; verdict {
			case singularMember:
				noteSingular(&found, member, x.member(first+k))
			case untrustedMember:
				found.untrusted.add(member)
			}
		}
	})
	b.judge(found, "a zero pivot")
	return finishBatch(b, "X", x)
}

type memberVerdict int

const (
	trustedMember memberVerdict = iota
	untrustedMember
	singularMember
)

// members solves some of a rank's systems at a time. x starts as B.
type members[T view.Number, D certify.Double] struct {
	run      *batchRun
	a, x     stack[T]
	first    int
	verdicts []memberVerdict
	screen[T, D]
}

// each calls body for the members, with an engine of one thread.
func (m *members[T, D]) each(body func(e *engine.Float64, k int)) {
	e := m.run.rank.engine
	e.Team().ForRanges(len(m.verdicts), 1+(1<<14)/m.a.stride, func(worker, from, to int) {
		for k := from; k < to; k++ {
			body(engine.AsFloat64(e.Serial(worker)), k)
		}
	})
}

func (m *members[T, D]) certify() {
	n, o := m.a.rows, solve.Defaults()
	o.Single = scalar.IsSingle[T]()
	m.each(func(e *engine.Float64, k int) {
		a, x := converted[D](m.a.member(m.first+k), n), converted[D](m.x.member(m.first+k), n)
		system, err := solve.FactorAlone(e, a, x.Cols, false, o)
		if err != nil {
			m.verdicts[k] = singularMember
			return
		}
		defer system.Close()
		m.verdicts[k] = trustedMember
		if _, err := solve.WithAlone(e, system, x, x, o.Goal); err != nil {
			m.verdicts[k] = untrustedMember
		}
		convert(m.x.member(m.first+k), x.Data)
	})
}

// converted returns a copy of a matrix of so many rows, in another type.
func converted[To, From view.Number](entries []From, rows int) view.View[To] {
	copied := make([]To, len(entries))
	convert(copied, entries)
	return view.Dense(copied, rows, len(entries)/rows)
}

func convert[To, From view.Number](into []To, entries []From) {
	if same, ok := any(into).([]From); ok {
		copy(same, entries)
		return
	}
	for i, x := range entries {
		into[i] = scalar.From[To](scalar.Parts(x))
	}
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
