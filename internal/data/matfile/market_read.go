package matfile

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/idem/idem/internal/base/parse"
)

// marketBody reads the entries of a Matrix Market file.
type marketBody struct {
	marketHeader
	lines     *lineScanner
	form      []string // the words of an entry
	found     int      // entries read so far
	firstLine int      // of entries
}

func openMarket(in io.Reader, size int64) (Shape, body, error) {
	lines := newLineScanner(in)
	header, err := readMarketHeader(lines)
	if err != nil {
		return Shape{}, nil, err
	}
	b := &marketBody{marketHeader: header, lines: lines, form: header.entryForm()}
	// A word and its separator take two bytes. A file too short for that is cheap to count.
	if size != unknownSize && int64(b.entries) > size/int64(2*len(b.form)) {
		for err == nil {
			err = b.nextEntry()
		}
	}
	return b.shape, b, err
}

func (b *marketBody) readInto(s Sink) error {
	read := b.readArray
	if b.coordinate {
		read = b.readCoordinates
	}
	if err := read(s); err != nil {
		return err
	}
	return b.expectEnd()
}

func (b *marketBody) readArray(s Sink) error {
	parts := b.shape.Type.Parts()
	columns := wholeLanes(b.shape.Cols, parts*b.shape.Rows)
	switch b.symmetry {
	case symmetric, hermitian:
		columns.start = func(j int) int { return parts * j }
	case skewSymmetric:
		columns.start = func(j int) int { return parts * (j + 1) }
	}
	for run := range columns.runs() {
		for k := 0; k < len(run.values); k += parts {
			if err := b.nextEntry(); err != nil {
				return err
			}
			if err := b.parseValue(run.values[k:k+parts], (run.offset+k)/parts, run.lane); err != nil {
				return b.lines.fault(err)
			}
		}
		setColumn(s, b.shape.Type, run.offset/parts, run.lane, run.values)
		if b.symmetry != general {
			for k, value := range run.values {
				run.values[k] = b.symmetry.ofPart(k % parts).mirror(value)
			}
			s.SetRow(run.lane, run.offset, run.values)
		}
	}
	return nil
}

func (b *marketBody) readCoordinates(s Sink) error {
	parts := make([]*assembler, b.shape.Type.Parts())
	for part := range parts {
		parts[part] = newAssembler(s, b.shape, b.symmetry, part)
	}
	for b.found < b.entries {
		if err := b.nextEntry(); err != nil {
			return err
		}
		if err := b.addEntry(parts); err != nil {
			return b.lines.fault(err)
		}
	}
	for _, part := range parts {
		if err := part.sumRepeats(); err != nil {
			return err
		}
	}
	return nil
}

func (b *marketBody) addEntry(parts []*assembler) error {
	i, err := parseIndex("row", b.lines.words[0], b.shape.Rows)
	if err != nil {
		return err
	}
	j, err := parseIndex("column", b.lines.words[1], b.shape.Cols)
	if err != nil {
		return err
	}
	var value [2]float64
	err = b.parseValue(value[:len(parts)], i, j)
	for k := 0; err == nil && k < len(parts); k++ {
		err = parts[k].add(i, j, value[k], b.lines.line)
	}
	return err
}

// parseIndex converts an index in 1..limit to one that counts from 0.
func parseIndex(name string, word []byte, limit int) (int, error) {
	index, err := parseCount(name, word)
	if err == nil && (index < 1 || index > limit) {
		err = fmt.Errorf("%s %d is outside 1 to %d", name, index, limit)
	}
	return index - 1, err
}

// parseValue sets the parts of the current entry, which is (i, j).
func (b *marketBody) parseValue(parts []float64, i, j int) (err error) {
	for k, word := range b.lines.words[len(b.form)-len(parts):] {
		switch b.field {
		case fieldPattern:
			parts[k] = 1
		case fieldInteger:
			parts[k], err = parseInteger(word)
		default:
			parts[k], err = parse.Real(word)
		}
		if err != nil {
			return err
		}
	}
	if b.field == fieldComplex && b.symmetry == hermitian && i == j {
		if parts[1] != 0 {
			return fmt.Errorf("a hermitian matrix has a real diagonal, but entry (%d, %d) has the imaginary part %v", i+1, j+1, parts[1])
		}
		parts[1] = 0 // never −0
	}
	return nil
}

// findEntry moves to the next line, unless this one has more.
func (b *marketBody) findEntry() error {
	if len(b.lines.rest) > 0 {
		return nil
	}
	if b.found == b.shape.Cols && b.lines.line == b.firstLine && b.resemblesRows() {
		b.lines.warn("the line looks like a row, but the values of a Matrix Market array go column by column")
	}
	return b.lines.nextData(marketComments)
}

func (b *marketBody) resemblesRows() bool {
	return !b.coordinate && b.symmetry == general && min(b.shape.Rows, b.shape.Cols) > 1
}

func (b *marketBody) nextEntry() error {
	if err := b.findEntry(); err == io.EOF {
		return b.lines.fault(b.countMismatch())
	} else if err != nil {
		return err
	}
	b.firstLine = cmp.Or(b.firstLine, b.lines.line)
	b.lines.take(len(b.form))
	if err := b.lines.expectWords(b.form); err != nil {
		return b.lines.fault(fmt.Errorf("entry %d of %d: %w", b.found+1, b.entries, err))
	}
	b.found++
	return nil
}

// expectEnd reads to the end of the file, which also verifies a gzip checksum.
func (b *marketBody) expectEnd() error {
	switch err := b.findEntry(); err {
	case io.EOF:
		return nil
	case nil:
		return b.lines.fault(entryCountError(b.entries, "more"))
	default:
		return err
	}
}

func (b *marketBody) warning() error { return b.lines.warning }

func (b *marketBody) countMismatch() error {
	return entryCountError(b.entries, strconv.Itoa(b.found))
}
