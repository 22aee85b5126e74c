package distio

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/dist"
)

// An Input is a matrix whose shape is known, and which is not yet in memory.
type Input struct {
	Name  string
	Shape matfile.Shape

	io        IO
	stored    matfile.Type           // which may be narrower than that of Shape
	entry     func(i, j int) float64 // the parts of a matrix with no file
	generated *matgen.Matrix
	reader    *matfile.Reader // on every rank if seekable, else on rank 0
	seekable  bool
	fromRow   bool // whether Shape is a column, and the file a row
}

// Formula returns the input with the given entries.
func (io IO) Formula(name string, shape matfile.Shape, entry func(i, j int) float64) *Input {
	return &Input{Name: name, Shape: shape, io: io, entry: entry}
}

// Open is OpenAny for a real matrix, whose entries are read as float64.
func (io IO) Open(name string) *Input {
	in := io.OpenAny(name)
	in.RequireRealMatrix()
	return in
}

// RequireRealMatrix is RequireMatrix for float64.
func (in *Input) RequireRealMatrix() { in.RequireMatrix(matfile.Float64) }

// RequireMatrix gives the input the type t. It closes the input and fails, unless Load can read it as such.
func (in *Input) RequireMatrix(t matfile.Type) {
	var err error
	in.Shape, err = in.Shape.AsMatrix(t)
	if err != nil {
		in.Close()
		abort.Fail(agree.Error(in.Name + ": " + err.Error()))
	}
}

// RowAsColumn makes a row of the given length a vector. It leaves any other shape.
func (in *Input) RowAsColumn(length int) {
	if in.Shape.Rows != 1 || in.Shape.Cols != length || length == 1 || in.Shape.Stack {
		return
	}
	in.Shape.Rows, in.Shape.Cols, in.Shape.Vector, in.fromRow = length, 1, true, true
	if entry, parts := in.entry, in.stored.Parts(); entry != nil {
		in.entry = func(i, part int) float64 { return entry(0, parts*i+part) }
	}
}

// A column takes a row's entries.
type column struct {
	matfile.Sink
	parts int
}

func (c column) SetRow(_, j int, values []float64) {
	for k := range values {
		c.Sink.SetRow((j+k)/c.parts, (j+k)%c.parts, values[k:k+1])
	}
}

func (c column) SetColumn(_, j int, values []float64) { c.SetRow(0, j, values) }

func (c column) At(_, j int) float64 { return c.Sink.At(j/c.parts, j%c.parts) }

// OpenAny reads the header of the named file, or parses the name of a generated
// matrix. The caller closes the input.
func (io IO) OpenAny(name string) *Input {
	if strings.HasPrefix(name, matgen.Prefix) {
		m, err := matgen.ParseName(name)
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		agree.On(io.Grid.All, err)
		return &Input{Name: name, Shape: m.Shape, io: io, stored: m.Type, entry: m.At, generated: &m}
	}
	in := &Input{Name: name, io: io}
	var err error
	if io.isRoot() {
		in.reader, err = matfile.OpenAny(name)
	}
	agree.On(io.Grid.All, err)
	in.shareHeader()
	if in.seekable {
		agree.On(io.Grid.All, in.join())
		agree.On(io.Grid.All, in.reader.CheckInPlace()) // or the ranks might have opened two versions
	}
	return in
}

func (in *Input) shareHeader() {
	header := make([]int, 7)
	if r := in.reader; r != nil {
		number := map[bool]int{true: 1}
		header = []int{r.Shape.Rows, r.Shape.Cols, number[r.Shape.Vector], number[r.Shape.Stack], r.Shape.Members, int(r.Shape.Type), number[r.Seekable]}
	}
	collective.Broadcast(in.io.Grid.All, header, root)
	in.Shape = matfile.Shape{
		Rows: header[0], Cols: header[1], Vector: header[2] == 1, Stack: header[3] == 1, Members: header[4], Type: matfile.Type(header[5]),
	}
	in.stored, in.seekable = in.Shape.Type, header[6] == 1
}

// join opens the file that rank 0 has open. The ranks must agree on its order too,
// since that decides who exchanges with whom.
func (in *Input) join() (err error) {
	if !in.io.isRoot() {
		in.reader, err = matfile.OpenAny(in.Name)
	}
	var layout string
	if err == nil && in.reader.Seekable {
		layout = fmt.Sprint(in.reader.Shape, in.reader.Shape.Type, in.reader.ByColumns())
	}
	if agree.Text(in.io.Grid.All, layout, root) != layout && err == nil {
		return fmt.Errorf("%s: not the same file as on rank 0", in.Name)
	}
	return err
}

// Load is the function of that name for float64.
func (in *Input) Load(block int, threads *team.Team) dist.Matrix[float64] {
	return Load[float64](in, block, threads)
}

// Load returns the matrix, whose type T is, dealt in blocks of the given size. It may be called once.
func Load[T view.Number](in *Input, block int, threads *team.Team) dist.Matrix[T] {
	m := dist.New[T](in.io.Grid, in.Shape.Rows, in.Shape.Cols, block)
	LoadInto(in, m, threads)
	return m
}

// LoadInto is Load for a matrix that exists. Unless the input is a .npy file, m must be all zeros.
func LoadInto[T view.Number](in *Input, m dist.Matrix[T], threads *team.Team) {
	read := func(values []T, first int) error { return matfile.ReadAt(in.reader, values, first) }
	var err error
	switch {
	case in.entry != nil:
		fill(m, in, threads)
	case !in.seekable && in.fromRow:
		throughRoot(in.io, m, in.stored, func(whole wholeMatrix) { err = in.reader.ReadInto(column{whole, in.stored.Parts()}) })
	case !in.seekable:
		throughRoot(in.io, m, in.stored, func(whole wholeMatrix) { err = in.reader.ReadInto(whole) })
	case in.reader.ByColumns():
		err = readBands(m.T(), read)
	default:
		err = readBands(m, read)
	}
	agree.On(in.io.Grid.All, cmp.Or(in.checkUnchanged(), err))
	if in.reader != nil && in.io.Warn != nil && in.reader.Warning() != nil {
		in.io.Warn(in.reader.Warning().Error())
	}
}

// checkUnchanged follows a read. Its error explains any other.
func (in *Input) checkUnchanged() error {
	if in.reader == nil {
		return nil
	}
	return in.reader.CheckUnchanged()
}

func fill[T view.Number](m dist.Matrix[T], in *Input, threads *team.Team) {
	cols := make([]int, min(m.Local.Cols, windowEntries))
	for strip := range dist.Batches(dist.Span{To: m.Local.Cols}, windowEntries) {
		for k := range strip.Len() {
			cols[k] = m.Cols.Global(strip.From + k)
		}
		threads.ForRanges(m.Local.Rows, 1+windowEntries/strip.Len(), func(_, from, to int) {
			for row := from; row < to; row++ {
				i := m.Rows.Global(row)
				for k, j := range cols[:strip.Len()] {
					m.Local.Set(row, strip.From+k, matgen.Entry[T](in.entry, in.stored, i, j))
				}
			}
		})
	}
}

// Close releases the file. It is not collective.
func (in *Input) Close() {
	if in.reader != nil {
		_ = in.reader.Close() // nothing was written
	}
}
