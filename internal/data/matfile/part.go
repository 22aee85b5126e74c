package matfile

import (
	"fmt"
	"io"
	"os"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/base/view"
)

// Divisible reports whether the output is a .npy file, which writers can share.
func (o *Output) Divisible() bool { return o.format == formatNpy }

// Divide writes the header of a Divisible output, and returns the name by which
// any process on its file system can open a [Part]. The parts must write every
// entry, and sync, before Commit.
func (o *Output) Divide(shape Shape) (temporary string, err error) {
	return o.file.Name(), o.write(func(out io.Writer) error {
		if err := o.admit(shape); err != nil {
			return err
		}
		return writeNpyHeader(out, typeDescrs[shape.Type], shape)
	})
}

// A Part is one writer's access to a divided [Output].
type Part struct {
	path string
	file *os.File
	// cached counts the bytes written since the last eviction.
	cached int
}

// mostCached keeps the disk busy during a long write, which would otherwise fill as much memory again as the matrix takes.
const mostCached = 32 << 20

// OpenPart joins in writing the output to path. The caller should defer Discard.
func OpenPart(path, temporary string) (*Part, error) {
	file, err := safefile.OpenTemporary(temporary, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("%w; all ranks must see the output's folder", safefile.Locate(path, err))
	}
	return &Part{path: path, file: file}, nil
}

// WriteAt stores the entries from the given one on, in row order. T is the output's Type.
func WriteAt[T view.Number](p *Part, values []T, first int) error {
	written, err := p.file.WriteAt(LittleEndian(values), npyHeaderBytes+int64(TypeOf[T]().Bytes())*int64(first))
	p.cached += written
	if p.cached >= mostCached {
		safefile.Evict(p.file)
		p.cached = 0
	}
	return safefile.Locate(p.path, err)
}

// WriteAt is the function of that name for float64.
func (p *Part) WriteAt(values []float64, first int) error { return WriteAt(p, values, first) }

// Sync waits until what was written is on the disk.
func (p *Part) Sync() error { return safefile.Locate(p.path, p.file.Sync()) }

// Discard closes the part, and removes the whole output unless it was committed.
func (p *Part) Discard() { safefile.RemoveTemporary(p.file) }
