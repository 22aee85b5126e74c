package matfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/idem/idem/internal/base/safefile"
)

// A Sink receives the entries of a matrix. It must start as all +0, since
// sparse files set only some entries. The values are valid only during the call.
// A complex matrix comes as a real one with two columns for each of its own, the real parts first.
type Sink interface {
	// SetRow stores entries (i, j), (i, j+1), ...
	SetRow(i, j int, values []float64)
	// SetColumn stores entries (i, j), (i+1, j), ...
	SetColumn(i, j int, values []float64)
	// At returns entry (i, j). It is called once for each entry that a file lists more
	// than once, in row order, after the first value of every entry has been set.
	At(i, j int) float64
}

// setColumn stores some entries of column j, whose parts alternate in values.
func setColumn(s Sink, t Type, i, j int, values []float64) {
	if !t.IsComplex() {
		s.SetColumn(i, j, values)
		return
	}
	part := make([]float64, len(values)/2)
	for side := range 2 {
		for k := range part {
			part[k] = values[2*k+side]
		}
		s.SetColumn(i, 2*j+side, part)
	}
}

// A Reader is an open matrix file whose header has been read.
type Reader struct {
	Shape Shape
	// Seekable tells whether ReadAt may be used, as it may on a .npy file that is no pipe.
	Seekable bool

	path   string
	file   *os.File
	opened fs.FileInfo
	body   body
}

// A body is the part of a file that follows its header.
type body interface {
	readInto(Sink) error
	warning() error
}

// unknownSize stands for the size of a pipe or of compressed text.
const unknownSize = -1

// Open is OpenAny for a real matrix, whose entries are read as float64.
func Open(path string) (*Reader, error) {
	r, err := OpenAny(path)
	if err != nil {
		return nil, err
	}
	if r.Shape, err = r.Shape.AsRealMatrix(); err != nil {
		_ = r.Close() // nothing was written
		return nil, safefile.Locate(path, err)
	}
	return r, nil
}

// OpenAny reads the header of the file at path. It allocates nothing by the
// header's claim, so the caller can check Shape against the memory it has.
func OpenAny(path string) (*Reader, error) {
	r, err := open(path)
	return r, safefile.Locate(path, err)
}

func open(path string) (*Reader, error) {
	format, err := formatOf(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	opened, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	size := int64(unknownSize)
	if opened.Mode().IsRegular() {
		size = opened.Size()
	}
	shape, body, err := format.readHeader(bufio.NewReaderSize(file, bufferSize), size)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &Reader{Shape: shape, Seekable: format == formatNpy && size != unknownSize, path: path, file: file, opened: opened, body: body}, nil
}

func (f format) readHeader(in io.Reader, size int64) (Shape, body, error) {
	switch {
	case size == 0:
		return Shape{}, nil, errors.New("the file is empty")
	case f == formatNpy:
		return openNpy(in, size)
	case f == formatMarketGzip:
		text, err := gunzip(in)
		if err != nil {
			return Shape{}, nil, err
		}
		return openMarket(text, unknownSize)
	}
	return openMarket(in, size)
}

// ReadInto streams the entries of a matrix into s and checks that the file ends with them.
// It may be called once. After an error, s holds part of the matrix.
func (r *Reader) ReadInto(s Sink) error {
	return safefile.Locate(r.path, r.body.readInto(s))
}

// Warning returns a doubt about what ReadInto has read, or nil.
func (r *Reader) Warning() error { return safefile.Locate(r.path, r.body.warning()) }

// CheckUnchanged fails if the file has been written to since it was opened.
func (r *Reader) CheckUnchanged() error { return r.checkVersion(r.file.Stat()) }

// CheckInPlace fails, too, if another file has taken its name.
func (r *Reader) CheckInPlace() error { return r.checkVersion(os.Stat(r.path)) }

func (r *Reader) checkVersion(now fs.FileInfo, err error) error {
	if err == nil && r.opened.Mode().IsRegular() && !safefile.SameVersion(r.opened, now) {
		err = safefile.ErrChanged
	}
	return safefile.Locate(r.path, err)
}

// ByColumns reports whether a Seekable file holds its entries column by column.
func (r *Reader) ByColumns() bool { return r.body.(*npyBody).fortranOrder }

// ReadAt fills dst with the parts of a Seekable file's entries from the given one on, in the file's order.
func (r *Reader) ReadAt(dst []float64, first int) error {
	return safefile.Locate(r.path, r.body.(*npyBody).readAt(r.file, dst, first))
}

// Close releases the file.
func (r *Reader) Close() error {
	return safefile.Locate(r.path, r.file.Close())
}

func entryCountError(declared int, found string) error {
	noun := "entries"
	if declared == 1 {
		noun = "entry"
	}
	return fmt.Errorf("the header declares %d %s, but the file has %s", declared, noun, found)
}
