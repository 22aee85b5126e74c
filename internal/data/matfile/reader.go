package matfile

import (
	"cmp"
	"fmt"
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

// A Reader is an open matrix file whose shape is known.
type Reader struct {
	Shape Shape
	// Seekable tells whether ReadAt may be used, as it may on a .npy file that is no pipe.
	Seekable bool

	name   string
	files  []*os.File  // the input's, unless it is standard input, and any copy of a pipe
	opened fs.FileInfo // of a regular file
	body   body
}

// A body is the part of a file that follows its header.
type body interface {
	readInto(Sink) error
	warning() error
}

// ReadInto streams the entries of a matrix into s and checks that the file ends with them.
// It may be called once. After an error, s holds part of the matrix.
func (r *Reader) ReadInto(s Sink) error {
	return safefile.Locate(r.name, r.body.readInto(s))
}

// Warning returns a doubt about what ReadInto has read, or nil.
func (r *Reader) Warning() error { return safefile.Locate(r.name, r.body.warning()) }

// CheckUnchanged fails if the file has been written to since it was opened.
func (r *Reader) CheckUnchanged() error {
	if r.opened == nil {
		return nil
	}
	return r.checkVersion(r.files[0].Stat())
}

// CheckInPlace fails, too, if another file has taken a Seekable one's name.
func (r *Reader) CheckInPlace() error { return r.checkVersion(Stat(r.name)) }

func (r *Reader) checkVersion(now fs.FileInfo, err error) error {
	if err == nil && !safefile.SameVersion(r.opened, now) {
		err = safefile.ErrChanged
	}
	return safefile.Locate(r.name, err)
}

// ByColumns reports whether a Seekable file holds its entries column by column.
func (r *Reader) ByColumns() bool { return r.body.(*npyBody).fortranOrder }

// ReadAt fills dst with the parts of a Seekable file's entries from the given one on, in the file's order.
func (r *Reader) ReadAt(dst []float64, first int) error {
	return safefile.Locate(r.name, r.body.(*npyBody).readAt(dst, first))
}

// Close releases the file.
func (r *Reader) Close() error {
	var err error
	for _, file := range r.files {
		err = cmp.Or(err, file.Close())
	}
	return safefile.Locate(r.name, err)
}

func entryCountError(declared int, found string) error {
	noun := "entries"
	if declared == 1 {
		noun = "entry"
	}
	return fmt.Errorf("the header declares %d %s, but the file has %s", declared, noun, found)
}
