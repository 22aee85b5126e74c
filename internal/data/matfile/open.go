package matfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/idem/idem/internal/base/safefile"
)

// StandardInput is the name of that input.
const StandardInput = "-"

// unknownSize stands for the size of a pipe or of compressed data.
const unknownSize = -1

// Stat describes the file that holds an input.
func Stat(name string) (fs.FileInfo, error) {
	if name == StandardInput {
		return os.Stdin.Stat()
	}
	path, _ := SplitName(name)
	return os.Stat(path)
}

// OpenAny finds the shape of the named input. It allocates nothing by a header's
// claim, so the caller can check Shape against the memory it has.
func OpenAny(name string) (*Reader, error) {
	r := &Reader{name: name}
	if name == StandardInput {
		r.name = "standard input"
	}
	if err := r.open(name); err != nil {
		_ = r.Close() // nothing was written
		return nil, safefile.Locate(r.name, err)
	}
	npy, isNpy := r.body.(*npyBody)
	r.Seekable = isNpy && npy.file != nil
	return r, nil
}

func (r *Reader) open(name string) (err error) {
	path, array := SplitName(name)
	var from source = &pipe{in: os.Stdin, owner: r}
	if name != StandardInput {
		from, err = r.openFile(path)
		if err != nil {
			return err
		}
	}
	r.Shape, r.body, err = openSource(from, formatOf(path), array)
	return err
}

func (r *Reader) openFile(path string) (source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r.files = append(r.files, file)
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return &pipe{in: file, owner: r}, err
	}
	r.opened = info
	return regular{io.NewSectionReader(file, 0, info.Size())}, nil
}

// A source is the bytes of an input.
type source interface {
	// peek returns the first of them, or all if they are few.
	peek() ([]byte, error)
	// stream returns them all, with their number if it is known. It ends the use of the source.
	stream() (in io.Reader, size int64)
	// whole returns them all, to be read in any order. It too ends that use.
	whole() (*io.SectionReader, error)
}

// peekBytes is ample for blank lines and a banner, even in gzip.
const peekBytes = 4 << 10

type regular struct{ file *io.SectionReader }

func (f regular) peek() ([]byte, error) { return io.ReadAll(io.NewSectionReader(f.file, 0, peekBytes)) }

func (f regular) stream() (io.Reader, int64) { return fromStart(f.file), f.file.Size() }

func (f regular) whole() (*io.SectionReader, error) { return f.file, nil }

func fromStart(file *io.SectionReader) io.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), bufferSize)
}

type pipe struct {
	in    io.Reader
	owner *Reader // of any copy
}

func (p *pipe) peek() ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(p.in, peekBytes))
	p.in = io.MultiReader(bytes.NewReader(start), p.in)
	return start, err
}

func (p *pipe) stream() (io.Reader, int64) { return bufio.NewReaderSize(p.in, bufferSize), unknownSize }

// whole copies the pipe to a temporary file with no name, which takes at most half the room there is.
func (p *pipe) whole() (*io.SectionReader, error) {
	file, err := os.CreateTemp("", "idem-")
	if err != nil {
		return nil, fmt.Errorf("cannot copy the pipe: %w", err)
	}
	p.owner.files = append(p.owner.files, file)
	room, _ := safefile.Room(file)
	_ = os.Remove(file.Name())
	size, err := io.CopyN(file, p.in, int64(room/2))
	if err == nil {
		err = errors.New("there is too little room; save the input as a file, or set TMPDIR")
	}
	if err != io.EOF {
		return nil, fmt.Errorf("cannot copy the pipe to %s: %w", os.TempDir(), err)
	}
	return io.NewSectionReader(file, 0, size), nil
}

func openSource(from source, named format, array string) (Shape, body, error) {
	start, err := from.peek()
	if err != nil {
		return Shape{}, nil, err
	}
	if len(start) == 0 {
		return Shape{}, nil, errors.New("the file is empty")
	}
	f, compressed := named, named == formatMarketGzip
	if named == formatUnnamed {
		f, compressed = recognize(start)
	}
	unpack := func(in io.Reader) (io.Reader, error) {
		if compressed {
			return gunzip(in)
		}
		return in, nil
	}
	if f == formatNpz || f == formatTable {
		file, err := from.whole()
		switch {
		case err != nil:
			return Shape{}, nil, err
		case f == formatNpz:
			_, allRanksCanOpen := from.(regular)
			return openNpz(file, array, allRanksCanOpen)
		}
		return openTable(func() (io.Reader, error) { return unpack(fromStart(file)) })
	}
	in, size := from.stream()
	if compressed {
		size = unknownSize
	}
	in, err = unpack(in)
	switch {
	case err != nil:
		return Shape{}, nil, err
	case f != formatNpy:
		return openMarket(in, size)
	}
	b, err := openNpy(in, size)
	if err != nil {
		return Shape{}, nil, err
	}
	if size != unknownSize {
		b.file, err = from.whole()
	}
	return b.shape, b, err
}

// recognize tells the format of a file, whose name does not, by its start.
func recognize(start []byte) (f format, compressed bool) {
	if strings.HasPrefix(string(start), "PK\x03\x04") {
		return formatNpz, false
	}
	in, err := gunzip(bytes.NewReader(start))
	compressed = err == nil
	if compressed {
		start, _ = io.ReadAll(io.LimitReader(in, peekBytes)) // It is cut short.
	}
	lines := newLineScanner(bytes.NewReader(start))
	switch {
	case bytes.HasPrefix(start, []byte(npyMagic)):
		return formatNpy, compressed
	case lines.next() == nil && isMarketBanner(lines.rest):
		return formatMarket, compressed
	}
	return formatTable, compressed
}
