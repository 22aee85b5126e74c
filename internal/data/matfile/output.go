package matfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/idem/idem/internal/base/safefile"
)

// A Source supplies the entries of a matrix. A .npy file asks for its rows in
// order, and a Matrix Market file for its columns; long ones come in pieces.
// A complex matrix has two columns for each of its own, as in a [Sink].
type Source interface {
	// Row fills dst with entries (i, j), (i, j+1), ...
	Row(i, j int, dst []float64)
	// Column fills dst with entries (i, j), (i+1, j), ...
	Column(i, j int, dst []float64)
}

// An Output is a matrix file in the making. It takes one write, and what is at
// its path stays untouched until Commit.
type Output struct {
	path     string
	format   format
	file     *safefile.Replacement
	complete bool
}

// Create checks that path names a known format and can be written, so call it
// before long work. The caller should defer Discard.
func Create(path string) (*Output, error) {
	file, err := safefile.NewReplacement(path)
	if err != nil {
		return nil, safefile.Locate(path, err)
	}
	format := formatOf(path)
	if format == formatNpz || format == formatUnnamed {
		file.Discard()
		return nil, safefile.Locate(path, errors.New("unknown format: an output's name must end in .mtx, .mtx.gz or .npy"))
	}
	return &Output{path: path, format: format, file: file}, nil
}

// WriteMatrix writes a .npy array of the shape's type in C order, or a Matrix Market array.
func (o *Output) WriteMatrix(shape Shape, source Source) error {
	return o.write(func(out io.Writer) error {
		if err := o.admit(shape); err != nil {
			return err
		}
		if o.format == formatNpy {
			return writeNpyMatrix(out, shape, source)
		}
		return writeMarketMatrix(out, shape, source)
	})
}

// A number takes at most this many bytes as text, with its separator, and in gzip.
const mostTextBytes, mostGzipBytes = 25, 13

// CheckRoom fails unless there is room for a matrix of the shape, whatever its values.
func (o *Output) CheckRoom(shape Shape) error {
	perNumber := map[format]int{formatNpy: shape.Type.partBytes(), formatMarket: mostTextBytes, formatMarketGzip: mostGzipBytes}
	return safefile.Locate(o.path, o.checkRoom(shape, "up to", perNumber[o.format]))
}

// admit refuses a matrix that cannot fit, before it fills the disk.
func (o *Output) admit(shape Shape) error {
	perNumber := map[format]int{formatNpy: shape.Type.partBytes(), formatMarket: 2}
	return o.checkRoom(shape, "at least", perNumber[o.format])
}

func (o *Output) checkRoom(shape Shape, bound string, perNumber int) error {
	if err := shape.Validate(); err != nil {
		return err
	}
	bytes := float64(perNumber*shape.Type.Parts()) * float64(shape.Entries())
	if o.format == formatNpy {
		bytes += npyHeaderBytes
	}
	if room, limit := safefile.Room(o.file.File); bytes > float64(room) {
		return fmt.Errorf("a %v matrix needs %s %.0f bytes, and %s", shape, bound, bytes, limit)
	}
	return nil
}

// WriteIndices writes a 1-D int64 .npy array, or an integer Matrix Market array of one column.
func (o *Output) WriteIndices(values []int) error {
	return o.write(func(out io.Writer) error {
		if o.format == formatNpy {
			return writeNpyIndices(out, values)
		}
		return writeMarketIndices(out, values)
	})
}

func (o *Output) write(encode func(io.Writer) error) error {
	if o.complete {
		return safefile.Locate(o.path, errors.New("already written"))
	}
	if o.format == formatMarketGzip {
		encode = gzipped(encode)
	}
	err := o.file.Fill(encode)
	if err != nil {
		o.Discard()
	}
	o.complete = err == nil
	return safefile.Locate(o.path, err)
}

// Commit puts the written file in place. It keeps the mode of a file that it
// replaces, and writes through a symbolic link.
func (o *Output) Commit() error {
	defer o.Discard()
	if !o.complete {
		return safefile.Locate(o.path, errors.New("nothing was written"))
	}
	return safefile.Locate(o.path, o.file.Commit())
}

// Discard removes the temporary file. It does nothing after Commit, and another
// goroutine may call it to abort a write.
func (o *Output) Discard() {
	o.file.Discard()
}
