package job

import (
	"fmt"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
)

// A batchRun is one rank's part in a job on stacks. All members take the same flops, so
// each rank has an equal share of them, which it alone reads and writes.
type batchRun struct {
	log
	inputs []*distio.Input
	result matfile.Shape
	output string
	share  dist.Span
}

// openBatch opens the named inputs, but for those with no name. The caller defers close.
func (r *Rank) openBatch(command, output string, names ...string) *batchRun {
	r.Block = 0
	b := &batchRun{log: r.startLog("batch " + command), output: output}
	for _, name := range names {
		if name != "" {
			b.inputs = append(b.inputs, r.io.OpenAny(name))
		}
	}
	return b
}

func (b *batchRun) close() {
	for _, in := range b.inputs {
		in.Close()
	}
}

// isShared reports whether all members of a batch take the same matrix from an input.
func isShared(in *distio.Input) bool { return !in.Shape.Stack || in.Shape.Members == 1 }

// plan checks that the inputs make one batch, with results of the given size, which it can write and hold.
// The first few inputs are only read, and the others overwritten. The result is the last, or an array of its own.
func (b *batchRun) plan(rows, cols, onlyRead int, resultIsInput bool) {
	requireStacksInPlace(b.inputs...)
	first := slices.IndexFunc(b.inputs, func(in *distio.Input) bool { return !isShared(in) })
	if first < 0 {
		first = slices.IndexFunc(b.inputs, func(in *distio.Input) bool { return in.Shape.Stack })
	}
	if first < 0 {
		refuse(fmt.Errorf("%s is one %v matrix, and a batch needs a stack: a 3-D array of members, rows and columns", b.inputs[0].Name, b.inputs[0].Shape))
	}
	model := b.inputs[first]
	b.result = matfile.Shape{Stack: true, Members: model.Shape.Members, Rows: rows, Cols: cols, Type: model.Shape.Type}
	b.share = b.rank.io.Share(b.result.Members)
	var entries float64
	if !resultIsInput {
		entries = float64(b.share.Len()) * float64(rows) * float64(cols)
	}
	for k, in := range b.inputs {
		if in.Shape.Type != model.Shape.Type {
			refuse(fmt.Errorf("%s is %v and %s is %v: save them in one type", model.Name, model.Shape.Type, in.Name, in.Shape.Type))
		}
		if !isShared(in) && in.Shape.Members != model.Shape.Members {
			refuse(fmt.Errorf("%s has %d members and %s has %d", model.Name, model.Shape.Members, in.Name, in.Shape.Members))
		}
		copies := b.share.Len()
		if isShared(in) && k < onlyRead {
			copies = 1
		}
		if !in.HasSlabs() {
			copies++
		}
		entries += float64(copies) * float64(in.Shape.Rows*in.Shape.Cols)
	}
	// Each thread has a member of its own, to multiply if two inputs are only read, else to solve.
	alone := dist.Layout{Block: dist.WidestStep, GridRows: 1, GridCols: 1}
	workspace := alone.FactorWorkspace(b.rank.Arithmetic, rows, cols, 1)
	if onlyRead == 2 {
		workspace = alone.MultiplyWorkspace(b.rank.Arithmetic, rows, b.inputs[0].Shape.Rows*b.inputs[0].Shape.Cols/max(rows, 1), cols, 1)
	}
	entries += workspace * float64(min(b.rank.Threads, b.share.Len()))
	if err := b.result.Validate(); err != nil {
		refuse(err)
	}
	b.probeOutput()
	b.rank.reserveBytes(fmt.Sprintf("a batch with a %v result", b.result), (entries+windowEntries)*float64(b.result.Type.Bytes()))
}

func (b *batchRun) probeOutput() {
	if b.output == "" {
		return
	}
	out := b.rank.io.Create(b.output)
	defer out.Discard()
	if !out.Divisible() {
		refuse(fmt.Errorf("%s: a stack needs a .npy file", b.output))
	}
	out.RequireRoom(b.result)
}

// A stack is a rank's members of one operand, each in row order. With a stride of 0 they are one matrix.
type stack[T view.Number] struct {
	data               []T
	rows, cols, stride int
}

func newStack[T view.Number](members, rows, cols int) stack[T] {
	return stack[T]{view.Make[T](members * rows * cols), rows, cols, rows * cols}
}

func (s stack[T]) member(k int) []T { return s.data[k*s.stride:][:s.rows*s.cols] }

// from returns the members from the given one on.
func (s stack[T]) from(member int) batch.Operand[T] {
	return batch.Strided(s.data[member*s.stride:], max(s.cols, 1), s.stride)
}

// separate gives each member a matrix of its own.
func (s stack[T]) separate(members int) stack[T] {
	if s.stride == 0 {
		s.data, s.stride = slices.Repeat(s.data, members), s.rows*s.cols
	}
	return s
}

// loadStack reads and records input k.
func loadStack[T view.Number](b *batchRun, k int, role string) stack[T] {
	in := b.inputs[k]
	s, first := newStack[T](1, in.Shape.Rows, in.Shape.Cols), 0
	s.stride = 0
	if !isShared(in) {
		s, first = newStack[T](b.share.Len(), s.rows, s.cols), b.share.From
	}
	if in.HasSlabs() {
		agree.On(b.rank.all(), distio.ReadSlabs(in, s.data, first, b.rank.engine.Team()))
	} else {
		distio.ReadWhole(in, s.data, b.rank.engine.Team())
	}
	noteInput(b, described(role, in.Name, in.Shape, ""), s)
	return s
}

func noteInput[T view.Number](b *batchRun, entry record.Matrix, s stack[T]) {
	if s.stride == 0 && b.rank.all().Rank() > 0 {
		s.data = nil
	}
	if b.rank.DigestInputs {
		entry.Digest = distio.DigestShares(b.rank.io, s.data)
	}
	b.Inputs = append(b.Inputs, entry)
}

// eachPart times step on the rank's members, some at a time, given the multiply-adds and the entries of one.
func (b *batchRun) eachPart(work float64, entries int, step func(first, count int)) {
	const membersOfAThread = 8 // at least, so that few threads wait at the end of a part
	each := max(windowEntries/max(entries, 1), membersOfAThread*b.rank.Threads)
	b.compute(work*float64(b.result.Members), func() {
		for first := 0; first < b.share.Len() && b.result.Entries() > 0; first += each {
			count := min(each, b.share.Len()-first)
			step(first, count)
			b.rank.engine.Progress(int(work) * count)
		}
	})
}

// runGroup computes one group. info may be nil.
func runGroup[T view.Number](b *batchRun, arithmetic arith.Arithmetic, routine batch.Routine, group batch.Group[T], info []int) {
	options := b.rank.engine.Options()
	options.Arithmetic, options.Progress = arithmetic, nil
	if err := typed.For[T]().Batch(&options, routine, []batch.Group[T]{group}, info, nil); err != nil {
		panic(err) // plan has checked every size
	}
}

func finishBatch[T view.Number](b *batchRun, role string, s stack[T]) *record.Record {
	return b.finish(result{
		described(role, b.output, b.result, distio.DigestShares(b.rank.io, s.data)),
		func(out *distio.Output) {
			out.WriteShares(b.result, func(part *matfile.Part) error { return matfile.WriteAt(part, s.data, b.share.From*s.stride) })
		},
	})
}
