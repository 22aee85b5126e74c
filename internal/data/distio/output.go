package distio

import (
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
)

// An Output is a file that takes one write, and takes its path's place on Commit.
type Output struct {
	io   IO
	path string
	file *matfile.Output // on rank 0
	part *matfile.Part
}

// Create starts an output. The caller should defer Discard.
func (io IO) Create(path string) *Output {
	o := &Output{io: io, path: path}
	o.onRoot(func() (err error) {
		o.file, err = matfile.Create(path)
		return err
	})
	return o
}

func (o *Output) onRoot(step func() error) {
	var err error
	if o.io.isRoot() {
		err = step()
	}
	agree.On(o.io.Grid.All, err)
}

// RequireRoom fails unless there is room for any matrix of the shape.
func (o *Output) RequireRoom(shape matfile.Shape) {
	o.onRoot(func() error { return o.file.CheckRoom(shape) })
}

// WriteMatrix writes m, which has the given shape and type.
func WriteMatrix[T view.Number](o *Output, shape matfile.Shape, m dist.Matrix[T]) {
	var err error
	if o.divide(shape) {
		err = o.sync(writeBands(m, func(values []T, first int) error { return matfile.WriteAt(o.part, values, first) }))
	} else {
		throughRoot(o.io, m, shape.Type, func(whole wholeMatrix) { err = o.file.WriteMatrix(shape, whole) })
	}
	agree.On(o.io.Grid.All, err)
}

// WriteSource writes a matrix of which every rank can make any entry. A Divisible output takes only float64.
func (o *Output) WriteSource(shape matfile.Shape, source matfile.Source) {
	if o.divide(shape) {
		agree.On(o.io.Grid.All, o.sync(o.writeShare(shape, source)))
	} else {
		o.onRoot(func() error { return o.file.WriteMatrix(shape, source) })
	}
}

// writeShare writes the caller's equal share of the entries.
func (o *Output) writeShare(shape matfile.Shape, source matfile.Source) error {
	entries := shape.Rows * shape.Cols
	each := entries/o.io.Comm.Size() + 1
	var values []float64
	for rest := span(o.io.Comm.Rank()*each, each, entries); rest.Len() > 0; rest.From += len(values) {
		values = resize(values, min(rest.Len(), windowEntries))
		for done := 0; done < len(values); {
			i, j := (rest.From+done)/shape.Cols, (rest.From+done)%shape.Cols
			count := min(len(values)-done, shape.Cols-j)
			source.Row(i, j, values[done:done+count])
			done += count
		}
		if err := o.part.WriteAt(values, rest.From); err != nil {
			return err
		}
	}
	return nil
}

// WriteIndices writes rank 0's values.
func (o *Output) WriteIndices(values []int) {
	o.onRoot(func() error { return o.file.WriteIndices(values) })
}

// divide opens a part of the file on every rank, if its format allows.
func (o *Output) divide(shape matfile.Shape) bool {
	var temporary string
	o.onRoot(func() (err error) {
		if o.file.Divisible() {
			temporary, err = o.file.Divide(shape)
		}
		return err
	})
	temporary = agree.Text(o.io.Grid.All, temporary, root)
	if temporary == "" {
		return false
	}
	var err error
	o.part, err = matfile.OpenPart(o.path, temporary)
	agree.On(o.io.Grid.All, err)
	return true
}

func (o *Output) sync(writeErr error) error {
	if writeErr != nil {
		return writeErr
	}
	return o.part.Sync()
}

// Commit puts the written file in place.
func (o *Output) Commit() { o.onRoot(func() error { return o.file.Commit() }) }

// Discard removes the file unless it was committed. It is not collective.
func (o *Output) Discard() {
	if o.part != nil {
		o.part.Discard()
	}
	if o.file != nil {
		o.file.Discard()
	}
}
