package matfile

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// npyBody reads the data of a .npy file.
type npyBody struct {
	npyHeader
	in    io.Reader
	file  *io.SectionReader // the same bytes, or nil if they can only be streamed
	raw   []byte
	parts []float64
}

func openNpy(in io.Reader, size int64) (*npyBody, error) {
	header, err := readNpyHeader(in)
	if err != nil {
		return nil, err
	}
	b := &npyBody{npyHeader: header, in: in}
	if size != unknownSize {
		err = b.checkDataSize(size - header.size)
	}
	return b, err
}

func (b *npyBody) checkDataSize(found int64) error {
	entries, width := b.shape.Entries(), int64(b.dtype.size)
	switch extra := found - int64(entries)*width; {
	case extra < 0:
		return entryCountError(entries, strconv.FormatInt(found/width, 10))
	case extra > 0:
		return fmt.Errorf("the array ends at byte %d, but the file goes on", b.size+found-extra)
	}
	return nil
}

func (b *npyBody) readInto(s Sink) error {
	byColumns, parts := b.fortranOrder || b.shape.Cols == 1, b.shape.Type.Parts()
	lanes := wholeLanes(b.shape.Rows, parts*b.shape.Cols)
	if byColumns {
		lanes = wholeLanes(b.shape.Cols, parts*b.shape.Rows)
	}
	done := 0
	for run := range lanes.runs() {
		if err := b.read(b.in, run.values, done); err != nil {
			return err
		}
		done += len(run.values) / parts
		if byColumns {
			setColumn(s, b.shape.Type, run.offset/parts, run.lane, run.values)
		} else {
			s.SetRow(run.lane, run.offset, run.values)
		}
	}
	extra, err := io.Copy(io.Discard, io.LimitReader(b.in, 1))
	if err != nil {
		return err
	}
	return b.checkDataSize(b.bytes(done) + extra)
}

func (*npyBody) warning() error { return nil }

func (b *npyBody) readAt(dst []float64, first int) error {
	return b.read(io.NewSectionReader(b.file, b.size+b.bytes(first), b.bytes(len(dst)/b.shape.Type.Parts())), dst, first)
}

// read fills dst with the parts of entries from in, which stands at the given entry.
func (b *npyBody) read(in io.Reader, dst []float64, first int) error {
	size := len(dst) * b.dtype.part().size
	b.raw = slices.Grow(b.raw[:0], size)[:size]
	if n, err := io.ReadFull(in, b.raw); isEnd(err) {
		return b.checkDataSize(b.bytes(first) + int64(n))
	} else if err != nil {
		return err
	}
	k, ok := b.dtype.part().decode(dst, b.raw)
	if ok {
		return nil
	}
	return fmt.Errorf("float64 cannot hold the integer at [%s] exactly", b.indexOf(first+k))
}

// indexOf returns NumPy's index of an entry, given its place in the file.
func (b *npyBody) indexOf(place int) string {
	sizes := []int{b.shape.Rows, b.shape.Cols}
	if b.shape.Stack {
		sizes = slices.Insert(sizes, 0, b.shape.Members)
	}
	fastestFirst := slices.Backward(sizes)
	if b.fortranOrder {
		fastestFirst = slices.All(sizes)
	}
	index := make([]string, len(sizes))
	for axis, size := range fastestFirst {
		index[axis], place = strconv.Itoa(place%size), place/size
	}
	return strings.Join(index, ", ")
}

func (b *npyBody) bytes(entries int) int64 { return int64(entries) * int64(b.dtype.size) }
